"""Whether a row's numbers agree with a statistic of other rows, and whether that is chance."""

import math
from typing import Any

import numpy as np

from xl_kmeans.tables.cells import Floats, Mask, Positions

BEYOND_CHANCE = 1e-4
"""For a row with no label. The estimates err on the side of chance, so real odds are longer."""
WITH_A_LABEL = 1e-3

# Published figures are rounded one by one, so their total is a little out.
_ROUNDING_OF_SUMS = 1e-3
_HALVES = 0.5, *(5 * 10**power for power in range(1, 10))
_MOST_DECIMALS, _ROWS_SEEN, _PROPORTIONAL = 6, 2_000, 0.999


def is_sum(values: Floats, sums: Floats) -> Mask:
    return np.asarray(np.abs(values - sums) <= _ROUNDING_OF_SUMS * np.abs(values))


def agree(values: Floats, exact: Floats, statistic: Any) -> Mask:
    """Tell which values are the exact ones: a sum nearly, any other to the decimals shown."""
    if statistic is np.nansum:
        return is_sum(values, exact)
    slack = 1e-9 * np.abs(values)
    for decimals in range(_MOST_DECIMALS, -1, -1):
        slack = np.where(values.round(decimals) == values, 0.501 * 10.0**-decimals, slack)
    return np.asarray(np.abs(values - exact) <= slack)


def chance(row: Floats, expected: Floats, agrees: Mask, others: Floats) -> float:
    """Estimate how likely a row like the others is to agree as well in as many measures."""
    others = _sample(others)
    # A copy of another row is the sum of that one, and so is a near copy.
    if (is_sum(row, others) | np.isnan(row)).all(axis=1).any():
        return 1.0
    measures = telling_measures(row, agrees, others)
    if not len(measures):
        return 1.0
    chances = [_chance_of_value(row[at], expected[at], others[:, at]) for at in measures]
    ways = math.comb(int(np.isfinite(row).sum()), int(agrees.sum()))
    # A large shop is large in every measure, so size counts only once.
    size = np.fmax.reduce(np.abs(row[measures]) / np.fmax.reduce(np.abs(others[:, measures])))
    logarithm = math.log(ways) + np.log(chances).sum() - 2 * np.log(np.fmax(1, size))
    return float(np.exp(min(0, logarithm)))


def telling_measures(row: Floats, agrees: Mask, others: Floats) -> Positions:
    """Return the measures that agree, less those that were bound to.

    Whoever holds half has as much as all the others, in shares, in money and in percent.
    """
    measures = np.flatnonzero(agrees)
    if not len(measures):
        return measures
    alike = np.corrcoef(np.nan_to_num(_sample(others)[:, measures]), rowvar=False)
    are_alike = (np.atleast_2d(alike) > _PROPORTIONAL) | np.eye(len(measures), dtype=bool)
    is_half = are_alike[:, np.isin(row[measures], _HALVES)].any(axis=1)
    return measures[~is_half & ~np.tril(are_alike, -1).any(axis=1)]


def _sample(rows: Floats) -> Floats:
    return rows[:: len(rows) // _ROWS_SEEN + 1]


def _chance_of_value(value: float, expected: float, column: Floats) -> float:
    column, gap = column[np.isfinite(column)], abs(value - expected)
    if not len(column):
        return 1.0
    seen = np.count_nonzero(np.abs(column - expected) <= gap + 1e-12 * abs(value))
    # Good and Turing: a new value is about as likely as one of those that were seen once.
    new = 1 + np.count_nonzero(np.unique(column, return_counts=True)[1] == 1)
    low, middle, high = np.quantile(column, [0.25, 0.5, 0.75])
    room = max(high - low, abs(value - middle)) / (_step(np.append(column, value)) + 2 * gap)
    return float(min(1, (seen + new / max(1, room)) / (len(column) + 1)))


def _step(values: Floats) -> float:
    """Return the largest step that all the values are multiples of, as 5 or 0.01."""
    size = np.abs(values).max()
    for decimals in range(_MOST_DECIMALS + 1 if 0 < size < 1e12 else 0):
        if np.allclose(values.round(decimals), values, rtol=1e-12, atol=0):
            return float(np.gcd.reduce(np.rint(values * 10**decimals).astype(int)) / 10**decimals)
    gaps = np.diff(np.sort(values))
    if gaps.all():
        return float(1e-6 * size)
    return float(gaps[gaps > 0].min(initial=size or 1))  # such as thirds
