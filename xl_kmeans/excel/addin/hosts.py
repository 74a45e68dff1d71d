"""What installing and checking have in common on every system."""

import subprocess
from pathlib import Path
from typing import Literal, NamedTuple

from xl_kmeans.errors import InputError
from xl_kmeans.progress import announce

NOT_IMPORTABLE = (
    "The spreadsheet starts Python without PYTHONPATH or an activated environment, so install "
    "xl-kmeans with pip into the Python that you run it from."
)
ROWS, LABELS = ((1.0, 2.0), (1.0, 3.0), (9.0, 8.0), (8.0, 9.0)), ((1,), (1,), (2,), (2,))
"""The data of a trial call, and the clusters that it must give."""


class Finding(NamedTuple):
    verdict: Literal["ok", "warning", "failed"]
    text: str
    cure: str = ""


def warm_up(command: list[str], prelude: str = "") -> None:
    announce("Compiling, so that the first formula is quick")
    code = f"{prelude}from xl_kmeans.excel.addin.warm_up import warm_up; warm_up()"
    if failure := run_python(command, code):
        raise InputError(f"{failure} {NOT_IMPORTABLE}")


def run_python(command: list[str], code: str) -> str | None:
    """Run the code, and return a sentence on why it failed, or None if it worked."""
    run = subprocess.run(
        [*command, "-c", code],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    cause = last_line(run.stderr) or f"exit code {run.returncode}"
    return f"Python failed: {cause}." if run.returncode else None


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The folder {folder} could not be made: {error.strerror}.") from None
