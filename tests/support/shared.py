"""Public tables and workbooks. They belong to others, so they lie outside the project."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"
LABELLED_SETS = ("s1", "s3", "a1", "a3", "unbalance", "birch1")

needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="there is no ../shared folder of public files"
)


def public_workbooks():
    return sorted(path for path in SHARED.glob("workbooks/*") if path.suffix != ".tsv")


def labelled_set(name):
    """The points, and the centre of each true cluster."""
    table = pd.read_csv(SHARED / "data" / f"{name}.csv")
    return table[["x", "y"]].to_numpy(float), table.groupby("label").mean().to_numpy()


def finds_every_cluster(centres, truth):
    """Each true centre is the nearest of exactly one found centre, and the other way round."""
    gaps = np.square(centres[:, None] - truth).sum(axis=2)
    return len(set(gaps.argmin(axis=0))) == len(set(gaps.argmin(axis=1))) == len(truth)


def english_courses():
    """Their titles; their titles, summaries and descriptions joined; and their subjects."""
    table = pd.read_csv(SHARED / "data" / "edx_courses.csv").query("language == 'English'")
    parts = table[["title", "summary", "course_description"]].fillna("").to_numpy()
    return table["title"].tolist(), list(map(" ".join, parts)), table["subject"].tolist()
