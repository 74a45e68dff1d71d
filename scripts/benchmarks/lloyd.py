"""Lloyd's algorithm from given centres, until no row moves or for 100 iterations"""

from functools import partial
from itertools import product
from statistics import geometric_mean

from sklearn.cluster import KMeans

import xl_kmeans as xk
from benchmarks.common import timed, verdict
from tests.support.samples import blobs

ROWS = (10_000, 100_000, 500_000)
COLUMNS_AND_K = ((2, 5), (5, 12), (10, 8), (20, 4), (20, 25))
SEPARATIONS = {"none": 0.0, "overlapping": 1.0, "clear": 4.0}


def run() -> None:
    print("   rows  columns   k  groups       iterations  xl-kmeans  scikit-learn  ratio")
    ratios = []
    cases = product(ROWS, COLUMNS_AND_K, SEPARATIONS)
    for seed, (rows, (columns, k), groups) in enumerate(cases):
        values = blobs(rows, columns, k, SEPARATIONS[groups], seed)
        start, repeats = values[:k].copy(), 7 if rows <= 10_000 else 2

        def fit_ours(values=values, start=start) -> tuple[xk.Fit, object, object]:
            fit = xk.kmeans(values, start=start, scale="none", max_iter=100)
            return fit, fit.labels, fit.sse  # made on demand, so they are timed too

        peer = KMeans(k, init=start, n_init=1, tol=0, max_iter=100)
        ours, (fit, _, _) = timed(fit_ours, repeats)
        theirs, _ = timed(partial(peer.fit, values), repeats)
        ratios.append(theirs / ours)
        iterations = f"{len(fit.steps)} / {peer.n_iter_}"
        print(
            f"{rows:>7} {columns:>8} {k:>3}  {groups:<12} {iterations:>10} {ours:>9.4f}s "
            f"{theirs:>12.4f}s {ratios[-1]:>6.1f}"
        )
    mean, below = geometric_mean(ratios), sum(ratio < 3 for ratio in ratios)
    verdict("3 times scikit-learn, in the geometric mean", f"{mean:.1f}", mean >= 3)
    measured = f"{min(ratios):.1f} to {max(ratios):.1f}; {below} of {len(ratios)} below 3"
    verdict("3 times scikit-learn, on every input", measured, below == 0)
