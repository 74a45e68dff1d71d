"""Finds which of the outcomes on a coreset is the best on all the rows."""

from xl_kmeans.engine.lloyd.run import Run, better, lloyd
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.search.swaps import Outcome
from xl_kmeans.progress import announce

_MOST_PASSES = 300
# No more candidates are tried once this many runs are within this factor of the best total.
_AGREEING_RUNS, _SAME_TOTAL = 3, 1 + 2e-6


def best_outcomes(outcomes: list[Outcome], most: int) -> list[Outcome]:
    """Return the best outcomes that differ from each other, and are within 2% of the very best."""
    # Rounded, so that among equal outcomes the first is taken, whatever the columns' units.
    reached = (each for each in outcomes if each.trail)
    ranked = sorted(reached, key=lambda each: float(f"{each.sse:.10g}"))
    candidates = ranked[:1]
    for outcome in ranked[1:]:
        if candidates[-1].sse * (1 + 1e-6) < outcome.sse < ranked[0].sse * 1.02:
            candidates.append(outcome)
    return candidates[:most]


def trial_iterations(k: int) -> int:
    """Return the iterations that each candidate runs before all but the best are dropped."""
    return min(300, 15 * k)


def run_candidates(points: Points, run: Run, starts: list[Floats]) -> tuple[Run, Run | None]:
    """Run from each start, and return the best run so far and the runner-up.

    There is no runner-up if several runs agree on the best total, or if there is only one start.
    """
    (rows, columns), k = points.values.shape, len(run.centres)
    best, runner_up, totals = run, run, [run.total]
    budget = _MOST_PASSES * rows * k * (columns + 8)
    for number, start in enumerate(starts, 1):
        announce("Searching for a better clustering", number / (len(starts) + 1))
        trial = lloyd(points, start, trial_iterations(k))
        if better(best, trial) is trial:
            best, runner_up = trial, best
        elif runner_up is best or trial.total < runner_up.total:
            runner_up = trial
        totals.append(trial.total)
        if sum(total <= best.total * _SAME_TOTAL for total in totals) >= _AGREEING_RUNS:
            return best, None
        if (budget := budget - trial.work) < 0:
            break
    return best, runner_up if len(starts) > 1 else None
