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
from xl_kmeans.analysis.text.corpus import MOST_CHARACTERS, MOST_TEXTS
from xl_kmeans.analysis.text.tokens import MOST_WORDS

K, SEEDS = 31, range(5)
# The first letter, how many there are, the lengths of words, and what follows a word.
SCRIPTS = {
    "Latin": (ord("a"), 26, (3, 4, 5, 6, 7, 8, 9), " "),
    "Chinese": (0x4E00, 20_000, (1, 2, 2, 2, 3), ""),
}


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
    short = [" ".join(each[at : at + 12]).replace('"', "") for each, at in cuts]
    for reduce in ("lsi", "lpi"):
        seconds, peak = command_on(short, "--reduce", reduce)
        verdict(
            f"50,000 short texts, {reduce}, under 2 GB",
            f"{peak:,.0f} MB, {seconds:.0f} s",
            peak < 2_000,
        )


def _zipf(random: np.random.Generator, choices: int, count: int) -> np.ndarray:
    chances = 1 / np.arange(1, choices + 1)
    return random.choice(choices, count, p=chances / chances.sum())


def generated(script: str, is_zipf: bool, characters: int, length: int = 200) -> list[str]:
    """Return texts of words drawn by Zipf's law, or of characters drawn uniformly."""
    random = np.random.default_rng(0)
    first, letters, word_lengths, space = SCRIPTS[script]
    if is_zipf:
        spelt = first + _zipf(random, min(letters, 5_000), 50_000 * max(word_lengths))
        words = [
            "".join(map(chr, each[: random.choice(word_lengths)])) + space
            for each in spelt.reshape(50_000, -1).tolist()
        ]
        drawn = _zipf(random, len(words), characters // min(map(len, words)))
        whole = "".join(np.array(words, object)[drawn])[:characters]
    else:
        codes = random.integers(first, first + letters, characters, dtype="<u4")
        if space:
            codes[random.random(characters) < 1 / (1 + np.mean(word_lengths))] = ord(space)
        whole = codes.tobytes().decode("utf-32-le")
    return [whole[at : at + length] for at in range(0, characters, length)]


def command_on(texts: list[str], *flags: str) -> tuple[float, float]:
    """Return the seconds and peak megabytes of the text command."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "texts.txt")
        path.write_text("\n".join(["Text", *texts]), encoding="utf-8")
        return whole_process(["-m", "xl_kmeans", "text", path, "-k", str(K), *flags], 1)


def compare_scripts() -> None:
    """Compare 10 million characters of Chinese with as many of Latin."""
    latin_seconds, latin_peak = command_on(generated("Latin", True, 10_000_000))
    print(f"10 million characters of Latin: {latin_peak:,.0f} MB, {latin_seconds:.1f} s")
    for kind, is_zipf in (("Zipf's law", True), ("uniform", False)):
        seconds, peak = command_on(generated("Chinese", is_zipf, 10_000_000))
        verdict(
            f"Chinese, {kind}, within three times of Latin",
            f"{peak:,.0f} MB, {seconds:.1f} s",
            peak <= 3 * latin_peak and seconds <= 3 * latin_seconds,
        )


def at_the_limits() -> None:
    """Run the most text that is taken, in the most rows. It takes minutes, so run leaves it out."""
    for script, is_zipf, characters in (
        ("Latin", True, MOST_CHARACTERS),
        ("Chinese", True, MOST_WORDS),
        ("Chinese", False, MOST_WORDS),
    ):
        texts = generated(script, is_zipf, characters, characters // MOST_TEXTS)
        seconds, peak = command_on(texts)
        verdict(
            f"{characters:,} {'Zipf' if is_zipf else 'uniform'} {script} characters, under 4 GB",
            f"{peak:,.0f} MB, {seconds:.0f} s",
            peak < 4_000,
        )


def run() -> None:
    compare_scripts()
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
