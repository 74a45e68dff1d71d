"""How a sheet says what it is called, and which results it reports."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from xl_kmeans.draft import Page
from xl_kmeans.sheet_names import Listing, Report

Writer = TypeVar("Writer", bound=Callable[[Page, Any, list[str]], None])


class Declared(NamedTuple):
    kinds: tuple[type, ...]
    when: Callable[[Any], object]
    write: Callable[[Page, Any, list[str]], None]


SHEETS: dict[Report | Listing, Declared] = {}


def sheet(
    name: Report | Listing, *kinds: type, when: Callable[[Any], object] = lambda _: True
) -> Callable[[Writer], Writer]:
    """Results of these kinds get the sheet. Its writer takes the page, the result and the notes."""

    def declare(write: Writer) -> Writer:
        SHEETS[name] = Declared(kinds, when, write)
        return write

    return declare
