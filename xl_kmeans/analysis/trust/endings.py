"""Where textbook K-means ends from many random starts, beside our answer."""

import math
from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.grouping import Grouping
from xl_kmeans.engine.centres import centres_of
from xl_kmeans.engine.distance import own_costs
from xl_kmeans.engine.lloyd.run import lloyd
from xl_kmeans.engine.machine.compiled import Indices
from xl_kmeans.engine.points import Metric, TooFewDistinctRowsError
from xl_kmeans.engine.randomness import Branch
from xl_kmeans.engine.seeding import Start, starting_centres
from xl_kmeans.engine.validity import adjusted_rand
from xl_kmeans.threads import shared_map

RUNS, _MOST_ROWS, _MOST_ITERATIONS = 100, 20_000, 1_000


class Ending(NamedTuple):
    total: float
    """What the metric minimises: the sum of squares, or else of distances."""
    excess: float
    """How far the total is above ours, as a share of ours."""
    runs: int
    agreement: float
    """With our clusters (adjusted Rand)."""
    sizes: list[int]
    """From the largest down."""
    is_ours: bool


class Endings(NamedTuple):
    distinct: list[Ending]
    """From the best to the worst. Ours is there even if no run reached it."""
    measure: str
    sample_size: int | None

    @classmethod
    def of(cls, grouping: Grouping) -> "Endings":
        _, points, ours, copies = grouping.drawn(_MOST_ROWS, grouping.stream(Branch.ENDINGS_SAMPLE))
        k, is_sampled = grouping.fit.k, len(points) < len(grouping.points)
        centres = centres_of(points, ours, points.values[np.unique(ours, return_index=True)[1]])
        if is_sampled:  # like the others, ours must suit this very sample
            settled = lloyd(points, centres, _MOST_ITERATIONS)
            ours, centres = settled.labels, settled.centres

        def restart(number: int) -> tuple[bytes, float] | None:
            stream = grouping.stream(Branch.EACH_RESTART + number)
            start = starting_centres(points, k, Start.RANDOM, stream)
            try:
                run = lloyd(points, start, _MOST_ITERATIONS)
            except TooFewDistinctRowsError:
                return None
            return _partition(run.labels), run.total

        our_key, our_total = _partition(ours), points.total(own_costs(points, ours, centres))
        totals, counts = {our_key: our_total}, {our_key: 0}
        for key, total in filter(None, shared_map(restart, range(RUNS))):
            totals.setdefault(key, total)
            counts[key] = counts.get(key, 0) + 1

        is_squared = points.metric is Metric.EUCLIDEAN
        unit = float(grouping.space.ruler.distances(np.ones(1))[0])

        def ending(key: bytes) -> Ending:
            labels, total = np.frombuffer(key, np.uint32), totals[key]
            excess = math.inf if total else 0.0
            if our_total:
                excess = round(total / our_total - 1, 12) + 0.0  # never -0.0
            return Ending(
                total * unit * (unit if is_squared else 1),
                excess,
                counts[key],
                adjusted_rand(ours, labels, copies),
                sorted(np.rint(np.bincount(labels, copies)).astype(int).tolist(), reverse=True),
                key == our_key,
            )

        return cls(
            sorted(map(ending, totals), key=lambda each: each.excess),
            "Sum of squares" if is_squared else "Sum of distances",
            len(points) if is_sampled else None,
        )

    @property
    def finding(self) -> str:
        reached = [each for each in self.distinct if each.runs]
        ours = next(each for each in self.distinct if each.is_ours)
        runs = sum(each.runs for each in reached)
        if ours.runs == runs:
            return f"All {runs} textbook runs from random starts end in these same clusters."
        ways = "all end one way" if len(reached) == 1 else f"end in {len(reached)} different ways"
        hits = f"{ours.runs or 'none'} {'reaches' if ours.runs < 2 else 'reach'} ours"
        best, worst = reached[0].excess, reached[-1].excess
        verdict = "None is better"
        if best < -1e-9:
            verdict = f"The best is {_small_percent(-best)} better than ours"
        elif 1e-9 < worst < math.inf:
            verdict += f", and the worst is {_small_percent(worst)} worse"
        return f"{runs} textbook runs from random starts {ways}, and {hits}. {verdict}."


def _partition(labels: Indices) -> bytes:
    """Return a key that is equal for the same clusters, however they are numbered."""
    firsts = np.unique(labels, return_index=True)[1]
    return bytes(np.argsort(np.argsort(firsts)).astype(np.uint32)[labels].data)


def _small_percent(share: float) -> str:
    if share < 0.001:
        return "under 0.1%"
    return f"{share:.1%}" if share < 0.1 else f"{share:,.0%}"
