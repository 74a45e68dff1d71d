"""A flat picture of the rows: which of them to draw, and where."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from xl_kmeans.analysis.assignment import Assignment, fitted_centres
from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.randomness import new_stream, uniforms
from xl_kmeans.engine.subspace import principal_axes
from xl_kmeans.tables.cells import Positions
from xl_kmeans.wording import brief_names

_FEWEST_DRAWN_PER_CLUSTER, _AXES_TRIED = 5, 6


@dataclass(frozen=True, eq=False)
class Projection:
    """One column makes a strip, two are drawn as they are, more by their principal components."""

    fit: Clustering

    @cached_property
    def _drawn(self) -> list[int]:
        """The columns to draw: the measures if there are any, as categories only form stripes."""
        every = list(range(len(self.fit.columns)))
        return [at for at in every if at not in self.fit.space.measures.categories] or every

    @property
    def is_strip(self) -> bool:
        return self.is_direct and len(self._drawn) == 1

    @property
    def is_direct(self) -> bool:
        has_words = self._drawn[0] in self.fit.space.measures.categories
        return len(self._drawn) <= 2 and (not has_words or len(self._scaled_columns) < 2)

    @cached_property
    def _scaled_columns(self) -> Positions:
        return np.flatnonzero(np.isin(self._owners, self._drawn))

    @property
    def _owners(self) -> Positions:
        return self.fit.space.scaling.owners(len(self.fit.columns))

    @property
    def shows_durations(self) -> tuple[bool, bool]:
        """Whether each axis is a column of durations."""
        drawn = self._drawn if self.is_direct else []
        across, up, *_ = *map(self.fit.space.holds_durations, drawn), False, False
        return across, up

    @property
    def titles(self) -> tuple[str, str]:
        if self.is_direct:
            names = [self.fit.columns[at] for at in self._drawn]
            return brief_names(names, 70)[0], "" if self.is_strip else brief_names(names, 45)[1]
        _, axes, shares = self._components
        brief = brief_names(self.fit.columns, 28)
        leaders = self._owners[self._scaled_columns][np.abs(axes).argmax(axis=0)]
        first, second = (
            f"Component {at + 1} ({shares[at]:.0%}), led by {brief[leaders[at]]}" for at in range(2)
        )
        return first, second

    def sample(self, most: int) -> Positions:
        """Return about most clustered rows, in the table's order, with some of every cluster."""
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
        """Return the rows' (x, y). In a strip, y is jitter that keeps equal values apart."""
        places = self.of_values(self.fit.space.values_of(rows))
        if self.is_strip:
            places[:, 1] = (np.arange(len(rows)) * 0.6180339887 % 1 - 0.5) * 1.2
        return places

    def centres_to_draw(self, state: Assignment) -> Floats:
        """Return centres in the user's units that will be drawn amid their rows."""
        # On scaled axes, the plain average of a long tail lies at the edge of its cluster.
        if self.fit.space.scaling.is_nonlinear and not self.is_direct:
            return fitted_centres(state)
        return state.centres

    def of_values(self, values: Floats) -> Floats:
        """Return the (x, y) of rows or centres that are given in the user's units."""
        if self.is_direct:
            return np.column_stack([values[:, self._drawn], np.zeros(len(values))])[:, :2]
        middle, axes, _ = self._components
        scaled = self.fit.space.ruler.locate(values)[0][:, self._scaled_columns]
        return np.asarray(np.einsum("ij,jk->ik", scaled - middle, axes))

    @cached_property
    def _components(self) -> tuple[Floats, Floats, Floats]:
        """The scaled data's mean, its two main axes, and the share of variance along each."""
        points = self.fit.space.points
        values = points.values[:, self._scaled_columns]
        middle, axes, variances = principal_axes(values, points.weights)
        return middle, axes, variances[:2] / (variances.sum() or 1.0)


class _TextProjection(Projection):
    @property
    def is_direct(self) -> bool:
        return len(self._drawn) == 1

    @property
    def titles(self) -> tuple[str, str]:
        if self.is_direct:
            return super().titles
        across, up = self._components[2]
        whole = "of the variation in the texts"
        return f"Across: {across:.0%} {whole}", f"Up: {up:.0%} {whole}"

    @cached_property
    def _components(self) -> tuple[Floats, Floats, Floats]:
        fit, points = self.fit, self.fit.space.points
        middle, axes, shares = super()._components
        if fit.settings.grid or min(fit.k, len(middle)) <= 3:
            return middle, axes, shares
        axes = _spreading_axes(fit.space.ruler.locate(fit.centres)[0])
        places = np.einsum("ij,jk->ik", points.values - middle, axes)
        whole = np.einsum("ij,ij,i", points.values, points.values, points.weights)
        whole -= points.weights.sum() * np.square(middle).sum()
        return middle, axes, np.einsum("ij,ij,i->j", places, places, points.weights) / whole


def projection_of(fit: Clustering) -> Projection:
    return Projection(fit) if fit.space.shown_columns else _TextProjection(fit)


def _spreading_axes(centres: Floats) -> Floats:
    """Return the two principal axes of the centres that keep them furthest apart.

    Among texts, a first component often does no more than set one odd theme apart from the rest.
    """
    centred = centres - centres.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2][: min(_AXES_TRIED, len(centres) - 1)]
    axes *= np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]

    def clearance(pair: tuple[int, int]) -> float:
        places = centred @ axes[list(pair)].T
        places /= np.ptp(places, axis=0) + 1e-12  # as the chart stretches them
        apart = np.linalg.norm(places[:, None] - places, axis=2)
        np.fill_diagonal(apart, np.inf)
        return round(float(np.sqrt(apart.min(axis=1)).mean()), 9)

    return np.asarray(axes[list(max(combinations(range(len(axes)), 2), key=clearance))].T)
