"""Scoring new rows with a model."""

from typing import TYPE_CHECKING

from xl_kmeans.catalogue.declaration import ASK_FOR_MODEL, Analysis, Button, Group
from xl_kmeans.settings.scoring import ScoreSettings

if TYPE_CHECKING:
    from xl_kmeans.analysis.reuse.scoring import Scores

ANALYSIS: "Analysis[Scores]" = Analysis(
    command="predict",
    help="Place new rows in the clusters of a model, and add them to a copy of their file.",
    macro="score",
    settings=ScoreSettings,
    first="model",
    runner="xl_kmeans.analysis.reuse.scoring:Scores",
    ending="scored",
    model_setting="model",
    buttons=[
        Button(
            "score",
            "Score",
            "CalculateNow",
            (Group.CHECK_AND_REUSE, 2),
            "Place the selected new rows in the clusters of an earlier result, whose workbook is "
            "open.",
            ASK_FOR_MODEL,
            takes_model=True,
        )
    ],
)
