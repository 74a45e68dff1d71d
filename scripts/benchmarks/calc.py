"""Formulas on 200 rows in a window of Calc, against starting Python and importing scikit-learn"""

import numpy as np

from benchmarks.common import timed, verdict
from benchmarks.processes import whole_process
from tests.support.calc import find_calc, running_calc
from tests.support.desktop import ordinary_user
from tests.support.samples import blobs, write_book
from xl_kmeans.tables.addresses import Area

NAMES = "ASSIGN DISTANCE CENTROIDS SUMMARY SILHOUETTE PROFILE DETAILS NOTES STEPS MODEL"


def _session(user) -> list[float]:
    """The seconds for each formula. The first starts Python."""
    sheets = {"Data": [list("abcd"), *blobs(200, 4, 3).tolist()], "Results": []}
    with running_calc(*find_calc(), user) as calc:
        calc.show(user.owns(write_book(user.home / "book.xlsx", sheets)))

        def enter(at: int, name: str) -> None:
            cells = Area(0, at, 200, at).address()
            calc.enter("Results", cells, f"=KMEANS_{name}(Data.A1:D201;3)")
            assert not calc.text("Results", cells.partition(":")[0]).startswith("#")

        return [timed(lambda pair=pair: enter(*pair))[0] for pair in enumerate(NAMES.split())]


def run() -> None:
    with ordinary_user() as user:
        user.command("addin", "install").check_returncode()
        seconds = np.median([_session(user) for _ in range(3)], axis=0)
    start = whole_process(["-c", "import sklearn"], 5)[0]
    verdict(
        "one formula in one start", f"{seconds[0]:.2f} s against {start:.2f} s", seconds[0] <= start
    )
    verdict("ten in two starts", f"{seconds.sum():.2f} s", seconds.sum() <= 2 * start)
