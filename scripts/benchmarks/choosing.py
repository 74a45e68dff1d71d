"""How often choose_k finds the true k, and the speed of it and of exact silhouettes"""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples, silhouette_score
from sklearn.preprocessing import StandardScaler

import xl_kmeans as xk
from benchmarks.common import has_shared, timed, verdict
from tests.support.samples import blobs, mixture, noise
from tests.support.shared import labelled_set

SEEDS = range(1_000, 1_100)


def _ours(values: np.ndarray) -> object:
    choice = xk.choose_k(values, 10)
    return choice.measures, choice.curve, choice.noise_curve


def _theirs(values: np.ndarray) -> list[float]:
    scaled = StandardScaler().fit_transform(values)
    fits = (KMeans(k, n_init=10, random_state=0).fit(scaled) for k in range(2, 11))
    return [silhouette_score(scaled, fit.labels_) for fit in fits]


def run() -> None:
    for name in ("s1", "s3", "a1", "a3", "unbalance") if has_shared() else ():
        points, truth = labelled_set(name)
        found = xk.choose_k(points).k
        verdict(f"k = {len(truth)} on {name}", str(found), found == len(truth))
    right = np.mean([xk.choose_k(rows).k == k for rows, k in map(mixture, SEEDS)])
    verdict("the true k on 90% of mixtures", f"{right:.0%}", right >= 0.9)
    for name, seeds in (("uniform", SEEDS[1::2]), ("correlated Gaussian", SEEDS[::2])):
        right = np.mean([xk.choose_k(noise(seed)).k == 1 for seed in seeds])
        verdict(f"k = 1 on 95% of {name} noise", f"{right:.0%}", right >= 0.95)
    values = blobs(20_000, 10, 5, 1.5, seed=3)
    ours, theirs = timed(lambda: _ours(values), 2)[0], timed(lambda: _theirs(values))[0]
    measured = f"{ours:.2f} s against {theirs:.1f} s, {theirs / ours:.1f} times"
    verdict("10 times as fast on 20,000 x 10", measured, theirs >= 10 * ours)
    fit = xk.kmeans(values, 5, scale="none")
    ours, found = timed(fit.exact_silhouettes, 3)
    theirs, expected = timed(lambda: silhouette_samples(values, fit.labels), 3)
    measured = f"{ours:.2f} s against {theirs:.1f} s, {theirs / ours:.1f} times"
    is_met = theirs >= 5 * ours and np.allclose(found, expected)
    verdict("the same exact silhouettes, 5 times as fast", measured, is_met)
