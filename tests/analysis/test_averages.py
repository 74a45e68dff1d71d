"""Every average that is shown is the one that a pivot table gives."""

import numpy as np
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.packages import cells
from xl_kmeans.excel import udfs

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(RANDOM.lognormal(6, 1.2, (90, 2)).round(), columns=["Spend", "Stock"])
GAPPY = FRAME.mask(np.arange(180).reshape(90, 2) % 11 == 0)
WEIGHTS = RANDOM.integers(1, 5, 90)


@pytest.mark.parametrize("scale", ["standard", "log"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("missing", ["skip", "mean"])
def test_centroids_are_the_averages_of_the_cells(scale, metric, is_weighted, missing):
    weights = WEIGHTS if is_weighted else None
    fit = xk.kmeans(GAPPY, 3, scale=scale, metric=metric, missing=missing, weights=weights)
    rows = np.repeat(np.arange(90), WEIGHTS if is_weighted else 1)
    copies = GAPPY.assign(Cluster=fit.labels).iloc[rows].query("Cluster > 0")
    middle = "median" if metric == "manhattan" else "mean"
    assert fit.centres == pytest.approx(copies.groupby("Cluster").agg(middle).to_numpy())
    assert fit.space.overall_centre == pytest.approx(copies.agg(middle).to_numpy()[:2])
    assert fit.steps[-1].centres == pytest.approx(fit.centres)
    assert fit.centres[:, 0].tolist() == sorted(fit.centres[:, 0])


@pytest.mark.parametrize(
    "method", [lambda **s: xk.fuzzy(k=3, **s), lambda **s: xk.som(shape=2, **s)]
)
def test_free_centres_under_a_logarithm_give_way_to_averages(method):
    fit = method(data=FRAME, scale="log")
    assert fit.centres == pytest.approx(FRAME.groupby(fit.labels).mean().to_numpy())


def test_formulas_and_sheets_show_them_and_the_model_keeps_its_own(tmp_path):
    fit, rows = xk.kmeans(FRAME, 3, scale="log"), [list(FRAME), *FRAME.to_numpy().tolist()]
    averages = FRAME.groupby(fit.labels).mean().to_numpy()
    assert udfs.KMEANS_CENTROIDS(rows, 3, "log")[1:] == pytest.approx(averages)
    assert udfs.KMEANS_SUMMARY(rows, 3, "log")[-1][3:5] == pytest.approx(FRAME.mean().tolist())
    path = fit.to_excel(tmp_path / "a.xlsx")
    shown = [row[5:7] for row in cells(path, "Summary")[5:9]]
    assert shown == pytest.approx(np.vstack([averages, FRAME.mean()]))
    model = xk.load_model(path)
    assert model.centres == pytest.approx(np.expm1(np.log1p(FRAME).groupby(fit.labels).mean()))
    assert model.predict(FRAME).tolist() == fit.labels.tolist()
