"""Silhouettes and Dunn's index, from the distance between every two rows, in linear memory."""

from typing import NamedTuple

import numpy as np

from xl_kmeans.engine.distance import tile_costs
from xl_kmeans.engine.machine.compiled import Floats, Indices, kernel
from xl_kmeans.engine.machine.lanes import (
    LANES,
    filled,
    if_equal,
    larger,
    load,
    multiply_add,
    smaller,
    square_root,
    store,
)
from xl_kmeans.engine.points import Metric, Points
from xl_kmeans.threads import share


class Pairs(NamedTuple):
    silhouettes: Floats
    """For each point. A row that is alone in its cluster has 0."""
    dunn: float
    """The smallest distance between clusters, over the largest within one."""


def compare_pairs(
    points: Points, labels: Indices, copies: Floats, sampled: Floats | None = None
) -> Pairs:
    """Return the silhouettes and Dunn's index, comparing each row with all but itself.

    copies says how many rows each point stands for. With sampled, rows are compared only with the
    points that have a weight there.
    """
    weights = points.weights if sampled is None else sampled
    order, tiles = np.flatnonzero(weights), points.tiles
    order = order[np.argsort(labels[order], kind="stable")]
    bounds = np.append(0, np.cumsum(np.bincount(labels[order])))
    mass = np.bincount(labels, weights).astype(np.float64)
    own = np.append(labels.astype(np.float64), np.zeros(-len(points) % LANES))
    found = np.empty((4, len(own)))
    others = points.values[order], weights[order], bounds, mass
    is_root = points.metric is Metric.EUCLIDEAN
    work = tiles.size * len(order)
    share(_compare_tiles, len(tiles), work, tiles, own, *others, points.manhattan, is_root, found)
    own_sum, between, widest, closest = found[:, : len(points)]
    is_alone = np.bincount(labels, copies)[labels] < 2
    with np.errstate(all="ignore"):
        within = own_sum / (mass[labels] - weights / copies)
        silhouettes = (between - within) / np.maximum(between, within)
        return Pairs(np.where(is_alone, 0, silhouettes), float(closest.min() / widest.max()))


@kernel
def _compare_tiles(
    first: int,
    stop: int,
    tiles: Floats,
    labels: Floats,
    others: Floats,
    weights: Floats,
    bounds: Indices,
    mass: Floats,
    manhattan: bool,
    is_root: bool,
    found: Floats,
) -> None:
    """Fill found with each row's sum and maximum within its cluster, and its distances beyond.

    The other rows come cluster by cluster, so each running sum stays in registers.
    """
    for at in range(first, stop):
        tile, own = tiles[at], load(labels, at * LANES)
        own_sum = widest = filled(0.0)
        between = closest = filled(np.inf)
        for cluster in range(len(mass)):
            summed = high = filled(0.0)
            low = filled(np.inf)
            for row in range(bounds[cluster], bounds[cluster + 1]):
                distances = tile_costs(tile, others[row], manhattan)
                if is_root:
                    distances = square_root(distances)
                summed = multiply_add(distances, weights[row], summed)
                low, high = smaller(distances, low), larger(distances, high)
            own_sum = if_equal(own, cluster, summed, own_sum)
            widest = if_equal(own, cluster, high, widest)
            between = if_equal(own, cluster, between, smaller(summed / mass[cluster], between))
            closest = if_equal(own, cluster, closest, smaller(low, closest))
        store(found[0], at * LANES, own_sum)
        store(found[1], at * LANES, between)
        store(found[2], at * LANES, widest)
        store(found[3], at * LANES, closest)
