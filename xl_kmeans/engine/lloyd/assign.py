"""The assignment step of Lloyd's algorithm, for the rows whose nearest centre is in doubt."""

from typing import NamedTuple

from xl_kmeans.engine.centres import add_to_tally
from xl_kmeans.engine.distance import append_bits, gather, nearest_two
from xl_kmeans.engine.lloyd.screen import Screen, Singles, round_rows, screen_batch
from xl_kmeans.engine.machine.chunks import chunk_rows
from xl_kmeans.engine.machine.compiled import Floats, Indices, helper, inlined, signed, unsigned
from xl_kmeans.engine.machine.lanes import LANES, Lanes, prefetch, square_root, store

# Margins are understated by this factor, so that no bound skips a tie or a rounding error.
_SAFETY_FACTOR = 1 - 1e-9
_CACHE_LINE = 64


class State(NamedTuple):
    """What Lloyd's algorithm keeps from one iteration to the next."""

    centres: Floats
    anchors: Floats
    """The points that the tallies are measured from: the latest means."""
    tally: Floats
    labels: Indices
    """k for a row that is not placed yet."""
    drift: Floats
    """(k + 1,): for each cluster, a running bound on how much margin its rows have lost."""
    drift_limit: Floats
    """(rows,): a row's label is safe until its cluster's drift passes this."""
    changes: Floats
    """Each chunk's tally of the rows that moved."""
    counts: Indices
    """(chunks, k + 3): 1 for each label that a row has left or taken; MOVED; MEASURED."""


# How many rows changed cluster, and how many were in doubt.
MOVED, MEASURED = -2, -1


class Scratch(NamedTuple):
    """Working arrays that belong to one thread."""

    doubtful: Indices
    tile: Floats
    found: Floats
    panels: Singles
    single_tile: Singles


@helper
def assign_chunk(
    chunk: int,
    values: Floats,
    weights: Floats,
    manhattan: bool,
    state: State,
    screen: Screen,
    screening: bool,
    scratch: Scratch,
) -> None:
    centres, anchors, _, labels, drift, drift_limit, changes, counts = state
    doubtful, tile, found, panels, single_tile = scratch
    low, high = chunk_rows(chunk, len(changes), len(values))
    count = measured = _list_doubtful(drift_limit[low:high], labels[low:high], drift, low, doubtful)
    moved = 0
    # Rounding each batch just before its first use spares a pass through memory.
    must_round = len(screen.rows) > 0 and labels[low] == len(centres)
    # The rows that the screen cannot settle go round a second time, to be measured exactly.
    while count:
        unsettled = 0
        for at in range(0, count, LANES):
            rows = doubtful[at : min(at + LANES, count)]
            upcoming = doubtful[at + LANES : min(at + 2 * LANES, count)]
            if must_round:
                round_rows(values, rows, screen)
            if screening:
                _prefetch_rows(screen.rows, upcoming)
                margins = screen_batch(screen, rows, panels, single_tile, found)
            else:
                _prefetch_rows(values, upcoming)
                margins = _measure_batch(values, rows, centres, manhattan, tile, found)
            store(found[1], 0, margins)
            for lane in range(len(rows)):
                row, margin = rows[lane], found[1, lane]
                if screening and not margin > 0:
                    doubtful[unsettled] = row
                    unsettled += 1
                    continue
                old, new = labels[row], unsigned(found[0, lane])
                drift_limit[row] = margin + drift[new] * _SAFETY_FACTOR
                if new != old:
                    moved += 1
                    labels[row] = new
                    counts[chunk, old] = counts[chunk, new] = 1
                    _tally_move(changes[chunk], anchors, values[row], weights[row], old, new)
        count, screening, must_round = unsettled, False, False
    counts[chunk, MOVED], counts[chunk, MEASURED] = moved, measured


@inlined
def _list_doubtful(
    drift_limit: Floats, labels: Indices, drift: Floats, offset: int, doubtful: Indices
) -> int:
    count = 0
    for start in range(0, len(labels), 64):
        allowed, owners = drift_limit[start : start + 64], labels[start : start + 64]
        bits = 0
        # No branch, so that the loop vectorises and no row is mispredicted.
        for row in range(len(owners)):
            bits |= signed(allowed[row] <= drift[owners[row]]) << row
        count = append_bits(bits, offset + start, doubtful, count)
    return count


@inlined
def _prefetch_rows(table: Floats | Singles, rows: Indices) -> None:
    """Start loading these rows. They are scattered, so the processor cannot foresee them."""
    columns = table.shape[1]
    if columns > 4:
        for row in rows:
            for column in range(0, columns, _CACHE_LINE // table.itemsize):
                prefetch(table, row * columns + column)
            prefetch(table, row * columns + columns - 1)


@helper
def _measure_batch(
    values: Floats, rows: Indices, centres: Floats, manhattan: bool, tile: Floats, found: Floats
) -> Lanes:
    """Put the nearest centre of up to 16 rows in found[0]; return its margin over the second."""
    gather(values, rows, tile)
    # A call in each branch compiles a loop for each metric, with no test inside it.
    if manhattan:
        winner, near, far = nearest_two(tile, centres, manhattan)
    else:
        winner, near, far = nearest_two(tile, centres, manhattan)
        near, far = square_root(near), square_root(far)
    store(found, 0, winner)
    return far * _SAFETY_FACTOR - near


@inlined
def _tally_move(
    changes: Floats, anchors: Floats, row: Floats, weight: float, old: int, new: int
) -> None:
    add_to_tally(changes[new], anchors[new], row, weight, 1.0)
    if old < len(anchors):
        add_to_tally(changes[old], anchors[old], row, weight, -1.0)
