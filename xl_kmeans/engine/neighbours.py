"""Nearest neighbours among sparse rows, by dot product."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.engine.machine.compiled import Floats, kernel
from xl_kmeans.threads import share

Places = NDArray[np.int64]


class Lists(NamedTuple):
    """A sparse matrix, row after row."""

    bounds: Places
    places: Places
    values: Floats


def most_alike(
    rows: Lists, columns: Lists, others: int, count: int, are_same: bool
) -> tuple[Places, Floats]:
    """Return each row's nearest others and its dot products with them, as (rows, count) each.

    columns holds the other rows, stored by column. Places that are not needed are left 0.
    """
    shape = len(rows.bounds) - 1, count
    places, products = np.zeros(shape, np.int64), np.zeros(shape)
    work = 4 * np.diff(columns.bounds)[rows.places].sum()
    share(_rank_rows, shape[0], work, rows, columns, others, are_same, places, products)
    return places, products


@kernel
def _rank_rows(
    first: int,
    stop: int,
    rows: Lists,
    columns: Lists,
    others: int,
    are_same: bool,
    places: Places,
    products: Floats,
) -> None:
    sums, touched = np.zeros(others), np.empty(others + 1, np.int64)
    for row in range(first, stop):
        count = 0
        for entry in range(rows.bounds[row], rows.bounds[row + 1]):
            column, value = rows.places[entry], rows.values[entry]
            for at in range(columns.bounds[column], columns.bounds[column + 1]):
                other = columns.places[at]
                # Always stored, but counted only if new: a branch here is often mispredicted.
                touched[count] = other
                count += sums[other] == 0
                sums[other] += value * columns.values[at]
        best, owners = products[row], places[row]
        for other in touched[:count]:
            product, at = sums[other], len(best) - 1
            sums[other] = 0.0
            if product > best[at] and not (are_same and other == row):
                while at and product > best[at - 1]:
                    best[at], owners[at] = best[at - 1], owners[at - 1]
                    at -= 1
                best[at], owners[at] = product, other
