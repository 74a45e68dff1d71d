"""Runs the ordinary iterations of Lloyd's algorithm in one kernel, with no return to Python."""

import math
from typing import NamedTuple

import numpy as np

from xl_kmeans.engine.centres import COUNT, MASS, directions
from xl_kmeans.engine.distance import row_cost
from xl_kmeans.engine.lloyd.assign import MEASURED, MOVED, Scratch, State, assign_chunk
from xl_kmeans.engine.lloyd.screen import PANEL, Screen, screen_centres
from xl_kmeans.engine.machine.compiled import Floats, copy_table, helper, kernel, signed
from xl_kmeans.engine.machine.lanes import LANES
from xl_kmeans.engine.machine.workers import (
    Counters,
    await_chunks,
    await_round,
    claim,
    finish_chunk,
    open_round,
)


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
    """Whole iterations completed before that assignment."""


@kernel
def iterate(
    counters: Counters, first: int, history: Floats, job: Job, state: State, screen: Screen
) -> tuple[int, bool, bool, int, int]:
    """Assign rows to centres, as a task for Workers. The leader returns the fields of Assigned.

    It averages and assigns again for as long as history has room, rows move, and no cluster is
    empty or has lost digits.
    """
    (k, columns), chunks = state.centres.shape, len(state.changes)
    scratch = Scratch(
        np.empty(len(job.values) // chunks + 1, np.uint32),
        np.zeros((columns, LANES)),
        np.zeros((4, LANES)),
        np.empty(((k + PANEL - 1) // PANEL, columns + 1, PANEL), np.float32),
        np.zeros((columns, LANES), np.float32),
    )
    current, measured, done = signed(0), 0, 0
    is_leader = first == 0
    while current := open_round(counters) if is_leader else await_round(counters, current):
        is_ready = screening = False
        for turn in range(chunks):
            chunk = (first + turn) % chunks
            if claim(counters, chunk, current):
                if len(screen.rows) and not is_ready:
                    screening = screen_centres(state.centres, screen.origin, scratch.panels)
                    is_ready = True
                assign_chunk(chunk, *job[:3], state, screen, screening, scratch)
                finish_chunk(counters)
        await_chunks(counters, current)
        if is_leader:
            moved, doubtful, is_empty, lost_digits = _merge_changes(state)
            measured += doubtful
            if moved == 0 or is_empty or lost_digits or done == len(history):
                return moved, is_empty, lost_digits, measured, done
            move_to_means(state, job.cosine)
            copy_table(state.centres, history[done])
            done += 1
    return 0, False, False, 0, 0


@helper
def _merge_changes(state: State) -> tuple[int, int, bool, bool]:
    """Empty the chunks' changes into the tally."""
    tally, changes, counts = state.tally, state.changes, state.counts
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
def move_to_means(state: State, cosine: bool) -> float:
    """Move each centre to the middle of its tally, and return the longest move."""
    for cluster in range(len(state.anchors)):
        anchor, tally = state.anchors[cluster], state.tally[cluster]
        mass = tally[MASS]
        for column in range(len(anchor)):
            before = anchor[column]
            anchor[column] += tally[column] / mass
            # What rounding kept out of the mean stays in the tally.
            tally[column] -= (anchor[column] - before) * mass
    after = directions(state.anchors, state.centres) if cosine else state.anchors
    return move_centres(state.centres, after, state.drift, False)


@kernel
def move_centres(centres: Floats, after: Floats, drift: Floats, manhattan: bool) -> float:
    """Move the centres to after, add to their drift, and return the longest move.

    A row's margin shrinks by at most its own centre's move plus the longest move of another.
    """
    longest = runner_up = 0.0
    farthest = 0
    for cluster in range(len(centres)):
        cost = row_cost(centres[cluster], after[cluster], manhattan)
        shift = cost if manhattan else math.sqrt(cost)
        drift[cluster] += shift
        if shift > longest:
            farthest, longest, runner_up = cluster, shift, longest
        elif shift > runner_up:
            runner_up = shift
    for cluster in range(len(centres)):
        drift[cluster] += runner_up if cluster == farthest else longest
    copy_table(after, centres)
    return longest
