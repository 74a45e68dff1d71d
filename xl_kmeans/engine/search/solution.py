"""The search for the best clustering. Its effort is counted in work, never in clock time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from xl_kmeans.engine.lloyd.run import SETTLED, Run, better, lloyd
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Metric, Points
from xl_kmeans.engine.randomness import Stream, new_stream, uniforms
from xl_kmeans.engine.search.exact import best_on_a_line
from xl_kmeans.engine.search.separation import is_clear_cut
from xl_kmeans.engine.search.stand_ins import patches, sample
from xl_kmeans.engine.search.swaps import Outcome, moved_rows, swap_search
from xl_kmeans.engine.seeding import Start, starting_centres
from xl_kmeans.progress import announce
from xl_kmeans.threads import shared_map

# Independent chains of swaps. Their number is fixed, so that the threads cannot alter the answer.
_CHAINS = 2
# The work that a chain's restart, or one iteration driven from Python, costs beyond its loops.
_CALL_WORK = 500_000
_RACE_PASSES, _SAME_TOTAL = 300, 1 + 2e-6
_TRY_ITERATIONS = 100
_PLAIN_TRIES, _MOST_FINALISTS = 8, 12
_UNANIMOUS_ENDINGS = 3
_SMALLEST_SAMPLE, _MOST_SEEDED = 5_000, 20_000
# In more columns a patch is too coarse, and for fewer clusters a sample is close enough.
_WIDEST_FOR_PATCHES, _FEWEST_FOR_PATCHES = 8, 5
# For each cluster and column. With more, no row pulls its centre enough for its move to gain.
_MOST_ROWS_MOVED = 800
# With fewer rows or more columns, the search costs less than finding out that it is not needed.
_FEWEST_FOR_SHORTCUT, _WIDEST_FOR_SHORTCUT = 1_000, 64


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
    """The best of some plain runs of Lloyd's algorithm."""
    stream = new_stream(seed)

    def run(number: int) -> Run:
        announce("Clustering", number / restarts if restarts > 1 else None)
        return lloyd(points, starting_centres(points, k, start, stream), max_iter, tol)

    return min(map(run, range(1 if start is Start.SPREAD else restarts)), key=lambda r: r.total)


