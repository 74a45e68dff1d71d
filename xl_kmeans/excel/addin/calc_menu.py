"""Calc's K-means menu and toolbar, made from the ribbon's buttons; and its macro on opening."""

import re

from lxml import etree

from xl_kmeans.excel.addin.sources import ribbon
from xl_kmeans.files.package import Element

_REGISTRY = "http://openoffice.org/2001/registry"
_NAME, _CALC = "xl_kmeans", "com.sun.star.sheet.SpreadsheetDocument"
_ON_TOOLBAR = "Cluster", "Animate", "Back", "Step", "Stop"
_EVENTS, _ON_OPENING = (
    "Events/ApplicationEvents/Bindings",
    ("OnLoad", "OnViewCreated", "OnLoadFinished"),
)
_OURS = re.compile(rf"(?s)(?:Addons|WindowState).*{_NAME}|{_EVENTS}.*Standard\.KMeansLinks\.")
_SEPARATOR = {"URL": "private:separator"}


def no_settings() -> Element:
    return etree.Element(f"{{{_REGISTRY}}}items", nsmap={"oor": _REGISTRY})


def items_in(settings: Element) -> list[Element]:
    """Ours, however LibreOffice has since rewritten them."""
    return [item for item in settings if _OURS.search(etree.tostring(item).decode())]


def new_items(settings: Element) -> list[Element]:
    """For settings that have none of ours."""
    entries: list[dict[str, str]] = []
    for group in ribbon().iterfind(".//{*}group"):
        for button in group.iterfind("{*}button"):
            macro = button.get("tag", "KMeansPlayer.StopAnimation")
            entries.append(
                {"URL": _address(macro), "Title": button.get("label", ""), "Context": _CALC}
            )
        entries.append(_SEPARATOR)
    items = no_settings()
    menu = _node(
        _item(items, "Addons/AddonUI/OfficeMenuBar"), _NAME, {"Title": "K-means", "Context": _CALC}
    )
    _add_entries(etree.SubElement(menu, "node", {f"{{{_REGISTRY}}}name": "Submenu"}), entries[:-1])
    toolbar = _node(_item(items, "Addons/AddonUI/OfficeToolBar"), _NAME, {})
    _add_entries(toolbar, [each for each in entries if each.get("Title") in _ON_TOOLBAR])
    _node(
        _item(items, "UI.CalcWindowState/UIElements/States"),
        f"private:resource/toolbar/addon_{_NAME}",
        {"UIName": "K-means"},
    )
    # An event runs one macro only, so the user's own keep theirs.
    bindings = "".join(
        etree.tostring(item).decode()
        for item in settings
        if _EVENTS in item.get(f"{{{_REGISTRY}}}path", "")
    )
    free = [event for event in _ON_OPENING if not re.search(rf"\b{event}\b", bindings)]
    if free:
        _node(_item(items, _EVENTS), free[0], {"BindingURL": _address("KMeansLinks.MendLinks")})
    return list(items)


def _address(macro: str) -> str:
    return f"vnd.sun.star.script:Standard.{macro}?language=Basic&location=application"


def _item(items: Element, path: str) -> Element:
    return etree.SubElement(
        items, "item", {f"{{{_REGISTRY}}}path": f"/org.openoffice.Office.{path}"}
    )


def _add_entries(holder: Element, entries: list[dict[str, str]]) -> None:
    for at, entry in enumerate(entries):
        _node(holder, f"m{at:02}", entry)


def _node(holder: Element, name: str, values: dict[str, str]) -> Element:
    node = etree.SubElement(
        holder, "node", {f"{{{_REGISTRY}}}name": name, f"{{{_REGISTRY}}}op": "replace"}
    )
    for key, value in values.items():
        prop = etree.SubElement(
            node, "prop", {f"{{{_REGISTRY}}}name": key, f"{{{_REGISTRY}}}op": "fuse"}
        )
        etree.SubElement(prop, "value").text = value
    return node
