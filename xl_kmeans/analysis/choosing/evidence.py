"""What the measures are computed from."""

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
    """Some rows in clusters, which is all that Choose k and tuning both have."""

    sample: Sample
    labels: Indices
    """For each point of the sample, from 0."""
    spread: Spread
    total_squares: float
    """The sum of squares with one cluster."""

    @classmethod
    def of(cls, sample: Sample, given: NDArray[np.integer]) -> "Partition":
        """The given labels may skip numbers."""
        _, firsts, members = np.unique(given, return_index=True, return_inverse=True)
        points, labels = sample.points, members.astype(np.uint32)
        anchors: Floats = points.values[firsts]
        whole = Spread.of(points, np.zeros(len(points), np.uint32), anchors[:1])
        return cls(sample, labels, Spread.of(points, labels, anchors), whole.squares)


class Bench(NamedTuple):
    """The rows that quick fits are made on."""

    sample: Sample
    references: list[Points]
    fits: list[QuickFit]

    @classmethod
    def of(cls, sample: Sample, trials: list[Trial], stream: Stream) -> "Bench":
        points = refits.straight(sample.points)
        fits = [refits.quick_fit(points, len(t.centres), stream, t.centres) for t in trials]
        return cls(sample, refits.structureless(sample, stream), fits)


class Evidence:
    """For one k. Work that gives two figures at once is done here, so that it is done once."""

    def __init__(
        self,
        k: int,
        partition: Partition,
        bits: float,
        stability: float,
        unit: float,
        paired: Sample,
        bench: Bench,
        stream: Stream,
    ) -> None:
        self.partition, self.stability = partition, stability
        self.bits = bits
        """The description length, less that for one cluster."""
        self.unit = unit
        """Turns a distance between points into the one that is reported."""
        self.silhouette, self.dunn = silhouette_and_dunn(paired, partition.labels[paired.places])
        self.gap, self.gap_error = refits.gap(
            bench.fits[k - 1].squares, bench.references, k, stream
        )
