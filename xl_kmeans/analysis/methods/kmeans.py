"""K-means: the search, or textbook runs from a start; and its result."""

from functools import cached_property

from xl_kmeans.analysis.clustering import Clustering, Method
from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.analysis.steps import Steps
from xl_kmeans.analysis.trust.checks import Trust
from xl_kmeans.engine.lloyd.run import Run, lloyd
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Points, TooFewDistinctRowsError
from xl_kmeans.engine.search.exact import MOST_EXACT_CELLS
from xl_kmeans.engine.search.solution import Solution, search, textbook_runs
from xl_kmeans.engine.seeding import Start
from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings


def run_kmeans(
    space: Space, k: int, start: Floats | None, settings: Settings
) -> tuple[Settings, Solution]:
    return settings, _run(space.points, k, start, settings)


class Fit(Clustering):
    """A K-means clustering: its labels, centroids, steps and notes."""

    method = Method(run_kmeans, Steps, "cluster")

    @cached_property
    def trust(self) -> Trust:
        return Trust(self)


def best_run(settings: Settings, points: Points, k: int) -> Run:
    return _run(points, k, None, settings).answer


def _run(points: Points, k: int, start: Floats | None, settings: Settings) -> Solution:
    limits = settings.max_iter, settings.tol
    if k > len(points):
        raise TooFewDistinctRowsError
    if settings.start is None:
        if points.values.shape[1] == 1 and k * len(points) > MOST_EXACT_CELLS:
            raise InputError(
                f"With {len(points):,} distinct values in one column, k can be at most "
                f"{MOST_EXACT_CELLS // len(points)}, unless start is given."
            )
        return search(points, k, settings.seed, *limits)
    if start is None:
        named = Start(settings.start)
        run = textbook_runs(points, k, named, settings.restarts, settings.seed, *limits)
    else:
        run = lloyd(points, start, *limits)
    return Solution(run)
