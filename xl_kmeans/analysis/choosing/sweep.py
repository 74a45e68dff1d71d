"""Clusters a table for one k after another, for as long as that shortens its description."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.choosing.description import Describer
from xl_kmeans.analysis.choosing.refits import short_run
from xl_kmeans.analysis.choosing.sample import Sample
from xl_kmeans.engine.lloyd.run import Run
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points, TooFewDistinctRowsError
from xl_kmeans.engine.randomness import Stream
from xl_kmeans.engine.seeding import Start, starting_centres
from xl_kmeans.progress import announce, silenced

_FIRST_RANGE, _MOST_UNASKED = 10, 150
# Many small groups look like even noise until k is near their number, so these are tried as well.
_PROBES, _ROWS_A_PROBED_CLUSTER = (15, 22, 33, 50, 75, 100), 15


class Trial(NamedTuple):
    labels: Indices
    centres: Floats
    bits: float


class Sweep(NamedTuple):
    trials: list[Trial]
    """For k = 1, 2, 3 and so on."""
    k: int
    """The smallest whose description is not clearly longer than the shortest."""


def sweep(
    sample: Sample,
    shown: Floats,
    k_max: int | None,
    cluster: Callable[[Points, int], Run],
    stream: Stream,
) -> Sweep:
    """Cluster for k = 1, 2, 3 and on. shown has each point's values, for description length."""
    points = sample.points
    if len(points) == 1:
        return Sweep([Trial(np.zeros(1, np.uint32), points.values, 0.0)], 1)
    describer = Describer(shown, points.weights, sample.copies)
    limit = min(len(points), k_max or min(_MOST_UNASKED, max(2, sample.rows // 2)))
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
            trials.append(Trial(run.labels, run.centres, describer.total(lengths[-1])))

    def verdict() -> int:
        shortest = min(lengths, key=describer.total)
        return [describer.is_clearly_longer(each, shortest) for each in lengths].index(False) + 1

    reach(k_max or _FIRST_RANGE)
    most_probed = 0 if k_max else min(len(points) // _ROWS_A_PROBED_CLUSTER, limit)
    for k in _PROBES:
        if k > most_probed or len(trials) != _FIRST_RANGE:
            break
        start = starting_centres(points, k, Start.KMEANS_PLUS_PLUS, stream)
        run = short_run(points, start)
        if run and describer.is_clearly_longer(lengths[verdict() - 1], describer.bits(run.labels)):
            reach(k)
    while len(trials) < min(limit, wanted := math.ceil(1.25 * verdict()) + 2):
        reach(wanted)
    # A few values, each repeated, are clusters with no spread at all.
    is_repeats = len(trials) == len(points) and sample.copies.min() >= 3
    return Sweep(trials, len(trials) if is_repeats else verdict())
