"""Seeds, of 10, for which every true cluster is found"""

from functools import partial

from sklearn.cluster import KMeans

import xl_kmeans as xk
from benchmarks.common import has_shared, timed, verdict
from tests.support.shared import LABELLED_SETS, finds_every_cluster, labelled_set


def run() -> None:
    if not has_shared():
        return
    fewest = 10
    for name in LABELLED_SETS:
        points, truth = labelled_set(name)
        k = len(truth)
        ours = [timed(partial(xk.kmeans, points, k, seed=seed)) for seed in range(10)]
        theirs = [
            timed(partial(KMeans(k, n_init=10, random_state=seed).fit, points))
            for seed in range(10)
        ]
        found = sum(finds_every_cluster(fit.centres, truth) for _, fit in ours)
        they_found = sum(finds_every_cluster(fit.cluster_centers_, truth) for _, fit in theirs)
        fewest = min(fewest, found)
        print(
            f"{name:>10}, k = {k:<3}  xl-kmeans {found:>2}, {min(s for s, _ in ours):.3f} s a fit; "
            f"scikit-learn with 10 starts {they_found:>2}, {min(s for s, _ in theirs):.3f} s"
        )
    verdict("10 seeds of 10 on every set", f"at least {fewest} of 10", fewest == 10)
