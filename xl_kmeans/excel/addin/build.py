"""Makes the .xlam from the text sources, for this Python and its xlwings."""

import re
import tempfile
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import IO

from pyopenvba import ExcelFile

from xl_kmeans.excel.addin import wrappers
from xl_kmeans.excel.addin.hosts import make_folder
from xl_kmeans.excel.addin.launch import Launch
from xl_kmeans.excel.addin.sources import DEMO, modules_in, put_modules, ribbon
from xl_kmeans.excel.addin.vba_text import constants_module, text_of_function
from xl_kmeans.files.destination import Destination
from xl_kmeans.files.package import Package

ADDIN_NAME = "xl_kmeans.xlam"
"""Workbooks refer to the add-in by this name, so it must never change."""

_RIBBON_PART = "customUI/customUI14.xml"
_RIBBON_LINK = "http://schemas.microsoft.com/office/2007/relationships/ui/extensibility"


def excel_modules() -> dict[str, str]:
    """Return the VBA modules that are the same on Windows and on a Mac."""
    written = {"KMeansFunctions": wrappers.functions_module(), "KMeansHelp": wrappers.help_module()}
    return modules_in("shared/*.bas", "addin/*.bas", "addin/*.cls") | written


def addin_modules(launch: Launch) -> dict[str, str]:
    """Return the VBA modules of the add-in for Windows."""
    modules = excel_modules() | modules_in("windows/*")
    modules["KMeansWindows"] = modules["KMeansWindows"].replace(
        "{xlwings version}", launch.xlwings_version
    )
    constants = {"LaunchCommand": launch.command, "DllFolder": launch.dll_folder}
    return modules | {"KMeansLaunch": constants_module(constants)}


def build(folder: Path, modules: dict[str, str], overwrite: bool = False) -> list[Path]:
    """Write an add-in, and a copy of the demo workbook."""
    addin, demo = (Destination(folder / name, overwrite) for name in (ADDIN_NAME, DEMO.name))
    make_folder(folder)
    for destination in (addin, demo):
        destination.check(destination.path.suffix)
    return [
        addin.write(partial(write_addin, modules)),
        demo.write(lambda file: file.writelines([DEMO.read_bytes()])),
    ]


def write_addin(modules: dict[str, str], file: IO[bytes]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, ADDIN_NAME)
        with ExcelFile.create_new(path) as addin:
            put_modules(addin, modules)
            addin.vba_project().delete_module("Module1")
            addin.save()
        with path.open("rb") as built:
            package = Package(built)
            package.add(_RIBBON_PART, ribbon(), "application/xml")
            package.relate("", _RIBBON_PART, _RIBBON_LINK)
            properties = package.edit(package.related("", "core-properties")[0])
            for author in properties.iter("{*}creator", "{*}lastModifiedBy"):
                author.text = f"xl-kmeans {version('xl-kmeans')}"
            package.save(file)


def modules_of(addin: Path) -> dict[str, str]:
    """Return the source of each module in a built add-in."""
    with ExcelFile(addin) as file:
        modules = file.vba_project().modules
        return {module.name: module.body.replace("\r\n", "\n") for module in modules}


def launch_of(modules: dict[str, str]) -> Launch:
    command, folder = (
        text_of_function(modules["KMeansLaunch"], name) for name in ("LaunchCommand", "DllFolder")
    )
    return Launch(command, folder, re.findall(r"xlwings64-(.*)\.dll", modules["KMeansWindows"])[0])
