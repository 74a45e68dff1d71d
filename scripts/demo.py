"""Sets everything up in .venv, and runs xl-kmeans demo."""

import sys

from environment import run_installed

sys.exit(run_installed("", "-m", "xl_kmeans", "demo", *sys.argv[1:]))
