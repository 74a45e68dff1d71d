"""Whether one column, heavy skew or a few outliers decide a result, and the setting that mends it.

A cheap test finds each candidate, which is reported only if clustering again confirms it.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from xl_kmeans.analysis.assignment import variances
from xl_kmeans.analysis.grouping import Drawn, Grouping
from xl_kmeans.analysis.measuring.skew import has_long_tail, skewness
from xl_kmeans.analysis.measuring.space import build_space
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points, TooFewDistinctRowsError
from xl_kmeans.engine.randomness import Branch
from xl_kmeans.engine.validity import adjusted_rand
from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings
from xl_kmeans.tables.cells import Mask
from xl_kmeans.wording import brief_names, counted, listed, percent, plural

_MOST_ROWS, _FEWEST_ROWS = 3_000, 12
_DOMINANT, _FEW = 0.85, 0.05
_SAME_CLUSTERS = 0.8
"""The adjusted Rand index from which a change of setting counts as no change."""
_MOST_SIZES_LISTED = 6

Cluster = Callable[[Points], Indices]


def influences(grouping: Grouping, outliers: Mask, cluster: Cluster) -> list[str]:
    """Return a sentence on each influence found. outliers marks rows of the table."""
    if grouping.fit.k == 1 or grouping.copies.sum() < _FEWEST_ROWS:
        return []
    checks = _Checks(grouping, outliers, cluster)
    found = checks.one_column(), checks.skew(), checks.outliers()
    return [sentence for sentence in found if sentence]


class _Checks:
    def __init__(self, grouping: Grouping, outliers: Mask, cluster: Cluster) -> None:
        self._grouping, self._fit, self._outliers = grouping, grouping.fit, outliers
        self._cluster = cluster
        self._is_far = outliers[grouping.rows]
        self._has_advised_log = False

    def one_column(self) -> str | None:
        fit = self._fit
        between, total = variances(fit)
        if len(total) < 2 or not between.any():
            return None
        at = int(np.argmax(between))
        name, separation = brief_names(fit.columns, 100)[at], between[at] / between.sum()
        if separation < _DOMINANT:
            return None
        if total[at] > _DOMINANT * total.sum():
            settings = self._grouping.settings
            if settings.scale == "auto" or settings.importance is not None:
                return None  # its weight does not come from its unit
            if (other := self._differing({"scale": "standard"})) is not None:
                return (
                    f"{name} decides the clusters nearly alone: its large numbers make up "
                    f"{percent(total[at] / total.sum())} of all the variation. Use scale=standard "
                    f"to let every column count{self._sizes(other)}."
                )
        elif len(total) > 2 and len(np.unique(self._values[:, at])) <= fit.k:
            return (
                f"The clusters only repeat the values of {name}, which makes up "
                f"{percent(separation)} of what separates them. To see what the other columns "
                "show, leave it out of the columns setting."
            )
        return None

    def skew(self) -> str | None:
        fit, drawn, settings = self._fit, self._drawn, self._grouping.settings
        values, weights = self._values, drawn.points.weights
        is_skewed = has_long_tail(values, weights, fit.space.measures.categories, settings)
        # A far group of rows looks skewed too, but only a long tail does inside a cluster.
        inside = drawn.labels == np.argmax(fit.sizes)
        is_skewed &= skewness(values[inside], weights[inside]) > 0.75
        other = self._differing({"scale": "log"}) if is_skewed.any() else None
        if other is None or np.bincount(other, drawn.copies).max() >= 0.9 * fit.sizes.max():
            return None
        self._has_advised_log, brief = True, brief_names(fit.columns, 40)
        names = [brief[at] for at in np.flatnonzero(is_skewed)]
        return (
            f"Heavy skew decides the clusters: a few large values in {listed(names, 6)} "
            f"outweigh the rest, and {percent(fit.sizes.max() / fit.sizes.sum())} of the rows "
            f"fall in one cluster. Use scale=log{self._sizes(other)}."
        )

    def outliers(self) -> str | None:
        fit, rows = self._fit, np.flatnonzero(self._outliers)
        if not 0 < len(rows) <= max(1, _FEW * fit.sizes.sum()):
            return None
        far = np.bincount(fit.labels[rows], minlength=fit.k + 1)[1:]
        own = np.flatnonzero((far == fit.sizes) & (far > 0))
        if len(own):
            rows = np.flatnonzero(np.isin(fit.labels, own + 1))
            clusters = f"{plural(len(own), 'cluster')} {listed([str(at + 1) for at in own])}"
            effect = f"{'take' if len(rows) > 1 else 'takes'} up all of {clusters}"
        else:
            with np.errstate(all="ignore"):
                squares = np.nan_to_num(np.square(fit.distances / np.nanmax(fit.distances)))
            squares *= fit.space.row_weights
            others = ~self._is_far[self._drawn.places]
            if squares[rows].sum() < 0.25 * squares.sum() or self._differing({}, others) is None:
                return None
            effect = f"{'change' if len(rows) > 1 else 'changes'} how the others are clustered"
        numbers = listed([str(fit.table.row_number(row)) for row in rows[:8]], 8, len(rows))
        return (
            f"Just {counted(len(rows), 'outlier')} {effect}: {plural(len(rows), 'row')} "
            f"{numbers}. Check for a mistake in the data. {self._advice_on_outliers()}"
        )

    def _advice_on_outliers(self) -> str:
        drawn, settings = self._drawn, self._grouping.settings
        is_far = self._is_far[drawn.places]
        for name, value in (("scale", "log"), ("metric", "manhattan"), ("scale", "robust")):
            is_allowed = name == "scale" or settings.method_settings is Settings
            if not is_allowed or getattr(settings, name) == value:
                continue
            if (other := self._differing({name: value})) is None:
                continue
            far = np.bincount(other, np.where(is_far, drawn.copies, 0))
            if (2 * far < np.bincount(other, drawn.copies)).all():
                if value == "log" and self._has_advised_log:
                    return "If there is none, scale=log mends this too."
                return f"If there is none, use {name}={value}{self._sizes(other)}."
        return "If there is none, leave such rows out (weights can give them 0), or raise k."

    def _differing(
        self, changes: dict[str, Any], kept: Mask | slice = slice(None)
    ) -> Indices | None:
        """Cluster the sample under other settings. Return the labels if they differ much."""
        fit, settings = self._fit, replace(self._grouping.settings, start=None, **changes)
        drawn = self._drawn
        weights = drawn.points.weights[kept]
        some = replace(fit.space.measures, values=self._values[kept], weights=weights, usable=None)
        try:
            space = build_space(fit.table, some, settings)
            if len(space.points) < fit.k:
                return None
            labels = self._cluster(space.points)
        except (InputError, TooFewDistinctRowsError):
            return None
        other = np.asarray(space.by_row(labels, 0), np.uint32)
        agreement = adjusted_rand(drawn.labels[kept], other, drawn.copies[kept])
        return other if agreement < _SAME_CLUSTERS else None

    def _sizes(self, labels: Indices) -> str:
        sizes = np.sort(np.bincount(labels, self._drawn.copies))[::-1]
        if len(labels) < len(self._is_far) or len(sizes) > _MOST_SIZES_LISTED:
            return f", which leaves about {percent(sizes[0] / sizes.sum())} in the largest cluster"
        return f", which gives clusters of {listed([f'{size:,.0f}' for size in sizes])} rows"

    @cached_property
    def _drawn(self) -> Drawn:
        stream = self._grouping.stream(Branch.INFLUENCES)
        return self._grouping.drawn(_MOST_ROWS, stream, self._is_far)

    @cached_property
    def _values(self) -> Floats:
        """The sample's values, in the user's units."""
        return self._fit.space.values_of(self._grouping.rows[self._drawn.places])
