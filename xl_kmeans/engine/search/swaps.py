"""Swaps: take a centre from where it is little needed to where rows are badly served.

Hartigan's method then settles the neighbourhood, and the swap is kept if the sum of squares fell.
This is what restarts cannot do: keep everything that is right, and mend one fault at a time.
"""

from typing import NamedTuple

import numpy as np

from xl_kmeans.engine.distance import append_bits, nearest, tile_costs
from xl_kmeans.engine.machine.compiled import Floats, copy_table, helper, kernel
from xl_kmeans.engine.machine.lanes import LANES, bits_where_less, if_equal, load
from xl_kmeans.engine.points import Points, Tiled
from xl_kmeans.engine.randomness import Stream, accumulate, draw, new_stream, uniform
from xl_kmeans.engine.search.hartigan import (
    LABEL,
    OWN,
    RIVAL,
    Partition,
    Workspace,
    descend,
    find_rivals,
    new_partition,
    new_workspace,
    recentre,
)
from xl_kmeans.engine.seeding import best_addition

_MOST_DONORS = 12
_MOST_SITES = 8
_TRAIL_LENGTH = 32


class Outcome(NamedTuple):
    sse: float
    trail: list[Floats]
    """The centres after the first few improvements, and lastly after all of them."""
    work: float


def swap_search(
    points: Points, start: Floats, stream: Stream, budget: float, patience: int
) -> Outcome:
    """Swap until the budget of work is spent, or patience swaps in a row have failed."""
    data, labels = points.tiled, nearest(points, start)
    best, trial = new_partition(data, start, labels), new_partition(data, start, labels)
    space = new_workspace(data, len(start))
    trail = np.empty((_TRAIL_LENGTH, *start.shape))
    sse, kept = _improve(data, best, trial, space, stream, budget, patience, trail)
    return Outcome(sse, list(trail[:kept]), float(space.work[0]))


def moved_rows(points: Points, start: Floats) -> Floats:
    """Return the centres after Hartigan's moves alone."""
    trail = swap_search(points, start, new_stream(0), budget=0.0, patience=0).trail
    return trail[-1] if trail else start


@kernel
def _improve(
    data: Tiled,
    best: Partition,
    trial: Partition,
    space: Workspace,
    stream: Stream,
    budget: float,
    patience: int,
    trail: Floats,
) -> tuple[float, int]:
    k = len(best.centres)
    running, utility = np.empty(len(data.values)), np.empty(k)
    sites, totals = np.empty(_MOST_SITES, np.uint32), np.empty((_MOST_SITES, LANES))
    sse, kept, failures = np.inf, 0, 0
    viable = recentre(data, trial, space)
    while True:
        reached = descend(data, trial, space, sse) if viable else np.inf
        failures += 1
        if reached < sse * (1 - 1e-9):
            sse, failures = reached, 0
            _copy(trial, best)
            kept = min(kept + 1, len(trail))
            copy_table(best.centres, trail[kept - 1])
            accumulate(data.weights, best.rows[OWN], running)
            _measure_utility(data, best, utility)
        if not 0 < sse < np.inf or failures >= patience or space.work[0] >= budget:
            return sse, kept
        # Choosing among a random number of draws mixes likely swaps with unlikely ones.
        donor = int(uniform(stream) * k)
        for _ in range(int(uniform(stream) * min(_MOST_DONORS, 1 + k // 2))):
            other = int(uniform(stream) * k)
            donor = other if utility[other] < utility[donor] else donor
        offered = sites[: 1 + int(uniform(stream) * min(_MOST_SITES, 2 + k // 4))]
        for at in range(len(offered)):
            offered[at] = draw(running, stream)
        site = best_addition(
            data.values, data.tiles, data.weights, False, best.rows[OWN], offered, totals
        )
        space.work[0] += len(running) * (20 + (len(offered) + 1) * (data.values.shape[1] + 4))
        _copy(best, trial)
        _move_centre(data, trial, space, donor, data.values[site])
        viable = recentre(data, trial, space)


@helper
def _measure_utility(data: Tiled, partition: Partition, utility: Floats) -> None:
    """Estimate what each cluster's rows would lose if they had to join other clusters."""
    rows = partition.rows
    for cluster in range(len(utility)):
        utility[cluster] = 0.0
    for row in range(len(data.values)):
        utility[np.uint32(rows[LABEL, row])] += data.weights[row] * (
            rows[RIVAL, row] - rows[OWN, row]
        )


@helper
def _move_centre(
    data: Tiled, partition: Partition, space: Workspace, donor: int, site: Floats
) -> None:
    """Give the moved centre the rows that are nearer to it, and its old rows to other clusters."""
    rows, centres, _ = partition
    for cluster in range(len(centres)):
        space.changed[cluster] = cluster == donor
    for column in range(len(site)):
        centres[donor, column] = site[column]
    count = 0
    for at in range(0, len(data.weights), LANES):
        weight_here = if_equal(load(rows[LABEL], at), donor, load(data.weights, at), 0.0)
        count = append_bits(bits_where_less(0.0, weight_here), at, space.doubtful, count)
    for at in range(0, count, LANES):
        batch = space.doubtful[at : min(at + LANES, count)]
        find_rivals(data, partition, space, batch)
        for lane in range(len(batch)):
            row = batch[lane]
            rows[LABEL, row], rows[OWN, row] = space.found[0, lane], space.found[1, lane]
            rows[RIVAL, row] = space.found[2, lane]
            space.changed[np.uint32(rows[LABEL, row])] = 1
    count = 0
    for tile in range(len(data.tiles)):
        at, weight = tile * LANES, load(data.weights, tile * LANES)
        offered = tile_costs(data.tiles[tile], site, False)
        nearer = bits_where_less(offered * weight, load(rows[OWN], at) * weight)
        count = append_bits(nearer, at, space.doubtful, count)
    for row in space.doubtful[:count]:
        space.changed[np.uint32(rows[LABEL, row])] = 1
        rows[LABEL, row] = donor


@helper
def _copy(source: Partition, target: Partition) -> None:
    copy_table(source.rows, target.rows)
    copy_table(source.centres, target.centres)
    copy_table(source.tally, target.tally)
