"""Passes down the columns of a table. NumPy is slow at these when the rows are short."""

import numpy as np

from xl_kmeans.engine.compiled import Floats, kernel


@kernel
def extents(values: Floats) -> tuple[Floats, Floats]:
    """The lowest and the highest value of each column."""
    low, high = values[0].copy(), values[0].copy()
    for row in range(len(values)):
        for column in range(values.shape[1]):
            low[column] = min(low[column], values[row, column])
            high[column] = max(high[column], values[row, column])
    return low, high


@kernel
def moments(values: Floats, weights: Floats, origin: Floats, unit: Floats) -> tuple[Floats, Floats]:
    """The weighted sums of (value - origin) / unit, and of its square, for each column."""
    first, second = np.zeros(len(origin)), np.zeros(len(origin))
    for row in range(len(values)):
        for column in range(len(origin)):
            offset = (values[row, column] - origin[column]) / unit[column]
            first[column] += weights[row] * offset
            second[column] += weights[row] * offset * offset
    return first, second


@kernel
def rescale(values: Floats, origin: Floats, unit: Floats, out: Floats) -> None:
    for row in range(len(values)):
        for column in range(len(origin)):
            out[row, column] = (values[row, column] - origin[column]) / unit[column]
