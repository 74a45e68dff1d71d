"""A worksheet function's call, as every live host makes it."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.functions.arguments import Argument, Rows
from xl_kmeans.tables.addresses import parse_area


def evaluate(name: str, values: Sequence[Any], addresses: Sequence[str]) -> Rows:
    """Each argument's address is empty unless it is a range."""
    places = zip_longest(values, addresses[: len(values)], fillvalue="")
    return FUNCTIONS[name].cells([_argument(*pair) for pair in places])


def _argument(values: Any, address: str) -> Argument:
    """A ^ marks the body of an Excel table, whose values then begin with its header row."""
    area = parse_area(address.removeprefix("^"))
    return Argument(values[1:], area, values[0]) if "^" in address else Argument(values, area)
