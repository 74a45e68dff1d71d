"""Sets up the project's virtual environment, with nothing but Python to start from."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def run_installed(extras: str, *arguments: str, folder: Path | None = None) -> int:
    """Install the project with some extras, then run its Python. Return the exit code."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before anything checks that)
        sys.exit("xl-kmeans needs Python 3.11 or later.")
    python = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
    print(f"Setting up {PROGRAMS.parent}...", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(PROGRAMS.parent, with_pip=True)
    install = [python, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    return subprocess.call(install, cwd=ROOT) or subprocess.call([python, *arguments], cwd=folder)
