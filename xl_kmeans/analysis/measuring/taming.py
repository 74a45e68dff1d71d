"""What scale=auto does to a column before z-scores: compress a long tail, and cap wild values.

Every rule looks at the shape of one column, so neither its unit nor its origin matters.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.tables.cells import Mask, differ_by_rounding

FEWEST_ROWS = 10
"""Fewer distinct rows cannot show what is usual."""
FARTHEST_RARE = 3.5
"""The largest z-score that a rare value is given."""
_FEW = 0.02
"""The share of the rows, at each end of a column, that may be wild."""
_LONG_TAIL, _SHORT_TAIL = 1.5, 0.75
"""The skewness above which a column is compressed, and the skewness that it is brought down to."""
_KNEES = 4, 2, 1, 0.5, 0.25, 0.125
"""Multiples of a column's typical value, from the mildest compression to the strongest."""
_MOST_STEPS = 10
"""A scale of up to so many steps has a ceiling or a floor, and no tail."""
_GAP = 1.5
"""Standard deviations of empty space that set rows apart from the rest."""
_GROUP, _GROUP_IN_SHORT_TABLE = 10, 5
"""Distinct rows that make a group. The fewer must also be more than _FEW of the table."""


@dataclass(frozen=True)
class Treatment:
    """A value is kept within the limits, and with a knee it becomes asinh((x - base) / knee)."""

    base: float = 0.0
    knee: float | None = None
    """Within about this of the base the column stays straight. Beyond, it is a logarithm."""
    lowest: float = -math.inf
    highest: float = math.inf
    damping: float = 1.0
    """What its z-scores are divided by, where rare values would outweigh the other columns."""

    @property
    def is_capped(self) -> bool:
        return self.lowest > -math.inf or self.highest < math.inf

    @property
    def is_nonlinear(self) -> bool:
        return self.knee is not None or self.is_capped

    @property
    def kinds(self) -> list[str]:
        """What is done to the column, in the words of the Summary and the model."""
        is_done = {
            "log scale": self.knee is not None,
            "capped": self.is_capped,
            "damped": self.damping > 1,
        }
        return [kind for kind in is_done if is_done[kind]]

    def is_wild(self, values: Floats) -> Mask:
        return (values < self.lowest) | (values > self.highest)

    def apply(self, values: Floats) -> Floats:
        return self.compress(np.clip(values, self.lowest, self.highest))

    def compress(self, values: Floats) -> Floats:
        if self.knee is None:
            return values
        with np.errstate(over="ignore"):
            return np.arcsinh(np.clip((values - self.base) / self.knee, -1e300, 1e300))

    def expand(self, compressed: Floats) -> Floats:
        if self.knee is None:
            return compressed
        return np.asarray(np.sinh(compressed) * self.knee + self.base)


class _Column(NamedTuple):
    values: Floats
    """One for each distinct row of the table, in ascending order."""
    shares: Floats
    """Of the total weight."""

    @property
    def width(self) -> float:
        return float(self.values[-1] - self.values[0])

    @property
    def is_flat(self) -> bool:
        return bool(differ_by_rounding(self.values[:1], self.values[-1:])[0])

    @property
    def has_two_values(self) -> bool:
        return bool(np.count_nonzero(np.diff(self.values)) == 1)

    @property
    def is_short_scale(self) -> bool:
        """Whether it spans only a few of its smallest steps, as answers from 1 to 5 do."""
        steps = np.diff(self.values)
        return bool(self.width < (_MOST_STEPS + 0.5) * steps[steps > 0].min(initial=math.inf))

    def part(self, rows: Mask | slice) -> "_Column":
        shares = self.shares[rows]
        return _Column(self.values[rows], shares / shares.sum())

    def mirrored(self) -> "_Column":
        return _Column(-self.values[::-1], self.shares[::-1])

    def treated(self, treatment: Treatment) -> "_Column":
        return _Column(treatment.apply(self.values), self.shares)

    def quantile(self, share: float) -> float:
        """Return the lowest value that has more than this share at or below it."""
        return float(self.values[np.searchsorted(np.cumsum(self.shares), share + 1e-9)])

    def middle(self) -> "_Column":
        """Return it without the few rows at each end. In a short table that is one row."""
        few = max(_FEW, 1 / max(len(self.values), FEWEST_ROWS))
        low, high = self.quantile(few), -self.mirrored().quantile(few)
        return self.part((self.values >= low) & (self.values <= high))

    def moments(self) -> tuple[float, float, float]:
        """Return the mean, the standard deviation and the skewness."""
        if self.is_flat:
            return float(self.values[0]), 0.0, 0.0
        # In units of the width, so that no size of number can overflow.
        offsets = (self.values - self.values[0]) / self.width
        middle = float((offsets * self.shares).sum())
        offsets -= middle
        squares = offsets * offsets * self.shares
        variance, third = float(squares.sum()), float((squares * offsets).sum())
        mean = float(self.values[0]) + middle * self.width
        return mean, math.sqrt(variance) * self.width, third / variance**1.5


