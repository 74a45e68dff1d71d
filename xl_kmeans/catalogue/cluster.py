"""K-means."""

from typing import TYPE_CHECKING

from xl_kmeans.catalogue.declaration import (
    ASK_FOR_K_OR_RANGE,
    ASK_FOR_MODEL,
    FIT_TABLE,
    Analysis,
    Button,
    Group,
)
from xl_kmeans.settings import Settings

if TYPE_CHECKING:
    from xl_kmeans.analysis.methods.kmeans import Fit

_EXAMPLE = "3; scale=log; columns=B:D"

ANALYSIS: "Analysis[Fit]" = Analysis(
    command="cluster",
    help="Cluster a table, and add the result sheets to a copy of its file.",
    macro="cluster",
    settings=Settings,
    first="k",
    runner=FIT_TABLE,
    ending="clusters",
    model_setting="start",
    buttons=[
        Button(
            "cluster",
            "Cluster",
            "ChartTypeXYScatterInsertGallery",
            (Group.CLUSTER, 1),
            "Cluster the selected cells, or the table around the selected cell, and add the result "
            "sheets.",
            ASK_FOR_K_OR_RANGE,
            _EXAMPLE,
        ),
        Button(
            "labels",
            "Cluster Numbers",
            "TableColumnsInsertRight",
            (Group.CLUSTER, 2),
            "Write each row's cluster in a free column beside the data.",
            ASK_FOR_K_OR_RANGE,
            _EXAMPLE,
            delivery="labels",
        ),
        Button(
            "refit",
            "Refit",
            "RefreshAll",
            (Group.CHECK_AND_REUSE, 3),
            "Cluster the selected rows from an earlier result, keeping its numbers and names, and "
            "show who moved.",
            ASK_FOR_MODEL,
            takes_model=True,
        ),
    ],
)
