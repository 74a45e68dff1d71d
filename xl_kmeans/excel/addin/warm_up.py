"""Runs every kind of job once, so that its bytecode and its kernels are compiled and cached."""

import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np

import xl_kmeans as xk
from xl_kmeans.api.memory import run_in_memory
from xl_kmeans.catalogue import ANALYSES
from xl_kmeans.catalogue.cluster import ANALYSIS as CLUSTER
from xl_kmeans.excel import udfs


def warm_up() -> None:
    for module in ("dialogue", "bridge.server", "bridge.calc_engine", "bridge.excel_engine"):
        import_module(f"xl_kmeans.excel.{module}")
    udfs.KMEANS_SAMPLE()  # type: ignore[attr-defined]
    random = np.random.default_rng(0)
    # One column, many rows and many columns each have kernels of their own.
    for shape in ((50, 1), (50, 2), (20_000, 3), (3_000, 100)):
        for metric in ("euclidean", "manhattan", "cosine"):
            if shape[1] > 1 or metric != "cosine":
                run_in_memory(CLUSTER, random.normal(size=shape), k=8, metric=metric, max_iter=3)
    numbers, texts = random.normal(size=(50, 3)), [f"a{at % 7} b{at % 5}" for at in range(35)]
    with tempfile.TemporaryDirectory() as folder:
        for analysis in ANALYSES:
            settings = dict(analysis.trial)
            if analysis.first == "model":
                settings["model"] = xk.kmeans(numbers, 2)
            data = texts if analysis.reads == "text" else numbers
            result = run_in_memory(analysis, data, **settings)
            result.to_excel(Path(folder, f"{analysis.ending}.xlsx"))
