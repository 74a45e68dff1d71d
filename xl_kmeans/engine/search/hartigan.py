"""Hartigan's method: move one row at a time, whenever that lowers the sum of squares.

A row of weight w that leaves a cluster of mass M saves w d^2 M / (M - w), and adds
w d^2 M / (M + w) to one that it joins, because both means follow it. So this goes on where
Lloyd's algorithm stops, and ends only where Lloyd's would stop too.

Only clusters that have changed are looked at again, which makes a local change cheap.
"""

from typing import NamedTuple

import numpy as np

from xl_kmeans.engine.centres import COUNT, MASS, add_to_tally
from xl_kmeans.engine.distance import (
    CLEARLY_LESS,
    append_bits,
    gather,
    rank,
    row_cost,
    tile_costs,
)
from xl_kmeans.engine.machine.compiled import Floats, Indices, helper, inlined
from xl_kmeans.engine.machine.lanes import (
    LANES,
    bits_where_less,
    filled,
    if_equal,
    load,
    multiply_add,
    smaller,
    store,
    total,
)
from xl_kmeans.engine.points import Tiled

_MOST_ROUNDS = 150
# A trial is dropped when this many more rounds like the last would not make it the best.
_ROUNDS_AHEAD = 6


class Partition(NamedTuple):
    rows: Floats
    """(4, padded rows), indexed by LABEL, OWN, HOME_MASS and RIVAL."""
    centres: Floats
    """(k, columns)."""
    tally: Floats
    """(k, columns + 2), of which MASS and COUNT are kept up to date."""


# A row's cluster; its squared distance to that centre; that cluster's mass; and a lower bound on
# the cost, for each unit of weight, of joining any other cluster.
LABEL, OWN, HOME_MASS, RIVAL = range(4)


class Workspace(NamedTuple):
    changed: Indices
    """(k,): 1 for a cluster that the rows have yet to be measured against."""
    listed: Indices
    doubtful: Indices
    tile: Floats
    found: Floats
    work: Floats
    """One number: roughly, the multiply-adds spent."""


def new_partition(data: Tiled, centres: Floats, labels: Indices) -> Partition:
    rows = np.zeros((4, len(data.weights)))
    rows[LABEL, : len(labels)] = labels
    return Partition(rows, centres.copy(), np.zeros((len(centres), centres.shape[1] + 2)))


def new_workspace(data: Tiled, k: int) -> Workspace:
    return Workspace(
        changed=np.ones(k, np.uint32),
        listed=np.empty(k, np.uint32),
        doubtful=np.empty(len(data.weights), np.uint32),
        tile=np.zeros(data.tiles.shape[1:]),
        found=np.zeros((4, LANES)),
        work=np.zeros(1),
    )


@helper
def recentre(data: Tiled, partition: Partition, space: Workspace) -> bool:
    """Put each changed centre at its cluster's mean, or return False if a cluster is empty."""
    rows, centres, tally = partition
    for cluster in range(len(centres)):
        if space.changed[cluster]:
            for column in range(tally.shape[1]):
                tally[cluster, column] = 0.0
    space.work[0] += 12 * len(data.values)
    for row in range(len(data.values)):
        label = np.uint32(rows[LABEL, row])
        if space.changed[label]:
            add_to_tally(tally[label], centres[label], data.values[row], data.weights[row], 1.0)
    for cluster in range(len(centres)):
        if space.changed[cluster]:
            if tally[cluster, COUNT] == 0:
                return False
            space.work[0] += tally[cluster, COUNT] * (40 + 4 * centres.shape[1])
            for column in range(centres.shape[1]):
                centres[cluster, column] += tally[cluster, column] / tally[cluster, MASS]
    return True


@helper
def descend(data: Tiled, partition: Partition, space: Workspace, to_beat: float) -> float:
    """Move rows until none gains, and return the sum of squares.

    Give up early once the gains have slowed too much to get below to_beat.
    """
    previous = sse = np.inf
    for _ in range(_MOST_ROUNDS):
        sse, count = _measure_rows(data, partition, space)
        if count == 0 or sse - to_beat > _ROUNDS_AHEAD * (previous - sse):
            break
        previous = sse
        moved = 0
        for at in range(0, count, LANES):
            moved += _try_moves(data, partition, space, space.doubtful[at : min(at + LANES, count)])
        if moved == 0:
            break
    return sse


