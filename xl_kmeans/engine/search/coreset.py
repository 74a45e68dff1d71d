"""Coresets: a few thousand weighted points that are searched in place of a large table."""

import numpy as np

from xl_kmeans.engine.centres import MASS, tallied_means, tally_clusters
from xl_kmeans.engine.distance import nearest
from xl_kmeans.engine.lloyd.run import Run
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.randomness import Stream, uniforms
from xl_kmeans.threads import shared_map

_REGIONS = 80


def _chances(points: Points, run: Run, size: int) -> Floats:
    """Return each row's chance to be drawn, which is higher for far rows and in small clusters."""
    weights, k = points.weights, len(run.centres)
    evenly = 1 / (k * np.bincount(run.labels, weights)) + 1 / weights.sum()
    chances: Floats = evenly.take(run.labels)
    chances += run.costs / run.total
    chances *= weights * (size / 3)
    return np.minimum(1, chances, out=chances)


def sample(points: Points, run: Run, size: int, stream: Stream) -> Points:
    """Return about size rows, reweighted to stand for all of them."""
    chances = _chances(points, run, size)
    drawn = np.flatnonzero(uniforms(stream, len(points)) < chances)
    return Points(points.values[drawn], points.weights[drawn] / chances[drawn], points.metric)


def micro_clusters(points: Points, seeds: Points) -> Points:
    """Return the weighted means of the rows around each seed. Seeds are rows of the table.

    In few columns these follow the table far more closely than the seeds alone do.
    """
    # Rows only meet the seeds of their own region. Regions are random: real clusters in their
    # place would leave gaps along their borders, and lead the search back to them.
    pivots = seeds.values[:: len(seeds) // _REGIONS + 1]
    regions, seed_regions = nearest(points, pivots), nearest(seeds, pivots)
    by_region = np.argsort(regions.astype(np.uint8), kind="stable")
    members = np.split(by_region, np.cumsum(np.bincount(regions))[:-1])

    def of_region(region: int) -> tuple[Floats, Floats]:
        rows, anchors = points.subset(members[region]), seeds.values[seed_regions == region]
        anchors = anchors if len(anchors) else rows.values[:1]
        tally = tally_clusters(rows, nearest(rows, anchors), anchors)
        has_rows = tally[:, MASS] > 0
        return tallied_means(tally, anchors)[has_rows], tally[has_rows, MASS]

    # Scaling can round two pivots together, which leaves one with no rows.
    occupied = (region for region, rows in enumerate(members) if len(rows))
    means, weights = zip(*shared_map(of_region, occupied), strict=True)
    return Points(np.vstack(means), np.concatenate(weights))
