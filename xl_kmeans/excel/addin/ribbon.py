"""The ribbon's buttons and their VBA subs, written from the catalogue."""

from lxml import etree

from xl_kmeans.catalogue import BUTTONS, Button
from xl_kmeans.catalogue.declaration import Group
from xl_kmeans.files.package import Element, parse_xml, sibling_tag

_SUB = """
Public Sub {name}()
    {call}
End Sub
"""


def with_buttons(template: bytes) -> Element:
    """Return the ribbon, with each declared button in its group."""
    ribbon = parse_xml(template)
    groups = ribbon.findall(".//{*}group")
    for button in _in_order():
        group = groups[button.place[0]]
        attributes = {
            "id": f"kmeans{button.action.title()}",
            "label": button.label,
            "size": "normal" if button.place[0] is Group.OTHER_METHODS else "large",
            "imageMso": button.icon,
            "onAction": "KMeansRibbon.OnButton",
            "tag": f"KMeansButtons.{_sub_name(button)}",
            "supertip": button.tip,
        }
        etree.SubElement(group, sibling_tag(group, "button"), attributes)
    return ribbon


def button_subs() -> str:
    """Return the VBA that ends the module KMeansButtons."""
    return "".join(_SUB.format(name=_sub_name(each), call=_call(each)) for each in _in_order())


def _in_order() -> list[Button]:
    return sorted((button for _, button in BUTTONS.values()), key=lambda button: button.place)


def _sub_name(button: Button) -> str:
    return f"{button.action.title()}Selection"


def _call(button: Button) -> str:
    if button.question:
        return f'AskAndPerform "{button.action}"'
    return f'Performed "{button.action}", ""'
