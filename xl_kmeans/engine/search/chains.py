"""Chains of swaps, each of which reaches one or more local optima."""

from functools import partial

import numpy as np

from xl_kmeans.engine.lloyd.run import SETTLED, better, lloyd
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.randomness import Branch, Stream, new_stream, uniforms
from xl_kmeans.engine.search.separation import is_clear_cut
from xl_kmeans.engine.search.swaps import Outcome, moved_rows, swap_search
from xl_kmeans.engine.seeding import Start, starting_centres

CHAINS = 2
"""Fixed, so that the number of threads cannot alter the answer."""
# The work that a chain's restart, or one iteration driven from Python, costs beyond its loops.
_CALL_WORK = 500_000
_TRY_ITERATIONS, _AGREEING_OUTCOMES = 100, 3
# With fewer rows or more columns, the search costs less than finding out that it is not needed.
_FEWEST_FOR_SHORTCUT, _WIDEST_FOR_SHORTCUT = 1_000, 64


def chain_budget(points: Points, k: int, is_coreset: bool) -> float:
    """Return the work that a chain may spend. A coreset is cheap, so it gets more passes."""
    rows, columns = points.values.shape
    passes = min(160, max(80, 16 * k)) / (1 + columns / 200) if is_coreset else 80
    return float(1.5e7 + 1.5e6 * k + passes * rows * k * (columns + 8))


def clear_cut_outcome(points: Points, k: int, seed: int) -> list[Outcome]:
    """Return the outcome of one k-means++ run, if its clusters leave nothing to search for."""
    rows, columns = points.values.shape
    if rows < _FEWEST_FOR_SHORTCUT or columns > _WIDEST_FOR_SHORTCUT:
        return []
    stream = new_stream(seed, Branch.EACH_CHAIN + CHAINS)
    run = lloyd(points, starting_centres(points, k, Start.KMEANS_PLUS_PLUS, stream), max_iter=5)
    if not (run.converged and is_clear_cut(points, run)):
        return []
    return [Outcome(run.total, [moved_rows(points, run.centres)], run.work)]


def run_chain(
    points: Points, start: Floats, tries: int, seed: int, budget: float, chain: int
) -> list[Outcome]:
    """Swap until that stops paying, restart while the budget lasts, and return the outcomes.

    The chain stops early if its first outcomes all agree. Swaps cannot rearrange all the clusters
    at once, so with tries it begins at the best of that many plain runs.
    """
    k, stream = len(start), new_stream(seed, Branch.EACH_CHAIN + chain)
    fresh = partial(starting_centres, points, k, Start.KMEANS_PLUS_PLUS, stream)
    runs = (lloyd(points, fresh(), _TRY_ITERATIONS) for _ in range(tries))
    tried = [Outcome(run.total, [run.centres], run.work) for run in runs]
    if tried:
        start = min(tried, key=lambda each: each.sse).trail[0]
    elif chain:
        start = fresh()
    outcomes, spent = list[Outcome](), 0.0
    while spent < budget and not _all_agree(outcomes):
        start = fresh() if spent else start
        outcomes.append(swap_search(points, start, stream, budget - spent, patience=5 * k))
        spent += outcomes[-1].work + _CALL_WORK + 5 * k * points.values.size
    return outcomes if _all_agree(outcomes) else outcomes + tried


def _all_agree(outcomes: list[Outcome]) -> bool:
    totals = [outcome.sse for outcome in outcomes]
    return len(totals) >= _AGREEING_OUTCOMES and max(totals) <= min(totals) * (1 + 1e-9)


def plain_swaps(points: Points, start: Floats, stream: Stream, budget: float) -> Floats:
    """Return the centres after random swaps, for metrics that Hartigan's rule does not fit."""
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
