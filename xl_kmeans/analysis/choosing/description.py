"""Description length: the bits for the clusters, each row's cluster, and its place in that cluster.

It is half the BIC of a Gaussian mixture in which each row belongs to one cluster. Cutting through
one group, or through even noise, costs at least as many bits in labels as it saves in places, so
the length falls only where there are real gaps.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xl_kmeans.engine.machine.compiled import Floats, Indices

# Splitting uniform noise neither saves nor costs bits. Weighting the labels up rules it out.
_LABEL_COST = 1.05
_WIDEST = 64
# In standard deviations: how far below its lowest value a skewed column's logarithm may begin.
_LOG_OFFSETS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0)
_FINEST_BLUR = 1e-12


class _View(NamedTuple):
    values: Floats
    blur: Floats
    """The variance that rounding hides in each column. Without it, ties would look like groups."""
    stretch: Floats
    """Nats for each row that make up for a change of scale."""


class Describer:
    def __init__(self, values: Floats, weights: Floats, copies: Floats) -> None:
        # Weights say how much rows count beside each other, not how much evidence there is.
        shares = weights / weights.sum()
        self._rows = 1 / float((np.square(shares) / copies).sum())
        self._counts = shares * self._rows
        values = values[:, np.ptp(values, axis=0) > 0]
        values = values - np.average(values, 0, shares)
        values /= math.sqrt(np.average(np.square(values), 0, shares).mean())
        most = max(1, min(_WIDEST, int(self._rows) - 2))
        if values.shape[1] > most:
            # Too many columns to know how they go together, so the main directions stand in.
            axes = np.linalg.svd(values[:2_000], full_matrices=False)[2]
            values = values @ axes[: max(1, min(most, int(self._rows) // 3))].T
        steps = np.array([_smallest_step(column) for column in values.T])
        plain = _View(values, steps**2 / 12 + _FINEST_BLUR, np.zeros(len(values)))
        self._views = [plain]
        if (unskewed := self._unskewed(plain)).stretch.any():
            self._views.append(unskewed)

    def bits(self, labels: Indices) -> Floats:
        """Return each point's bits, with its share of the clusters' cost, in the shortest code."""
        codes = (each for view in self._views for each in self._codes(view, labels))
        return min(codes, key=self.total) / math.log(2)

    def total(self, bits: Floats) -> float:
        return float(np.einsum("i,i", self._counts, bits))

    def is_clearly_longer(self, bits: Floats, other: Floats) -> bool:
        """Return whether bits exceeds other by more than the difference's standard error."""
        excess = self.total(bits - other)
        return excess > math.sqrt(self.total(np.square(bits - other - excess / self._rows)))

    def _unskewed(self, view: _View) -> _View:
        """Take logarithms of the columns that they shorten, so that a long tail is no cluster."""
        values, blur, stretch = view.values.copy(), view.blur.copy(), view.stretch.copy()
        price = math.log(self._rows) / self._rows

        def nats(column: _View) -> float:
            variance = np.cov(column.values, aweights=self._counts, ddof=0) + column.blur
            return math.log(variance) / 2 + self.total(column.stretch) / self._rows

        for at, column in enumerate(view.values.T):
            options = [_View(column, blur[at], view.stretch)]
            for offset in _LOG_OFFSETS:
                above = column - column.min() + offset * column.std() + math.sqrt(3 * blur[at])
                logs = np.log(above)
                log_blur = blur[at] * np.average(above**-2, weights=self._counts)
                options.append(_View(logs, log_blur, logs + price))
            values[:, at], blur[at], own_stretch = min(options, key=nats)
            stretch += own_stretch
        return _View(values, blur, stretch)

    def _codes(self, view: _View, labels: Indices) -> Iterator[Floats]:
        """Yield each point's nats for a spherical, diagonal, shared and separate covariance."""
        rows, columns = self._rows, view.values.shape[1]
        mass = np.bincount(labels, self._counts)
        members = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
        gaps = [view.values[m] - np.average(view.values[m], 0, self._counts[m]) for m in members]
        scatter = np.array(
            [(g.T * self._counts[m]) @ g for g, m in zip(gaps, members, strict=True)]
        )
        scatter += mass[:, None, None] * np.diag(view.blur)
        pooled, k, entries = scatter.sum(axis=0) / rows, len(mass), columns * (columns + 1) // 2
        shapes = [(np.eye(columns) * np.trace(pooled) / columns, 1)]
        shapes.append((np.diag(np.diag(pooled)), columns))
        if rows - k > columns:
            # A small cluster borrows its shape from the rest.
            own = (scatter + (columns + 1) * pooled) / (mass + columns + 1)[:, None, None]
            shapes += [(pooled, entries), (own, k * entries)]
        for_labels = view.stretch - _LABEL_COST * np.log(mass / rows)[labels]
        for covariance, parameters in shapes:
            inverses = np.broadcast_to(np.linalg.inv(covariance), scatter.shape)
            sizes = np.broadcast_to(np.linalg.slogdet(2 * np.pi * covariance)[1], k)
            places = np.empty(len(labels))
            for points, gap, inverse, size in zip(members, gaps, inverses, sizes, strict=True):
                blurred = size + np.diag(inverse) @ view.blur
                places[points] = np.einsum("ij,ij->i", gap @ inverse, gap) + blurred
            for_clusters = (parameters + k * columns + k - 1) * math.log(rows) / rows
            yield for_labels + (places + for_clusters) / 2


def _smallest_step(column: Floats) -> float:
    steps = np.diff(np.unique(column))
    return float(steps[steps > 1e-9 * steps.max()].min()) if len(steps) else 0.0
