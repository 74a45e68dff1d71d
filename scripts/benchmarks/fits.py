"""The default fit, against scikit-learn with 10 starts"""

import numpy as np
from sklearn.cluster import KMeans

import xl_kmeans as xk
from benchmarks.common import range_of, steady, verdict
from benchmarks.inputs import Case, cases

LARGE = 50_000


def measure(case: Case) -> tuple[float, float]:
    """How many times as fast we are, and our sum of squares over the peer's."""
    values, weights = case.table()

    def ours() -> tuple[object, float]:
        fit = xk.kmeans(values, case.k, scale="none", weights=weights)
        return fit.labels, fit.sse

    peer = KMeans(case.k, n_init=10, random_state=0)
    seconds, (_, sse) = steady(ours)
    theirs = steady(lambda: peer.fit(values, None, weights))[0]
    print(
        f"{case} {seconds:7.3f} s {theirs / seconds:5.1f} times as fast, "
        f"sum of squares {sse / peer.inertia_ - 1:+.4%}"
    )
    return theirs / seconds, sse / peer.inertia_


def run() -> None:
    small = (case for case in cases(36, 100, most_work=2e8) if case.rows < LARGE)
    for name, some in (("under", small), ("from", cases(24, LARGE, most_work=1e8))):
        speeds, sums = np.array([measure(case) for case in some]).T
        verdict(f"{name} {LARGE:,} rows, half the time", range_of(speeds, 2), min(speeds) >= 2)
        higher = int((sums > 1 + 1e-9).sum())
        measured = f"{sums.min() - 1:+.4%} to {sums.max() - 1:+.4%}; {higher} of {len(sums)} higher"
        verdict(f"{name} {LARGE:,} rows, a sum of squares no higher", measured, not higher)
