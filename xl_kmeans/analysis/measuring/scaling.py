"""Between the user's units and the space in which distances are measured."""

from dataclasses import dataclass, replace

import numpy as np

from xl_kmeans.engine.columns import extents, moments, rescaled
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.tables.cells import Positions, differ_by_rounding

# Unscaled values of this size have squares that neither overflow nor vanish.
SAFE_SIZES = 1e-100, 1e100


@dataclass(frozen=True, eq=False)
class Scaling:
    """scaled = (value - origin) / unit, after a signed logarithm if there is one."""

    method: str
    origin: Floats | None = None
    unit: Floats | None = None
    distance_unit: float = 1.0
    """What distances are multiplied by to report them. Not 1 only for unscaled extremes."""

    @property
    def is_scaled(self) -> bool:
        return self.method != "none"

    def owners(self, columns: int) -> Positions:
        """Return, for each scaled column, the place of the user's column that it comes from."""
        return np.arange(columns)

    def apply(self, values: Floats) -> Floats:
        if self.method == "log":
            values = _signed_log(values)
        if self.origin is None or self.unit is None:
            return values
        return rescaled(values, self.origin, self.unit)

    def recentred(self, values: Floats) -> "Scaling":
        """Return the same scaling with its origin near the median of the rows.

        An outlier drags the mean far off, and measuring from there would round the rest together.
        """
        if self.origin is None or self.method in ("none", "log"):
            return self
        some = np.sort(values[:: len(values) // 100 + 1], axis=0)
        return replace(self, origin=some[len(some) // 2].copy())

    def undo(self, scaled: Floats) -> Floats:
        values = scaled
        with np.errstate(over="ignore"):  # a cosine centre can point far beyond any row
            if self.origin is not None and self.unit is not None:
                values = scaled * self.unit + self.origin
                # What is left of the origin after cancelling it is rounding, not data.
                values[np.abs(values) < 1e-14 * np.abs(self.origin)] = 0.0
            if self.method == "log":
                values = np.sign(values) * np.expm1(np.abs(values))
        return np.clip(values, -1e300, 1e300)


def fit_scaling(
    values: Floats, weights: Floats, method: str, is_moderate: bool, is_alone: bool = True
) -> Scaling:
    """Fit a scaling. Weights count as repeated rows, and a lone column is not standardised."""
    is_single = is_alone and values.shape[1] == 1
    if method == "none" or (method == "standard" and is_single):
        return Scaling("none") if is_moderate else _unscaled(values)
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
    return Scaling(method, mean, spread)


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
