"""Checks each link between Excel and Python, and names the cure for any that is broken."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from xl_kmeans.errors import InputError
from xl_kmeans.excel.addin import registry, windows_setup
from xl_kmeans.excel.addin.build import addin_modules, launch_of, modules_of
from xl_kmeans.excel.addin.connection import StartError, connected
from xl_kmeans.excel.addin.hosts import LABELS, NOT_IMPORTABLE, ROWS, Finding, run_python
from xl_kmeans.excel.addin.launch import Launch
from xl_kmeans.excel.server import LOG_NAME, own_folder
from xl_kmeans.files.faults import reading

_INSTALL_AGAIN = "Close Excel, and run xl-kmeans addin install."


def examine() -> Iterator[Finding]:
    path = windows_setup.installed_addin()
    yield from _excel()
    if windows_setup.is_store_python():
        yield Finding(
            "failed", "This Python is from the Microsoft Store.", windows_setup.STORE_PYTHON
        )
    try:
        with reading(path):
            modules = modules_of(path)
            launch = launch_of(modules)
    except InputError:
        state = "is damaged" if path.exists() else "is not installed"
        yield Finding("failed", f"The add-in {state}: {path}", _INSTALL_AGAIN)
        return
    yield Finding("ok", f"The add-in is installed: {path}")
    yield Finding(
        "ok",
        "It reads no settings file and no workbook's path, so xlwings.conf (blank lines and all) "
        "and workbooks on OneDrive or SharePoint cannot affect it.",
    )
    yield from _python(launch)
    yield from _versions(launch, modules)
    if launch.python.exists() and launch.dll(64).exists():
        yield _round_trip(launch)


def _excel() -> Iterator[Finding]:
    program = registry.excel_program()
    if registry.is_store_office() or "\\windowsapps\\" in str(program).lower():
        yield Finding(
            "failed",
            "Office is the Microsoft Store edition, which cannot reach a Python server.",
            "Uninstall it, and install the ordinary edition from your Microsoft account.",
        )
    elif program:
        yield Finding("ok", f"Excel is installed: {program}")
    else:
        cure = "Install Excel for Windows, or use xl-kmeans calc on saved files."
        yield Finding("warning", "Excel was not found.", cure)
    if registry.blocks_child_processes():
        yield Finding(
            "failed",
            "Microsoft Defender stops Office from starting other programs, Python included.",
            "Ask your IT staff to exclude this Python from the attack surface reduction rule "
            f"{registry.CHILD_PROCESS_RULE}. Until then, use xl-kmeans calc on saved files.",
        )
    if registry.blocks_addins():
        yield Finding(
            "warning",
            "Excel's Trust Center may refuse this add-in, which is not signed.",
            "Allow trusted locations and unsigned add-ins under File > Options > Trust Center, or "
            "ask your IT staff to.",
        )


def _python(launch: Launch) -> Iterator[Finding]:
    if not launch.python.exists():
        yield Finding("failed", f"The add-in's Python is gone: {launch.python}", _INSTALL_AGAIN)
        return
    yield Finding("ok", f"It starts Python with: {launch.command}")
    for folder in {os.environ.get(name) for name in ("OneDrive", "OneDriveCommercial")}:
        if folder and launch.python.resolve().is_relative_to(Path(folder).resolve()):
            yield Finding(
                "warning",
                "That Python is in OneDrive, which may keep its files online only.",
                "Mark its folder Always keep on this device, or install outside OneDrive.",
            )


def _versions(launch: Launch, modules: dict[str, str]) -> Iterator[Finding]:
    try:
        ours = Launch.of_this_python()
    except InputError as fault:
        yield Finding("failed", "Excel could not start the Python that runs this.", str(fault))
        return
    if launch.command != ours.command:
        cure = f"If you meant Excel to use this one: {_INSTALL_AGAIN}"
        yield Finding("warning", "That is not the Python that runs this command.", cure)
    elif launch.xlwings_version != ours.xlwings_version:
        versions = f"xlwings {launch.xlwings_version}, but {ours.xlwings_version} is installed"
        yield Finding("failed", f"The add-in was built for {versions}.", _INSTALL_AGAIN)
        return
    elif not addin_modules(launch).items() <= modules.items():
        yield Finding("failed", "The add-in is from another version of xl-kmeans.", _INSTALL_AGAIN)
    # Excel may be 32-bit whatever Python is.
    if absent := [dll for dll in map(launch.dll, (32, 64)) if not dll.exists()]:
        yield Finding(
            "failed", f"The DLL was not found: {absent[0]}", windows_setup.REINSTALL_XLWINGS
        )
    else:
        yield Finding("ok", f"The DLLs of xlwings {launch.xlwings_version} are in place.")


def _round_trip(launch: Launch) -> Finding:
    began = time.perf_counter()
    try:
        with connected(launch) as server:
            labels = server.call("xl_kmeans.excel.udfs", "KMEANS_ASSIGN", [ROWS, 2.0])
            seconds = time.perf_counter() - began
    except StartError as refusal:
        return _why_not_started(launch, str(refusal).splitlines()[0])
    except Exception as fault:  # a DLL that will not load, or an error over COM
        otherwise = "If that fails, ask IT staff whether the DLL is blocked."
        cure = f"{windows_setup.REINSTALL_XLWINGS} {otherwise}"
        return Finding("failed", f"The call to Python failed: {fault}", cure)
    if labels != LABELS:
        cure = f"Reinstall xl-kmeans. The cause is in {own_folder() / LOG_NAME}."
        return Finding("failed", f"KMEANS_ASSIGN gave {labels}.", cure)
    return Finding("ok", f"KMEANS_ASSIGN answered through the DLL and COM in {seconds:.1f} s.")


def _why_not_started(launch: Launch, refusal: str) -> Finding:
    if failure := run_python(launch.console_command, windows_setup.LOAD_SERVER):
        return Finding("failed", failure, NOT_IMPORTABLE)
    return Finding(
        "failed",
        f"Python works here, but not as Excel starts it. {refusal}",
        "If this is a conda environment that needs activating, install into a virtual environment "
        "(python -m venv) instead. Otherwise, ask IT staff whether security software blocks it.",
    )
