"""Two threads against one, on large fits"""

import hashlib
import os
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

import xl_kmeans as xk
from benchmarks.common import SEED, range_of, timed, verdict
from benchmarks.inputs import Case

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


def _on(threads: int, fit: Callable[[], xk.Fit]) -> tuple[float, str]:
    with patch.dict(os.environ, NUMBA_NUM_THREADS=str(threads)):
        seconds, result = timed(fit, 3)
    return seconds, hashlib.sha256(result.labels.tobytes() + result.centres.tobytes()).hexdigest()


def run() -> None:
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
