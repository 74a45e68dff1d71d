"""Clusters a table for one k after another, and finds its natural groups among them."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.choosing.description import Describer
from xl_kmeans.analysis.choosing.gaps import THIN, WIDE, Gaps
from xl_kmeans.analysis.choosing.refits import short_run
from xl_kmeans.analysis.choosing.sample import Sample
from xl_kmeans.analysis.choosing.segments import FEWEST_ROWS, LEAST_SHARE, USUAL_RANGE, distinctness
from xl_kmeans.engine.lloyd.run import Run
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points, TooFewDistinctRowsError
from xl_kmeans.engine.randomness import Stream
from xl_kmeans.engine.seeding import Start, starting_centres
from xl_kmeans.progress import announce, silenced
from xl_kmeans.tables.cells import Positions

_FIRST_RANGE, _MOST_UNASKED = 10, 150
# Many small groups look like even noise until k is near their number, so these are tried as well.
_PROBES, _ROWS_A_PROBED_CLUSTER = (15, 22, 33, 50, 75, 100), 15
_DISTINCT = 1.4


class Trial(NamedTuple):
    labels: Indices
    centres: Floats
    bits: float
    total: float
    """The sum that the clustering minimised."""


class Sweep(NamedTuple):
    trials: list[Trial]
    """For k = 1, 2, 3 and so on."""
    k: int
    """The number of natural groups, or 1."""


def sweep(
    sample: Sample,
    shown: Floats,
    owners: Positions,
    k_max: int | None,
    at_least: int,
    cluster: Callable[[Points, int], Run],
    stream: Stream,
) -> Sweep:
    """Try k up to at_least, and on for as long as that finds more groups.

    shown holds the values to describe, a row for each point, and owners the column of the table
    that each of its columns comes from.
    """
    points = sample.points
    if len(points) == 1:
        return Sweep([Trial(np.zeros(1, np.uint32), points.values, 0.0, 0.0)], 1)
    limit = k_max or max(at_least, min(_MOST_UNASKED, max(2, sample.rows // 2)))
    search = _Search(sample, shown, owners, min(limit, len(points)), cluster)
    search.reach(k_max or _FIRST_RANGE)
    if not k_max:
        search.probe(stream)
    search.go_past_the_best()
    k = search.natural_groups()
    search.reach(at_least)
    return Sweep(search.trials, k)


class _Search:
    def __init__(
        self,
        sample: Sample,
        shown: Floats,
        owners: Positions,
        limit: int,
        cluster: Callable[[Points, int], Run],
    ) -> None:
        self._sample, self._limit, self._cluster = sample, limit, cluster
        self._describer = Describer(shown, sample.points.weights, sample.copies)
        self._gaps = Gaps(sample, shown, owners)
        self.trials: list[Trial] = []
        self._lengths: list[Floats] = []
        self._crowdings = {1: np.zeros(1)}

    def reach(self, top: int) -> None:
        for k in range(len(self.trials) + 1, min(top, self._limit) + 1):
            announce(f"Trying k = {k}")
            try:
                with silenced():
                    run = self._cluster(self._sample.points, k)
            except TooFewDistinctRowsError:
                self._limit = k - 1
                return
            self._lengths.append(self._describer.bits(run.labels))
            bits = self._describer.total(self._lengths[-1])
            self.trials.append(Trial(run.labels, run.centres, bits, run.total))

    def probe(self, stream: Stream) -> None:
        """Go on to the first large k at which a quick fit does clearly better."""
        points, best = self._sample.points, self._lengths[self._best() - 1]
        for k in _PROBES:
            if k > min(len(points) // _ROWS_A_PROBED_CLUSTER, self._limit):
                return
            run = short_run(points, starting_centres(points, k, Start.KMEANS_PLUS_PLUS, stream))
            if (
                run
                and self._describer.is_clearly_longer(best, self._describer.bits(run.labels))
                and self._gaps.crowding(run.labels).mean() <= THIN
            ):
                self.reach(k)
                return

    def go_past_the_best(self) -> None:
        while len(self.trials) < min(self._limit, wanted := math.ceil(1.25 * self._best()) + 2):
            self.reach(wanted)

    def natural_groups(self) -> int:
        """Return the best k if its groups are clear, or else the best with wide gaps, or 1."""
        if self._is_a_few_rows_repeated():
            return len(self.trials)
        k = self._best()
        if k > 1 and self._hides_a_pair(k):
            return k + 1
        if self._distinctness(k) >= _DISTINCT or k == len(self.trials):
            return k
        shortest = self._smallest_short(range(1, len(self.trials) + 1))
        # A small group gains too little to make its k distinct.
        if k == shortest and (k <= USUAL_RANGE.high or self._are_large_and_apart(k)):
            return k
        k = self._best(WIDE, k)
        # One gap in a table with much else in it, such as a balance of 0, does not make its groups.
        return k if k == shortest or self._distinctness(k) >= 1 else 1

    def _best(self, most_crowding: float = THIN, most: int | None = None) -> int:
        """Return the k with the shortest description, of those with gaps between the clusters."""
        counts = list(range(1, (most or len(self.trials)) + 1))
        while self._crowding(k := self._smallest_short(counts)).mean() > most_crowding:
            counts.remove(k)
        return k

    def _smallest_short(self, counts: Sequence[int]) -> int:
        """Return the smallest k whose description is not clearly longer than the shortest."""
        shortest = self._lengths[min(counts, key=lambda k: self.trials[k - 1].bits) - 1]
        is_longer = self._describer.is_clearly_longer
        return next(k for k in counts if not is_longer(self._lengths[k - 1], shortest))

    def _are_large_and_apart(self, k: int) -> bool:
        """Return whether no cluster is tiny, and most have wide gaps around them."""
        sizes = np.bincount(self.trials[k - 1].labels, self._sample.copies)
        is_large = sizes.min() >= LEAST_SHARE * sizes.sum()
        return bool(is_large and np.median(self._crowding(k)) <= WIDE)

    def _hides_a_pair(self, k: int) -> bool:
        """Return whether one cluster is two groups that overlap too much to save any bits."""
        if self._distinctness(k + 1) < max(_DISTINCT, self._distinctness(k)):
            return False
        finer = self._crowding(k + 1)
        return bool(finer.max() < 1 and finer.mean() <= THIN)

    def _is_a_few_rows_repeated(self) -> bool:
        """Return whether each point is a cluster with no spread at all."""
        is_each_tried = len(self.trials) == len(self._sample.points) <= USUAL_RANGE.high
        is_repeated = bool(self._sample.copies.min() >= FEWEST_ROWS)
        return is_each_tried and is_repeated and not self._gaps.are_steps()

    def _distinctness(self, k: int) -> float:
        return distinctness([trial.total for trial in self.trials], k)

    def _crowding(self, k: int) -> Floats:
        if k not in self._crowdings:
            self._crowdings[k] = self._gaps.crowding(self.trials[k - 1].labels)
        return self._crowdings[k]
