"""Excel for Windows: the add-in goes in Excel's start-up folder, which it trusts."""

import os
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from xl_kmeans.errors import InputError
from xl_kmeans.excel.addin import hosts
from xl_kmeans.excel.addin.build import ADDIN_NAME, addin_modules, write_addin
from xl_kmeans.excel.addin.launch import Launch
from xl_kmeans.excel.server import own_folder
from xl_kmeans.files.destination import Destination


def installed_addin() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART", ADDIN_NAME)


def modules() -> dict[str, str]:
    return addin_modules(Launch.of_this_python())


def install() -> Path:
    path, launch = installed_addin(), Launch.of_this_python()
    if is_store_python():
        raise InputError(STORE_PYTHON)
    if not launch.dll(64).exists():
        raise InputError(f"xlwings lacks its DLL. {REINSTALL_XLWINGS}")
    shutil.rmtree(own_folder(), ignore_errors=True)
    hosts.warm_up(launch.console_command, LOAD_SERVER)
    hosts.make_folder(path.parent)
    # Excel loads whatever is in this folder, even a temporary file, so that is made beside it.
    made = Destination(path.parent.with_name(f"new_{ADDIN_NAME}"), overwrite=True)
    temporary = made.write(partial(write_addin, addin_modules(launch)))
    try:
        temporary.replace(path)
    except PermissionError:
        temporary.unlink()
        raise InputError(_CLOSE_EXCEL) from None
    return path


def uninstall() -> Path | None:
    """The add-in that was removed, if there was one."""
    path = installed_addin()
    shutil.rmtree(own_folder(), ignore_errors=True)
    try:
        path.unlink()
    except FileNotFoundError:
        return None
    except PermissionError:
        raise InputError(_CLOSE_EXCEL) from None
    return path


def examine() -> Iterator[hosts.Finding]:
    from xl_kmeans.excel.addin import windows_doctor

    return windows_doctor.examine()


def is_store_python() -> bool:
    return "windowsapps" in map(str.lower, Path(sys.base_prefix).parts)


FIRST_STEP = "Start Excel, and type =KMEANS_ASSIGN(A1:D200,3) or open the K-means tab."
LOAD_SERVER = "from xl_kmeans.excel.server import load; load(); "
_CLOSE_EXCEL = "Excel has the add-in open. Close every Excel window, and try again."
REINSTALL_XLWINGS = "Run pip install --force-reinstall xlwings, then xl-kmeans addin install."
STORE_PYTHON = (
    "Python from the Microsoft Store hides the files that it writes from Excel. Install Python "
    "from python.org, and xl-kmeans with that."
)
