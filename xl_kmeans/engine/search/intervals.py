"""The costs of cutting one sorted column into intervals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.engine.machine.compiled import Floats, Indices, inlined, kernel, signed, unsigned
from xl_kmeans.engine.points import Points

Cuts = NDArray[np.int64]
"""Places between the values: 0 is before the first, and n after the last."""

# The sums of w, w x and w x^2 before a cut, and the x that follows it.
MASS, MOMENT, SQUARES, VALUE = range(4)


class Line(NamedTuple):
    sums: Floats
    """(values + 1, 4)."""
    manhattan: bool
    widest_gap: float
    """About the least that a cluster would cost if it spanned the widest gap."""

    @classmethod
    def of(cls, points: Points, upper_bound: float) -> "Line":
        """Return the running sums, narrowing gaps that no clustering below the bound spans.

        The best cuts stay the same, but a far outlier no longer costs the sums their digits.
        """
        sums, manhattan = np.empty((len(points) + 1, 4)), points.manhattan
        widest = _add_up(points.values.ravel(), points.weights, 4 * upper_bound, manhattan, sums)
        return cls(sums, manhattan, widest)


@kernel
def _add_up(values: Floats, weights: Floats, limit: float, manhattan: bool, sums: Floats) -> float:
    place = widest = moment = 0.0
    mass, sums[0, VALUE] = weights[0], 0.0
    for at in range(1, len(values)):
        gap, lighter = values[at] - values[at - 1], min(weights[at], weights[at - 1])
        cost = lighter * (gap if manhattan else gap * gap)
        if cost > limit:
            cost, gap = limit, limit / lighter if manhattan else np.sqrt(limit / lighter)
        place += gap
        sums[at, VALUE], widest = place, max(widest, cost)
        mass, moment = mass + weights[at], moment + weights[at] * place
    middle, mass, moment, squares = moment / mass, 0.0, 0.0, 0.0
    sums[0, MASS] = sums[0, MOMENT] = sums[0, SQUARES] = 0.0
    for at in range(len(values)):
        sums[at, VALUE] = place = sums[at, VALUE] - middle
        mass, moment = mass + weights[at], moment + weights[at] * place
        squares += weights[at] * place * place
        sums[at + 1, MASS], sums[at + 1, MOMENT], sums[at + 1, SQUARES] = mass, moment, squares
    sums[len(values), VALUE] = place
    return widest


@inlined
def _cost(sums: Floats, start: int, stop: int, manhattan: bool) -> float:
    """Return the cost of the values between two cuts, as one cluster."""
    if not manhattan:
        moment = sums[stop, MOMENT] - sums[start, MOMENT]
        mass = sums[stop, MASS] - sums[start, MASS]
        return float(sums[stop, SQUARES] - sums[start, SQUARES] - moment * moment / mass)
    half = (sums[start, MASS] + sums[stop, MASS]) / 2
    median, high = signed(start), signed(stop) - 1
    while median < high:
        middle = (median + high) // 2
        if sums[middle + 1, MASS] < half:
            median = middle + 1
        else:
            high = middle
    moments = sums[start, MOMENT] + sums[stop, MOMENT] - 2 * sums[median, MOMENT]
    return float(moments - 2 * sums[median, VALUE] * (half - sums[median, MASS]))


@kernel
def total_cost(line: Line, cuts: Cuts) -> float:
    total = 0.0
    for at in range(1, len(cuts)):
        total += _cost(line.sums, unsigned(cuts[at - 1]), unsigned(cuts[at]), line.manhattan)
    return total


@kernel
def add_cluster(
    line: Line, before: Floats, starts: Cuts, stops: Cuts, if_empty: float
) -> tuple[Floats, Indices]:
    """Return for each stop the least of before[i] plus the cost from starts[i], and that i.

    Cuts are ascending, and negative ones stand for the line read from its far end.
    """
    best, chosen = np.empty(len(stops)), np.empty(len(stops), np.uint32)
    # The best start never moves back as the stop moves on. So stops are solved at ever finer
    # strides, each between the starts of two that were solved before.
    stride = 1
    while 2 * stride <= len(stops):
        stride *= 2
    while stride:
        for at in range(stride - 1, len(stops), 2 * stride):
            low = signed(chosen[at - stride]) if at >= stride else 0
            high = signed(chosen[at + stride]) if at + stride < len(stops) else len(starts) - 1
            lowest, where, stop = np.inf, unsigned(low), stops[at]
            for option in range(unsigned(low), unsigned(high + 1)):
                start, cost = starts[option], if_empty
                if start < stop:
                    left, right = (start, stop) if start >= 0 else (-stop, -start)
                    cost = _cost(line.sums, unsigned(left), unsigned(right), line.manhattan)
                if before[option] + cost < lowest:
                    lowest, where = before[option] + cost, option
            best[at], chosen[at] = lowest, where
        stride //= 2
    return best, chosen
