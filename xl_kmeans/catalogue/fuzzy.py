"""Fuzzy c-means."""

from typing import TYPE_CHECKING

from xl_kmeans.catalogue.declaration import ASK_FOR_K_OR_RANGE, FIT_TABLE, Analysis, Button, Group
from xl_kmeans.settings.methods.fuzzy import FuzzySettings

if TYPE_CHECKING:
    from xl_kmeans.analysis.methods.fuzzy import FuzzyFit

ANALYSIS: "Analysis[FuzzyFit]" = Analysis(
    command="fuzzy",
    help="Give each row a membership of every cluster (fuzzy c-means), in a copy of the file.",
    macro="fuzzy",
    settings=FuzzySettings,
    first="k",
    runner=FIT_TABLE,
    ending="fuzzy",
    trial={"k": 2},
    buttons=[
        Button(
            "fuzzy",
            "Fuzzy",
            "ChartTypePieInsertGallery",
            (Group.OTHER_METHODS, 3),
            "Give each row a membership of every cluster.",
            ASK_FOR_K_OR_RANGE,
            "3; m=1.5",
            suggestion="3",
        )
    ],
)
