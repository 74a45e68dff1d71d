"""Lloyd's algorithm: assign each row to its nearest centre, average, and repeat.

Each iteration gives what the textbook gives, but skips most of the work. A row is measured again
only once the centres have travelled far enough to use up its lead (Hamerly's bound), and the
means are corrected for the rows that moved instead of being summed afresh.
"""

import math
from dataclasses import dataclass

import numpy as np

from xl_kmeans.engine.assign import Ledger, assign_rounds
from xl_kmeans.engine.centres import (
    COUNT,
    MASS,
    directions,
    medians,
    new_tallies,
    tally_clusters,
)
from xl_kmeans.engine.compiled import Floats, Indices, kernel
from xl_kmeans.engine.crew import Crew
from xl_kmeans.engine.distance import CLEARLY_LESS, nearest, own_costs, row_cost
from xl_kmeans.engine.points import Metric, Points, TooFewDistinctRowsError
from xl_kmeans.engine.screen import screen_rows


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


def lloyd(points: Points, start: Floats, max_iter: int, tol: float = 0.0) -> Run:
    """Iterate until no row moves, or no centre moves further than a positive tol."""
    state = _State(points, start)
    path: list[tuple[Floats, Floats]] = []
    converged, repairs = False, 0
    while not converged and len(path) < max_iter:
        moved = state.assign()
        while state.has_empty_cluster:
            state.reseat_empty_centre()
            moved += state.assign()
            repairs += 1
        before = state.centres.copy()
        shift = state.average(before, afresh=moved == 0)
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
            labels=self.labels,
            travel=np.zeros(k + 1),
            allowance=np.zeros(rows),
            changes=changes,
            moved=np.zeros(len(changes), np.uint32),
            measured=np.zeros(len(changes), np.uint32),
        )
        shared = points.values, points.weights, points.manhattan, self.ledger
        self.crew = Crew(assign_rounds, len(changes), *shared, screen_rows(points, k))
        self.has_empty_cluster = False
        self.work = 0.0
        self._lost_digits = False

    def assign(self) -> int:
        """Give each row to its nearest centre, and return how many changed cluster."""
        self.crew.work_round()
        ledger, (k, columns) = self.ledger, self.centres.shape
        self.has_empty_cluster, lost_digits = _absorb(ledger.changes, self.tally)
        self._lost_digits |= lost_digits
        self.work += 8 * len(self.labels) + sum(ledger.measured.tolist()) * (k + 8) * (columns + 4)
        return sum(ledger.moved.tolist())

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

    def average(self, before: Floats, afresh: bool) -> float:
        """Move each centre to the middle of its rows, and return the longest move."""
        points, anchors = self.points, self.ledger.anchors
        if points.manhattan:
            self.crew.dismiss()
            self.centres[:] = medians(points, self.labels, len(before))
            self.work += 20 * points.values.size
        else:
            if afresh or self._lost_digits:
                self.crew.dismiss()
                self.tally = tally_clusters(points, self.labels, anchors)
                self._lost_digits = False
            _move_anchors_to_means(self.tally, anchors)
            cosine = points.metric is Metric.COSINE
            self.centres[:] = directions(anchors, before) if cosine else anchors
        return _add_travel(before, self.centres, points.manhattan, self.ledger.travel)

    def was_misled(self, correction: float) -> bool:
        """Summing afresh can uncover digits lost to a huge row that passed through a cluster."""
        if correction <= 1e-14 * np.abs(self.centres).max(axis=1).min():
            return False
        doubtful = self.ledger.allowance <= self.ledger.travel.take(self.labels)
        suspects = self.points.subset(doubtful)
        return bool((nearest(suspects, self.centres) != self.labels[doubtful]).any())


@kernel
def _absorb(changes: Floats, tally: Floats) -> tuple[bool, bool]:
    """Empty the chunks' changes into the tally. Is a cluster empty, or its mass mere rounding?"""
    empty = lost_digits = False
    for cluster in range(len(tally)):
        mass_before = tally[cluster, MASS]
        for chunk in range(len(changes)):
            for column in range(tally.shape[1]):
                tally[cluster, column] += changes[chunk, cluster, column]
                changes[chunk, cluster, column] = 0.0
        empty |= tally[cluster, COUNT] == 0
        lost_digits |= tally[cluster, MASS] < mass_before * 1e-3
    return empty, lost_digits


@kernel
def _move_anchors_to_means(tally: Floats, anchors: Floats) -> None:
    for cluster in range(len(anchors)):
        mass = tally[cluster, MASS]
        for column in range(anchors.shape[1]):
            anchor = anchors[cluster, column]
            anchors[cluster, column] += tally[cluster, column] / mass
            # What rounding kept out of the mean stays in the tally.
            tally[cluster, column] -= (anchors[cluster, column] - anchor) * mass


@kernel
def _add_travel(before: Floats, after: Floats, manhattan: bool, travel: Floats) -> float:
    """A lead shrinks by at most its own centre's move plus the longest move of another."""
    longest = runner_up = 0.0
    leader = 0
    for cluster in range(len(before)):
        cost = row_cost(before[cluster], after[cluster], manhattan)
        shift = cost if manhattan else math.sqrt(cost)
        travel[cluster] += shift
        if shift > longest:
            leader, longest, runner_up = cluster, shift, longest
        elif shift > runner_up:
            runner_up = shift
    for cluster in range(len(before)):
        travel[cluster] += runner_up if cluster == leader else longest
    return longest
