"""Two threads against one on large fits, and the CPU time of threads that have no core"""

import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median
from unittest.mock import patch

import xl_kmeans as xk
from benchmarks.common import SEED, range_of, timed, verdict
from benchmarks.inputs import Case
from xl_kmeans.threads import usable_cores

FITS: tuple[tuple[str, tuple[int, int, int, str], dict[str, str]], ...] = (
    ("default", (1_000_000, 3, 6, "overlapping"), {}),
    ("default", (500_000, 10, 8, "clear"), {}),
    ("default", (200_000, 20, 12, "no groups"), {}),
    ("default", (100_000, 6, 60, "heavy tails"), {}),
    ("default", (50_000, 200, 10, "weights"), {}),
    ("one column", (1_000_000, 1, 12, "overlapping"), {}),
    ("Manhattan", (200_000, 8, 6, "overlapping"), {"metric": "manhattan"}),
    ("cosine", (200_000, 16, 10, "overlapping"), {"metric": "cosine"}),
    ("one start", (500_000, 12, 20, "no groups"), {"start": "kmeans++"}),
)
# Their iterations are short, so their threads wait most often.
SMALLER_FITS = (
    (20_000, 10, 8, "no groups"),
    (50_000, 10, 8, "overlapping"),
    (200_000, 20, 12, "no groups"),
)


def _on(threads: int, fit: Callable[[], xk.Fit]) -> tuple[float, str]:
    with patch.dict(os.environ, NUMBA_NUM_THREADS=str(threads)):
        seconds, result = timed(fit, 3)
    return seconds, hashlib.sha256(result.labels.tobytes() + result.centres.tobytes()).hexdigest()


def _cpu_seconds(threads: int, fit: Callable[[], xk.Fit]) -> float:
    with patch.dict(os.environ, NUMBA_NUM_THREADS=str(threads)):
        began = time.process_time()
        fit()
        return time.process_time() - began


def _cpu_ratios(threads: int, against: int) -> list[float]:
    """For each smaller fit, the CPU time with so many threads over that with the other number."""
    ratios = []
    for shape in SMALLER_FITS:
        case = Case(*shape, SEED)
        fit = partial(xk.kmeans, case.table()[0], case.k)
        turns = [(_cpu_seconds(against, fit), _cpu_seconds(threads, fit)) for _ in range(5)]
        few, many = map(median, zip(*turns, strict=True))
        ratios.append(many / few)
        print(f"{case} CPU on {against}: {few:5.2f} s, on {threads}: {many:5.2f} s")
    return ratios


@contextmanager
def _busy(cores: int) -> Iterator[None]:
    """Keep so many cores busy with other processes."""
    others = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(cores)]
    try:
        yield
    finally:
        for other in others:
            other.kill()
            other.wait()


def compare_cpu() -> None:
    cores = usable_cores()
    worst = max(_cpu_ratios(8 * cores, against=cores))
    target = f"8 threads a core take at most 1.2 times the CPU of {cores}"
    verdict(target, f"{worst:.2f} times at worst", worst <= 1.2)
    with _busy(cores):
        worst = max(_cpu_ratios(cores, against=1))
    target = f"on busy cores, {cores} threads take at most 1.2 times the CPU of one"
    verdict(target, f"{worst:.2f} times at worst", worst <= 1.2)


def compare_speed() -> None:
    ratios, are_identical = [], True
    for name, shape, settings in FITS:
        case = Case(*shape, SEED)
        values, weights = case.table()
        fit = partial(xk.kmeans, values, case.k, weights=weights, **settings)
        (one, expected), (two, found) = _on(1, fit), _on(2, fit)
        ratios.append(one / two)
        are_identical &= found == expected
        print(f"{case} {name:<10} {one:6.2f} s, then {two:5.2f} s: {one / two:.2f} times")
    verdict("1.7 times", range_of(ratios, 1.7), min(ratios) >= 1.7)
    verdict("identical results", "every bit" if are_identical else "they differ", are_identical)


def run() -> None:
    compare_speed()
    compare_cpu()
