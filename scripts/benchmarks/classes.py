"""Agreement with known classes, with that column left out and no setting but k"""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import xl_kmeans as xk
from benchmarks.common import has_shared, verdict
from tests.support.shared import LABELLED_SETS, SHARED

# The manifest of ../shared/data names its classes only in words.
_CLASSES_IN_DATA = {"penguins.csv": "species", "wholesale_customers.csv": "Channel"}
# The same measure when every numeric measure was clustered, as z-scores. 0 is a refusal.
_BEFORE = {
    "breast_cancer.csv": 0.788,
    "cars93.csv": 0.295,
    "college.csv": -0.012,
    "house_votes.csv": 0.0,
    "prestige.csv": 0.549,
    "vehicle.csv": 0.076,
    "zoo.csv": 0.0,
    "midwest.csv": 0.004,
    "penguins.csv": 0.785,
    "wholesale_customers.csv": 0.196,
    "s1.csv": 0.987,
    "s3.csv": 0.726,
    "a1.csv": 0.918,
    "a3.csv": 0.972,
    "unbalance.csv": 1.0,
    "birch1.csv": 0.990,
}


def _agreement(folder: str, name: str, column: str) -> float:
    """Return the adjusted Rand index. Rows that were left out count as one more cluster."""
    table = pd.read_csv(SHARED / folder / name, keep_default_na=False, na_values=["NA", ""])
    classes = table.pop(column)
    try:
        labels = xk.kmeans(table, classes.nunique()).labels
    except xk.InputError:
        return 0.0
    is_known = classes.notna().to_numpy()
    return float(adjusted_rand_score(classes[is_known], labels[is_known]))


def _gains(folder: str, classes: dict[str, str]) -> list[float]:
    gains = []
    for name, column in classes.items():
        now = _agreement(folder, name, column)
        gains.append(now - _BEFORE[name])
        print(f"{name:>24}  {now:6.3f}, against {_BEFORE[name]:6.3f}")
    return gains


def run() -> None:
    if not has_shared():
        return
    manifest = pd.read_csv(SHARED / "tables" / "manifest.tsv", sep="\t", index_col="file")
    real = _gains("tables", manifest["known_classes"].dropna().to_dict())
    real += _gains("data", _CLASSES_IN_DATA)
    every = real + _gains("data", {f"{name}.csv": "label" for name in LABELLED_SETS})
    verdict(
        "mean adjusted Rand at least 0.2 higher on the real tables",
        f"{np.mean(real):+.3f} on {len(real)}; {np.mean(every):+.3f} with the synthetic sets",
        np.mean(real) >= 0.2,
    )
    verdict("none more than 0.1 lower", f"at worst {min(every):+.3f}", min(every) >= -0.1)
