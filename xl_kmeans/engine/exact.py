"""The proven best clustering of one column, by dynamic programming.

In sorted order every cluster is an interval. The best place for the last cut never moves left as
the prefix grows, so each of the k layers is solved by halving, in n log n steps.
"""

import numpy as np

from xl_kmeans.engine.compiled import Floats, Indices, inlined, kernel, signed, unsigned
from xl_kmeans.engine.points import Points


def exact_labels(points: Points, k: int, upper_bound: float) -> Indices:
    """Label ascending, distinct values, given the total cost of any clustering of them."""
    weights = points.weights
    values = _narrowed(points, upper_bound)
    values -= points.total(values) / weights.sum()
    sums = np.zeros((len(values) + 1, 2))
    np.cumsum(weights, out=sums[1:, 0])
    np.cumsum(weights * values, out=sums[1:, 1])
    cuts = _best_cuts(sums, values, k, points.manhattan)
    return np.repeat(np.arange(k, dtype=np.uint32), np.diff(cuts))


def _narrowed(points: Points, upper_bound: float) -> Floats:
    """Shrink each gap that no good cluster could span to a width that still none could.

    The best cuts stay the same, but a far outlier no longer drowns the digits of the running sums.
    """
    values, weights = points.values[:, 0], points.weights
    allowed = 4 * upper_bound / np.minimum(weights[:-1], weights[1:])
    gaps = np.minimum(np.diff(values), allowed if points.manhattan else np.sqrt(allowed))
    return np.append(0.0, np.cumsum(gaps))


@inlined
def _interval_cost(sums: Floats, values: Floats, start: int, stop: int, manhattan: bool) -> float:
    """The cost of values[start:stop] as one cluster, less a part that no choice of cuts alters."""
    if not manhattan:
        moment = sums[stop, 1] - sums[start, 1]
        return float(-moment * moment / (sums[stop, 0] - sums[start, 0]))
    half = (sums[start, 0] + sums[stop, 0]) / 2
    median, high = signed(start), signed(stop) - 1
    while median < high:
        middle = (median + high) // 2
        if sums[middle + 1, 0] < half:
            median = middle + 1
        else:
            high = middle
    moments = sums[start, 1] + sums[stop, 1] - 2 * sums[median, 1]
    return float(moments - 2 * values[median] * (half - sums[median, 0]))


@kernel
def _best_cuts(sums: Floats, values: Floats, k: int, manhattan: bool) -> Indices:
    """Where each cluster begins, and lastly where the last one ends."""
    n = len(values)
    last_cut = np.zeros((k, n + 1), np.uint32)
    before, best = np.empty(n + 1), np.empty(n + 1)
    for stop in range(1, n + 1):
        best[stop] = _interval_cost(sums, values, 0, stop, manhattan)
    for layer in range(1, k):
        before, best = best, before
        cut = last_cut[layer]
        first = n if layer == k - 1 else layer + 1
        # Prefixes are solved at ever finer strides, each between the cuts of two solved before.
        stride = 1
        while 2 * stride <= n - first + 1:
            stride *= 2
        while stride:
            for stop in range(first - 1 + stride, n + 1, 2 * stride):
                low = signed(cut[stop - stride]) if stop - stride >= first else layer
                high = min(signed(cut[stop + stride]), stop - 1) if stop + stride <= n else stop - 1
                lowest, where = np.inf, unsigned(low)
                for start in range(unsigned(low), unsigned(high + 1)):
                    cost = _interval_cost(sums, values, start, unsigned(stop), manhattan)
                    if before[start] + cost < lowest:
                        lowest, where = before[start] + cost, start
                best[stop], cut[stop] = lowest, where
            stride //= 2
    cuts = np.zeros(k + 1, np.uint32)
    cuts[k] = n
    for layer in range(k - 1, 0, -1):
        cuts[layer] = last_cut[layer, cuts[layer + 1]]
    return cuts
