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
    """Return each cluster's Tukey fence: the upper quartile plus 3 interquartile ranges."""
    rows = np.flatnonzero(fit.labels)
    labels, distances = fit.labels[rows] - 1, fit.distances[rows]
    weights = fit.space.row_weights[rows]
    members = np.split(np.argsort(labels, kind="stable"), np.cumsum(fit.sizes)[:-1])
    lower, upper = np.zeros(fit.k), np.zeros(fit.k)
    for at in np.flatnonzero(fit.sizes):
        lower[at], _, upper[at] = quartiles(distances[members[at]], weights[members[at]])
    found = upper + 3 * (upper - lower)
    apart = fit.centre_distances + np.diag(np.full(fit.k, np.inf))
    # A few rows, or rows that are mostly copies, say too little about their own spread.
    is_vague = (fit.sizes < _FEWEST_FOR_QUARTILES) | (upper - lower <= 1e-9 * upper)
    if is_vague.any():
        low, _, high = quartiles(distances, weights)
        halfway = apart.min(axis=1) / 2 if fit.k > 1 else 3 * np.average(distances, None, weights)
        least = np.maximum(4 * high - 3 * low, halfway)
        found = np.where(is_vague, np.maximum(found, least), found)
    mass = np.bincount(labels, weights, fit.k)
    is_tiny = (fit.sizes <= _FEW_ROWS) & (
        (mass <= _FEW_BESIDE_AVERAGE * mass.mean()) | ((fit.sizes == 1) & (5 * mass <= mass.mean()))
    )
    is_far = (apart > found)[:, ~is_tiny].all(axis=1)
    return np.where(is_tiny & is_far & (fit.sizes > 0), EVERY_ROW, found * (1 + 1e-9))
