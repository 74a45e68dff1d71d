"""Sweeps of settings."""

from typing import TYPE_CHECKING

from xl_kmeans.catalogue.declaration import Analysis, Button, Group
from xl_kmeans.settings.sweeps import Sweep

if TYPE_CHECKING:
    from xl_kmeans.analysis.tuning import Tuned

ANALYSIS: "Analysis[Tuned]" = Analysis(
    command="tune",
    help="Try several values of some settings, and add their indices to a copy of the file.",
    macro="tune",
    settings=Sweep,
    first=None,
    runner="xl_kmeans.analysis.tuning:Tuned",
    ending="tuning",
    reads="either",
    trial={"shape": "2x2, 3x3"},
    buttons=[
        Button(
            "tune",
            "Tune",
            "WhatIfAnalysisMenu",
            (Group.OTHER_METHODS, 9),
            "Try several values of k, m, dimensions or map size, and pick the best.",
            "{about}Which values should be tried? As in: k=2:8; m=1.5, 2 or shape=3x3, 5x5 or "
            "text=yes; k=12; dimensions=10, 30",
            suggestion="k=2:10",
        )
    ],
)