class _FarRows(NamedTuple):
    is_in_group: Mask
    """In a group of rows that a gap sets apart from the main body."""
    is_wild: Mask
    """Far from the middle, and in no such group."""
    is_beyond_gap: Mask


def may_need_taming(z_below: Floats, z_above: Floats, rows: int) -> Mask:
    """Tell from each column's two extreme z-scores whether it is worth sorting and examining."""
    reach, other = np.maximum(z_below, z_above), np.minimum(z_below, z_above)
    usual = _normal_reach(rows)
    is_lopsided = (reach > min(3.0, usual)) & (reach > 1.5 * other)
    return np.asarray(is_lopsided | (reach > usual + 0.75))


def treatment_of(values: Floats, weights: Floats) -> Treatment | None:
    """Return how to tame one column of distinct rows, or None if it needs nothing."""
    order = np.argsort(values)
    column = _Column(values[order], weights[order] / weights.sum())
    treatment = _compression(column)
    usual = column.values[~_far_rows(column.treated(treatment)).is_wild]
    if column.values[0] < usual[0]:
        treatment = replace(treatment, lowest=float(usual[0]))
    if column.values[-1] > usual[-1]:
        treatment = replace(treatment, highest=float(usual[-1]))
    treatment = replace(treatment, damping=_damping(column.treated(treatment), treatment))
    return None if treatment == Treatment() else treatment


def _normal_reach(rows: int) -> float:
    """Return a z-score that the farthest of so many normal values seldom passes."""
    return math.sqrt(2 * math.log(rows))


def _compression(column: _Column) -> Treatment:
    """Return the mildest logarithm that shortens the column's tail, if it has a long one."""
    # A far group or a slip makes a column skewed too, so the tail is judged without them.
    far = _far_rows(column)
    body = column.part(~(far.is_in_group | (far.is_wild & far.is_beyond_gap)))
    skewness = body.moments()[2]
    if abs(skewness) <= _LONG_TAIL or body.is_short_scale:
        return Treatment()
    if skewness < 0:
        body = body.mirrored()
    base = body.quantile(_FEW / 2)
    is_above = (body.values > base) & ~differ_by_rounding(np.array([base]), body.values)
    if not is_above.any():
        return Treatment()
    typical = body.part(is_above).quantile(0.5) - base
    for multiple in _KNEES:
        if body.treated(Treatment(base, multiple * typical)).moments()[2] <= _SHORT_TAIL:
            break
    return Treatment(base if skewness > 0 else -base, multiple * typical)


def _far_rows(column: _Column) -> _FarRows:
    values, rows, middle = column.values, len(column.values), column.middle()
    mean, spread, _ = middle.moments()
    is_in_group = np.zeros(rows, bool)
    if spread == 0:
        return _FarRows(is_in_group, is_in_group, is_in_group)
    cuts = np.flatnonzero(np.diff(values) > _GAP * spread) + 1
    starts, stops = np.append(0, cuts), np.append(cuts, rows)
    sizes, shares = stops - starts, np.add.reduceat(column.shares, starts).round(9)
    is_beyond_gap = np.repeat(shares < shares.max(), sizes)
    is_large = (sizes >= _GROUP) | ((sizes >= _GROUP_IN_SHORT_TABLE) & (shares >= _FEW))
    # A few rows with the very same far value hold a code, such as 99999, and are no group.
    is_code = (values[starts] == values[stops - 1]) & (shares < _FEW)
    is_in_group = np.repeat(is_large & ~is_code, sizes) & is_beyond_gap
    # The last term allows for how little a short table says about its spread.
    is_far = np.abs(values - mean) > (_normal_reach(rows) + 1.7 + 30 / rows) * spread
    is_at_end = (values < middle.values[0]) | (values > middle.values[-1])
    return _FarRows(is_in_group, is_far & is_at_end & ~is_in_group, is_beyond_gap)


def _damping(treated: _Column, treatment: Treatment) -> float:
    """Return the damping of a column that is nearly all one value, which no logarithm evens out."""
    middle = treated.middle()
    if middle.is_flat or treated.has_two_values:
        ends = treated.values[[0, -1]]
    elif treatment.knee is not None and not _far_rows(treated).is_in_group.any():
        ends = middle.values[[0, -1]]
    else:
        return 1.0
    mean, spread, _ = treated.moments()
    if spread == 0:
        return 1.0
    return max(1.0, float(np.abs(ends - mean).max()) / spread / FARTHEST_RARE)
