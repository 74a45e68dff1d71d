"""Runs the ordinary iterations of Lloyd's algorithm in one kernel, with no return to Python."""

import math
from typing import NamedTuple

import numpy as np

from xl_kmeans.engine.centres import COUNT, MASS, directions
from xl_kmeans.engine.distance import row_cost
from xl_kmeans.engine.lloyd.assign import MEASURED, MOVED, Ledger, Scratch, assign_chunk
from xl_kmeans.engine.lloyd.screen import PANEL, Screen, screen_centres
from xl_kmeans.engine.machine.compiled import Floats, copy_table, helper, kernel, signed
from xl_kmeans.engine.machine.crew import (
    Board,
    await_chunks,
    await_round,
    claim,
    finish_chunk,
    open_round,
)
from xl_kmeans.engine.machine.lanes import LANES


class Job(NamedTuple):
    values: Floats
    weights: Floats
    manhattan: bool
    cosine: bool


class Assigned(NamedTuple):
    """What the last assignment found."""

    moved: int
    has_empty_cluster: bool
    lost_digits: bool
    """A cluster has lost so much of its mass that the rest may be mere rounding."""
    measured: int
    """Rows that were in doubt, in all the assignments."""
    iterations: int
    """Completed before it."""


@kernel
def iterate(
    board: Board, first: int, stations: Floats, job: Job, ledger: Ledger, screen: Screen
) -> tuple[int, bool, bool, int, int]:
    """A crew's task. The leader returns after an assignment, with the fields of Assigned.

    While there is room in stations, and nothing needs care, it first averages and goes on.
    """
    (k, columns), chunks = ledger.centres.shape, len(ledger.changes)
    scratch = Scratch(
        np.empty(len(job.values) // chunks + 1, np.uint32),
        np.zeros((columns, LANES)),
        np.zeros((4, LANES)),
        np.empty(((k + PANEL - 1) // PANEL, columns + 1, PANEL), np.float32),
        np.zeros((columns, LANES), np.float32),
    )
    current, measured, done = signed(0), 0, 0
    while current := await_round(board, current) if first else open_round(board):
        is_ready = screening = False
        for turn in range(chunks):
            chunk = (first + turn) % chunks
            if claim(board, chunk, current):
                if len(screen.rows) and not is_ready:
                    screening = screen_centres(ledger.centres, screen.origin, scratch.panels)
                    is_ready = True
                assign_chunk(chunk, *job[:3], ledger, screen, screening, scratch)
                finish_chunk(board)
        await_chunks(board, current)
        if first == 0:
            moved, doubtful, is_empty, lost_digits = _absorb(ledger)
            measured += doubtful
            if moved == 0 or is_empty or lost_digits or done == len(stations):
                return moved, is_empty, lost_digits, measured, done
            move_to_means(ledger, job.cosine)
            copy_table(ledger.centres, stations[done])
            done += 1
    return 0, False, False, 0, 0


@helper
def _absorb(ledger: Ledger) -> tuple[int, int, bool, bool]:
    """Empty the chunks' changes into the tally."""
    tally, changes, counts = ledger.tally, ledger.changes, ledger.counts
    is_empty = lost_digits = False
    for cluster in range(len(tally)):
        own, mass_before = tally[cluster], tally[cluster, MASS]
        for chunk in range(len(changes)):
            if counts[chunk, cluster]:
                counts[chunk, cluster], change = 0, changes[chunk, cluster]
                for column in range(len(own)):
                    own[column] += change[column]
                    change[column] = 0.0
        is_empty |= own[COUNT] == 0
        lost_digits |= own[MASS] < mass_before * 1e-3
    moved = measured = 0
    for chunk in range(len(changes)):
        moved, measured = moved + counts[chunk, MOVED], measured + counts[chunk, MEASURED]
    return moved, measured, is_empty, lost_digits


@kernel
def move_to_means(ledger: Ledger, cosine: bool) -> float:
    """Move each centre to the middle of its tally, and return the longest move."""
    for cluster in range(len(ledger.anchors)):
        anchor, tally = ledger.anchors[cluster], ledger.tally[cluster]
        mass = tally[MASS]
        for column in range(len(anchor)):
            before = anchor[column]
            anchor[column] += tally[column] / mass
            # What rounding kept out of the mean stays in the tally.
            tally[column] -= (anchor[column] - before) * mass
    after = directions(ledger.anchors, ledger.centres) if cosine else ledger.anchors
    return move_centres(ledger.centres, after, ledger.travel, False)


@kernel
def move_centres(centres: Floats, after: Floats, travel: Floats, manhattan: bool) -> float:
    """A lead shrinks by at most its own centre's move plus the longest move of another."""
    longest = runner_up = 0.0
    leader = 0
    for cluster in range(len(centres)):
        cost = row_cost(centres[cluster], after[cluster], manhattan)
        shift = cost if manhattan else math.sqrt(cost)
        travel[cluster] += shift
        if shift > longest:
            leader, longest, runner_up = cluster, shift, longest
        elif shift > runner_up:
            runner_up = shift
    for cluster in range(len(centres)):
        travel[cluster] += runner_up if cluster == leader else longest
    copy_table(after, centres)
    return longest
