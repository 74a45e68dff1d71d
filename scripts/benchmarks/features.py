"""Each feature through each interface: times as fast as its peer (cold; warm; warm and large)"""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import xl_kmeans as xk
from benchmarks.common import SEED, range_of, verdict
from benchmarks.one_feature import FEATURES, K
from tests.support.calc import find_calc
from tests.support.samples import blobs, tickets, write_book
from xl_kmeans.excel import udfs

SMALL, LARGE = 200, 20_000
HEADER = ["Name", "Area", "Age", "Income", "Visits", "Tenure", "Returns", "Spend"]


def _rows(count: int, is_text: bool) -> list[list[object]]:
    if is_text:
        return [["Ticket"], *([each] for each in tickets(count, SEED))]
    values = blobs(count, 6, K, 1.5, SEED)
    values[:, -1] = np.exp(values[:, -1] / 3)
    return [HEADER, *([f"N{at}", "NSEW"[at % 4], *row] for at, row in enumerate(values.tolist()))]


def _stored(folder: Path, count: int, is_text: bool) -> Path:
    cells, path = _rows(count, is_text), folder / f"{count}{'_text' if is_text else ''}.xlsx"
    numbers = _rows(SMALL, is_text=False)
    model = xk.kmeans(numbers, K).to_excel(folder / "model.xlsx", overwrite=True)
    given = cells, write_book(path, {"Data": cells}), udfs.KMEANS_MODEL(numbers, K), model
    path.with_suffix(".pickle").write_bytes(pickle.dumps(given))
    return path.with_suffix(".pickle")


def _seconds(*arguments: str | Path) -> np.ndarray:
    command = [sys.executable, "-m", "benchmarks.one_feature", *arguments]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    small, large = json.loads(
        subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    )
    return np.array([small[0], min(small[1:]), min(large)])


def run() -> None:
    interfaces = ["python", "formula", "command", *["macro"] * bool(find_calc())]
    with tempfile.TemporaryDirectory() as folder:
        tables = [
            [_stored(Path(folder), n, text) for n in (SMALL, LARGE)] for text in (False, True)
        ]
        for interface in interfaces:
            found = []
            for name in FEATURES:
                given = tables[name == "text"]
                ours, theirs = (
                    _seconds(name, interface, side, *given) for side in ("ours", "peer")
                )
                found.append(theirs / ours)
                each = (
                    f"{one:7.3f} s {other / one:5.1f}"
                    for one, other in zip(ours, theirs, strict=True)
                )
                print(f"{interface:<8}{name:<11}", "   ".join(each), flush=True)
            for call, ratios in zip(("cold", "warm", "large"), np.array(found).T, strict=True):
                verdict(
                    f"{interface}, {call}, twice the peer", range_of(ratios, 2), min(ratios) >= 2
                )
