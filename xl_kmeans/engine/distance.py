"""Costs from rows to centres. Every part of the engine measures with these."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.engine.machine.compiled import Floats, Indices, inlined, kernel, unsigned
from xl_kmeans.engine.machine.lanes import (
    LANES,
    Lanes,
    absolute,
    filled,
    if_equal,
    if_less,
    lane_numbers,
    larger,
    load,
    lowest_bit,
    multiply_add,
    smaller,
    store,
    store_transposed,
    total,
)
from xl_kmeans.engine.points import Points
from xl_kmeans.threads import share

# A later centre must be closer by this factor to win a row. Scaling rounds equal distances
# apart by far less, so a tie goes to the earlier centre in any units.
CLEARLY_LESS = 1 - 1e-10


@inlined
def append_bits(bits: int, offset: int, rows: Indices, count: int) -> int:
    """List offset + i for each bit i that is set, and return the new length of the list.

    Testing rows into bits first avoids one unpredictable branch for each row.
    """
    while bits:
        rows[unsigned(count)] = offset + lowest_bit(bits)
        bits &= bits - 1
        count += 1
    return count


@inlined
def gather(values: NDArray[Any], rows: Indices, tile: NDArray[Any]) -> None:
    """Transpose up to 16 chosen rows into a tile, so that the inner loop runs across rows."""
    last = len(rows) - 1
    columns = values.shape[1]
    # Four rows at a time share the loop's overhead, and their cache misses overlap.
    for lane in range(0, len(rows), 4):
        four = (
            values[rows[lane]],
            values[rows[min(lane + 1, last)]],
            values[rows[min(lane + 2, last)]],
            values[rows[min(lane + 3, last)]],
        )
        if columns >= 4:
            for column in range(0, columns, 4):
                store_transposed(tile, lane, four, min(column, columns - 4))
            continue
        for column in range(columns):
            for step in range(4):
                tile[column, unsigned(lane + step)] = four[step][column]


@inlined
def _add_gap(costs: Lanes, gap: Lanes, manhattan: bool) -> Lanes:
    return costs + absolute(gap) if manhattan else multiply_add(gap, gap, costs)


@inlined
def tile_costs(tile: Floats, centre: Floats, manhattan: bool) -> Lanes:
    costs = filled(0.0)
    for column in range(len(centre)):
        costs = _add_gap(costs, load(tile, column * LANES) - centre[column], manhattan)
    return costs


@inlined
def _paired_costs(tile: Floats, one: Floats, other: Floats, manhattan: bool) -> tuple[Lanes, Lanes]:
    """Return a tile's costs to two centres. They share each load, which limits a wide table."""
    to_one = to_other = filled(0.0)
    for column in range(len(one)):
        values = load(tile, column * LANES)
        to_one = _add_gap(to_one, values - one[column], manhattan)
        to_other = _add_gap(to_other, values - other[column], manhattan)
    return to_one, to_other


@inlined
def rank(
    ranking: tuple[Lanes, Lanes, Lanes], centre: Lanes, costs: Lanes
) -> tuple[Lanes, Lanes, Lanes]:
    """Update (nearest centre, lowest cost, second lowest cost) with one more centre."""
    label, lowest, second = ranking
    return (
        if_less(costs, lowest * CLEARLY_LESS, centre, label),
        smaller(costs, lowest),
        smaller(larger(costs, lowest), second),
    )


@inlined
def nearest_two(tile: Floats, centres: Floats, manhattan: bool) -> tuple[Lanes, Lanes, Lanes]:
    ranking = filled(0.0), filled(np.inf), filled(np.inf)
    k = len(centres)
    for centre in range(0, k - 1, 2):
        one, other = _paired_costs(tile, centres[centre], centres[centre + 1], manhattan)
        ranking = rank(rank(ranking, centre, one), centre + 1, other)
    if k % 2:
        ranking = rank(ranking, k - 1, tile_costs(tile, centres[k - 1], manhattan))
    return ranking


@inlined
def row_cost(row: Floats, centre: Floats, manhattan: bool) -> float:
    if len(centre) >= LANES:
        costs, last = filled(0.0), len(centre) - LANES
        for column in range(0, last, LANES):
            costs = _add_gap(costs, load(row, column) - load(centre, column), manhattan)
        # The last 16 columns overlap those before them, which must not count twice.
        gaps = if_less(lane_numbers(), -last % LANES, 0.0, load(row, last) - load(centre, last))
        return float(total(_add_gap(costs, gaps, manhattan)))
    cost = 0.0
    for column in range(len(centre)):
        gap = row[column] - centre[column]
        cost += abs(gap) if manhattan else gap * gap
    return cost


@kernel
def _label_tiles(
    first: int, stop: int, tiles: Floats, centres: Floats, manhattan: bool, labels: Floats
) -> None:
    for tile in range(first, stop):
        store(labels, tile * LANES, nearest_two(tiles[tile], centres, manhattan)[0])


def nearest(points: Points, centres: Floats) -> Indices:
    """Return each row's nearest centre, counted from 0."""
    tiles = points.tiles
    labels = np.empty(len(tiles) * LANES)
    work = tiles.size * len(centres)
    share(_label_tiles, len(tiles), work, tiles, centres, points.manhattan, labels)
    return labels[: len(points)].astype(np.uint32)


@kernel
def _rival_tiles(
    first: int, stop: int, tiles: Floats, centres: Floats, manhattan: bool, labels: Floats
) -> None:
    """Replace each label with that of the nearest other centre."""
    for tile in range(first, stop):
        own, ranking = load(labels, tile * LANES), (filled(0.0), filled(np.inf), filled(np.inf))
        for centre in range(len(centres)):
            costs = tile_costs(tiles[tile], centres[centre], manhattan)
            ranking = rank(ranking, centre, if_equal(own, centre, np.inf, costs))
        store(labels, tile * LANES, ranking[0])


def next_nearest(points: Points, labels: Indices, centres: Floats) -> Indices:
    """Return each row's nearest centre other than its own. There must be at least two."""
    tiles, found = points.tiles, np.append(labels, np.zeros(-len(points) % LANES))
    work = tiles.size * len(centres)
    share(_rival_tiles, len(tiles), work, tiles, centres, points.manhattan, found)
    return found[: len(points)].astype(np.uint32)


@kernel
def _cost_rows(
    first: int,
    stop: int,
    values: Floats,
    labels: Indices,
    centres: Floats,
    manhattan: bool,
    costs: Floats,
) -> None:
    for row in range(unsigned(first), unsigned(stop)):
        costs[row] = row_cost(values[row], centres[labels[row]], manhattan)


def own_costs(points: Points, labels: Indices, centres: Floats) -> Floats:
    """Return each row's cost to the centre of its own cluster."""
    values, costs = points.values, np.empty(len(points))
    arguments = values, labels, np.ascontiguousarray(centres), points.manhattan, costs
    share(_cost_rows, len(values), 4 * (values.size + len(values)), *arguments)
    return costs


def all_costs(points: Points, centres: Floats) -> Floats:
    """Return the cost from every row to every centre, as (rows, centres)."""
    each = (np.full(len(points), centre, np.uint32) for centre in range(len(centres)))
    return np.column_stack([own_costs(points, labels, centres) for labels in each])
