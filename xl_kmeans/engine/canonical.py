"""One order for any arrangement of the same rows, so that sorting a table changes nothing.

Each row gets a 64-bit key. Its packed key has the row's number in place of the last bits, so that
a plain sort orders the rows. That takes a quarter of the time of an argsort.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.engine.machine.compiled import Floats, kernel, signed, unsigned
from xl_kmeans.engine.machine.lanes import prefetch
from xl_kmeans.engine.randomness import scramble
from xl_kmeans.threads import share, shared_map, thread_limit

Keys = NDArray[np.uint64]
Marks = NDArray[np.uint8]

# How a row compares with the one before it in sorted order.
_REPEATED, _NEW, _MISPLACED = range(3)
_SIGN = np.uint64(1 << 63)
_ROWS_AHEAD = 16
_FEWEST_SPLIT = 50_000


class Distinct(NamedTuple):
    values: Floats
    """Each distinct row once, in an order that depends on the values alone."""
    weights: Floats
    """The total weight of each row's copies."""
    place: NDArray[np.intp]
    """For each original row, where it stands in values."""


class _Rows(NamedTuple):
    values: Floats
    weights: Floats
    """Empty if every row counts once."""
    keys: Keys
    packed: Keys
    row_bits: np.uint64


def distinct_rows(values: Floats, weights: Floats | None) -> Distinct:
    """Merge repeated rows. One column comes out ascending; several, in the order of a hash."""
    count, work = len(values), 6 * (values.size + 4 * len(values))
    rows = _Rows(
        np.ascontiguousarray(values),
        np.empty(0) if weights is None else np.ascontiguousarray(weights),
        np.empty(count, np.uint64),
        np.empty(count, np.uint64),
        np.uint64(2 ** count.bit_length() - 1),
    )
    share(_make_keys, count, work, rows)
    _sort(rows.packed)
    marks = np.empty(count, np.uint8)
    while any(share(_mark, count, 8 * count, rows, marks)):
        _break_ties(rows, np.flatnonzero(marks == _MISPLACED))
    distinct = np.count_nonzero(marks)
    merged = Distinct(
        np.empty((distinct, values.shape[1])), np.empty(distinct), np.empty(count, np.intp)
    )

    def merge(first: int, stop: int) -> None:
        _merge(first, stop, int(np.count_nonzero(marks[:first])), rows, marks, merged)

    share(merge, count, work)
    return merged


def _sort(packed: Keys) -> None:
    if len(packed) < _FEWEST_SPLIT or thread_limit() == 1:
        packed.sort()
        return
    packed.partition(middle := len(packed) // 2)
    shared_map(np.ndarray.sort, (packed[:middle], packed[middle:]))


@kernel
def _make_keys(first: int, stop: int, rows: _Rows) -> None:
    values, _, keys, packed, row_bits = rows
    for row in range(unsigned(first), unsigned(stop)):
        key = np.uint64(1)
        for column in range(values.shape[1]):
            # Adding 0 turns -0.0 into 0.0, which it equals in all but its bits.
            bits = np.float64(values[row, column] + 0.0).view(np.uint64)
            if values.shape[1] == 1:
                key = ~bits if bits & _SIGN else bits | _SIGN  # these sort as the numbers do
            else:
                key = scramble(key + scramble(bits + np.uint64(column)))
        keys[row], packed[row] = key, key & ~row_bits | np.uint64(row)


@kernel
def _mark(first: int, stop: int, rows: _Rows, marks: Marks) -> bool:
    """Mark each row as repeated, new or misplaced, and return whether any is misplaced.

    Copies of a row must be in order of weight, so that their weights always add up alike.
    """
    values, weights, keys, packed, row_bits = rows
    is_misplaced = False
    for at in range(first, stop):
        mark = _NEW
        if at and packed[at] ^ packed[at - 1] <= row_bits:
            row, before = packed[at] & row_bits, packed[at - 1] & row_bits
            if keys[row] < keys[before]:
                mark = _MISPLACED
            elif keys[row] == keys[before]:
                differs = False
                for column in range(values.shape[1]):
                    differs |= values[row, column] != values[before, column]
                mark = _NEW if differs else _REPEATED
                if len(weights) and weights[row] < weights[before]:
                    mark = _MISPLACED
        marks[at] = mark
        is_misplaced |= mark == _MISPLACED
    return is_misplaced


def _break_ties(rows: _Rows, misplaced: NDArray[np.intp]) -> None:
    """Sort the misplaced rows, and all with the same leading bits, by whole key and weight."""
    packed, row_bits = rows.packed, rows.row_bits
    beginnings = np.unique(packed[misplaced] & ~row_bits)
    stops = np.searchsorted(packed, beginnings | row_bits, "right")
    lengths = stops - np.searchsorted(packed, beginnings)
    tied = np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
    numbers = packed[tied] & row_bits
    by = [rows.weights[numbers], rows.keys[numbers]] if len(rows.weights) else [rows.keys[numbers]]
    packed[tied] = packed[tied[np.lexsort(by)]]


@kernel
def _merge(first: int, stop: int, count: int, rows: _Rows, marks: Marks, merged: Distinct) -> None:
    """Merge each new row from first to stop with its copies, after count earlier distinct rows."""
    values, weights, _, packed, row_bits = rows
    columns = values.shape[1]
    while first < stop and marks[first] == _REPEATED:
        first += 1
    while first < stop < len(marks) and marks[stop] == _REPEATED:
        stop += 1
    for at in range(first, stop):
        upcoming = signed(packed[min(at + _ROWS_AHEAD, stop - 1)] & row_bits)
        prefetch(values, upcoming * columns)
        prefetch(values, upcoming * columns + columns - 1)
        prefetch(merged.place, upcoming)
        row = packed[at] & row_bits
        if marks[at] == _NEW:
            for column in range(columns):
                merged.values[unsigned(count), column] = values[row, column] + 0.0
            merged.weights[unsigned(count)] = 0.0
            count += 1
        merged.weights[unsigned(count - 1)] += weights[row] if len(weights) else 1.0
        merged.place[row] = count - 1
