"""Rows to measure on: all of them, or a seeded share that keeps a measure quick."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.pairs import compare_pairs
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.randomness import Stream, uniforms
from xl_kmeans.tables.cells import Positions


class Sample(NamedTuple):
    points: Points
    """Their weights add up to about those of the whole table."""
    copies: Floats
    """How many rows each point stands for."""
    places: Positions
    """Where each point is in what this was drawn from."""

    @classmethod
    def of(cls, space: Space) -> "Sample":
        places = np.arange(len(space.points))
        rows = space.by_row(places, -1)
        return cls(space.points, np.bincount(rows[rows >= 0]).astype(np.float64), places)

    @property
    def rows(self) -> int:
        return int(self.copies.sum())

    def from_the_middle(self) -> "Sample":
        """Return the points by distance from their mean, which the order of columns leaves be."""
        points = self.points
        squares = np.square(points.values - np.average(points.values, 0, points.weights)).sum(1)
        order = np.argsort((squares / (squares.max() or 1)).round(9), kind="stable")
        ordered = Points(points.values[order], points.weights[order], points.metric)
        return Sample(ordered, self.copies[order], order)

    def thinned(self, most: int, stream: Stream) -> "Sample":
        """Return a random sample of about most rows (systematic, over the shuffled points)."""
        if self.rows <= most:
            return self._replace(places=np.arange(len(self.copies)))
        share, order = most / self.rows, np.argsort(uniforms(stream, len(self.copies)))
        reached = np.floor(np.cumsum(self.copies[order]) * most / self.rows + uniforms(stream, 1))
        copies = np.empty(len(order))
        copies[order] = np.diff(reached, prepend=0)
        kept = np.flatnonzero(copies)
        weights = (self.points.weights * copies / self.copies / share)[kept]
        points = Points(self.points.values[kept], weights, self.points.metric)
        return Sample(points, copies[kept], kept)


def silhouette_and_dunn(sample: Sample, given: NDArray[Any]) -> tuple[float, float]:
    # A sample can miss a small cluster.
    present, labels = np.unique(given, return_inverse=True)
    if not 1 < len(present) < sample.rows:
        return math.nan, math.nan
    pairs = compare_pairs(sample.points, labels.astype(np.uint32), sample.copies)
    return float(np.average(pairs.silhouettes, weights=sample.points.weights)), pairs.dunn
