"""How well each cluster comes back when the rows are drawn again (Hennig's bootstrap)."""

from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.choosing.refits import refitted_centres
from xl_kmeans.analysis.grouping import Grouping
from xl_kmeans.engine.distance import nearest
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.randomness import Branch, uniforms
from xl_kmeans.engine.validity import cross_table
from xl_kmeans.threads import shared_map

RESAMPLES, MOST_ROWS = 50, 5_000
STABLE, DISSOLVED = 0.75, 0.5
_VERDICTS = (0.85, "Very stable"), (STABLE, "Stable"), (0.6, "Doubtful"), (0, "Unstable")


class Stability(NamedTuple):
    scores: Floats
    """The mean overlap (Jaccard) of each cluster with the most like it in a resample."""
    dissolved: Floats
    """The share of resamples in which that overlap was a half or less."""
    sample_size: int | None
    """Of each resample, if it is smaller than the table."""

    @classmethod
    def of(cls, grouping: Grouping) -> "Stability":
        copies, labels, k = grouping.copies, grouping.labels, grouping.fit.k
        size = max(MOST_ROWS, 20 * k)
        is_sampled, chances = copies.sum() > size, copies
        if is_sampled:  # half of the draws are shared equally, so that no cluster is missed
            chances = copies * (1 / copies.sum() + 1 / (k * np.bincount(labels, copies)[labels]))
        running = np.cumsum(chances)

        def overlaps(resample: int) -> Floats:
            stream = grouping.stream(Branch.EACH_RESAMPLE + resample)
            draws = uniforms(stream, size if is_sampled else int(copies.sum())) * running[-1]
            places, times = np.unique(np.searchsorted(running[:-1], draws), return_counts=True)
            once = grouping.points.weights[places] / chances[places]
            points = Points(grouping.points.values[places], once * times, grouping.points.metric)
            found = nearest(points, refitted_centres(points, k, stream))
            crossed = cross_table(labels[places], found, once)
            ours = crossed.sum(axis=1, keepdims=True)
            with np.errstate(invalid="ignore"):
                best = np.fmax.reduce(crossed / (ours + crossed.sum(axis=0) - crossed), axis=1)
            # A resample that lacks a cluster's rows says nothing about it.
            return np.append(np.where(ours[:, 0] > 0, best, np.nan), np.full(k - len(best), np.nan))

        every = np.vstack(shared_map(overlaps, range(RESAMPLES)))
        seen = np.maximum(1, (~np.isnan(every)).sum(axis=0))
        scores, dissolved = np.nansum(every, axis=0) / seen, (every <= DISSOLVED).sum(axis=0) / seen
        return cls(scores, dissolved, size if is_sampled else None)

    @property
    def verdicts(self) -> list[str]:
        return [next(word for least, word in _VERDICTS if score >= least) for score in self.scores]
