"""Timing and reporting that the parts share."""

import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from tests.support.shared import SHARED

Result = TypeVar("Result")


def timed(call: Callable[[], Result], repeats: int = 1) -> tuple[float, Result]:
    """The shortest of some runs, in seconds, and the result."""
    time.sleep(0.02)  # OpenMP threads spin for a while after a peer's turn
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - began)
    return min(seconds), result


def verdict(target: str, measured: str, is_met: bool | np.bool_) -> None:
    print(f"{'MET   ' if is_met else 'MISSED'} {target}: {measured}")


def has_shared() -> bool:
    if not SHARED.is_dir():
        print("Skipped: there is no ../shared folder.")
    return SHARED.is_dir()
