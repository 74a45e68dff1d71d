"""Excel for Windows: the add-in goes in Excel's start-up folder, which it trusts."""

import shutil
from functools import partial
from pathlib import Path

from xl_kmeans.errors import InputError
from xl_kmeans.excel.addin import hosts, windows_doctor, windows_setup
from xl_kmeans.excel.addin.build import ADDIN_NAME, addin_modules, write_addin
from xl_kmeans.excel.addin.launch import Launch
from xl_kmeans.excel.server import own_folder
from xl_kmeans.files.destination import Destination

FIRST_STEP = "Start Excel, and type =KMEANS_ASSIGN(A1:D200,3) or open the K-means tab."
_CLOSE_EXCEL = "Excel has the add-in open. Close every Excel window, and try again."

examine = windows_doctor.examine


def modules() -> dict[str, str]:
    return addin_modules(Launch.of_this_python())


def install() -> Path:
    path, launch = windows_setup.installed_addin(), Launch.of_this_python()
    if windows_setup.is_store_python():
        raise InputError(windows_setup.STORE_PYTHON)
    if not launch.dll(64).exists():
        raise InputError(f"xlwings lacks its DLL. {windows_setup.REINSTALL_XLWINGS}")
    shutil.rmtree(own_folder(), ignore_errors=True)
    hosts.warm_up(launch.console_command, windows_setup.LOAD_SERVER)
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
    """Remove the add-in, and return its path if it was installed."""
    path = windows_setup.installed_addin()
    shutil.rmtree(own_folder(), ignore_errors=True)
    try:
        path.unlink()
    except FileNotFoundError:
        return None
    except PermissionError:
        raise InputError(_CLOSE_EXCEL) from None
    return path
