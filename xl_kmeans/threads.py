"""Shares work between threads. Callers see to it that their number never changes a result.

These are plain Python threads running kernels that release the GIL. Numba's parallel loops would
end the process after a fork (GNU OpenMP) or when two fits overlap (its work queue).
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from itertools import pairwise
from math import ceil, inf
from pathlib import Path
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Waking a thread takes about as long as this many multiply-adds.
_WORK_PER_THREAD = 800_000
_OWN_CGROUPS, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")

_allowed: ContextVar[int | None] = ContextVar("threads allowed", default=None)


def thread_limit() -> int:
    """Return a thread for each usable core, or fewer if NUMBA_NUM_THREADS asks for fewer.

    Within a shared task, return that task's share of the threads.
    """
    if allowed := _allowed.get():
        return allowed
    asked = os.environ.get("NUMBA_NUM_THREADS", "").strip()
    if asked.isdecimal():
        return max(1, min(int(asked), usable_cores()))
    return usable_cores()


def usable_cores() -> int:
    """Return how many threads can run at once, given the affinity and a container's CPU quota."""
    if hasattr(os, "sched_getaffinity"):
        return ceil(min(len(os.sched_getaffinity(0)), _cpu_quota()))
    return os.cpu_count() or 1


@cache
def _cpu_quota() -> float:
    """Return the tightest quota, in cores, of this process's control groups and their parents."""
    quota = inf
    with suppress(OSError, ValueError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            # Version 2 names no controllers, and version 1 has a folder for each.
            if not controllers or "cpu" in controllers.split(","):
                root, group = _CGROUPS / ("cpu" if controllers else ""), Path(path.lstrip("/"))
                # A container may see its own group at the root, whatever the path says.
                quota = min(quota, *(_group_quota(root / each) for each in (group, *group.parents)))
    return quota


def _group_quota(folder: Path) -> float:
    """Return one control group's quota in cores. Where it has none, its file says max or -1."""
    for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            text = " ".join((folder / name).read_text() for name in names)
            quota, period = map(int, text.split())
            if quota > 0 and period > 0:
                return quota / period
    return inf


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
    """Call task(first, stop, *arguments) on one slice of range(pieces) for each thread."""
    threads = int(min(pieces, work / _WORK_PER_THREAD))
    if threads <= 1 or (threads := min(threads, thread_limit())) <= 1:
        return [task(0, pieces, *arguments)]
    own, *shared = pairwise(pieces * thread // threads for thread in range(threads + 1))
    each = thread_limit() // threads

    def run_with_limit(run: tuple[int, int]) -> Any:
        token = _allowed.set(each)
        try:
            return task(*run, *arguments)
        finally:
            _allowed.reset(token)

    offers = [offer(run_with_limit, run) for run in shared]
    results = [run_with_limit(own)]
    for run, offered in zip(shared, offers, strict=True):
        # Taking back what no thread has started means that a busy pool can never block us.
        results.append(run_with_limit(run) if offered.cancel() else offered.result())
    return results


def shared_map(
    task: Callable[[Item], Result], items: Iterable[Item], work: float = inf
) -> list[Result]:
    """Return task(item) for each item, in order, using several threads if the work is enough."""
    listed = list(items)
    runs = share(lambda first, stop: list(map(task, listed[first:stop])), len(listed), work)
    return [result for run in runs for result in run]
