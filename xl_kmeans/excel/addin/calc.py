"""LibreOffice Calc: modules in the user's Standard library, a menu and a toolbar.

A cell can call only Standard, which is the one library that is always loaded. Macros there are the
user's own, and so run whatever the macro security is.
"""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from xl_kmeans.errors import InputError
from xl_kmeans.excel.addin import calc_menu, wrappers
from xl_kmeans.excel.addin.bridge_home import INSTALL_AGAIN, BridgeHome
from xl_kmeans.excel.addin.hosts import Finding
from xl_kmeans.excel.addin.sources import modules_in
from xl_kmeans.files.faults import reading
from xl_kmeans.files.package import Element, parse_xml

FIRST_STEP = (
    "Start Calc, and open the K-means menu, or enter =KMEANS_ASSIGN(A1:D200;3) with "
    "Ctrl+Shift+Enter."
)

_LIBRARY, _SCRIPT = "http://openoffice.org/2000/library", "http://openoffice.org/2000/script"
_MARKER = "Part of xl-kmeans. Its install and uninstall replace this module."
_GET_CALC = (
    "Install LibreOffice Calc from your system's packages or libreoffice.org. A Flatpak or "
    "Snap cannot start your Python."
)


def install() -> Path:
    home, modules = _home(), _modules()
    if '"' in str(home.folder):
        raise InputError(
            f"Calc cannot start a script in {home.folder}, because of its quotation mark."
        )
    _require_closed()
    if not _index().exists():
        _make_profile()
    for name in modules:
        if _module_path(name).exists() and not _is_ours(_module_path(name)):
            raise InputError(
                f"You have a macro module called {name}. Rename it, and install again."
            )
    home.install()
    _require_closed()
    _replace(modules)
    return _index().parent


def uninstall() -> Path | None:
    was_installed = any(map(_is_ours, _index().parent.glob("KMeans*.xba")))
    if _index().exists():
        _require_closed()
        _replace({})
    _home().uninstall()
    return _index().parent if was_installed else None


def examine() -> Iterator[Finding]:
    if program := _program():
        yield Finding("ok", f"LibreOffice is installed: {program}")
    else:
        yield Finding("failed", "LibreOffice was not found.", _GET_CALC)
    expected, folder = _modules(), _index().parent
    found = {path.stem: _xml(path).text for path in folder.glob("KMeans*.xba") if _is_ours(path)}
    if not found:
        yield Finding("failed", f"The add-in is not installed: {folder}", INSTALL_AGAIN)
        return
    listed = {each.get(f"{{{_LIBRARY}}}name") for each in _xml(_index())}
    if found != expected or not listed >= found.keys():
        yield Finding("failed", "The add-in was edited, or is from another version.", INSTALL_AGAIN)
    else:
        yield Finding("ok", f"The add-in is installed: {folder}")
    settings = _xml(_settings()) if _settings().exists() else None
    if settings is None or not calc_menu.items_in(settings):
        yield Finding("failed", "The K-means menu and toolbar are gone.", INSTALL_AGAIN)
    elif settings.xpath("item/prop[@*='DisableMacrosExecution'][value='true']"):
        yield Finding(
            "failed",
            "All macros are switched off in LibreOffice.",
            "Ask whoever manages this computer.",
        )
    yield from _home().examine()


def _home() -> BridgeHome:
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
    return BridgeHome(Path(data, "xl-kmeans"), knows_parent=True)


def _profile() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "libreoffice", "4")


def _index() -> Path:
    return _profile() / "user" / "basic" / "Standard" / "script.xlb"


def _settings() -> Path:
    return _profile() / "user" / "registrymodifications.xcu"


def _module_path(name: str) -> Path:
    return _index().with_name(f"{name}.xba")


def _program() -> str | None:
    opt = (str(each) for each in sorted(Path("/opt").glob("libreoffice*/program/soffice")))
    return next(filter(None, map(shutil.which, ("soffice", "libreoffice", *opt))), None)


def _modules() -> dict[str, str]:
    modules = modules_in("shared/*.bas", "bridge/*.bas", "calc/*.bas")
    modules |= {"KMeansFunctions": wrappers.functions_module(), "KMeansLaunch": _home().module}
    return {name: f"Option VBASupport 1\n' {_MARKER}\n{text}" for name, text in modules.items()}


def _is_ours(module: Path) -> bool:
    return _MARKER.encode() in module.read_bytes()


def _make_profile() -> None:
    program = _program()
    if program is None:
        raise InputError(f"LibreOffice was not found. {_GET_CALC}")
    subprocess.run(
        [program, "--headless", "--terminate_after_init"],
        capture_output=True,
        check=False,
        timeout=120,
    )
    if not _index().exists():
        raise InputError(f"LibreOffice keeps no settings in {_profile()}. {_GET_CALC}")


def _require_closed() -> None:
    """Raise InputError if LibreOffice is open: on exit it would write its old menus over ours."""
    # The lock alone proves nothing, since a crash leaves it behind.
    if (_profile() / ".lock").exists():
        running = subprocess.run(
            ["pgrep", "-u", str(_profile().stat().st_uid), "-x", "soffice.bin"],
            capture_output=True,
            check=False,
        )
        if running.stdout:
            raise InputError("LibreOffice is open. Close all of its windows, and try again.")


def _replace(modules: dict[str, str]) -> None:
    """Replace our modules and menu with these modules and a new menu, or with nothing."""
    index, key = _xml(_index()), f"{{{_LIBRARY}}}name"
    old = {path.stem for path in _index().parent.glob("KMeans*.xba") if _is_ours(path)}
    settings = _xml(_settings()) if _settings().exists() else calc_menu.no_settings()
    # New files come first, so that the index never names one that is absent.
    for name, text in modules.items():
        names = {f"{{{_SCRIPT}}}name": name, f"{{{_SCRIPT}}}language": "StarBasic"}
        module = etree.Element(f"{{{_SCRIPT}}}module", names, {"script": _SCRIPT})
        module.text = text
        _save(module, _module_path(name))
    for entry in [each for each in index if each.get(key) in {*old, *modules}]:
        index.remove(entry)
    for name in modules:
        etree.SubElement(index, f"{{{_LIBRARY}}}element", {key: name})
    _save(index, _index())
    for name in old - modules.keys():
        _module_path(name).unlink()
    for item in calc_menu.items_in(settings):
        settings.remove(item)
    if modules:
        settings.extend(calc_menu.new_items(settings))
    _save(settings, _settings())


def _xml(path: Path) -> Element:
    with reading(path):
        return parse_xml(path.read_bytes())


def _save(root: Element, path: Path) -> None:
    """Replace a file in one step, keeping its permissions."""
    content = etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8")
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(content)
    if path.exists():
        shutil.copymode(path, file.name)
    os.replace(file.name, path.resolve())
