"""Tables of every size and kind, drawn afresh for each seed."""

import math
from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from benchmarks.common import SEED
from tests.support.samples import blobs

KINDS = ("clear", "overlapping", "no groups", "heavy tails", "duplicates", "weights")
_MOST_CELLS = 20_000_000


class Case(NamedTuple):
    rows: int
    columns: int
    k: int
    kind: str
    seed: int

    def __str__(self) -> str:
        return f"{self.rows:>9,} x {self.columns:<3} k={self.k:<3} {self.kind:<11}"

    def table(self) -> tuple[np.ndarray, np.ndarray | None]:
        """The rows, and their weights."""
        random = np.random.default_rng(self.seed + 1)
        # Groups overlap less in more columns, so they are drawn closer there.
        near = min(1.5, 3 / math.sqrt(self.columns))
        separation = {"clear": 4.0, "no groups": 0.0}.get(self.kind, near)
        values = blobs(self.rows, self.columns, self.k, separation, self.seed)
        if self.kind == "heavy tails":
            values /= np.sqrt(random.chisquare(3, (self.rows, 1)) / 3)
        if self.kind == "duplicates":
            values = values[random.integers(max(4 * self.k, self.rows // 20), size=self.rows)]
        return values, random.lognormal(size=self.rows) if self.kind == "weights" else None


def cases(count: int, fewest_rows: int, most_work: float) -> Iterator[Case]:
    """Rows, columns and k are log-uniform, and each reaches its limit in one of the first cases.

    A case of over most_work rows x columns x k is drawn again, or the peers would take hours.
    """
    random, kinds = np.random.default_rng([SEED, fewest_rows]), cycle(KINDS)
    limits = np.array([[fewest_rows, 1, 2], [1_000_000, 400, 100]])
    for number in range(count):
        while True:
            shape = np.exp(random.uniform(*np.log(limits))).round().astype(int)
            if number < limits.size:
                shape[number % 3] = limits.flat[number]
            rows, columns, k = shape.tolist()
            if rows * columns <= _MOST_CELLS and rows * columns * k <= most_work and rows >= 5 * k:
                break
        yield Case(rows, columns, k, next(kinds), int(random.integers(2**31)))
