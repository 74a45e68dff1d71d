"""Excel for Mac: the add-in in its start-up folder, and the script that its sandbox lets it run."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from xl_kmeans.errors import InputError
from xl_kmeans.excel.addin.bridge_home import INSTALL_AGAIN, BridgeHome
from xl_kmeans.excel.addin.build import ADDIN_NAME, excel_modules, modules_of, write_addin
from xl_kmeans.excel.addin.hosts import Finding, make_folder
from xl_kmeans.excel.addin.sources import WORKBOOK, modules_in
from xl_kmeans.files.destination import Destination
from xl_kmeans.files.faults import reading

FIRST_STEP = (
    "Start Excel, open the K-means tab, and press Self-test. Formulas on a Mac are experimental."
)

_APPLESCRIPT = WORKBOOK / "mac" / "xl_kmeans.applescript"
_NO_EXCEL = "Install Excel for Mac, start it once, and try again."


def install() -> Path:
    if not _sandbox().is_dir():
        raise InputError(f"Excel's own folder was not found. {_NO_EXCEL}")
    home, addin = _home(), _addin()
    try:
        home.install()
        for folder in (addin.parent, _script().parent):
            make_folder(folder)
        shutil.copyfile(_APPLESCRIPT, _script())
        # Excel loads whatever is in its start-up folder, even a temporary file.
        Destination(home.folder / ADDIN_NAME).write(partial(write_addin, modules())).replace(addin)
    except PermissionError as refusal:
        raise InputError(
            f"macOS refused access to {refusal.filename}. Let your terminal use other apps' data, "
            "under Privacy & Security, and try again."
        ) from None
    return addin


def uninstall() -> Path | None:
    was_installed = _addin().exists()
    for path in (_addin(), _script()):
        path.unlink(missing_ok=True)
    _home().uninstall()
    return _addin() if was_installed else None


def examine() -> Iterator[Finding]:
    if not _sandbox().is_dir():
        yield Finding("failed", "Excel's own folder was not found.", _NO_EXCEL)
    try:
        with reading(_addin()):
            is_current = modules().items() <= modules_of(_addin()).items()
    except InputError:
        state = "is damaged" if _addin().exists() else "is not installed"
        yield Finding("failed", f"The add-in {state}: {_addin()}", INSTALL_AGAIN)
        return
    if is_current:
        yield Finding("ok", f"The add-in is installed: {_addin()}")
    else:
        yield Finding("failed", "The add-in is from another version of xl-kmeans.", INSTALL_AGAIN)
    if not (_script().is_file() and _script().read_bytes() == _APPLESCRIPT.read_bytes()):
        yield Finding(
            "failed", f"Excel's script is gone, or has changed: {_script()}", INSTALL_AGAIN
        )
    yield from _home().examine()


def modules() -> dict[str, str]:
    return (
        excel_modules() | modules_in("bridge/*.bas", "mac/*.bas") | {"KMeansLaunch": _home().module}
    )


def _sandbox() -> Path:
    return Path.home() / "Library/Containers/com.microsoft.Excel/Data"


def _home() -> BridgeHome:
    return BridgeHome(_sandbox() / "xl-kmeans", knows_parent=False)


def _script() -> Path:
    return Path.home() / "Library/Application Scripts/com.microsoft.Excel" / _APPLESCRIPT.name


def _addin() -> Path:
    office = Path.home() / "Library/Group Containers/UBF8T346G9.Office"
    return office / "User Content.localized/Startup.localized/Excel" / ADDIN_NAME
