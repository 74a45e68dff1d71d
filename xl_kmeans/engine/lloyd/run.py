"""Lloyd's algorithm: assign each row to its nearest centre, average, and repeat.

Each iteration gives what the textbook gives, but skips most of the work. A row is measured again
only once the centres have drifted far enough to use up its margin over the second nearest
(Hamerly's bound). The means are corrected for the rows that moved instead of being summed afresh.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from xl_kmeans.engine.centres import COUNT, medians, new_tallies, tally_clusters
from xl_kmeans.engine.distance import CLEARLY_LESS, nearest, own_costs
from xl_kmeans.engine.lloyd.assign import State
from xl_kmeans.engine.lloyd.iterations import Assigned, Job, iterate, move_centres, move_to_means
from xl_kmeans.engine.lloyd.screen import new_screen
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.machine.workers import Workers
from xl_kmeans.engine.points import Metric, Points, TooFewDistinctRowsError

SETTLED = 10_000
"""As max_iter: until no row moves."""
# The kernel returns after this many iterations, so that Python can notice Ctrl+C.
_ITERATIONS_AT_A_TIME = 32


@dataclass(frozen=True, eq=False)
class Run:
    labels: Indices
    """(rows,), counted from 0."""
    centres: Floats
    """(k, columns)."""
    costs: Floats
    """(rows,), each row to its centre."""
    total: float
    """The weighted sum of the costs."""
    converged: bool
    start: Floats
    path: list[tuple[Floats, Floats]]
    """For each iteration: the centres that rows were assigned to, and the centres after it."""
    repairs: int = 0
    """How often an empty cluster's centre was moved."""
    work: float = 0.0
    """Roughly, the multiply-adds spent."""


def better(best: Run, candidate: Run) -> Run:
    return candidate if candidate.total < best.total * (1 - 1e-12) else best


def lloyd(points: Points, start: Floats, max_iter: int, tol: float = 0.0) -> Run:
    """Iterate until no row moves, or no centre moves further than a positive tol."""
    loop = _Lloyd(points, start)
    path: list[tuple[Floats, Floats]] = []
    converged, repairs = False, 0
    at_a_time = 0 if points.manhattan or tol > 0 else _ITERATIONS_AT_A_TIME
    while not converged and len(path) < max_iter:
        history = loop.assign(after=min(at_a_time, max_iter - len(path) - 1))
        path += pairwise(history)
        moved, before = loop.assigned.moved, history[-1]
        while loop.assigned.has_empty_cluster:
            loop.relocate_empty_centre()
            [before] = loop.assign(after=0)
            moved += loop.assigned.moved
            repairs += 1
        shift = loop.average(afresh=moved == 0)
        path.append((before, loop.centres.copy()))
        converged = (moved == 0 and not loop.has_wrong_labels(shift)) or (tol > 0 and shift <= tol)
    loop.workers.release()
    costs = own_costs(points, loop.labels, loop.centres)
    total = points.total(costs)
    return Run(loop.labels, loop.centres, costs, total, converged, start, path, repairs, loop.work)


def run_ending_at(
    points: Points,
    start: Floats,
    path: list[tuple[Floats, Floats]],
    converged: bool,
    total: float | None = None,
) -> Run:
    """Return the Run of another method's path, with each row at its nearest final centre."""
    centres = path[-1][1]
    labels = nearest(points, centres)
    costs = own_costs(points, labels, centres)
    if total is None:
        total = points.total(costs)
    return Run(labels, centres, costs, total, converged, start, path)


class _Lloyd:
    def __init__(self, points: Points, start: Floats) -> None:
        rows, k, changes = len(points), len(start), new_tallies(points, len(start))
        self.points = points
        self.centres = np.array(start, np.float64, order="C")
        self.labels = np.full(rows, k, np.uint32)
        self.tally = np.zeros(changes.shape[1:])
        self.state = State(
            centres=self.centres,
            anchors=self.centres.copy(),
            tally=self.tally,
            labels=self.labels,
            drift=np.zeros(k + 1),
            drift_limit=np.zeros(rows),
            changes=changes,
            counts=np.zeros((len(changes), k + 3), np.uint32),
        )
        self._job = Job(
            points.values, points.weights, points.manhattan, points.metric is Metric.COSINE
        )
        self._screen = new_screen(points, k)
        self.workers = Workers(iterate, len(changes))
        self.work = 0.0
        self._lost_digits = False

    def assign(self, after: int) -> Floats:
        """Give each row to its nearest centre, after up to so many whole iterations.

        Return the centres as they were at first, and after each of those iterations.
        """
        k, columns = self.centres.shape
        history = np.empty((after + 1, k, columns))
        history[0] = self.centres
        found = Assigned(*self.workers.work(history[1:], self._job, self.state, self._screen))
        self.assigned = found
        self._lost_digits |= found.lost_digits
        self.work += 8 * len(self.labels) * (found.iterations + 1)
        self.work += found.measured * (k + 8) * (columns + 4)
        return history if found.iterations == after else history[: found.iterations + 1].copy()

    def relocate_empty_centre(self) -> None:
        """Put the first centre that has no rows on the row that is worst served."""
        self.workers.release()
        costs = own_costs(self.points, self.labels, self.centres)
        # Each repair lowers a finite total, so repairs come to an end.
        if not 0 < costs.max() < np.inf:
            raise TooFewDistinctRowsError
        # Among rows that are equally far, the values choose, so the order of the rows does not.
        worst = self.points.values[costs >= costs.max() * CLEARLY_LESS]
        empty = int(np.argmin(self.tally[:, COUNT]))
        self.centres[empty] = self.state.anchors[empty] = worst[np.lexsort(worst.T[::-1])[0]]
        self.tally[empty] = 0
        self.state.drift_limit.fill(0)

    def average(self, afresh: bool) -> float:
        """Move each centre to the middle of its rows, and return the longest move."""
        points, state = self.points, self.state
        if points.manhattan:
            self.workers.release()
            self.work += 20 * points.values.size
            middles = medians(points, self.labels, len(self.centres))
            return move_centres(self.centres, middles, state.drift, True)
        if afresh or self._lost_digits:
            self.workers.release()
            self.tally[:] = tally_clusters(points, self.labels, state.anchors)
            self._lost_digits = False
        return move_to_means(state, self._job.cosine)

    def has_wrong_labels(self, correction: float) -> bool:
        """Return whether correcting the means has left any row with the wrong centre.

        Summing afresh can recover digits that were lost when a huge row passed through a cluster.
        """
        if correction <= 1e-14 * np.abs(self.centres).max(axis=1).min():
            return False
        doubtful = np.flatnonzero(self.state.drift_limit <= self.state.drift.take(self.labels))
        rechecked = self.points.subset(doubtful)
        return bool((nearest(rechecked, self.centres) != self.labels[doubtful]).any())
