"""The command on 100,000 x 10, against a pandas and scikit-learn script (whole processes)"""

import subprocess
import sys
import tempfile
from pathlib import Path

import xlsxwriter

from benchmarks.common import timed, verdict
from tests.support.samples import blobs

K = 5

PEER = f"""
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

# A child's peak memory starts from its parent's, so the parent must be a small process.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def _measure(arguments: list[str | Path], repeats: int) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    command = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, *arguments]
    seconds, megabytes = timed(lambda: subprocess.check_output(command), repeats)
    return seconds, float(megabytes)


def _compare(folder: Path, rows: int, repeats: int) -> tuple[float, float]:
    source, output = folder / "table.xlsx", folder / "result.xlsx"
    with xlsxwriter.Workbook(source, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Data")
        sheet.write_row(0, 0, [f"Measure {column}" for column in "ABCDEFGHIJ"])
        for row, values in enumerate(blobs(rows, 10, K, 1.5, seed=1).tolist(), 1):
            sheet.write_row(row, 0, values)
    command = ["-m", "xl_kmeans", "cluster", source, "-k", str(K), "-o", output, "--force"]
    ours, theirs = _measure(command, 3), _measure(["-c", PEER, source, output], repeats)
    for name, (seconds, megabytes) in (("xl-kmeans", ours), ("the script", theirs)):
        print(f"{rows:>7} rows  {name:<10} {seconds:6.2f} s {megabytes:6.0f} MB")
    return theirs[0] / ours[0], ours[1] / theirs[1]


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        _compare(Path(folder), 200, repeats=3)
        speed, memory = _compare(Path(folder), 100_000, repeats=2)
    verdict("10 times as fast", f"{speed:.1f} times", speed >= 10)
    verdict("half the memory", f"{memory:.0%}", memory <= 0.5)
