"""Clusters a table for one k after another, for as long as that shortens its description."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.choosing.description import Describer
from xl_kmeans.analysis.choosing.gaps import Gaps
from xl_kmeans.analysis.choosing.refits import settled
from xl_kmeans.analysis.choosing.sample import Sample
from xl_kmeans.analysis.choosing.segments import FEWEST_ROWS, USUAL_RANGE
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
    """Try each k up to at_least or further, and find the natural groups.

    shown holds the values to describe, a row for each point, and owners the column of the table
    that each of its columns comes from.
    """
    points = sample.points
    if len(points) == 1:
        return Sweep([Trial(np.zeros(1, np.uint32), points.values, 0.0, 0.0)], 1)
    describer = Describer(shown, points.weights, sample.copies)
    gaps = Gaps(sample, shown, owners)
    limit = min(len(points), k_max or max(at_least, min(_MOST_UNASKED, max(2, sample.rows // 2))))
    trials: list[Trial] = []
    lengths: list[Floats] = []

    def reach(top: int) -> None:
        nonlocal limit
        for k in range(len(trials) + 1, min(top, limit) + 1):
            announce(f"Trying k = {k}")
            try:
                with silenced():
                    run = cluster(points, k)
            except TooFewDistinctRowsError:
                limit = k - 1
                return
            lengths.append(describer.bits(run.labels))
            trials.append(Trial(run.labels, run.centres, describer.total(lengths[-1]), run.total))

    def smallest_short(counts: Sequence[int]) -> int:
        """Return the smallest k whose description is not clearly longer than the shortest."""
        shortest = min((lengths[k - 1] for k in counts), key=describer.total)
        return next(k for k in counts if not describer.is_clearly_longer(lengths[k - 1], shortest))

    @cache
    def is_natural(k: int) -> bool:
        return k == 1 or gaps.separate(trials[k - 1].labels)

    def verdict() -> int:
        counts = list(range(1, len(trials) + 1))
        while not is_natural(k := smallest_short(counts)):
            counts.remove(k)
        return k

    reach(k_max or _FIRST_RANGE)
    most_probed = 0 if k_max else min(len(points) // _ROWS_A_PROBED_CLUSTER, limit)
    for k in (each for each in _PROBES if len(trials) == _FIRST_RANGE and each <= most_probed):
        start = starting_centres(points, k, Start.KMEANS_PLUS_PLUS, stream)
        run = settled(points, start)
        if run and describer.is_clearly_longer(lengths[verdict() - 1], describer.bits(run.labels)):
            reach(k)
    while len(trials) < min(limit, wanted := math.ceil(1.25 * verdict()) + 2):
        reach(wanted)
    k = verdict()
    # A few values, each repeated, are clusters with no spread at all.
    if len(trials) == len(points) <= USUAL_RANGE.high and sample.copies.min() >= FEWEST_ROWS:
        k = len(trials)
    reach(at_least)
    return Sweep(trials, k)
