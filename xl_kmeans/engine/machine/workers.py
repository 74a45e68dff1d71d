"""Threads that stay inside a kernel from one round of chunks to the next.

An iteration on ten thousand rows is over before a sleeping thread has woken. So workers poll
shared counters for a short time, and claim chunks through them. The calling thread, or leader,
claims chunks too. It waits only for those that a worker has begun, so a late worker costs nothing.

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

Counters = NDArray[np.int64]
"""A row for each counter, then for each chunk. Rows are a cache line wide, to keep them apart."""

_ROUND, _RELEASED, _UNFINISHED, _FIRST_CHUNK = range(4)
# Polls between two rounds, after which a worker returns. They take about a third of a millisecond.
# With half as many, workers returned while the leader was averaging wide or long tables.
_POLLS_BETWEEN_ROUNDS = 1_000_000
# Polls of an unfinished round before a thread starts to sleep. They take as long as one sleep.
_POLLS_AWAKE = 300_000
_CHUNKS_PER_THREAD = 2


class Workers:
    """Runs task(counters, first_chunk, *arguments) on several threads. The leader starts at 0."""

    def __init__(self, task: Callable[..., Any], chunks: int) -> None:
        self._task = task
        self._counters = np.zeros((_FIRST_CHUNK + chunks, 8), np.int64)
        most = chunks // _CHUNKS_PER_THREAD
        threads = min(thread_limit(), most) if most > 1 else 1
        # Each thread begins at its own chunks, whose rows are still in its cache.
        self._futures: dict[int, Future[None] | None] = dict.fromkeys(
            chunks * thread // threads for thread in range(1, threads)
        )

    def work(self, *arguments: Any) -> Any:
        """Run the task, and return the leader's result. Workers may hold earlier arguments."""
        self._counters[_RELEASED, 0] = 0
        for first, future in self._futures.items():
            if future is None or future.done():
                self._futures[first] = offer(self._task, self._counters, first, *arguments)
        return self._task(self._counters, 0, *arguments)

    def release(self) -> None:
        """Free the workers' cores now. The next call of work starts them again."""
        self._counters[_RELEASED, 0] = 1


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
def open_round(counters: Counters) -> int:
    """Start a round, as the leader, and return its number."""
    _add(counters[_UNFINISHED], len(counters) - _FIRST_CHUNK)
    return int(_add(counters[_ROUND], 1) + 1)


@helper
def await_chunks(counters: Counters, current_round: int) -> None:
    """Wait until every chunk of a round is finished."""
    polls = 0
    while _read(counters[_UNFINISHED]) and _read(counters[_ROUND]) == current_round:
        polls += 1
        if polls > _POLLS_AWAKE:
            sleep_briefly()


@helper
def await_round(counters: Counters, last: int) -> int:
    """Wait, as a worker, for a round after the last. Return its number, or 0 to stop."""
    for _ in range(_POLLS_BETWEEN_ROUNDS):
        if _read(counters[_RELEASED]):
            break
        current = _read(counters[_ROUND])
        if current > last:
            return int(current)
    return 0


@helper
def claim(counters: Counters, chunk: int, current_round: int) -> bool:
    """Return True for exactly one thread a round. Only after that is shared input safe to read."""
    return bool(_raise_to(counters[_FIRST_CHUNK + chunk], current_round) < current_round)


@helper
def finish_chunk(counters: Counters) -> None:
    _add(counters[_UNFINISHED], -1)
