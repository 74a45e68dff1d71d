"""Themes in the English edX courses, against TF-IDF, SVD and K-means in scikit-learn"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

import xl_kmeans as xk
from benchmarks.common import has_shared, timed, verdict
from benchmarks.processes import whole_process
from tests.support.shared import english_courses

K, SEEDS = 31, range(5)


def _ours(texts: list[str], seed: int, **settings: str) -> np.ndarray:
    return xk.cluster_text(texts, K, seed=seed, **settings).labels


def _theirs(texts: list[str], seed: int, dimensions: int) -> np.ndarray:
    weighted = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2).fit_transform(
        texts
    )
    reduced = normalize(TruncatedSVD(dimensions, random_state=seed).fit_transform(weighted))
    return KMeans(K, n_init=10, random_state=seed).fit_predict(reduced)


def _purities(
    cluster, texts: list[str], subjects: list[str], seeds=SEEDS
) -> tuple[np.ndarray, float]:
    runs = [timed(partial(cluster, texts, seed)) for seed in seeds]
    found = [xk.compare(labels, subjects).purity for _, labels in runs]
    return np.array(found), float(np.median([seconds for seconds, _ in runs]))


def _memory(texts: list[str]) -> None:
    random, words = np.random.default_rng(0), [each.split() for each in texts]
    cuts = (
        (words[at], random.integers(len(words[at])))
        for at in random.integers(len(words), size=50_000)
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "texts.txt")
        path.write_text(
            "\n".join(
                ["Text", *(" ".join(each[at : at + 12]).replace('"', "") for each, at in cuts)]
            )
        )
        for reduce in ("lsi", "lpi"):
            seconds, peak = whole_process(
                ["-m", "xl_kmeans", "text", path, "-k", str(K), "--reduce", reduce], 1
            )
            verdict(
                f"50,000 short texts, {reduce}, under 2 GB",
                f"{peak:,.0f} MB, {seconds:.0f} s",
                peak < 2_000,
            )


def run() -> None:
    if not has_shared():
        return
    titles, whole, subjects = english_courses()
    for name, texts in (("whole texts", whole), ("titles", titles)):
        ours, seconds = _purities(_ours, texts, subjects)
        peers = {
            d: _purities(partial(_theirs, dimensions=d), texts, subjects) for d in (10, 30, 100)
        }
        print(f"{name}: xl-kmeans {ours.mean():.3f} (seeds: {ours.round(3)}) in {seconds:.2f} s")
        for dimensions, (found, taken) in peers.items():
            print(f"  scikit-learn, {dimensions} dimensions: {found.mean():.3f} in {taken:.2f} s")
        best, taken = max(peers.values(), key=lambda each: each[0].mean())
        if texts is whole:
            verdict("purity of 0.58", f"{ours[0]:.3f}", ours[0] >= 0.58)
            verdict("no slower than its best", f"{taken / seconds:.1f} times", seconds <= taken)
        else:
            verdict("no lower than its best", f"{ours.mean():.3f}", ours.mean() >= best.mean())
        found, seconds = _purities(partial(_ours, vectors="meaning"), texts, subjects, [0])
        print(f"  by meaning: {found[0]:.3f} in {seconds:.1f} s")
    methods = {"method": "kmeans, fuzzy, som", "reduce": "lsi, lpi"}
    print(xk.tune(whole, text=True, k=K, classes=subjects, **methods).table.iloc[:, :3])
    _memory(whole)
