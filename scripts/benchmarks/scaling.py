"""scale=auto beside scale=standard, on public tables"""

from statistics import mean

import pandas as pd

import xl_kmeans as xk
from benchmarks.common import has_shared, verdict
from tests.support.shared import SHARED

_SCALES = "standard", "auto"


def run() -> None:
    if not has_shared():
        return
    manifest = pd.read_csv(SHARED / "tables" / "manifest.tsv", sep="\t").fillna("")
    tables = {f"tables/{row.file}": row.known_classes or None for row in manifest.itertuples()}
    tables["data/wholesale_customers.csv"] = "Channel"
    agreements: dict[str, list[float]] = {scale: [] for scale in _SCALES}
    with_tiny, clustered = dict.fromkeys(_SCALES, 0), 0
    for name, classes in tables.items():
        table = xk.read_table(SHARED / name)
        try:
            fits = {scale: xk.kmeans(table, 4, scale=scale, classes=classes) for scale in _SCALES}
        except xk.InputError:
            continue
        clustered += 1
        line = f"{name:>30}"
        for scale, fit in fits.items():
            smallest = fit.sizes.min() / fit.sizes.sum()
            with_tiny[scale] += int(smallest < 0.01)
            line += f"  {scale}: smallest of 4 {smallest:5.1%}"
            if classes:
                k = pd.read_csv(SHARED / name)[classes].nunique()
                comparison = xk.kmeans(table, k, scale=scale, classes=classes).compare(classes)
                agreements[scale].append(comparison.adjusted_rand)
                line += f", adjusted Rand {comparison.adjusted_rand:5.2f}"
        print(line)
    before, now = (mean(agreements[scale]) for scale in _SCALES)
    verdict("better agreement with known classes", f"{before:.2f} to {now:.2f}", now > before)
    verdict(
        "no cluster under 1% at k = 4",
        f"{with_tiny['standard']} of {clustered} tables had one, and {with_tiny['auto']} have",
        with_tiny["auto"] == 0,
    )
