"""The command with its full report, against scripts that write only the rows (whole processes)"""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.common import SEED, verdict
from benchmarks.processes import whole_process, write_table
from tests.support.samples import blobs

K = 5

PANDAS = f"""
import shutil, sys
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler

source, output = sys.argv[1:]
table = pd.read_excel(source, engine="openpyxl")
scaled = StandardScaler().fit_transform(table)
model = KMeans({K}, random_state=0).fit(scaled)
table["Cluster"], table["Distance"] = model.labels_ + 1, model.transform(scaled).min(axis=1)
shutil.copy(source, output)
with pd.ExcelWriter(output, mode="a", engine="openpyxl") as writer:
    table.to_excel(writer, sheet_name="Rows", index=False)
"""
TUNED = f"""
import sys
import numpy as np
import xlsxwriter
from python_calamine import CalamineWorkbook
from sklearn.cluster import KMeans

source, output = sys.argv[1:]
header, *rows = CalamineWorkbook.from_path(source).get_sheet_by_index(0).to_python()
values = np.array(rows)
scaled = (values - values.mean(axis=0)) / values.std(axis=0)
model = KMeans({K}, random_state=0).fit(scaled)
table = np.column_stack([values, model.labels_ + 1, model.transform(scaled).min(axis=1)])
with xlsxwriter.Workbook(output, dict(constant_memory=True)) as book:
    sheet = book.add_worksheet("Rows")
    sheet.write_row(0, 0, [*header, "Cluster", "Distance"])
    write = sheet.write_number
    for row, cells in enumerate(table.tolist(), 1):
        for column, cell in enumerate(cells):
            write(row, column, cell)
"""


def _jobs(folder: Path, rows: int) -> dict[str, list[str | Path]]:
    source, output = folder / "table.xlsx", folder / "result.xlsx"
    write_table(source, blobs(rows, 10, K, 1.5, SEED))
    return {
        "xl-kmeans": ["-m", "xl_kmeans", "cluster", source, "-k", str(K), "-o", output, "--force"],
        "pandas": ["-c", PANDAS, source, output],
        "tuned": ["-c", TUNED, source, output],
    }


def _compare(folder: Path, rows: int) -> list[tuple[float, float]]:
    found = []
    for name, job in _jobs(folder, rows).items():
        seconds, megabytes = whole_process(job, 1 if name == "pandas" and rows > 10_000 else 3)
        print(f"{rows:>7} rows  {name:<10} {seconds:6.2f} s {megabytes:6.0f} MB")
        found.append((seconds, megabytes))
    return found


def _first_run(folder: Path) -> float:
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "empty cache")):
        return whole_process(_jobs(folder, 200)["xl-kmeans"], 1)[0]


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (small, _), (script, _), _ = _compare(Path(folder), 200)
        first = _first_run(Path(folder))
        (ours, memory), (plain, their_memory), (tuned, _) = _compare(Path(folder), 100_000)
    verdict("200 rows no slower than pandas", f"{script / small:.1f} times", small <= script)
    measured = f"{first:.1f} s, {first / script:.1f} times its time"
    verdict("the first run ever in under 15 times its time", measured, first < 15 * script)
    verdict("2.5 times the tuned script", f"{tuned / ours:.1f} times", tuned >= 2.5 * ours)
    verdict("10 times the pandas script", f"{plain / ours:.1f} times", plain >= 10 * ours)
    verdict("half its memory", f"{memory / their_memory:.0%}", 2 * memory <= their_memory)
