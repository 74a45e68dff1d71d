"""The search for the best clustering. Its effort is counted in work, never in clock time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from xl_kmeans.engine.lloyd.run import SETTLED, Run, better, lloyd
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Metric, Points
from xl_kmeans.engine.randomness import Branch, new_stream
from xl_kmeans.engine.search.candidates import best_outcomes, run_candidates, trial_iterations
from xl_kmeans.engine.search.chains import (
    CHAINS,
    chain_budget,
    clear_cut_outcome,
    plain_swaps,
    run_chain,
)
from xl_kmeans.engine.search.coreset import micro_clusters, sample
from xl_kmeans.engine.search.exact import best_on_a_line
from xl_kmeans.engine.search.swaps import moved_rows
from xl_kmeans.engine.seeding import Start, starting_centres
from xl_kmeans.progress import announce
from xl_kmeans.threads import shared_map

_PLAIN_TRIES, _MOST_CANDIDATES = 8, 12
_SMALLEST_SAMPLE, _MOST_SEEDED = 5_000, 20_000
# In more columns micro-clusters are too coarse, and for fewer clusters a sample is close enough.
_WIDEST_FOR_MEANS, _FEWEST_FOR_MEANS = 8, 5
# Rows for each cluster and column. With more, a row shifts its mean too little for a move to gain.
_MOST_ROWS_MOVED = 800


class Solution:
    def __init__(
        self,
        answer: Run,
        textbook: Run | Callable[[], Run] | None = None,
        trail: Sequence[Floats] = (),
    ) -> None:
        self.answer = answer
        self._textbook = textbook or answer
        self.trail = trail
        """Centres after the search's first improvements on the textbook run."""

    @property
    def textbook(self) -> Run:
        """A plain run from a visible start. It is the answer itself unless the search beat it."""
        if not isinstance(self._textbook, Run):
            self._textbook = self._textbook()
        return self._textbook

    @property
    def steps_held(self) -> int:
        shown = self._textbook.path if isinstance(self._textbook, Run) else ()
        return len(self.answer.path) + len(shown) + len(self.trail)


def textbook_runs(
    points: Points, k: int, start: Start, restarts: int, seed: int, max_iter: int, tol: float
) -> Run:
    """Return the best of some plain runs of Lloyd's algorithm."""
    stream = new_stream(seed)

    def run(number: int) -> Run:
        announce("Clustering", number / restarts if restarts > 1 else None)
        return lloyd(points, starting_centres(points, k, start, stream), max_iter, tol)

    return min(map(run, range(1 if start is Start.SPREAD else restarts)), key=lambda r: r.total)


def search(points: Points, k: int, seed: int, max_iter: int, tol: float) -> Solution:
    """Return the best clustering that the search finds, of distinct rows in canonical order."""
    textbook = partial(_shown_run, points, k, seed, max_iter, tol)
    is_line = points.values.shape[1] == 1 and k > 1
    exact, is_proven = best_on_a_line(points, k) if is_line else (None, False)
    if exact and is_proven and len(points) > _SMALLEST_SAMPLE:
        # The shown run would take longer than the answer, so it waits until steps are asked for.
        return Solution(exact, textbook)
    best = shown = textbook()
    trail = list[Floats]()
    if tol > 0:
        best = lloyd(points, shown.centres, SETTLED)
    if exact:
        best = better(best, exact)
    if k > 1 and best.total > 0 and not is_proven:
        announce("Searching for a better clustering")
        best, trail = _swap_and_polish(points, best, seed)
    return Solution(best if best.converged else lloyd(points, best.centres, SETTLED), shown, trail)


def _shown_run(points: Points, k: int, seed: int, max_iter: int, tol: float) -> Run:
    """Return the textbook run that the steps show. It starts from random rows, as is taught.

    A large table starts from k-means++, because its run is slower and guides the choice of a
    sample.
    """
    if len(points) <= _SMALLEST_SAMPLE:
        return textbook_runs(points, k, Start.RANDOM, 1, seed, max_iter, tol)
    some = points.subset(np.arange(0, len(points), 1 + len(points) // _MOST_SEEDED))
    start = starting_centres(some, k, Start.KMEANS_PLUS_PLUS, new_stream(seed))
    return lloyd(points, start, max_iter, tol)


def _swap_and_polish(points: Points, run: Run, seed: int) -> tuple[Run, list[Floats]]:
    """Search by swaps, on a coreset if the table is large, and finish on all the rows."""
    (rows, columns), k = points.values.shape, len(run.centres)
    stream, is_squared = new_stream(seed, Branch.SEARCH), points.metric is Metric.EUCLIDEAN
    uses_means = is_squared and columns <= _WIDEST_FOR_MEANS and k >= _FEWEST_FOR_MEANS
    size = max(_SMALLEST_SAMPLE, 100 * k, 0 if uses_means else rows // 20)
    drawn = points if rows <= 1.5 * size else sample(points, run, size, stream)
    searched = drawn if is_squared else replace(drawn, metric=Metric.EUCLIDEAN)
    budget = chain_budget(drawn, k, is_coreset=drawn is not points)
    outcomes = clear_cut_outcome(searched, k, seed)
    if not outcomes:
        if uses_means and drawn is not points:
            means = micro_clusters(points, drawn)
            searched = means if len(means) > 2 * k else drawn
        searched.tiled  # noqa: B018 (built once here, not by each thread)
        tries = 0 if drawn is points else min(k // 2, _PLAIN_TRIES)
        chain = partial(run_chain, searched, run.centres, tries, seed, budget)
        outcomes = [each for own in shared_map(chain, range(CHAINS)) for each in own]

    # A coreset, or another metric, cannot rank close outcomes, so several are run on all the rows.
    candidates = best_outcomes(outcomes, 1 if searched is points else min(k + 1, _MOST_CANDIDATES))
    best, runner_up = run_candidates(points, run, [each.trail[-1] for each in candidates])
    if not is_squared:
        swapped = plain_swaps(drawn, best.centres, stream, 6 * budget)
        best = better(best, lloyd(points, swapped, SETTLED))
    elif runner_up and searched is not points and rows <= _MOST_ROWS_MOVED * k * columns:
        points.tiled  # noqa: B018
        for centres in shared_map(partial(moved_rows, points), (best.centres, runner_up.centres)):
            best = better(best, lloyd(points, centres, trial_iterations(k)))
    return best, outcomes[0].trail
