"""Tells which of the endings on a stand-in is the best on all the rows."""

from xl_kmeans.engine.lloyd.run import Run, better, lloyd
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.search.swaps import Outcome
from xl_kmeans.progress import announce

_RACE_PASSES = 300
# The race is over once so many runs have reached the best total, or all but.
_AGREEING_RUNS, _SAME_TOTAL = 3, 1 + 2e-6


def best_endings(outcomes: list[Outcome], most: int) -> list[Outcome]:
    """The best endings that differ from each other, and are within 2% of the very best."""
    ranked = sorted((each for each in outcomes if each.trail), key=lambda each: each.sse)
    finalists = ranked[:1]
    for outcome in ranked[1:]:
        if finalists[-1].sse * (1 + 1e-6) < outcome.sse < ranked[0].sse * 1.02:
            finalists.append(outcome)
    return finalists[:most]


def trial_iterations(k: int) -> int:
    """An ending gets so many before the best alone goes on. More clusters creep for longer."""
    return min(300, 15 * k)


def race(points: Points, run: Run, starts: list[Floats]) -> tuple[Run, Run | None]:
    """The best of a run and those from some starts; and the next best, unless they agree."""
    (rows, columns), k = points.values.shape, len(run.centres)
    best, rival, totals = run, run, [run.total]
    budget = _RACE_PASSES * rows * k * (columns + 8)
    for number, start in enumerate(starts, 1):
        announce("Searching for a better clustering", number / (len(starts) + 1))
        trial = lloyd(points, start, trial_iterations(k))
        if better(best, trial) is trial:
            best, rival = trial, best
        elif rival is best or trial.total < rival.total:
            rival = trial
        totals.append(trial.total)
        if sum(total <= best.total * _SAME_TOTAL for total in totals) >= _AGREEING_RUNS:
            return best, None
        if (budget := budget - trial.work) < 0:
            break
    return best, rival if len(starts) > 1 else None
