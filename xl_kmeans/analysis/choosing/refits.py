"""What takes many quick fits: stability, the gap statistic and the quality-compression curve."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.choosing.sample import Sample
from xl_kmeans.engine.distance import nearest
from xl_kmeans.engine.lloyd.run import Run, lloyd
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Metric, Points, TooFewDistinctRowsError
from xl_kmeans.engine.randomness import Stream, uniforms
from xl_kmeans.engine.search.swaps import swap_search
from xl_kmeans.engine.seeding import Start, starting_centres
from xl_kmeans.engine.validity import adjusted_rand, label_bits

REPEATS = 10


class QuickFit(NamedTuple):
    centres: Floats
    squares: float


def quick_fit(points: Points, k: int, stream: Stream, start: Floats | None = None) -> QuickFit:
    """Return a rough K-means fit: Euclidean, and improved by only a few swaps."""
    if k >= len(points):
        return QuickFit(points.values, 0.0)
    if start is None:
        start = starting_centres(points, k, Start.KMEANS_PLUS_PLUS, stream)
    budget = 10 * len(points) * k * (points.values.shape[1] + 8)
    outcome = swap_search(points, start, stream, budget, patience=min(k, 50) if k > 1 else 0)
    if outcome.trail:
        return QuickFit(outcome.trail[-1], outcome.sse)
    run = short_run(points, start)  # a centre of the start had no rows
    return QuickFit(run.centres, run.total) if run else QuickFit(start, 0.0)


def short_run(points: Points, start: Floats) -> Run | None:
    """Run up to 20 iterations. Return None if the rows differ too little to fill the clusters."""
    try:
        return lloyd(points, start, max_iter=20)
    except TooFewDistinctRowsError:
        return None


def refitted_centres(points: Points, k: int, stream: Stream) -> Floats:
    """Return the centres of a quick fit, adjusted to the points' own metric."""
    centres = quick_fit(as_euclidean(points), k, stream).centres
    run = None if points.metric is Metric.EUCLIDEAN else short_run(points, centres)
    return run.centres if run else centres


def as_euclidean(points: Points) -> Points:
    return replace(points, metric=Metric.EUCLIDEAN)


def uniform_references(sample: Sample, stream: Stream) -> list[Points]:
    """Return tables of the sample's size, uniform in the box along its principal axes."""
    points = sample.points
    centred = points.values - np.average(points.values, 0, points.weights)
    axes = np.linalg.svd(centred * np.sqrt(points.weights)[:, None], full_matrices=False)[2]
    sides = np.ptp(centred @ axes.T, axis=0)
    # Rounded, so that the last digits of the decomposition do not steer the fits.
    sides = sides.max() * (sides / (sides.max() or 1)).round(6)
    weights = np.full(sample.rows, points.weights.sum() / sample.rows)
    draws = uniforms(stream, REPEATS * sample.rows * len(sides)).reshape(REPEATS, -1, len(sides))
    return [Points(each * sides, weights) for each in draws]


def gap(squares: float, references: list[Points], k: int, stream: Stream) -> tuple[float, float]:
    """Return Tibshirani's gap statistic, and its standard error."""
    if not squares > 0:
        return math.nan, math.nan
    logs = np.log([quick_fit(each, k, stream).squares for each in references])
    return float(logs.mean() - math.log(squares)), float(logs.std() * math.sqrt(1 + 1 / REPEATS))


class Halves(NamedTuple):
    """Some rows, and random halves of them."""

    sample: Sample
    halves: list[Points]

    @classmethod
    def of(cls, whole: Sample, most: int, stream: Stream) -> "Halves":
        ordered = whole.from_the_middle()
        sample = ordered.thinned(most, stream)
        halves = [sample.thinned(-(-sample.rows // 2), stream).points for _ in range(REPEATS)]
        return cls(sample._replace(places=ordered.places[sample.places]), halves)

    def stability(self, labels: Indices, k: int, stream: Stream) -> float:
        """Return the mean agreement of the whole's clusters with those found in each half."""
        sample = self.sample
        if k == 1 or sample.rows < 2 * k:
            return math.nan
        labels = labels[sample.places]
        found = (nearest(sample.points, refitted_centres(half, k, stream)) for half in self.halves)
        return float(np.mean([adjusted_rand(labels, each, sample.copies) for each in found]))


class Curve(NamedTuple):
    """Quality against cost, each from 0 for one cluster to 1 for every row alone."""

    k: Indices
    cost: Floats
    quality: Floats

    @classmethod
    def of(
        cls, points: Points, rows: int, known: list[QuickFit], in_bits: bool, stream: Stream
    ) -> "Curve":
        """Build the curve from the known fits, then from doubling k until the rows run out."""
        fits, k = dict(enumerate(known, 1)), 2 * len(known)
        while k <= len(points) // 2:
            fits[k], k = quick_fit(points, k, stream), 2 * k
        fits = {k: fit for k, fit in fits.items() if k < rows}
        counts = np.array([*fits, rows], np.uint32)
        if rows == 1 or known[0].squares == 0:
            return cls(np.array([1, rows], np.uint32), np.arange(2.0), np.arange(2.0))
        sizes = (np.bincount(nearest(points, fit.centres), points.weights) for fit in fits.values())
        bits = np.array([*map(label_bits, sizes), math.log2(rows)]) / math.log2(rows)
        squares = np.array([*(fit.squares for fit in fits.values()), 0])
        cost = bits if in_bits else (counts - 1) / (rows - 1)
        return cls(counts, cost, 1 - squares / squares[0])

    @property
    def area(self) -> float:
        """The area between the curve and the diagonal: at most 0.5."""
        return float(np.trapezoid(self.quality, self.cost)) - 0.5

    @property
    def nearest_corner(self) -> int:
        """The k nearest to full quality at no cost."""
        return int(self.k[np.argmin(np.hypot(self.cost, 1 - self.quality))])

    @property
    def slope_one(self) -> int:
        """The k past which cost grows faster than quality."""
        return int(self.k[np.argmax(self.quality - self.cost)])
