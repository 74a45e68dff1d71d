"""Fuzzy c-means (Bezdek): every row belongs to every cluster, by degrees that add up to 1."""

import math

import numpy as np

from xl_kmeans.engine.centres import MASS, directions
from xl_kmeans.engine.distance import tile_costs
from xl_kmeans.engine.lloyd.run import Run, run_ending_at
from xl_kmeans.engine.machine.chunks import chunk_count, chunk_rows
from xl_kmeans.engine.machine.compiled import Floats, inlined, kernel
from xl_kmeans.engine.machine.lanes import (
    LANES,
    Lanes,
    filled,
    larger,
    load,
    multiply_add,
    smaller,
    store,
    total,
)
from xl_kmeans.engine.machine.powers import power
from xl_kmeans.engine.points import Metric, Points
from xl_kmeans.threads import share

# In a tally, the last column is the cluster's part of the objective.
_OBJECTIVE = -1
_TINY = 1e-290
# Centres never quite stop, so a move below this share of a typical distance counts as none.
_SETTLED = 1e-6


def c_means(points: Points, start: Floats, m: float, max_iter: int, tol: float) -> Run:
    """Run fuzzy c-means. Its total is the sum of squared distances times membership ** m."""
    centres, converged = np.array(start, np.float64, order="C"), False
    path: list[tuple[Floats, Floats]] = []
    while not converged and len(path) < max_iter:
        tally = _tally(points, centres, m)
        mass = tally[:, MASS, None]
        moved = centres + np.divide(tally[:, :MASS], mass, np.zeros(centres.shape), where=mass > 0)
        if points.metric is Metric.COSINE:
            moved = directions(moved, centres)
        shift = math.sqrt(np.square(moved - centres).sum(axis=1).max())
        converged = shift <= (tol or _SETTLED * math.sqrt(tally[:, _OBJECTIVE].sum() / mass.sum()))
        centres = moved
        path.append((centres, centres))
    return run_ending_at(points, start, path, converged, objective(points, centres, m))


def objective(points: Points, centres: Floats, m: float) -> float:
    return float(_tally(points, centres, m)[:, _OBJECTIVE].sum())


def memberships(points: Points, centres: Floats, m: float) -> Floats:
    """Return each row's membership of each cluster, as (rows, k)."""
    tiles = points.tiles
    found = np.empty((len(tiles), len(centres), LANES))
    share(_membership_tiles, len(tiles), 4 * tiles.size * len(centres), tiles, centres, m, found)
    return found.transpose(0, 2, 1).reshape(-1, len(centres))[: len(points)]


def _tally(points: Points, centres: Floats, m: float) -> Floats:
    _, tiles, weights = points.tiled
    tallies = np.empty(
        (chunk_count(points.values, len(centres)), len(centres), centres.shape[1] + 2)
    )
    work = 2 * tiles.size * len(centres)
    share(_tally_chunks, len(tallies), work, tiles, weights, centres, m, tallies)
    return np.asarray(tallies.sum(axis=0))


@inlined
def _affinities(
    tile: Floats, centres: Floats, m: float, ratios: Floats, affinities: Floats
) -> tuple[Lanes, Lanes]:
    """Fill in each centre's ratio and affinity. Return the lowest cost and the affinities' sum.

    A ratio is the lowest cost over the centre's own. An affinity is a power of that, which cannot
    overflow for any m. A membership is an affinity over their sum.
    """
    lowest, summed = filled(np.inf), filled(0.0)
    for centre in range(len(centres)):
        costs = larger(tile_costs(tile, centres[centre], False), _TINY)
        store(ratios, centre * LANES, costs)
        lowest = smaller(costs, lowest)
    for centre in range(len(centres)):
        ratio = larger(lowest / load(ratios, centre * LANES), 1e-150)
        affinity = power(ratio, 1 / (m - 1))
        store(ratios, centre * LANES, ratio)
        store(affinities, centre * LANES, affinity)
        summed = summed + affinity
    return lowest, summed


@kernel
def _membership_tiles(
    first: int, stop: int, tiles: Floats, centres: Floats, m: float, found: Floats
) -> None:
    ratios = np.empty((len(centres), LANES))
    for at in range(first, stop):
        affinities = found[at]
        summed = _affinities(tiles[at], centres, m, ratios, affinities)[1]
        for centre in range(len(centres)):
            store(affinities, centre * LANES, load(affinities, centre * LANES) / summed)


@kernel
def _tally_chunks(
    first: int,
    stop: int,
    tiles: Floats,
    weights: Floats,
    centres: Floats,
    m: float,
    tallies: Floats,
) -> None:
    """Fill in each chunk's tally. Sums stay spread over the lanes until the chunk ends."""
    k, columns = centres.shape
    ratios, affinities = np.empty((k, LANES)), np.empty((k, LANES))
    sums = np.empty((k, columns + 2, LANES))
    for chunk in range(first, stop):
        sums.fill(0.0)
        for at in range(*chunk_rows(chunk, len(tallies), len(tiles))):
            tile = tiles[at]
            lowest, summed = _affinities(tile, centres, m, ratios, affinities)
            share_of_row = 1.0 / summed
            scale = load(weights, at * LANES) * share_of_row * power(share_of_row, m - 1)
            for centre in range(k):
                # affinity ** m equals affinity * ratio, which spares a second power.
                scaled, own = load(affinities, centre * LANES) * scale, sums[centre]
                weight = scaled * load(ratios, centre * LANES)
                for column in range(columns):
                    offset = load(tile, column * LANES) - centres[centre, column]
                    _add(own, column, offset, weight)
                _add(own, columns, weight, 1.0)
                _add(own, columns + 1, scaled, lowest)
        for centre in range(k):
            for column in range(columns + 2):
                tallies[chunk, centre, column] = total(load(sums[centre], column * LANES))


@inlined
def _add(sums: Floats, at: int, one: Lanes, other: Lanes) -> None:
    store(sums, at * LANES, multiply_add(one, other, load(sums, at * LANES)))
