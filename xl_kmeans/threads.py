"""Shares work between threads. Callers see to it that their number never changes a result.

These are plain Python threads running kernels that release the GIL. Numba's parallel loops would
end the process after a fork (GNU OpenMP) or when two fits overlap (its work queue).
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache
from itertools import pairwise
from math import inf
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Waking a thread takes about as long as this many multiply-adds.
_WORK_PER_THREAD = 800_000


_allowed: ContextVar[int | None] = ContextVar("threads allowed", default=None)


def thread_limit() -> int:
    """Every available core, unless NUMBA_NUM_THREADS says otherwise. A shared task has its part."""
    return _allowed.get() or int(os.environ.get("NUMBA_NUM_THREADS") or _cores())


@cache
def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="xl_kmeans")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def offer(task: Callable[..., Any], *arguments: Any) -> Future[Any]:
    """Offer a task to another thread. Callers never rely on its being taken up."""
    try:
        return _pool().submit(task, *arguments)
    except RuntimeError:  # the main thread has ended, and the pool with it
        return Future()


def share(task: Callable[..., Any], pieces: int, work: float, *arguments: Any) -> list[Any]:
    """Call task(first, stop, *arguments) on consecutive runs of range(pieces), one a thread."""
    threads = int(min(pieces, work / _WORK_PER_THREAD))
    if threads <= 1 or (threads := min(threads, thread_limit())) <= 1:
        return [task(0, pieces, *arguments)]
    own, *shared = pairwise(pieces * thread // threads for thread in range(threads + 1))
    each = thread_limit() // threads

    def within_its_part(run: tuple[int, int]) -> Any:
        token = _allowed.set(each)
        try:
            return task(*run, *arguments)
        finally:
            _allowed.reset(token)

    offers = [offer(within_its_part, run) for run in shared]
    results = [within_its_part(own)]
    for run, offered in zip(shared, offers, strict=True):
        # Taking back what no thread has started means that a busy pool can never block us.
        results.append(within_its_part(run) if offered.cancel() else offered.result())
    return results


def shared_map(
    task: Callable[[Item], Result], items: Iterable[Item], work: float = inf
) -> list[Result]:
    listed = list(items)
    runs = share(lambda first, stop: list(map(task, listed[first:stop])), len(listed), work)
    return [result for run in runs for result in run]
