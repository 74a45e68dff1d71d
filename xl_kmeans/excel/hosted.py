"""A worksheet function's call, as every live host makes it."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.functions.arguments import Argument, Rows
from xl_kmeans.tables.addresses import parse_area


def evaluate(name: str, values: Sequence[Any], addresses: Sequence[str]) -> Rows:
    """Return the cells that a call shows. An argument's address is empty unless it is a range."""
    return FUNCTIONS[name].cells(_arguments(values, addresses))


def explanation(name: str, values: Sequence[Any], addresses: Sequence[str]) -> str:
    """Return what a call did, or why it failed, with a line for each note."""
    return "\n".join(FUNCTIONS[name].notes(_arguments(values, addresses)))


def _arguments(values: Sequence[Any], addresses: Sequence[str]) -> list[Argument]:
    places = zip_longest(values, addresses[: len(values)], fillvalue="")
    return [_argument(*pair) for pair in places]


def _argument(values: Any, address: str) -> Argument:
    """Return one argument. After a ^ the address is a table's body, and its header row is sent."""
    area = parse_area(address.removeprefix("^"))
    return Argument(values[1:], area, values[0]) if "^" in address else Argument(values, area)
