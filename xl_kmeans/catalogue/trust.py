"""Checks of a clustering."""

from typing import TYPE_CHECKING

from xl_kmeans.catalogue.declaration import ASK_FOR_K_OR_RANGE, Analysis, Button, Group
from xl_kmeans.settings import Settings

if TYPE_CHECKING:
    from xl_kmeans.analysis.trust.checks import Trust

ANALYSIS: "Analysis[Trust]" = Analysis(
    command="trust",
    help="Check how stable the clusters are, and add the evidence to a copy of the file.",
    macro="trust",
    settings=Settings,
    first="k",
    runner="xl_kmeans.analysis.fitting:check",
    ending="trust",
    model_setting="start",
    trial={"k": 3},
    buttons=[
        Button(
            "trust",
            "Trust",
            "ErrorChecking",
            (Group.CHECK_AND_REUSE, 1),
            "Check how stable the clusters are, and whether the start, one column, skew or "
            "outliers decide them.",
            ASK_FOR_K_OR_RANGE,
            "3; scale=log; columns=B:D",
        )
    ],
)
