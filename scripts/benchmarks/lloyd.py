"""Lloyd's algorithm from given centres, until no row moves or for 100 iterations"""

from statistics import geometric_mean

import faiss
import numpy as np
from sklearn.cluster import KMeans
from sklearnex.cluster import KMeans as IntelKMeans

import xl_kmeans as xk
from benchmarks.common import range_of, steady, verdict
from benchmarks.inputs import Case, cases

ITERATIONS = 100


def _faiss(values: np.ndarray, weights: np.ndarray | None, start: np.ndarray, steps: int) -> None:
    """It works in single precision, and is told how many iterations are needed."""
    model = faiss.Kmeans(
        start.shape[1],
        len(start),
        niter=steps,
        min_points_per_centroid=1,
        max_points_per_centroid=len(values),
    )
    singles = values.astype(np.float32)
    model.train(singles, weights, start.astype(np.float32))
    model.assign(singles)


def measure(case: Case) -> dict[str, float]:
    """How many times as fast as each peer we are."""
    values, weights = case.table()
    some = values[: 20 * case.k]
    start = some[np.sort(np.unique(some, axis=0, return_index=True)[1])[: case.k]]

    def ours() -> tuple[xk.Fit, object, object]:
        fit = xk.kmeans(values, start=start, scale="none", max_iter=ITERATIONS, weights=weights)
        return fit, fit.labels, fit.sse  # made on demand, so they are timed too

    seconds, (fit, _, _) = steady(ours)
    steps, settings = len(fit.steps), {"init": start, "n_init": 1, "tol": 0, "max_iter": ITERATIONS}
    peers = {
        "scikit-learn": lambda: KMeans(case.k, **settings).fit(values, None, weights),
        "intelex": lambda: IntelKMeans(case.k, **settings).fit(values, None, weights),
        "faiss": lambda: _faiss(values, weights, start, max(1, steps - 1)),
    }
    ratios = {name: steady(peer)[0] / seconds for name, peer in peers.items()}
    listed = "  ".join(f"{name} {ratio:5.1f}" for name, ratio in ratios.items())
    print(f"{case} {steps:>3} iterations {seconds * 1e3:8.1f} ms  {listed}")
    return ratios


def run() -> None:
    tried = list(cases(60, 100, most_work=5e8))
    found = list(map(measure, tried))
    fastest, plain = [min(each.values()) for each in found], [r["scikit-learn"] for r in found]
    for name in found[0]:
        print(f"Against {name}: {range_of([each[name] for each in found], 1)}")
    verdict("twice the fastest peer", range_of(fastest, 1), geometric_mean(fastest) >= 2)
    verdict("never slower than scikit-learn", range_of(plain, 1), min(plain) >= 1)
    usual = [
        ratio
        for case, ratio in zip(tried, plain, strict=True)
        if 10_000 <= case.rows <= 500_000 and case.columns <= 20
    ]
    target = "3 times scikit-learn, on 10,000 to 500,000 rows of up to 20 columns"
    verdict(target, range_of(usual, 3), min(usual) >= 3)
