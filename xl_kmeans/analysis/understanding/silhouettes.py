"""Each row's silhouette: from -1, nearer to another cluster's rows, to 1, well inside its own."""

from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.grouping import Grouping
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.pairs import compare_pairs
from xl_kmeans.engine.randomness import Branch
from xl_kmeans.progress import announce

# Pairs of rows times the work of one distance: 25,000 rows of 10 columns take about a second.
_MOST_EXACT_WORK, _SAMPLED_WORK = 1.2e10, 2e9
_SMALLEST_SAMPLE = 1_000


class Silhouettes(NamedTuple):
    by_row: Floats
    """NaN for a row that was left out, and for all rows if k is 1."""
    by_cluster: Floats
    overall: float
    sample_size: int | None
    """How many rows each was compared with, if not all of them."""

    @classmethod
    def of(cls, grouping: Grouping, must_be_exact: bool = False) -> "Silhouettes":
        points, labels, k = grouping.points, grouping.labels, grouping.fit.k
        work_per_row, sampled, size = len(points) * (points.values.shape[1] + 8), None, None
        found = np.full(len(points), np.nan)
        if k > 1:
            if not must_be_exact and len(points) * work_per_row > _MOST_EXACT_WORK:
                most = max(_SMALLEST_SAMPLE, int(_SAMPLED_WORK / work_per_row))
                drawn = grouping.drawn(most, grouping.stream(Branch.SILHOUETTES))
                if len(drawn.places) < len(points):
                    sampled, size = np.zeros(len(points)), len(drawn.places)
                    sampled[drawn.places] = drawn.points.weights
            announce("Measuring silhouettes")
            found = compare_pairs(points, labels, grouping.copies, sampled).silhouettes
            found = np.nan_to_num(found, posinf=0, neginf=0)  # rows too close to tell apart
        sums = np.bincount(labels, found * points.weights, k)
        mass = np.bincount(labels, points.weights, k)
        by_cluster = sums / np.where(mass > 0, mass, np.nan)
        overall = float(sums.sum() / mass.sum())
        return cls(grouping.space.by_row(found, np.nan), by_cluster, overall, size)

    @property
    def remark(self) -> str:
        if self.sample_size is None:
            return ""
        return f"Silhouettes compare each row with a seeded sample of {self.sample_size:,} rows."
