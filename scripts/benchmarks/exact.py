"""The exact fit of one column of 1,000,000 values, against the ckmeans package"""

import ckmeans

import xl_kmeans as xk
from benchmarks.common import SEED, range_of, steady, verdict
from benchmarks.inputs import Case

KS = (2, 3, 5, 10, 30, 100)
KINDS = ("no groups", "clear", "heavy tails", "duplicates", "overlapping", "no groups")


def measure(case: Case) -> float:
    values = case.table()[0][:, 0]

    def ours() -> tuple[object, float]:
        fit = xk.kmeans(values, case.k)
        return fit.labels, fit.sse

    seconds, (_, sse) = steady(ours)
    theirs, groups = steady(lambda: ckmeans.ckmeans(values, case.k))
    assert sse <= sum(len(each) * each.var() for each in groups) * (1 + 1e-9)
    print(f"{case} {seconds:6.3f} s against {theirs:6.3f} s, {theirs / seconds:.1f} times")
    return theirs / seconds


def run() -> None:
    ratios = [
        measure(Case(1_000_000, 1, k, kind, SEED + k)) for k, kind in zip(KS, KINDS, strict=True)
    ]
    verdict("twice as fast", range_of(ratios, 2), min(ratios) >= 2)
