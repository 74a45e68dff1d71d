"""Passes over a whole table. NumPy is slow at these when the rows are short, and uses one core."""

import math

import numpy as np

from xl_kmeans.engine.machine.chunks import chunk_count, chunk_rows
from xl_kmeans.engine.machine.compiled import Floats, kernel, unsigned
from xl_kmeans.threads import share


def extents(values: Floats) -> tuple[Floats, Floats]:
    """Return the lowest and the highest value of each column."""
    lows, highs = zip(*share(_extents, len(values), 4 * values.size, values), strict=True)
    return np.minimum.reduce(lows), np.maximum.reduce(highs)


@kernel
def _extents(first: int, stop: int, values: Floats) -> tuple[Floats, Floats]:
    low, high = values[first].copy(), values[first].copy()
    for row in range(unsigned(first), unsigned(stop)):
        for column in range(values.shape[1]):
            low[column] = min(low[column], values[row, column])
            high[column] = max(high[column], values[row, column])
    return low, high


def moments(values: Floats, weights: Floats, origin: Floats, unit: Floats) -> Floats:
    """Return the weighted sums of (value - origin) / unit and of its square, as (2, columns)."""
    sums = np.empty((chunk_count(values), 2, len(origin)))
    share(_moments, len(sums), 4 * values.size, values, weights, origin, unit, sums)
    return np.asarray(sums.sum(axis=0))


@kernel
def _moments(
    first: int,
    stop: int,
    values: Floats,
    weights: Floats,
    origin: Floats,
    unit: Floats,
    sums: Floats,
) -> None:
    for chunk in range(first, stop):
        own = np.zeros((2, len(origin)))  # apart from the sums that other threads are writing
        for row in range(*chunk_rows(chunk, len(sums), len(values))):
            for column in range(len(origin)):
                offset = (values[row, column] - origin[column]) / unit[column]
                own[0, column] += weights[row] * offset
                own[1, column] += weights[row] * offset * offset
        for column in range(len(origin)):
            sums[chunk, 0, column], sums[chunk, 1, column] = own[0, column], own[1, column]


def rescaled(values: Floats, origin: Floats, unit: Floats) -> Floats:
    scaled = np.empty(values.shape)
    arguments = np.ascontiguousarray(values), origin, unit, scaled
    share(_rescale, len(values), 4 * values.size, *arguments)
    return scaled


@kernel
def _rescale(
    first: int, stop: int, values: Floats, origin: Floats, unit: Floats, scaled: Floats
) -> None:
    for row in range(unsigned(first), unsigned(stop)):
        for column in range(len(origin)):
            scaled[row, column] = (values[row, column] - origin[column]) / unit[column]


def to_directions(values: Floats) -> tuple[Floats, Floats]:
    """Return the rows at length 1, and their lengths. A row of zeros gives NaN and 0."""
    directions, lengths = np.empty(values.shape), np.empty(len(values))
    arguments = np.ascontiguousarray(values), directions, lengths
    share(_to_directions, len(values), 8 * values.size, *arguments)
    return directions, lengths


@kernel
def _to_directions(
    first: int, stop: int, values: Floats, directions: Floats, lengths: Floats
) -> None:
    for row in range(unsigned(first), unsigned(stop)):
        largest = squares = 0.0
        for column in range(values.shape[1]):
            largest = max(largest, abs(values[row, column]))
        # In units of the largest, no square can overflow or vanish.
        for column in range(values.shape[1]):
            directions[row, column] = values[row, column] / largest
            squares += directions[row, column] * directions[row, column]
        length = math.sqrt(squares)
        # Rounded, so that multiples of one row come out as the very same direction.
        for column in range(values.shape[1]):
            directions[row, column] = np.rint(directions[row, column] / length * 2.0**44) / 2.0**44
        lengths[row] = length * largest if largest else 0.0
