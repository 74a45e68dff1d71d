"""Tells when clusters stand so far apart that no search could improve on them."""

import numpy as np

from xl_kmeans.engine.lloyd.run import Run
from xl_kmeans.engine.points import Points

# Evenly spread rows give a ratio of about 6 however they are cut, and evenly spaced clumps up to 8.
# Round groups reach 12 when their centres are 5 standard deviations apart.
_CLEAR_RATIO = 12


def is_clear_cut(points: Points, run: Run) -> bool:
    """Return whether joining any two clusters costs far more than splitting any one could gain."""
    k = len(run.centres)
    mass = np.bincount(run.labels, points.weights, k)
    gaps = np.array([np.square(run.centres - centre).sum(axis=1) for centre in run.centres])
    joining = gaps / (1 / mass[:, None] + 1 / mass)
    allowance = joining[np.triu_indices(k, 1)].min() / _CLEAR_RATIO
    # A split gains at most the sum of squares along the cluster's longest axis.
    squares = np.bincount(run.labels, points.weights * run.costs, k)
    if squares.max() / points.values.shape[1] > allowance:
        return False
    for cluster in np.flatnonzero(squares > allowance):
        members = np.flatnonzero(run.labels == cluster)
        offsets = points.values[members] - run.centres[cluster]
        scatter = (offsets.T * points.weights[members]) @ offsets
        if np.linalg.eigvalsh(scatter)[-1] > allowance:
            return False
    return True
