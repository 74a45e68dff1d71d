"""Timing and reporting that the parts share."""

import os
import time
from collections.abc import Callable, Sequence
from statistics import geometric_mean
from typing import TypeVar

import numpy as np

from tests.support.shared import SHARED

Result = TypeVar("Result")

SEED = int(os.environ.get("BENCHMARK_SEED", 0))


def timed(call: Callable[[], Result], repeats: int = 1) -> tuple[float, Result]:
    """The shortest of some runs, in seconds, and the result."""
    time.sleep(0.02)  # OpenMP threads spin for a while after a peer's turn
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - began)
    return min(seconds), result


def steady(call: Callable[[], Result]) -> tuple[float, Result]:
    """As timed, with more runs of a shorter call. The first may include loading or compiling."""
    seconds, result = timed(call)
    if seconds > 3:
        return seconds, result
    return min(seconds, timed(call, max(1, min(20, int(0.5 / seconds))))[0]), result


def range_of(ratios: Sequence[float] | np.ndarray, floor: float) -> str:
    return (
        f"{geometric_mean(ratios):.1f} times in the geometric mean, {min(ratios):.2f} to "
        f"{max(ratios):.1f}; {sum(each < floor for each in ratios)} of {len(ratios)} below {floor}"
    )


def verdict(target: str, measured: str, is_met: bool | np.bool_) -> None:
    print(f"{'MET   ' if is_met else 'MISSED'} {target}: {measured}")


def has_shared() -> bool:
    if not SHARED.is_dir():
        print("Skipped: there is no ../shared folder.")
    return SHARED.is_dir()
