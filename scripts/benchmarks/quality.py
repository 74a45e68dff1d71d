"""The default fit against the best known sums of squares (mean of 5 seeds)"""

from functools import partial

import numpy as np
import pandas as pd
from bkmeans import BKMeans
from numpy.typing import NDArray
from sklearn.cluster import KMeans

import xl_kmeans as xk
from benchmarks.common import has_shared, timed, verdict
from tests.support.shared import SHARED

SEEDS = range(5)
OURS, TEN_STARTS = "xl-kmeans", "scikit-learn, 10 starts"


def _sse(tool: str, values: NDArray[np.float64], k: int, seed: int) -> float:
    if tool == OURS:
        return xk.kmeans(values, k, scale="none", seed=seed).sse
    if tool == "bkmeans":
        return float(BKMeans(n_clusters=k, random_state=seed).fit(values).inertia_)
    return float(
        KMeans(k, n_init=10 if tool == TEN_STARTS else 1, random_state=seed).fit(values).inertia_
    )


def run() -> None:
    if not has_shared():
        return
    tools = (OURS, "scikit-learn", TEN_STARTS, "bkmeans")
    records = []
    for case in pd.read_csv(SHARED / "data" / "best_known.tsv", sep="\t").itertuples():
        values = pd.read_csv(SHARED / "data" / case.file).to_numpy(np.float64)
        for tool in tools:
            _sse(tool, values, 2, 0)  # warm-up
            for seed in SEEDS:
                seconds, sse = timed(partial(_sse, tool, values, case.k, seed))
                group = "k <= 10" if case.k <= 10 else "k > 10"
                records.append((group, tool, 100 * (sse / case.sse - 1), seconds / len(SEEDS)))
    table = pd.DataFrame(records, columns=["group", "tool", "gap %", "seconds"])
    totals = table.groupby(["group", "tool"], sort=False).agg({"gap %": "mean", "seconds": "sum"})
    print(totals.round(4))
    for group, limit in (("k <= 10", 0.01), ("k > 10", 0.7)):
        (gap, ours), (_, theirs) = totals.loc[group, OURS], totals.loc[group, TEN_STARTS]
        verdict(f"{group}, mean gap <= {limit}%", f"{gap:.4f}%", gap <= limit)
        verdict(
            f"{group}, no slower than 10 starts",
            f"{theirs / ours:.1f} times as fast",
            ours <= theirs,
        )