def search(points: Points, k: int, seed: int, max_iter: int, tol: float) -> Solution:
    """The best clustering that we can find, of distinct rows in canonical order."""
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
    """Random rows are the start that is taught, and leave something to watch.

    A large table gets a better one, because its run is slower and guides the choice of a sample.
    """
    if len(points) <= _SMALLEST_SAMPLE:
        return textbook_runs(points, k, Start.RANDOM, 1, seed, max_iter, tol)
    some = points.subset(np.arange(0, len(points), 1 + len(points) // _MOST_SEEDED))
    start = starting_centres(some, k, Start.KMEANS_PLUS_PLUS, new_stream(seed))
    return lloyd(points, start, max_iter, tol)


def _swap_and_polish(points: Points, run: Run, seed: int) -> tuple[Run, list[Floats]]:
    """Swap on a stand-in for the table, then let the best endings settle on all the rows."""
    (rows, columns), k = points.values.shape, len(run.centres)
    stream, is_squared = new_stream(seed, branch=1), points.metric is Metric.EUCLIDEAN
    has_patches = is_squared and columns <= _WIDEST_FOR_PATCHES and k >= _FEWEST_FOR_PATCHES
    size = max(_SMALLEST_SAMPLE, 100 * k, 0 if has_patches else rows // 20)
    drawn = points if rows <= 1.5 * size else sample(points, run, size, stream)
    searched = drawn if is_squared else replace(drawn, metric=Metric.EUCLIDEAN)
    budget = _budget(drawn, k)
    outcomes = _clear_ending(searched, k, seed)
    if not outcomes:
        if has_patches and drawn is not points:
            searched = found if len(found := patches(points, drawn)) > 2 * k else drawn
        searched.tiled  # noqa: B018 (built once here, not by each thread)
        tries = 0 if drawn is points else min(k // 2, _PLAIN_TRIES)
        chain = partial(_run_chain, searched, run.centres, tries, seed, budget)
        outcomes = [each for own in shared_map(chain, range(_CHAINS)) for each in own]

    # A stand-in, or another metric, cannot tell close endings apart; all the rows can.
    finalists = _finalists(outcomes, 1 if searched is points else min(k + 1, _MOST_FINALISTS))
    best, rival = _race(points, run, [each.trail[-1] for each in finalists])
    if not is_squared:
        swapped = _plain_swaps(drawn, best.centres, stream, 6 * budget)
        best = better(best, lloyd(points, swapped, SETTLED))
    elif rival and searched is not points and rows <= _MOST_ROWS_MOVED * k * columns:
        points.tiled  # noqa: B018
        for centres in shared_map(partial(moved_rows, points), (best.centres, rival.centres)):
            best = better(best, lloyd(points, centres, _trial_iterations(k)))
    return best, outcomes[0].trail


def _budget(points: Points, k: int) -> float:
    """For each chain. More clusters can be wrong in more ways, and wide rows settle sooner."""
    rows, columns = points.values.shape
    passes = min(160, max(80, 16 * k)) / (1 + columns / 200)
    return float(1.5e7 + 1.5e6 * k + passes * rows * k * (columns + 8))


def _trial_iterations(k: int) -> int:
    """An ending gets so many before the best alone goes on. More clusters creep for longer."""
    return min(300, 15 * k)


def _race(points: Points, run: Run, starts: list[Floats]) -> tuple[Run, Run | None]:
    """The best of a run and those from some starts; and the next best, unless they agree."""
    (rows, columns), k = points.values.shape, len(run.centres)
    best, rival, totals = run, run, [run.total]
    budget = _RACE_PASSES * rows * k * (columns + 8)
    for number, start in enumerate(starts, 1):
        announce("Searching for a better clustering", number / (len(starts) + 1))
        trial = lloyd(points, start, _trial_iterations(k))
        if better(best, trial) is trial:
            best, rival = trial, best
        elif rival is best or trial.total < rival.total:
            rival = trial
        totals.append(trial.total)
        if sum(total <= best.total * _SAME_TOTAL for total in totals) >= _UNANIMOUS_ENDINGS:
            return best, None
        if (budget := budget - trial.work) < 0:
            break
    return best, rival if len(starts) > 1 else None


def _clear_ending(points: Points, k: int, seed: int) -> list[Outcome]:
    """One good start, if it leads to clusters that leave nothing to search for."""
    rows, columns = points.values.shape
    if rows < _FEWEST_FOR_SHORTCUT or columns > _WIDEST_FOR_SHORTCUT:
        return []
    stream = new_stream(seed, branch=2 + _CHAINS)
    run = lloyd(points, starting_centres(points, k, Start.KMEANS_PLUS_PLUS, stream), max_iter=5)
    if not (run.converged and is_clear_cut(points, run)):
        return []
    return [Outcome(run.total, [moved_rows(points, run.centres)], run.work)]


def _run_chain(
    points: Points, start: Floats, tries: int, seed: int, budget: float, chain: int
) -> list[Outcome]:
    """It swaps until that stops paying, and starts afresh while its budget lasts.

    Where the clusters are plain, every start has the same ending, and the chain stops early.
    Swaps cannot rearrange all the clusters at once, so it may begin at the best of some tries.
    """
    k, stream = len(start), new_stream(seed, branch=2 + chain)
    fresh = partial(starting_centres, points, k, Start.KMEANS_PLUS_PLUS, stream)
    runs = (lloyd(points, fresh(), _TRY_ITERATIONS) for _ in range(tries))
    tried = [Outcome(run.total, [run.centres], run.work) for run in runs]
    if tried:
        start = min(tried, key=lambda each: each.sse).trail[0]
    elif chain:
        start = fresh()
    outcomes, spent = list[Outcome](), 0.0
    while spent < budget and not _are_unanimous(outcomes):
        start = fresh() if spent else start
        outcomes.append(swap_search(points, start, stream, budget - spent, patience=5 * k))
        spent += outcomes[-1].work + _CALL_WORK + 5 * k * points.values.size
    return outcomes if _are_unanimous(outcomes) else outcomes + tried


def _are_unanimous(outcomes: list[Outcome]) -> bool:
    totals = [outcome.sse for outcome in outcomes]
    return len(totals) >= _UNANIMOUS_ENDINGS and max(totals) <= min(totals) * (1 + 1e-9)


def _finalists(outcomes: list[Outcome], most: int) -> list[Outcome]:
    """The best endings that differ from each other, and are within 2% of the very best."""
    ranked = sorted((each for each in outcomes if each.trail), key=lambda each: each.sse)
    finalists = ranked[:1]
    for outcome in ranked[1:]:
        if finalists[-1].sse * (1 + 1e-6) < outcome.sse < ranked[0].sse * 1.02:
            finalists.append(outcome)
    return finalists[:most]


def _plain_swaps(points: Points, start: Floats, stream: Stream, budget: float) -> Floats:
    """Random swaps settled by Lloyd's algorithm, for metrics that Hartigan's rule does not fit."""
    best, spent = lloyd(points, start, SETTLED), 0.0
    while spent < budget and best.total > 0:
        donor, site = uniforms(stream, 2)
        running = np.cumsum(points.weights * best.costs)
        centres = best.centres.copy()
        row = np.searchsorted(running, site * running[-1])
        centres[int(donor * len(centres))] = points.values[row]
        trial = lloyd(points, centres, max_iter=30)
        spent += trial.work + _CALL_WORK * len(trial.path)
        best = better(best, trial)
    return best.centres
