"""How far from its centre a row must be to count as an outlier."""

import numpy as np

from xl_kmeans.analysis.assignment import Assignment
from xl_kmeans.analysis.measuring.scaling import quartiles
from xl_kmeans.engine.machine.compiled import Floats

EVERY_ROW = -np.inf
"""The fence of a cluster that is itself only a few far rows."""

_FEWEST_FOR_QUARTILES = 10
_FEW_ROWS, _FEW_BESIDE_AVERAGE = 20, 0.05


def fences(fit: Assignment) -> Floats:
    """For each cluster: Tukey's outer fence, the upper quartile and 3 interquartile ranges."""
    rows = np.flatnonzero(fit.labels)
    labels, distances, weights = (
        fit.labels[rows] - 1,
        fit.distances[rows],
        fit.space.row_weights[rows],
    )
    members = np.split(np.argsort(labels, kind="stable"), np.cumsum(fit.sizes)[:-1])
    lower, _, upper = np.array(
        [
            quartiles(distances[each], weights[each]) if len(each) else np.zeros(3)
            for each in members
        ]
    ).T
    found = upper + 3 * (upper - lower)
    apart = fit.centre_distances + np.diag(np.full(fit.k, np.inf))
    # A few rows, or rows that are mostly copies, say too little about their own spread.
    is_vague = (fit.sizes < _FEWEST_FOR_QUARTILES) | (upper - lower <= 1e-9 * upper)
    if is_vague.any():
        low, _, high = quartiles(distances, weights)
        halfway = apart.min(axis=1) / 2 if fit.k > 1 else 3 * np.average(distances, None, weights)
        found = np.where(
            is_vague, np.maximum(found, np.maximum(4 * high - 3 * low, halfway)), found
        )
    mass = np.bincount(labels, weights, fit.k)
    is_tiny = (fit.sizes <= _FEW_ROWS) & (
        (mass <= _FEW_BESIDE_AVERAGE * mass.mean()) | ((fit.sizes == 1) & (5 * mass <= mass.mean()))
    )
    is_far = (apart > found)[:, ~is_tiny].all(axis=1)
    return np.where(is_tiny & is_far & (fit.sizes > 0), EVERY_ROW, found * (1 + 1e-9))
