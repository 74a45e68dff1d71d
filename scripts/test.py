"""Sets everything up in .venv, and runs the tests. Arguments go to pytest."""

import sys

from environment import ROOT, run_installed

sys.exit(run_installed("[test]", "-m", "pytest", *sys.argv[1:], folder=ROOT))
