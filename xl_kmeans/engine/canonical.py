"""One order for any arrangement of the same rows, so that sorting a table changes nothing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.engine.compiled import Floats, Indices, kernel
from xl_kmeans.engine.randomness import scramble


class Distinct(NamedTuple):
    values: Floats
    """Each distinct row once, in an order that depends on the values alone."""
    weights: Floats
    """The total weight of each row's copies."""
    place: Indices
    """For each original row, where it stands in values."""


def distinct_rows(values: Floats, weights: Floats | None) -> Distinct:
    """Merge repeated rows. One column comes out ascending; several, in the order of a hash."""
    values = values + 0.0  # -0.0 becomes 0.0, which it equals but does not hash like
    keys = values[:, 0] if values.shape[1] == 1 else _hashes(values.view(np.uint64))
    if weights is None:
        order, weights = np.argsort(keys), np.ones(len(values))
    else:
        order = np.lexsort((weights, keys))  # so that copies' weights add up in one order
    merged, totals, place, count = _merge(values, weights, order)
    return Distinct(merged[:count], totals[:count], place)


@kernel
def _hashes(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    hashes = np.empty(len(bits), np.uint64)
    for row in range(len(bits)):
        mixed = np.uint64(1)
        for column in range(bits.shape[1]):
            mixed = scramble(mixed + scramble(bits[row, column] + np.uint64(column)))
        hashes[row] = mixed
    return hashes


@kernel
def _merge(
    values: Floats, weights: Floats, order: NDArray[np.intp]
) -> tuple[Floats, Floats, Indices, int]:
    merged, totals = np.empty(values.shape), np.zeros(len(values))
    place = np.empty(len(values), np.uint32)
    count = 0
    for row in order:
        is_new = count == 0
        for column in range(values.shape[1]):
            merged[count, column] = values[row, column]
            is_new = is_new or merged[count - 1, column] != values[row, column]
        count += is_new
        totals[count - 1] += weights[row]
        place[row] = count - 1
    return merged, totals, place, count
