"""A flat picture of the rows: which of them to draw, and where."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.engine.compiled import Floats
from xl_kmeans.engine.randomness import new_stream, uniforms
from xl_kmeans.engine.subspace import principal_axes
from xl_kmeans.tables.cells import Positions
from xl_kmeans.wording import shortened

_FEWEST_DRAWN_PER_CLUSTER = 5


@dataclass(frozen=True, eq=False)
class Projection:
    """One column makes a strip, two are drawn as they are, more by their principal components."""

    fit: Clustering

    @cached_property
    def _drawn(self) -> list[int]:
        """The measures. Categories would only stack the rows in layers, but may be all there is."""
        everything = range(len(self.fit.columns))
        return [at for at in everything if at not in self.fit.space.measures.categories] or [
            *everything
        ]

    @property
    def is_strip(self) -> bool:
        return self.is_direct and len(self._drawn) == 1

    @property
    def is_direct(self) -> bool:
        if self.fit.space.text and len(self._drawn) > 1:
            return False
        has_words = self._drawn[0] in self.fit.space.measures.categories
        return len(self._drawn) <= 2 and (not has_words or len(self._scaled_columns) < 2)

    @cached_property
    def _scaled_columns(self) -> Positions:
        return np.flatnonzero(np.isin(self._owners, self._drawn))

    @property
    def _owners(self) -> Positions:
        return self.fit.space.scaling.owners(len(self.fit.columns))

    @property
    def titles(self) -> tuple[str, str]:
        if self.is_direct:
            names = [self.fit.columns[at] for at in self._drawn]
            return shortened(names[0], 60), "" if self.is_strip else shortened(names[1], 45)
        names = [self.fit.columns[at] for at in self._owners[self._scaled_columns]]
        _, axes, shares = self._components
        first, second = (
            f"Component {at + 1} ({shares[at]:.0%})"
            + f", led by {shortened(names[np.argmax(np.abs(axes[:, at]))], 28)}"
            * (not self.fit.space.text)
            for at in range(2)
        )
        return first, second

    def sample(self, most: int) -> Positions:
        """About that many clustered rows, in the table's order, with some from every cluster."""
        labels, sizes = self.fit.labels, self.fit.sizes
        rows = np.flatnonzero(labels)
        if len(rows) <= most:
            return rows
        floor = np.minimum(sizes, max(1, min(_FEWEST_DRAWN_PER_CLUSTER, most // len(sizes))))
        quotas = floor + (sizes - floor) * max(0, most - floor.sum()) // (sizes - floor).sum()
        shuffled = rows[np.argsort(labels[rows] + uniforms(new_stream(0), len(rows)))]
        starts = np.cumsum(sizes) - sizes
        return np.sort(
            np.concatenate([shuffled[s : s + q] for s, q in zip(starts, quotas, strict=True)])
        )

    def of_rows(self, rows: Positions) -> Floats:
        """(rows, 2). In a strip, the height only keeps equal values from hiding each other."""
        places = self.of_values(self.fit.space.values_of(rows))
        if self.is_strip:
            places[:, 1] = (np.arange(len(rows)) * 0.6180339887 % 1 - 0.5) * 1.2
        return places

    def of_values(self, values: Floats) -> Floats:
        """(rows, 2), for rows or centres in the user's units."""
        if self.is_direct:
            return np.column_stack([values[:, self._drawn], np.zeros(len(values))])[:, :2]
        middle, axes, _ = self._components
        scaled = self.fit.space.ruler.locate(values)[0][:, self._scaled_columns]
        return np.asarray(np.einsum("ij,jk->ik", scaled - middle, axes))

    @cached_property
    def _components(self) -> tuple[Floats, Floats, Floats]:
        """The scaled data's mean, its two main axes, and the share of variance along each."""
        points = self.fit.space.points
        middle, axes, variances = principal_axes(
            points.values[:, self._scaled_columns], points.weights
        )
        return middle, axes, variances[:2] / (variances.sum() or 1.0)
