"""K-means for spreadsheets. The public calls load on first use, so importing this is instant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from xl_kmeans.errors import InputError as InputError

if TYPE_CHECKING:
    from xl_kmeans.analysis.text.fit import TextFit as TextFit
    from xl_kmeans.api.calls import *  # noqa: F403


def __dir__() -> list[str]:
    return [*import_module("xl_kmeans.api.calls").__all__, "InputError", "TextFit"]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("xl-kmeans")
    if name == "__all__":
        return __dir__()
    if name.startswith("_") or name not in __dir__():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # Only text needs SciPy, which is slow to load.
    home = "analysis.text.fit" if name == "TextFit" else "api.calls"
    globals()[name] = getattr(import_module(f"xl_kmeans.{home}"), name)
    return globals()[name]
