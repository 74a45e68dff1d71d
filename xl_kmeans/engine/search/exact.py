"""The proven best clustering of one column, by dynamic programming.

In sorted order every cluster is an interval, so the k - 1 cuts can be chosen one after another.
On a long column, most places are ruled out first. Let each cut be a whole block of places, whose
values cost nothing: that gives a lower bound for any clustering with a cut in that block. Blocks
whose bound is above a known total are dropped, and the rest are cut finer.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xl_kmeans.engine.centres import centres_of
from xl_kmeans.engine.lloyd.run import SETTLED, Run, better, lloyd
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points, TooFewDistinctRowsError
from xl_kmeans.engine.search.intervals import MASS, VALUE, Cuts, Line, add_cluster, total_cost
from xl_kmeans.threads import shared_map

MOST_EXACT_CELLS = 250_000_000
"""Callers keep k times the distinct values below this. Each takes four bytes."""

# If spanning a gap costs this many times the total, the sums have too few digits left.
_WIDEST_GAP_RATIO = 1e3
_FIRST_BLOCKS_PER_CLUSTER, _REFINEMENT = 32, 4
# Below these, trying every place is quicker than one more round of bounds.
_FEWEST_PLACES, _FEWEST_IN_A_BLOCK = 3_000, 4
_ROUNDING, _LEAST_PROVABLE = 1e-11, 1e-10


def best_on_a_line(points: Points, k: int) -> tuple[Run, bool]:
    """Return the best clustering of ascending values, and whether it is proven to be the best.

    The sums keep too few digits for a proof where tight clumps lie far apart, and their weights
    differ by millions of times.
    """
    if np.count_nonzero(points.values[1:] > points.values[:-1]) < k - 1:
        raise TooFewDistinctRowsError
    line = Line.of(points, np.inf)
    if line.widest_gap * _WIDEST_GAP_RATIO > _whole_cost(line):
        line = Line.of(points, _settled(points, _DensityScale(line).even_cuts(k), 1).total)
    best = _settled(points, _best_cuts(line, k), SETTLED)
    while line.widest_gap > _WIDEST_GAP_RATIO * best.total > 0:
        line = Line.of(points, best.total)
        best = better(best, _settled(points, _best_cuts(line, k), SETTLED))
    return best, not 0 < best.total < _whole_cost(line) * _LEAST_PROVABLE


def exact_labels(points: Points, k: int, upper_bound: float) -> Indices:
    """Return the best labels for ascending values. A close upper bound on the total saves time."""
    return _labels(_best_cuts(Line.of(points, upper_bound), k))


def _labels(cuts: Cuts) -> Indices:
    return np.repeat(np.arange(len(cuts) - 1, dtype=np.uint32), np.diff(cuts))


def _settled(points: Points, cuts: Cuts, max_iter: int) -> Run:
    """Run Lloyd's algorithm from some cuts, which gives a midway row to the earlier centre."""
    return lloyd(points, centres_of(points, _labels(cuts), points.values[cuts[:-1]]), max_iter)


def _whole_cost(line: Line) -> float:
    return total_cost(line, np.array([0, len(line.sums) - 1], np.int64))


class _Blocks(NamedTuple):
    """Where one cut may be: block i runs from first[i] to last[i]."""

    first: Cuts
    last: Cuts

    def mirrored(self) -> "_Blocks":
        return _Blocks(-self.last[::-1], -self.first[::-1])


