"""Starting centres."""

import math
from enum import StrEnum

import numpy as np

from xl_kmeans.engine.distance import tile_costs
from xl_kmeans.engine.machine.compiled import Floats, Indices, helper, kernel
from xl_kmeans.engine.machine.lanes import LANES, filled, load, multiply_add, smaller, store, total
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.randomness import Stream, accumulate, draw, uniforms


class Start(StrEnum):
    RANDOM = "random"
    KMEANS_PLUS_PLUS = "kmeans++"
    SPREAD = "spread"


def starting_centres(points: Points, k: int, start: Start, stream: Stream) -> Floats:
    values = points.values
    if start is Start.SPREAD:
        low, high = values.min(axis=0), values.max(axis=0)
        return np.asarray(low + np.outer((np.arange(k) + 0.5) / k, high - low))
    if start is Start.RANDOM:
        # The k smallest of these exponential keys are a weighted draw without replacement.
        keys = -np.log1p(-uniforms(stream, len(points))) / points.weights
        return values[np.argsort(keys, kind="stable")[:k]]
    return values[_greedy_plus_plus(*points.tiled, points.manhattan, k, stream)]


@kernel
def _greedy_plus_plus(
    values: Floats, tiles: Floats, weights: Floats, manhattan: bool, k: int, stream: Stream
) -> Indices:
    """Return k rows, each the best of a few that are drawn in proportion to their cost so far."""
    chosen = np.empty(k, np.uint32)
    costs, running = np.empty(len(weights)), np.empty(len(values))
    candidates = np.empty(2 + int(math.log(k)), np.uint32)
    totals = np.empty((len(candidates), LANES))
    costs.fill(1.0)
    accumulate(weights, costs, running)
    costs.fill(np.inf)
    chosen[0] = draw(running, stream)
    for centre in range(1, k):
        latest = values[chosen[centre - 1]]
        for tile in range(len(tiles)):
            to_latest = tile_costs(tiles[tile], latest, manhattan)
            store(costs, tile * LANES, smaller(to_latest, load(costs, tile * LANES)))
        accumulate(weights, costs, running)
        for candidate in range(len(candidates)):
            candidates[candidate] = draw(running, stream)
        chosen[centre] = best_addition(values, tiles, weights, manhattan, costs, candidates, totals)
    return chosen


@helper
def best_addition(
    values: Floats,
    tiles: Floats,
    weights: Floats,
    manhattan: bool,
    costs: Floats,
    candidates: Indices,
    totals: Floats,
) -> int:
    """Return the candidate row that, as one more centre, would lower the costs most."""
    for candidate in range(len(candidates)):
        store(totals[candidate], 0, filled(0.0))
    # Tiles are the outer loop so that a large table is read from memory once.
    for tile in range(len(tiles)):
        for candidate in range(len(candidates)):
            offered = tile_costs(tiles[tile], values[candidates[candidate]], manhattan)
            paid = smaller(offered, load(costs, tile * LANES))
            so_far = load(totals[candidate], 0)
            store(totals[candidate], 0, multiply_add(paid, load(weights, tile * LANES), so_far))
    best = 0
    for candidate in range(1, len(candidates)):
        if total(load(totals[candidate], 0)) < total(load(totals[best], 0)):
            best = candidate
    return int(candidates[best])
