"""Lloyd's algorithm: assign each row to its nearest centre, average, and repeat.

Each iteration gives what the textbook gives, but skips most of the work. A row is measured again
only once the centres have travelled far enough to use up its lead (Hamerly's bound), and the
means are corrected for the rows that moved instead of being summed afresh.
"""

import math
from dataclasses import dataclass

import numpy as np

from xl_kmeans.engine.assign import assign_chunks
from xl_kmeans.engine.centres import (
    COUNT,
    MASS,
    directions,
    medians,
    new_tallies,
    tally_clusters,
)
from xl_kmeans.engine.compiled import Floats, Indices, kernel
from xl_kmeans.engine.distance import CLEARLY_LESS, nearest, own_costs, row_cost
from xl_kmeans.engine.points import Metric, Points, TooFewDistinctRowsError
from xl_kmeans.engine.screen import screen_rows
from xl_kmeans.engine.threads import share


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
    path = []
    converged, repairs = False, 0
    while not converged and len(path) < max_iter:
        moved = state.assign()
        while state.has_empty_cluster:
            state.reseat_empty_centre()
            moved += state.assign()
            repairs += 1
        before = state.centres
        shift = state.average(afresh=moved == 0)
        path.append((before, state.centres))
        converged = (moved == 0 and not state.was_misled()) or (tol > 0 and shift <= tol)
    costs = own_costs(points, state.labels, state.centres)
    total = points.total(costs)
    return Run(
        state.labels, state.centres, costs, total, converged, start, path, repairs, state.work
    )


class _State:
    def __init__(self, points: Points, start: Floats) -> None:
        rows, k = len(points), len(start)
        self.points = points
        self.centres = np.array(start, np.float64, order="C")
        self.labels = np.full(rows, k, np.uint32)
        # travel[j] adds up how much any row of cluster j can have lost of its lead. A row is
        # safe until that passes its allowance. The label k means not placed yet.
        self.travel = np.zeros(k + 1)
        self.allowance = np.full(rows, -np.inf)
        self.anchors = self.centres.copy()
        self.tally = np.zeros((k, start.shape[1] + 2))
        self.changes = new_tallies(points, k)
        self.screen = screen_rows(points, k)
        self.has_empty_cluster = False
        self.work = 0.0
        self._measured = rows
        self._lost_digits = False

    def assign(self) -> int:
        """Give each row to its nearest centre, and return how many changed cluster."""
        points = self.points
        k, columns = self.centres.shape
        work = 8 * len(points) + self._measured * (k + 8) * (columns + 4)
        counts = share(
            assign_chunks, len(self.changes), work,
            points.values, points.weights, points.manhattan, self.centres, self.anchors,
            self.travel, self.allowance, self.labels, self.changes, *self.screen,
        )  # fmt: skip
        self.work += work
        self._measured, moved = map(sum, zip(*counts, strict=True))
        self.has_empty_cluster, lost_digits = _absorb(self.changes, self.tally)
        self._lost_digits |= lost_digits
        return int(moved)

    def reseat_empty_centre(self) -> None:
        """Put the first centre that has no rows on the row that is worst served."""
        costs = own_costs(self.points, self.labels, self.centres)
        if costs.max() == 0:
            raise TooFewDistinctRowsError
        # Among rows that are equally far, the values choose, so the order of the rows does not.
        worst = self.points.values[costs >= costs.max() * CLEARLY_LESS]
        empty = int(np.argmin(self.tally[:, COUNT]))
        self.centres = self.centres.copy()
        self.centres[empty] = self.anchors[empty] = worst[np.lexsort(worst.T[::-1])[0]]
        self.tally[empty] = 0
        self.allowance.fill(-np.inf)

    def average(self, afresh: bool) -> float:
        """Move each centre to the middle of its rows, and return the longest move."""
        points, before = self.points, self.centres
        if points.manhattan:
            self.centres = medians(points, self.labels, len(before))
            self.work += 20 * points.values.size
        else:
            if afresh or self._lost_digits:
                self.tally = tally_clusters(points, self.labels, self.anchors)
                self._lost_digits = False
            _move_anchors_to_means(self.tally, self.anchors)
            cosine = points.metric is Metric.COSINE
            self.centres = directions(self.anchors, before) if cosine else self.anchors.copy()
        return _add_travel(before, self.centres, points.manhattan, self.travel)

    def was_misled(self) -> bool:
        """Summing afresh can uncover digits lost to a huge row that passed through a cluster."""
        doubtful = self.allowance <= self.travel.take(self.labels)
        if not doubtful.any():
            return False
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