class _DensityScale:
    """A scale of density to the power 1/3, on which good clusters are about equally long.

    Any blocks give true bounds, but those of equal length on this scale give tight ones.
    """

    def __init__(self, line: Line) -> None:
        count = len(line.sums) - 1
        self._places = np.append(np.arange(0, count, 1 + count // 30_000), count)
        mass, width = (np.diff(line.sums[self._places, each]) for each in (MASS, VALUE))
        marks = np.append(0, np.cumsum(np.cbrt(mass * width * width) + 1e-300))
        self._marks = marks / marks[-1]

    def even_cuts(self, k: int) -> Cuts:
        return _distinct(self._cuts_at(np.linspace(0, 1, k + 1)), self._places[-1])

    def blocks(self, low: int, high: int, length: float) -> _Blocks:
        begin, end = np.interp((low, high), self._places, self._marks)
        first = np.unique(np.append(low, self._cuts_at(np.arange(begin, end, length)).clip(low)))
        return _Blocks(first, np.append(first[1:] - 1, high))

    def _cuts_at(self, marks: Floats) -> Cuts:
        return np.asarray(np.interp(marks, self._marks, self._places), np.int64)


def _distinct(cuts: Cuts, count: int) -> Cuts:
    """Return nearby cuts from 0 to count that leave no cluster empty."""
    steps = np.arange(len(cuts))
    spare = np.maximum.accumulate((cuts - steps).clip(0, count - steps[-1]))
    spare[0], spare[-1] = 0, count - steps[-1]
    return np.asarray(spare + steps, np.int64)


def _best_cuts(line: Line, k: int) -> Cuts:
    places = [np.arange(low, high + 1) for low, high in zip(*_possible(line, k), strict=True)]
    best, choices = np.zeros(1), []
    for starts, stops in pairwise(places):
        best, chosen = add_cluster(line, best, starts, stops, np.inf)
        choices.append(chosen)
    return np.array([each[at] for each, at in zip(places, _traced(choices), strict=True)])


def _traced(choices: list[Indices]) -> list[int]:
    """Return the option that each cut takes on the best path to the last cut."""
    path = [0]
    for chosen in reversed(choices):
        path.append(int(chosen[path[-1]]))
    return path[::-1]


def _possible(line: Line, k: int) -> tuple[Cuts, Cuts]:
    """Return each cut's lowest and highest place that has not been ruled out."""
    count = len(line.sums) - 1
    lows, highs = _distinct(np.zeros(k + 1, np.int64), count), np.arange(count - k, count + 1)
    highs[0] = 0
    if count <= _FEWEST_PLACES:
        return lows, highs
    scale, blocks_in_all = _DensityScale(line), _FIRST_BLOCKS_PER_CLUSTER * k
    known, rounding = scale.even_cuts(k), _ROUNDING * _whole_cost(line)
    while (highs - lows).mean() > _FEWEST_PLACES and _FEWEST_IN_A_BLOCK * blocks_in_all < count:
        blocks = [
            scale.blocks(low, high, 1 / blocks_in_all) for low, high in np.c_[lows, highs].tolist()
        ]
        bounds, likely = _lower_bounds(line, blocks)
        known = min(known, _distinct(likely, count), key=lambda cuts: total_cost(line, cuts))
        limit = total_cost(line, known) + rounding
        for cut, (each, bound) in enumerate(zip(blocks, bounds, strict=True)):
            # The known cuts stay in, so that no rounding can leave nothing to choose from.
            lows[cut] = each.first.min(initial=known[cut], where=bound <= limit)
            highs[cut] = each.last.max(initial=known[cut], where=bound <= limit)
        lows = _distinct(lows, count)
        blocks_in_all *= _REFINEMENT
    return lows, highs


def _lower_bounds(line: Line, blocks: list[_Blocks]) -> tuple[list[Floats], Cuts]:
    """Return a lower bound for each block of each cut, and the middles of the best blocks."""
    directions = blocks, [each.mirrored() for each in reversed(blocks)]

    def sweep(way: list[_Blocks]) -> tuple[list[Floats], list[Indices]]:
        costs, choices = [np.zeros(1)], []
        for earlier, later in pairwise(way):
            best, chosen = add_cluster(line, costs[-1], earlier.last, later.first, 0.0)
            costs.append(best)
            choices.append(chosen)
        return costs, choices

    work = 100 * sum(len(each.first) for each in blocks)
    (before, choices), (after, _) = shared_map(sweep, directions, work)
    bounds = [left + right[::-1] for left, right in zip(before, reversed(after), strict=True)]
    path = zip(blocks, _traced(choices), strict=True)
    return bounds, np.array([(each.first[at] + each.last[at]) // 2 for each, at in path])
