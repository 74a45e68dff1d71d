"""Lloyd's algorithm: assign each row to its nearest centre, average, and repeat.

Each iteration gives what the textbook gives, but skips most of the work. A row is measured again
only once the centres have travelled far enough to use up its lead (Hamerly's bound), and the
means are corrected for the rows that moved instead of being summed afresh.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from xl_kmeans.engine.centres import COUNT, medians, new_tallies, tally_clusters
from xl_kmeans.engine.distance import CLEARLY_LESS, nearest, own_costs
from xl_kmeans.engine.lloyd.assign import Ledger
from xl_kmeans.engine.lloyd.iterations import Assigned, Job, iterate, move_centres, move_to_means
from xl_kmeans.engine.lloyd.screen import new_screen
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.machine.crew import Crew
from xl_kmeans.engine.points import Metric, Points, TooFewDistinctRowsError

SETTLED = 10_000
"""As max_iter: until no row moves."""
# Python gets a turn after so many, in which it can notice Ctrl+C.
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


def better(holder: Run, challenger: Run) -> Run:
    return challenger if challenger.total < holder.total * (1 - 1e-12) else holder


def lloyd(points: Points, start: Floats, max_iter: int, tol: float = 0.0) -> Run:
    """Iterate until no row moves, or no centre moves further than a positive tol."""
    state = _State(points, start)
    path: list[tuple[Floats, Floats]] = []
    converged, repairs = False, 0
    at_a_time = 0 if points.manhattan or tol > 0 else _ITERATIONS_AT_A_TIME
    while not converged and len(path) < max_iter:
        stations = state.assign(after=min(at_a_time, max_iter - len(path) - 1))
        path += pairwise(stations)
        moved, before = state.assigned.moved, stations[-1]
        while state.assigned.has_empty_cluster:
            state.reseat_empty_centre()
            [before] = state.assign(after=0)
            moved += state.assigned.moved
            repairs += 1
        shift = state.average(afresh=moved == 0)
        path.append((before, state.centres.copy()))
        converged = (moved == 0 and not state.was_misled(shift)) or (tol > 0 and shift <= tol)
    state.crew.dismiss()
    costs = own_costs(points, state.labels, state.centres)
    total = points.total(costs)
    return Run(
        state.labels, state.centres, costs, total, converged, start, path, repairs, state.work
    )


def run_ending_at(
    points: Points,
    start: Floats,
    path: list[tuple[Floats, Floats]],
    converged: bool,
    total: float | None = None,
) -> Run:
    """For a method that moves its centres in another way. Each row goes to the nearest."""
    centres = path[-1][1]
    labels = nearest(points, centres)
    costs = own_costs(points, labels, centres)
    return Run(
        labels,
        centres,
        costs,
        points.total(costs) if total is None else total,
        converged,
        start,
        path,
    )


class _State:
    def __init__(self, points: Points, start: Floats) -> None:
        rows, k, changes = len(points), len(start), new_tallies(points, len(start))
        self.points = points
        self.centres = np.array(start, np.float64, order="C")
        self.labels = np.full(rows, k, np.uint32)
        self.tally = np.zeros(changes.shape[1:])
        self.ledger = Ledger(
            centres=self.centres,
            anchors=self.centres.copy(),
            tally=self.tally,
            labels=self.labels,
            travel=np.zeros(k + 1),
            allowance=np.zeros(rows),
            changes=changes,
            counts=np.zeros((len(changes), k + 3), np.uint32),
        )
        self._job = Job(
            points.values, points.weights, points.manhattan, points.metric is Metric.COSINE
        )
        self._screen = new_screen(points, k)
        self.crew = Crew(iterate, len(changes))
        self.work = 0.0
        self._lost_digits = False

    def assign(self, after: int) -> Floats:
        """Give each row to its nearest centre, after up to so many whole iterations.

        Return the centres as they were at first, and after each of those iterations.
        """
        k, columns = self.centres.shape
        stations = np.empty((after + 1, k, columns))
        stations[0] = self.centres
        found = Assigned(*self.crew.work(stations[1:], self._job, self.ledger, self._screen))
        self.assigned = found
        self._lost_digits |= found.lost_digits
        self.work += 8 * len(self.labels) * (found.iterations + 1)
        self.work += found.measured * (k + 8) * (columns + 4)
        return stations if found.iterations == after else stations[: found.iterations + 1].copy()

    def reseat_empty_centre(self) -> None:
        """Put the first centre that has no rows on the row that is worst served."""
        self.crew.dismiss()
        costs = own_costs(self.points, self.labels, self.centres)
        # Each repair lowers a finite total, so repairs come to an end.
        if not 0 < costs.max() < np.inf:
            raise TooFewDistinctRowsError
        # Among rows that are equally far, the values choose, so the order of the rows does not.
        worst = self.points.values[costs >= costs.max() * CLEARLY_LESS]
        empty = int(np.argmin(self.tally[:, COUNT]))
        self.centres[empty] = self.ledger.anchors[empty] = worst[np.lexsort(worst.T[::-1])[0]]
        self.tally[empty] = 0
        self.ledger.allowance.fill(0)

    def average(self, afresh: bool) -> float:
        """Move each centre to the middle of its rows, and return the longest move."""
        points, ledger = self.points, self.ledger
        if points.manhattan:
            self.crew.dismiss()
            self.work += 20 * points.values.size
            middles = medians(points, self.labels, len(self.centres))
            return move_centres(self.centres, middles, ledger.travel, True)
        if afresh or self._lost_digits:
            self.crew.dismiss()
            self.tally[:] = tally_clusters(points, self.labels, ledger.anchors)
            self._lost_digits = False
        return move_to_means(ledger, self._job.cosine)

    def was_misled(self, correction: float) -> bool:
        """Summing afresh can uncover digits lost to a huge row that passed through a cluster."""
        if correction <= 1e-14 * np.abs(self.centres).max(axis=1).min():
            return False
        doubtful = np.flatnonzero(self.ledger.allowance <= self.ledger.travel.take(self.labels))
        suspects = self.points.subset(doubtful)
        return bool((nearest(suspects, self.centres) != self.labels[doubtful]).any())
