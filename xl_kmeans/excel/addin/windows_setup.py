"""What the install and the doctor both know about the set-up on Windows."""

import os
import sys
from pathlib import Path

from xl_kmeans.excel.addin.build import ADDIN_NAME

LOAD_SERVER = "from xl_kmeans.excel.server import load; load(); "
REINSTALL_XLWINGS = "Run pip install --force-reinstall xlwings, then xl-kmeans addin install."
STORE_PYTHON = (
    "Python from the Microsoft Store hides the files that it writes from Excel. Install Python "
    "from python.org, and xl-kmeans with that."
)


def installed_addin() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART", ADDIN_NAME)


def is_store_python() -> bool:
    return "windowsapps" in map(str.lower, Path(sys.base_prefix).parts)
