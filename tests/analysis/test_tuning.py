import numpy as np
import pytest
from sklearn import metrics

import xl_kmeans as xk
from tests.support.packages import new_faults
from tests.support.samples import HEADER, blobs, customers, tickets
from xl_kmeans.excel import udfs

TABLE = [HEADER, *customers()]


def test_the_indices_are_those_of_each_run():
    values = blobs(200, 3, 1) + np.tile(9 * np.eye(4, 3), (50, 1))
    tuned = xk.tune(values, k="2:8:2", scale="none")
    assert (tuned.best, tuned.fit.k) == ({"method": "kmeans", "k": 4}, 4)
    for k, *found, _ in tuned.table.to_numpy():
        labels = xk.kmeans(values, k, scale="none").labels
        peers = (
            metrics.silhouette_score,
            metrics.calinski_harabasz_score,
            metrics.davies_bouldin_score,
        )
        assert found == pytest.approx([peer(values, labels) for peer in peers])


def test_a_collapsed_run_is_never_the_best():
    rows = np.hstack([2 * np.eye(12), np.eye(3).repeat(4, axis=0)])
    assert xk.tune(rows, k=3, m=[3, 1.1]).table["Verdict"].tolist() == ["Collapsed", "Best"]
    tuned = xk.tune(TABLE, method="fuzzy")
    assert (tuned.best["k"], tuned.deciding_index) == (3, "Xie-Beni")


def test_a_map_must_not_outgrow_its_rows():
    values = np.random.default_rng(0).uniform(size=(150, 2))
    assert xk.tune(values, shape=[(2, 2), "5x5", (9, 9)]).best["shape"] == "5x5"


def test_methods_are_compared_only_against_known_classes(tmp_path):
    settings = {
        "text": True,
        "k": 3,
        "method": "kmeans, fuzzy, som",
        "reduce": ["lsi", "lpi"],
        "dimensions": [2, 5],
        "m": 1.5,
    }
    with pytest.raises(xk.InputError, match="Give classes"):
        xk.tune(tickets(), **{**settings, "dimensions": 5})
    tuned = xk.tune(tickets(), classes=np.arange(45) % 3, **settings)
    assert (len(tuned.table), tuned.deciding_index) == (12, "Purity")
    assert tuned.fit.comparison.purity == tuned.table["Purity"].max() == 1
    assert new_faults(tuned.to_excel(tmp_path / "a.xlsx")) == []


def test_more_clusters_do_not_win_by_purity():
    assert xk.tune(TABLE, k=[9, 3, 2, 99], classes=np.arange(30) % 3).best["k"] == 3


def test_the_formula():
    rows = udfs.KMEANS_TUNE(TABLE, "k=2, 3; m=1.5, 2")
    assert [row[:2] for row in rows] == [["k", "m"], [2, 1.5], [3, 1.5], [2, 2], [3, 2]]
    assert "needs text=yes" in udfs.KMEANS_TUNE(TABLE, "dimensions=2, 3; show=notes")[0][0]
    assert "limit" in udfs.KMEANS_TUNE(TABLE, "k=2:90; m=2 3 4; show=notes")[0][0]


def test_a_tie_is_told_in_plain_words():
    tuned = xk.tune(TABLE, k=3, method="kmeans, fuzzy", classes=np.arange(30) % 3)
    assert tuned.reason == (
        "Of 2 runs, the best is K-means. It has the highest purity (1). To three digits, it ties "
        "with fuzzy c-means."
    )
    assert tuned.runs[1].described(["method", "k"]) == "fuzzy c-means (k = 3)"


def test_maps_are_judged_by_their_own_errors():
    values = np.random.default_rng(0).uniform(size=(150, 2))
    tuned = xk.tune(values, shape=[2, 4])
    assert tuned.indices[tuned.best_place][tuned.deciding_index] == tuned.fit.quantization_error
