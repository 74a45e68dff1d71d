"""Measures of a partition that need only its clusters' means, or its labels."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.engine.centres import means
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points


class Spread(NamedTuple):
    """Straight-line distances about the clusters' means, whatever the metric."""

    means: Floats
    mass: Floats
    squares: float
    mean_distances: Floats

    @classmethod
    def of(cls, points: Points, labels: Indices, anchors: Floats) -> "Spread":
        centres = means(points, labels, anchors)
        gaps = points.values - centres[labels]
        costs = np.einsum("ij,ij->i", gaps, gaps)
        mass = np.bincount(labels, points.weights).astype(np.float64)
        distances = np.bincount(labels, points.weights * np.sqrt(costs)) / mass
        return cls(centres, mass, points.total(costs), distances)

    def calinski_harabasz(self, total_squares: float, rows: int) -> float:
        k = len(self.means)
        if k == 1 or self.squares == 0:
            return math.nan
        return (total_squares - self.squares) / (k - 1) / (self.squares / (rows - k))

    def davies_bouldin(self) -> float:
        if len(self.means) == 1:
            return math.nan
        apart = np.array([np.linalg.norm(self.means - each, axis=1) for each in self.means])
        np.fill_diagonal(apart, np.inf)
        with np.errstate(all="ignore"):
            likeness = (self.mean_distances + self.mean_distances[:, None]) / apart
        return float(likeness.max(axis=1).mean())


def label_bits(mass: NDArray[Any]) -> float:
    """Return the bits that it takes, on average, to say which cluster a row is in."""
    shares = mass[mass > 0] / mass.sum()
    return float((shares * np.log2(1 / shares)).sum())


def adjusted_rand(one: Indices, other: Indices, counts: Floats) -> float:
    """Return the adjusted Rand index: 1 if two labellings agree, and 0 if only by chance."""

    def pairs(labels: Indices) -> float:
        sizes = np.bincount(labels, counts)
        return float((sizes * (sizes - 1)).sum())

    in_one, in_other = pairs(one), pairs(other)
    if not in_one and not in_other:  # every row is alone in both
        return 1.0
    expected = in_one * in_other / pairs(np.zeros_like(one))
    room = (in_one + in_other) / 2 - expected
    return (pairs(one * (other.max() + 1) + other) - expected) / room if room else 1.0


def cross_table(one: Indices, other: Indices, counts: Floats | None = None) -> Floats:
    """Count how many rows have each pair of labels."""
    height, width = int(one.max()) + 1, int(other.max()) + 1
    pairs = np.bincount(one.astype(np.intp) * width + other, counts, height * width)
    return pairs.reshape(height, width).astype(np.float64)


def mutual_information(crossed: Floats) -> float:
    """Return the mutual information of two labellings, over the mean of their entropies."""
    bits = label_bits(crossed.sum(axis=0)) + label_bits(crossed.sum(axis=1))
    return min(1.0, max(0.0, 2 - 2 * label_bits(crossed) / bits)) if bits else 1.0
