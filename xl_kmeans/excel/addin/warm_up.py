"""Runs every kind of job once, so that its bytecode and its kernels are compiled and cached."""

import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np

import xl_kmeans as xk
from xl_kmeans.excel import udfs


def warm_up() -> None:
    for module in ("dialogue", "bridge.server", "bridge.calc_engine", "bridge.excel_engine"):
        import_module(f"xl_kmeans.excel.{module}")
    udfs.KMEANS_SAMPLE()  # type: ignore[attr-defined]
    random = np.random.default_rng(0)
    # One column, many rows and many columns each have kernels of their own.
    for shape in ((50, 1), (50, 2), (20_000, 3), (3_000, 100)):
        for metric in ("euclidean", "manhattan", "cosine")[: 2 + (shape[1] > 1)]:
            xk.kmeans(random.normal(size=shape), 8, metric=metric, max_iter=3)
    xk.fuzzy(random.normal(size=(50, 2)), 2).memberships  # noqa: B018
    xk.som(random.normal(size=(50, 2)), training="online", epochs=1)
    xk.cluster_text([f"a{at % 7} b{at % 5}" for at in range(35)], 2)
    with tempfile.TemporaryDirectory() as folder:
        fit = xk.kmeans(random.normal(size=(50, 3)))  # with no k, so that choosing is compiled too
        fit.to_excel(Path(folder, "results.xlsx"))
        fit.trust.to_excel(Path(folder, "trust.xlsx"))
