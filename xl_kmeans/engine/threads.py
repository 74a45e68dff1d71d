"""Shares work between threads so that their number never changes a result.

Rows are cut into chunks by the size of the table alone. Each chunk keeps its own partial sums,
which are added in chunk order, whichever thread made them.

These are plain Python threads running kernels that release the GIL. Numba's parallel loops would
end the process after a fork (GNU OpenMP) or when two fits overlap (its work queue).
"""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any

import numba

from xl_kmeans.engine.compiled import inlined

_ROWS_PER_CHUNK = 1024
_MOST_CHUNKS = 64

# Waking a thread takes about as long as this many multiply-adds.
_WORK_PER_THREAD = 500_000


def chunk_count(rows: int) -> int:
    return max(1, min(_MOST_CHUNKS, rows // _ROWS_PER_CHUNK))


@inlined
def chunk_rows(chunk: int, chunks: int, rows: int) -> tuple[int, int]:
    return chunk * rows // chunks, (chunk + 1) * rows // chunks


def thread_limit() -> int:
    """Every available core, unless NUMBA_NUM_THREADS says otherwise."""
    return int(numba.config.NUMBA_NUM_THREADS)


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
    threads = int(min(thread_limit(), pieces, work / _WORK_PER_THREAD))
    if threads <= 1:
        return [task(0, pieces, *arguments)]
    own, *shared = pairwise(pieces * thread // threads for thread in range(threads + 1))
    offers = [offer(task, *run, *arguments) for run in shared]
    results = [task(*own, *arguments)]
    for run, offered in zip(shared, offers, strict=True):
        # Taking back what no thread has started means that a busy pool can never block us.
        results.append(task(*run, *arguments) if offered.cancel() else offered.result())
    return results
