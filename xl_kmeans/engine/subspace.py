"""The few directions in which a table varies most."""

from typing import NamedTuple

import numpy as np

from xl_kmeans.engine.machine.compiled import Floats

_MOST_ROWS = 20_000


class Axes(NamedTuple):
    middle: Floats
    directions: Floats
    """(columns, 2). The main column of each rises along it. With one column, the second is 0."""
    variances: Floats
    """Along every axis, from the largest down; at least two."""


def principal_axes(values: Floats, weights: Floats) -> Axes:
    every = len(values) // _MOST_ROWS + 1
    values, weights = values[::every], weights[::every] / weights[::every].sum()
    middle = np.average(values, axis=0, weights=weights)
    centred = (values - middle) * np.sqrt(weights)[:, None]
    if centred.shape[1] == 1:
        return Axes(middle, np.eye(1, 2), np.array([np.square(centred).sum(), 0]))
    if len(centred) < centred.shape[1]:
        padded = np.vstack([centred, np.zeros_like(middle)])  # so that there are two axes
        _, lengths, rows = np.linalg.svd(padded, full_matrices=False)
        variances, axes = lengths**2, rows[:2].T
    else:
        variances, columns = np.linalg.eigh(centred.T @ centred)
        variances, axes = variances[::-1], columns[:, :-3:-1]
    axes = axes * np.sign(axes[np.argmax(np.abs(axes).round(9), axis=0), [0, 1]])
    return Axes(middle, axes, np.abs(variances))
