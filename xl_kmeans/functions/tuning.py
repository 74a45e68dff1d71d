"""KMEANS_TUNE."""

from typing import Annotated

from xl_kmeans.analysis.tuning import Tuning
from xl_kmeans.functions.arguments import (
    NOTHING,
    Argument,
    Rows,
    rows_from,
    sentences,
)
from xl_kmeans.functions.declaration import worksheet_function
from xl_kmeans.functions.requests import Data, refuse_encoder
from xl_kmeans.functions.views import explained
from xl_kmeans.options import Pairs, split_reading
from xl_kmeans.sweeps import Sweep

Values = Annotated[
    Argument,
    'The values to try, and other settings, as in "k=2:8; m=1.5, 2" or "text=yes; k=20; '
    'dimensions=10, 30". show=notes gives the reason for the pick, or for an error.',
]


@worksheet_function
def tune(data: Data, values: Values = NOTHING) -> Rows:
    """A row for each run of a sweep over k, m, dimensions or map sizes, with its indices. The last
    column marks the best."""

    def tuned(show: str, rest: Pairs) -> Rows:
        reading, given = split_reading(rest)
        refuse_encoder(given.items())
        sweep = Sweep.checked(given)
        tuning = Tuning(data.block().read(*reading, sweep.is_text)[0], sweep)
        return (
            sentences([tuning.reason, *tuning.notes])
            if show == "notes"
            else rows_from(tuning.columns)
        )

    return explained(values, ("rows", "notes"), tuned)
