"""The rows to cluster, and the way that distance between them is measured."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.machine.lanes import LANES
from xl_kmeans.threads import share, shared_map


class Metric(StrEnum):
    """How distance is measured. Kernels work with a row's cost: what it adds to the total.

    That is the Manhattan distance, or else the squared Euclidean distance. Cosine rows have
    length 1, where the squared distance is 2 (1 - cosine).
    """

    EUCLIDEAN = "euclidean"
    MANHATTAN = "manhattan"
    COSINE = "cosine"

    def distances(self, costs: Floats) -> Floats:
        if self is Metric.EUCLIDEAN:
            return np.sqrt(costs)
        return costs / 2 if self is Metric.COSINE else costs


class TooFewDistinctRowsError(Exception):
    """Some cluster must stay empty."""


class Tiled(NamedTuple):
    """The rows in the form that the search's kernels take."""

    values: Floats
    tiles: Floats
    weights: Floats
    """With 0 for the padding of the last tile."""


@dataclass(frozen=True, eq=False)
class Points:
    values: Floats
    """(rows, columns), finite and C-contiguous."""
    weights: Floats
    """(rows,), positive."""
    metric: Metric = Metric.EUCLIDEAN

    def __len__(self) -> int:
        return len(self.values)

    @property
    def manhattan(self) -> bool:
        return self.metric is Metric.MANHATTAN

    @cached_property
    def tiles(self) -> Floats:
        """(tiles, columns, LANES): the rows, transposed 16 at a time and padded with zeros."""
        whole, rest = divmod(len(self), LANES)
        columns = self.values.shape[1]
        tiles = np.zeros((whole + 1 if rest else whole, columns, LANES))
        by_row = tiles.transpose(0, 2, 1)
        stacked = self.values[: whole * LANES].reshape(whole, LANES, columns)

        def transpose(first: int, stop: int) -> None:
            by_row[first:stop] = stacked[first:stop]

        share(transpose, whole, 8 * stacked.size)
        by_row[whole:, :rest] = self.values[whole * LANES :]
        return tiles

    @cached_property
    def tiled(self) -> Tiled:
        return Tiled(self.values, self.tiles, np.append(self.weights, np.zeros(-len(self) % LANES)))

    @cached_property
    def column_order(self) -> Indices:
        """(columns, rows): the rows in ascending order of each column."""
        order = shared_map(
            lambda each: np.argsort(each.copy()), self.values.T, 50 * self.values.size
        )
        return np.array(order, np.uint32)

    def subset(self, rows: NDArray[np.intp]) -> "Points":
        return Points(self.values.take(rows, axis=0), self.weights.take(rows), self.metric)

    def total(self, costs: Floats) -> float:
        # Not a BLAS dot product, whose rounding depends on its thread count.
        return float(np.einsum("i,i", self.weights, costs))
