"""Which cut of a table makes the best segments, where it has no natural groups."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.settings.k import KRange

USUAL_RANGE = KRange(2, 8)
LEAST_SHARE = 0.02
"""A segment with less of the rows is tiny."""
FEWEST_ROWS = 3
FEWEST_IN_A_GROUP = 10
"""A natural group may be tiny if it has this many rows."""
STABLE = 0.6
"""The agreement with fits on halves of the rows from which a cut counts as stable."""


class Cut(NamedTuple):
    k: int
    smallest: float
    """The share of the rows in its smallest segment."""
    has_tiny: bool
    stability: float
    distinctness: float

    @classmethod
    def of(cls, sizes: Floats, stability: float, squares: Sequence[float]) -> "Cut":
        """sizes has the rows of each segment, and squares the sum of squares for k = 1, 2, 3..."""
        k, smallest = len(sizes), float(sizes.min() / sizes.sum())
        has_tiny = smallest < LEAST_SHARE or sizes.min() < FEWEST_ROWS
        stability = 0.0 if math.isnan(stability) else max(stability, 0.0)
        return cls(k, smallest, bool(has_tiny), stability, distinctness(squares, k))

    @property
    def is_stable(self) -> bool:
        return self.stability >= STABLE


def distinctness(squares: Sequence[float], k: int) -> float:
    """Return what the kth cluster gains over what one more would, as a multiple of the usual.

    Rows that are spread evenly over a plane have a sum of squares of about 1 / k, and score 1.
    """
    if not 1 < k < len(squares):
        return 1.0
    gain, next_gain = -np.diff(squares[k - 2 : k + 1])
    if next_gain <= 0:
        return 1.0
    return float(max(gain, 0) / next_gain * (k - 1) / (k + 1))


def ranked(cuts: list[Cut]) -> list[Cut]:
    """Return the cuts, best first.

    Nearly any table splits stably into high and low, which tells an analyst little. So 2 comes
    after the finer cuts, unless it is stable and they are not.
    """

    def merit(cut: Cut) -> tuple[float, ...]:
        if cut.has_tiny:
            return (False, cut.smallest)
        return (True, cut.is_stable, cut.k > 2, cut.stability * math.sqrt(cut.distinctness))

    return sorted(cuts, key=merit, reverse=True)
