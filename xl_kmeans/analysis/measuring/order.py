"""An order of scaled rows that no column's unit or position affects.

The search draws rows by their places. The engine's canonical order is a hash of the user's own
numbers, so with that alone, inches and centimetres could end at different local optima.
"""

import math

import numpy as np

from xl_kmeans.engine.points import Points
from xl_kmeans.tables.cells import Positions

MOST_ORDERED = 100_000
"""With more points, putting them in this order would take a third as long as the search."""
_GOLDEN = (math.sqrt(5) - 1) / 2


def unit_free_order(points: Points) -> Positions:
    """Return the places of the points by their distance from a fixed spot, evenly shuffled."""
    values, count = points.values, len(points)
    # Off the mean, so that rows which mirror each other about it do not tie.
    spot = np.einsum("i,ij->j", points.weights / points.weights.sum(), values) + _GOLDEN
    by_distance = np.argsort(
        np.einsum("ij,ij->i", values, values) - 2 * np.einsum("ij,j->i", values, spot)
    )
    step = round(_GOLDEN * count)
    while math.gcd(step, count) != 1:
        step += 1
    return by_distance[np.arange(count, dtype=np.int64) * step % count]
