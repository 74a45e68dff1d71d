"""Every analysis, each declared in a file of its own.

The commands, macros, dialogs, ribbon, menu, VBA subs and warm-up all come from these declarations.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from xl_kmeans.catalogue.declaration import Analysis, Button

__all__ = ["ANALYSES", "BUTTONS", "Analysis", "Button"]

_FOUND = [
    import_module(f"{__name__}.{module.name}").ANALYSIS
    for module in iter_modules(__path__)
    if module.name != "declaration"
]
ANALYSES: list[Analysis[Any]] = sorted(_FOUND, key=lambda analysis: analysis.buttons[0].place)
BUTTONS: dict[str, tuple[Analysis[Any], Button]] = {
    button.action: (analysis, button) for analysis in ANALYSES for button in analysis.buttons
}
