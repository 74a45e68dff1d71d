"""What the measures are computed from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.analysis.choosing import refits
from xl_kmeans.analysis.choosing.refits import QuickFit
from xl_kmeans.analysis.choosing.sample import Sample, silhouette_and_dunn
from xl_kmeans.analysis.choosing.sweep import Trial
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.randomness import Stream
from xl_kmeans.engine.validity import Spread


class Partition(NamedTuple):
    """A sample of rows and their clusters, as Choose k and tuning both measure them."""

    sample: Sample
    labels: Indices
    """For each point of the sample, from 0."""
    spread: Spread
    total_squares: float
    """The sum of squares with one cluster."""

    @classmethod
    def of(cls, sample: Sample, given: NDArray[np.integer]) -> "Partition":
        """Build it from one label for each point. The labels may skip numbers."""
        _, firsts, members = np.unique(given, return_index=True, return_inverse=True)
        points, labels = sample.points, members.astype(np.uint32)
        anchors: Floats = points.values[firsts]
        whole = Spread.of(points, np.zeros(len(points), np.uint32), anchors[:1])
        return cls(sample, labels, Spread.of(points, labels, anchors), whole.squares)


class Resamples(NamedTuple):
    """The small tables for quick refits: a sample, and uniform noise."""

    sample: Sample
    references: list[Points]
    fits: list[QuickFit]

    @classmethod
    def of(cls, sample: Sample, trials: list[Trial], stream: Stream) -> "Resamples":
        points = refits.as_euclidean(sample.points)
        fits = [refits.quick_fit(points, len(t.centres), stream, t.centres) for t in trials]
        return cls(sample, refits.uniform_references(sample, stream), fits)


@dataclass
class Evidence:
    """What the measures need for one k. Figures that come in pairs are computed once, here."""

    k: int
    partition: Partition
    bits: float
    """The description length, less that for one cluster."""
    stability: float
    unit: float
    """Turns a distance between points into the one that is reported."""
    paired: Sample
    resamples: Resamples
    stream: Stream

    def __post_init__(self) -> None:
        labels = self.partition.labels[self.paired.places]
        self.silhouette, self.dunn = silhouette_and_dunn(self.paired, labels)
        squares, references = self.resamples.fits[self.k - 1].squares, self.resamples.references
        self.gap, self.gap_error = refits.gap(squares, references, self.k, self.stream)
