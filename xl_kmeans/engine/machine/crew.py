"""Threads that stay inside a kernel from one round of chunks to the next.

An iteration on ten thousand rows is over before a sleeping thread has woken. So helpers wait
briefly on a shared board, and claim chunks from it. The leader claims chunks too, and waits only
for those that a helper has begun: a helper that is late, or never comes, costs nothing.

A long wait means that the awaited thread has lost its core, so the waiting one gives up its own.
"""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from xl_kmeans.engine.machine.compiled import helper
from xl_kmeans.engine.machine.sleep import sleep_briefly
from xl_kmeans.threads import offer, thread_limit

Board = NDArray[np.int64]
"""A row for each counter, then for each chunk. Rows are a cache line wide, to keep them apart."""

_ROUND, _DISMISSED, _UNFINISHED, _FIRST_CHUNK = range(4)
# Looks at the board between two rounds, after which a helper leaves. They take about a third of a
# millisecond. With half as many, helpers left during the leader's turn on wide or long tables.
_LOOKS_BETWEEN_ROUNDS = 1_000_000
# Looks at an unfinished round before a thread starts to sleep. They take as long as one sleep.
_LOOKS_AWAKE = 300_000
_CHUNKS_PER_THREAD = 2


class Crew:
    def __init__(self, task: Callable[..., Any], chunks: int) -> None:
        """task(board, first_chunk, *arguments) works rounds. The leader's first chunk is 0."""
        self._task = task
        self._board = np.zeros((_FIRST_CHUNK + chunks, 8), np.int64)
        most = chunks // _CHUNKS_PER_THREAD
        threads = min(thread_limit(), most) if most > 1 else 1
        # Each thread begins at its own chunks, whose rows are still in its cache.
        self._helpers: dict[int, Future[None] | None] = dict.fromkeys(
            chunks * thread // threads for thread in range(1, threads)
        )

    def work(self, *arguments: Any) -> Any:
        """Return what the leader does. A helper may still hold the arguments of an earlier call."""
        self._board[_DISMISSED, 0] = 0
        for first, visit in self._helpers.items():
            if visit is None or visit.done():
                self._helpers[first] = offer(self._task, self._board, first, *arguments)
        return self._task(self._board, 0, *arguments)

    def dismiss(self) -> None:
        """Free the helpers' cores now. The next round calls them back."""
        self._board[_DISMISSED, 0] = 1


def _cell(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.make_array(signature.args[0])(context, builder, values[0]).data


def _atomic_update(operation: str) -> Any:
    @intrinsic
    def update(_typing: Any, row: Any, _operand: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            cell = _cell(context, builder, signature, values)
            return builder.atomic_rmw(operation, cell, values[1], "seq_cst")

        return types.int64(row, types.int64), generate

    return update


# Each changes the first number of a row, and returns what was there before.
_add, _raise_to = _atomic_update("add"), _atomic_update("max")


@intrinsic
def _read(_typing: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load_atomic(_cell(context, builder, signature, values), "acquire", 8)

    return types.int64(row), generate


@helper
def open_round(board: Board) -> int:
    """For the leader. Returns the round's number."""
    _add(board[_UNFINISHED], len(board) - _FIRST_CHUNK)
    return int(_add(board[_ROUND], 1) + 1)


@helper
def await_chunks(board: Board, current_round: int) -> None:
    """Wait until every chunk of a round is finished."""
    looks = 0
    while _read(board[_UNFINISHED]) and _read(board[_ROUND]) == current_round:
        looks += 1
        if looks > _LOOKS_AWAKE:
            sleep_briefly()


@helper
def await_round(board: Board, last: int) -> int:
    """For a helper: the round to work after the last one, or 0 when it is time to return."""
    for _ in range(_LOOKS_BETWEEN_ROUNDS):
        if _read(board[_DISMISSED]):
            break
        current = _read(board[_ROUND])
        if current > last:
            return int(current)
    return 0


@helper
def claim(board: Board, chunk: int, current_round: int) -> bool:
    """True for exactly one thread in each round. Shared input is steady only after a claim."""
    return bool(_raise_to(board[_FIRST_CHUNK + chunk], current_round) < current_round)


@helper
def finish_chunk(board: Board) -> None:
    _add(board[_UNFINISHED], -1)
