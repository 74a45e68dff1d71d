"""What an analyst would write for each feature with other libraries: a DataFrame in, labels out.

Each imports its own libraries, so that a cold start pays for those alone.
"""

import numpy as np
import pandas as pd

K, STARTS = 4, 10


def _scaled(frame: pd.DataFrame) -> np.ndarray:
    values = frame.select_dtypes("number").to_numpy(float)
    return (values - values.mean(axis=0)) / values.std(axis=0)


def _fit(values: np.ndarray, k: int = K, weights: np.ndarray | None = None, **settings):
    from sklearn.cluster import KMeans

    return KMeans(k, **{"n_init": STARTS, "random_state": 0} | settings).fit(values, None, weights)


def cluster(frame: pd.DataFrame) -> np.ndarray:
    return _fit(_scaled(frame)).labels_


def weights(frame: pd.DataFrame) -> np.ndarray:
    return _fit(_scaled(frame.drop(columns="Spend")), K, frame["Spend"].to_numpy()).labels_


def cosine(frame: pd.DataFrame) -> np.ndarray:
    values = _scaled(frame)
    return _fit(values / np.linalg.norm(values, axis=1, keepdims=True)).labels_


def manhattan(frame: pd.DataFrame) -> np.ndarray:
    from scipy.spatial.distance import cdist

    values, random, endings = _scaled(frame), np.random.default_rng(0), []
    for _ in range(STARTS):
        centres, before = random.choice(values, K, replace=False), None
        while not np.array_equal(centres, before):
            distances = cdist(values, centres, "cityblock")
            labels, before = distances.argmin(axis=1), centres
            centres = np.array([np.median(values[labels == at], axis=0) for at in range(K)])
        endings.append((distances.min(axis=1).sum(), labels))
    return min(endings, key=lambda ending: ending[0])[1]


def categories(frame: pd.DataFrame) -> np.ndarray:
    return _fit(
        np.hstack([_scaled(frame[["Age", "Spend"]]), pd.get_dummies(frame["Area"])])
    ).labels_


def choose_k(frame: pd.DataFrame) -> np.ndarray:
    from sklearn.metrics import silhouette_score

    values = _scaled(frame)
    found = (_fit(values, k).labels_ for k in range(2, 11))
    return max(found, key=lambda labels: silhouette_score(values, labels, sample_size=3_000))


def trust(frame: pd.DataFrame) -> np.ndarray:
    """The adjusted Rand index of 30 resamples, with one start each."""
    from sklearn.metrics import adjusted_rand_score

    values, random = _scaled(frame), np.random.default_rng(0)
    labels = _fit(values).labels_
    draws = (random.integers(len(values), size=len(values)) for _ in range(30))
    return np.array(
        [adjusted_rand_score(labels[rows], _fit(values[rows], n_init=1).labels_) for rows in draws]
    )


def predict(frame: pd.DataFrame) -> np.ndarray:
    from sklearn.metrics import pairwise_distances_argmin

    values = _scaled(frame)
    return pairwise_distances_argmin(values, values[:K])


def grade(frame: pd.DataFrame) -> np.ndarray:
    import ckmeans

    marks = frame["Spend"].to_numpy()
    return np.searchsorted([group[-1] for group in ckmeans.ckmeans(marks, 5)], marks)


def fuzzy(frame: pd.DataFrame) -> np.ndarray:
    from skfuzzy import cmeans

    return cmeans(_scaled(frame).T, K, 2, 1e-4, 300, seed=0)[1].argmax(axis=0)


def som(frame: pd.DataFrame) -> np.ndarray:
    from minisom import MiniSom

    values = _scaled(frame)
    grid = MiniSom(4, 4, values.shape[1], random_seed=0)
    grid.train(values, 5, use_epochs=True)
    return np.array([np.ravel_multi_index(grid.winner(row), (4, 4)) for row in values])


def text(frame: pd.DataFrame) -> np.ndarray:
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize

    terms = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(frame["Ticket"])
    return _fit(normalize(TruncatedSVD(10, random_state=0).fit_transform(terms))).labels_


def tune(frame: pd.DataFrame) -> np.ndarray:
    return choose_k(frame)
