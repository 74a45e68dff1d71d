"""Between the user's units and the space in which distances are measured."""

from dataclasses import dataclass, field, replace

import numpy as np

from xl_kmeans.analysis.measuring.taming import (
    FEWEST_ROWS,
    Treatment,
    may_need_taming,
    treatment_of,
)
from xl_kmeans.engine.columns import extents, moments, rescaled
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.errors import InputError
from xl_kmeans.tables.cells import Mask, Positions, differ_by_rounding

# Unscaled values of this size have squares that neither overflow nor vanish.
SAFE_SIZES = 1e-100, 1e100


@dataclass(frozen=True, eq=False)
class Scaling:
    """scaled = (treated value - origin) / unit * stretch."""

    method: str
    origin: Floats | None = None
    unit: Floats | None = None
    distance_unit: float = 1.0
    """What distances are multiplied by to report them. Not 1 only for unscaled extremes."""
    treatments: dict[int, Treatment] = field(default_factory=dict, kw_only=True)
    """Of the columns that scale=auto has tamed, by their places."""
    importance: Floats | None = field(default=None, kw_only=True)
    """Of each column, unless they all count alike."""
    stretch: Floats | None = field(default=None, kw_only=True)
    """The factor that gives each column its importance, under the fit's metric."""

    @property
    def is_scaled(self) -> bool:
        return self.method != "none" or self.importance is not None

    @property
    def is_nonlinear(self) -> bool:
        """Whether a centre, put back into the user's units, differs from its rows' average."""
        if self.method in ("log", "rows"):
            return True
        return any(each.is_nonlinear for each in self.treatments.values())

    def owners(self, columns: int) -> Positions:
        """Return, for each scaled column, the place of the user's column that it comes from."""
        return np.arange(columns)

    def wild_cells(self, values: Floats) -> Mask:
        """Return which values lie beyond their column's limits."""
        is_wild = np.zeros(values.shape, bool)
        for at, treatment in self.treatments.items():
            is_wild[:, at] = treatment.is_wild(values[:, at])
        return is_wild

    def apply(self, values: Floats) -> Floats:
        """Return rows in the user's units as scaled rows."""
        if self.method == "rows":
            own_means = np.average(values, axis=1, weights=self.importance, keepdims=True)
            return self._linear(values - own_means, np.zeros(values.shape[1]))
        return self._linear(self._treated(values), self.origin)

    def redo(self, centres: Floats) -> Floats:
        """Reverse undo. Unlike rows, centres are neither capped nor taken about their own mean."""
        if self.method == "log":
            return self.apply(centres)
        compressed = centres.copy()
        for at, treatment in self.treatments.items():
            compressed[:, at] = treatment.compress(centres[:, at])
        return self._linear(compressed, self.origin)

    def recentred(self, values: Floats) -> "Scaling":
        """Return the same scaling with its origin near the median of the rows.

        An outlier drags the mean far off, and measuring from there would round the rest together.
        """
        if self.origin is None or self.method in ("none", "log", "rows"):
            return self
        some = np.sort(self._treated(values[:: len(values) // 100 + 1]), axis=0)
        return replace(self, origin=some[len(some) // 2].copy())

    def undo(self, scaled: Floats) -> Floats:
        """Return scaled centres in the user's units."""
        values = scaled if self.stretch is None else scaled / self.stretch
        with np.errstate(over="ignore"):  # a cosine centre can point far beyond any row
            if self.origin is not None and self.unit is not None:
                values = values * self.unit + self.origin
                # What is left of the origin after cancelling it is rounding, not data.
                values[np.abs(values) < 1e-14 * np.abs(self.origin)] = 0.0
                for at, treatment in self.treatments.items():
                    values[:, at] = treatment.expand(values[:, at])
            if self.method == "log":
                values = np.sign(values) * np.expm1(np.abs(values))
        return np.clip(values, -1e300, 1e300)

    def _treated(self, values: Floats) -> Floats:
        if self.method == "log":
            return _signed_log(values)
        if self.treatments:
            values = values.copy()
            for at, treatment in self.treatments.items():
                values[:, at] = treatment.apply(values[:, at])
        return values

    def _linear(self, values: Floats, origin: Floats | None) -> Floats:
        if origin is not None and self.unit is not None:
            values = rescaled(values, origin, self.unit)
        return values if self.stretch is None else values * self.stretch


def fit_scaling(
    values: Floats, weights: Floats, method: str, is_moderate: bool, is_alone: bool = True
) -> Scaling:
    """Fit a scaling. Weights count as repeated rows, and a lone column is not standardised."""
    is_single = is_alone and values.shape[1] == 1
    if method == "none" or (method in ("auto", "standard") and is_single):
        return Scaling("none") if is_moderate else _unscaled(values)
    if method == "rows":
        return _about_own_means(values, weights)
    if method == "log":
        if is_single:
            return Scaling(method)
        values = _signed_log(values)
    low, high = extents(values)
    # Stretching a column that varies by rounding alone would turn that noise into clusters.
    is_flat = differ_by_rounding(low, high)
    flat_unit = np.where(high > low, np.abs(high), 1.0)
    half_range = np.where(is_flat, flat_unit, high / 2 - low / 2)
    if method == "minmax":
        return Scaling(method, low, np.where(is_flat, flat_unit, 2 * half_range))
    # Moments are taken in units of the range, so that no size of number can overflow.
    mass = weights.sum()
    mean = low + moments(values, weights, low, half_range)[0] / mass * half_range
    spread = np.sqrt(moments(values, weights, mean, half_range)[1] / mass) * half_range
    spread = np.where(is_flat | (spread == 0), flat_unit, spread)
    if method == "robust":
        lower, median, upper = np.array([quartiles(column, weights) for column in values.T]).T
        return Scaling(
            method, median.copy(), np.where(differ_by_rounding(lower, upper), spread, upper - lower)
        )
    if method == "auto" and len(values) >= FEWEST_ROWS:
        suspects = may_need_taming((mean - low) / spread, (high - mean) / spread, len(values))
        return _tamed(Scaling(method, mean, spread), values, weights, np.flatnonzero(suspects))
    return Scaling(method, mean, spread)


def _tamed(z_scores: Scaling, values: Floats, weights: Floats, suspects: Positions) -> Scaling:
    """Return the scaling with a treatment for each of the suspect columns that needs one."""
    assert z_scores.origin is not None and z_scores.unit is not None
    origin, unit, treatments = z_scores.origin.copy(), z_scores.unit.copy(), {}
    for at in suspects.tolist():
        column = np.ascontiguousarray(values[:, at])
        if treatment := treatment_of(column, weights):
            own = fit_scaling(treatment.apply(column)[:, None], weights, "standard", False, False)
            assert own.origin is not None and own.unit is not None
            origin[at], unit[at] = own.origin[0], own.unit[0] * treatment.damping
            treatments[at] = treatment
    return replace(z_scores, origin=origin, unit=unit, treatments=treatments)


def _about_own_means(values: Floats, weights: Floats) -> Scaling:
    """Return the scaling of scale=rows. Its origin is the level at which centres are shown."""
    if values.shape[1] < 2:
        raise InputError(
            "scale=rows takes each row about its own mean, so it needs at least two columns "
            "of numbers."
        )
    unit, columns = _unscaled(values).distance_unit, values.shape[1]
    level = np.average(values.mean(axis=1), weights=weights / weights.sum())
    return Scaling("rows", np.full(columns, level), np.full(columns, unit), unit)


def _unscaled(values: Floats) -> Scaling:
    size = max(values.max(), -values.min())
    if size == 0 or SAFE_SIZES[0] < size < SAFE_SIZES[1]:
        return Scaling("none")
    power_of_two = float(np.ldexp(0.5, np.frexp(size)[1]))
    columns = values.shape[1]
    return Scaling("none", np.zeros(columns), np.full(columns, power_of_two), power_of_two)


def _signed_log(values: Floats) -> Floats:
    return np.copysign(np.log1p(np.abs(values)), values)


def quartiles(values: Floats, weights: Floats) -> Floats:
    """Return the quartiles, as QUARTILE.INC would with each value repeated by its weight."""
    order = np.argsort(values, kind="stable")
    repeats = weights[order] / min(1.0, weights.min())
    last = np.cumsum(repeats) - 1
    positions = np.column_stack([last - (repeats - 1), last]).ravel()
    wanted = np.array([0.25, 0.5, 0.75]) * last[-1]
    return np.asarray(np.interp(wanted, positions, values[order].repeat(2)))