@helper
def _measure_rows(data: Tiled, partition: Partition, space: Workspace) -> tuple[float, int]:
    """Measure every row against the changed centres; list the rows that may gain by moving."""
    rows, centres, tally = partition
    changed = 0
    for cluster in range(len(centres)):
        if space.changed[cluster]:
            space.changed[cluster] = 0
            space.listed[changed] = cluster
            changed += 1
    space.work[0] += len(data.weights) * (8 + changed * (centres.shape[1] + 6))
    sse, count = filled(0.0), 0
    for tile in range(len(data.tiles)):
        at = tile * LANES
        weight, label = load(data.weights, at), load(rows[LABEL], at)
        own, home_mass = load(rows[OWN], at), load(rows[HOME_MASS], at)
        rival = filled(np.inf) if changed == len(centres) else load(rows[RIVAL], at)
        for cluster in space.listed[:changed]:
            cost, mass = tile_costs(data.tiles[tile], centres[cluster], False), tally[cluster, MASS]
            own = if_equal(label, cluster, cost, own)
            home_mass = if_equal(label, cluster, mass, home_mass)
            rival = if_equal(label, cluster, rival, smaller(cost * mass / (weight + mass), rival))
        store(rows[OWN], at, own)
        store(rows[HOME_MASS], at, home_mass)
        store(rows[RIVAL], at, rival)
        sse = multiply_add(own, weight, sse)
        # Padding has a weight of 0, so the factor of weight keeps it out with no branch.
        gains = bits_where_less(rival * (home_mass - weight) * weight, own * home_mass * weight)
        count = append_bits(gains, at, space.doubtful, count)
    return total(sse), count


@helper
def find_rivals(data: Tiled, partition: Partition, space: Workspace, batch: Indices) -> None:
    """For up to 16 rows, put in space.found the best other cluster and the two lowest costs."""
    rows, centres, tally = partition
    found = space.found
    gather(data.values, batch, space.tile)
    for lane in range(len(batch)):
        found[0, lane], found[1, lane] = rows[LABEL, batch[lane]], data.weights[batch[lane]]
    label, weight = load(found[0], 0), load(found[1], 0)
    ranking = label, filled(np.inf), filled(np.inf)
    for cluster in range(len(centres)):
        cost, mass = tile_costs(space.tile, centres[cluster], False), tally[cluster, MASS]
        joining = if_equal(label, cluster, np.inf, cost * mass / (weight + mass))
        ranking = rank(ranking, cluster, joining)
    store(found[0], 0, ranking[0])
    store(found[1], 0, ranking[1])
    store(found[2], 0, ranking[2])
    space.work[0] += LANES * (len(centres) + 8) * (centres.shape[1] + 8)


@helper
def _try_moves(data: Tiled, partition: Partition, space: Workspace, batch: Indices) -> int:
    rows, centres, tally = partition
    find_rivals(data, partition, space, batch)
    moved = 0
    for lane in range(len(batch)):
        row = batch[lane]
        values, weight = data.values[row], data.weights[row]
        old, new = np.uint32(rows[LABEL, row]), np.uint32(space.found[0, lane])
        rows[RIVAL, row] = space.found[1, lane]
        remaining = tally[old, MASS] - weight
        if old == new or tally[old, COUNT] == 1 or remaining < 1e-9 * weight:
            continue
        # Measured again, because earlier rows of this batch have shifted the centres.
        saved = row_cost(values, centres[old], False) * tally[old, MASS] / remaining
        added = row_cost(values, centres[new], False) / (1 + weight / tally[new, MASS])
        if added < saved * CLEARLY_LESS:
            _shift(centres[old], tally[old], values, weight, -1.0)
            _shift(centres[new], tally[new], values, weight, 1.0)
            rows[LABEL, row], rows[RIVAL, row] = new, space.found[2, lane]
            space.changed[old] = space.changed[new] = 1
            moved += 1
    space.work[0] += (len(batch) + moved) * (100 + 8 * centres.shape[1])
    return moved


@inlined
def _shift(centre: Floats, tally: Floats, row: Floats, weight: float, sign: float) -> None:
    tally[MASS] += sign * weight
    tally[COUNT] += sign
    step = sign * weight / tally[MASS]
    for column in range(len(centre)):
        centre[column] += step * (row[column] - centre[column])
