"""Fuzzy c-means against scikit-fuzzy, and a map against MiniSom, on 20,000 x 10"""

import numpy as np
from minisom import MiniSom
from skfuzzy import cmeans

import xl_kmeans as xk
from benchmarks.common import timed, verdict
from tests.support.samples import blobs

ITERATIONS = 50


def _fuzzy(values: np.ndarray, k: int, m: float) -> None:
    start = values[:k] + 0.1
    pulls = np.square(values - start[:, None]).sum(axis=2) ** (1 / (1 - m))
    settings = {"scale": "none", "start": start, "max_iter": ITERATIONS, "tol": 1e-300}

    def ours() -> tuple[np.ndarray, int]:
        fit = xk.fuzzy(values, k, m, **settings)
        return fit.memberships, len(fit.steps)

    seconds, (found, steps) = timed(ours, 3)
    theirs, peer = timed(lambda: cmeans(values.T, k, m, 0, steps, init=pulls / pulls.sum(0)), 2)
    measured = f"{seconds:.3f} s against {theirs:.2f} s, {theirs / seconds:.1f} times"
    is_met = theirs >= 4 * seconds and np.allclose(found, peer[1].T, atol=1e-6)
    verdict(f"k = {k}, m = {m}: the same memberships, 4 times as fast", measured, is_met)


def _map(name: str, values: np.ndarray, sigma: float, settings: dict[str, float]) -> None:
    def ours() -> tuple[float, float]:
        fit = xk.som(values, (10, 10), scale="none", **settings)
        return fit.quantization_error, fit.topographic_error

    peer = MiniSom(10, 10, values.shape[1], sigma=sigma, random_seed=0)
    peer.random_weights_init(values)
    theirs = timed(lambda: peer.train(values, 5 * len(values), random_order=True))[0]
    seconds, errors = timed(ours, 3)
    limits = peer.quantization_error(values), peer.topographic_error(values)
    measured = f"{seconds:.3f} s against {theirs:.1f} s, {theirs / seconds:.0f} times; errors "
    measured += "{:.3f} and {:.3f} against {:.3f} and {:.3f}".format(*errors, *limits)
    is_met = theirs >= 20 * seconds and all(np.less_equal(errors, limits))
    verdict(f"{name}, sigma {sigma}: 20 times as fast, neither error higher", measured, is_met)


def run() -> None:
    tables = {
        "overlapping groups": blobs(20_000, 10, 6, 1.5, 7),
        "clear groups": blobs(20_000, 10, 9, 4, 8),
    }
    for k, m in ((3, 2.0), (6, 2.0), (6, 1.4), (15, 1.4)):
        _fuzzy(tables["overlapping groups"], k, m)
    for name, values in tables.items():
        _map(name, values, 1, {})
        _map(name, values, 3, {"final_radius": 0.9})
