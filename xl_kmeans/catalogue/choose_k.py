"""Choosing the number of clusters."""

from typing import TYPE_CHECKING

from xl_kmeans.catalogue.declaration import Analysis, Button, Group
from xl_kmeans.settings.choosing import ChoiceSettings

if TYPE_CHECKING:
    from xl_kmeans.analysis.choosing.choice import KChoice

ANALYSIS: "Analysis[KChoice]" = Analysis(
    command="choose-k",
    help="Recommend a number of clusters, and add the evidence to a copy of the file.",
    macro="choose_k",
    settings=ChoiceSettings,
    first="k_max",
    runner="xl_kmeans.analysis.fitting:choose",
    ending="choose_k",
    buttons=[
        Button(
            "choose",
            "Choose k",
            "ChartTypeLineInsertGallery",
            (Group.CLUSTER, 3),
            "Recommend a number of clusters for the selected table, and add a sheet with the "
            "evidence.",
        )
    ],
)
