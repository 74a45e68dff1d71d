"""Checks that turn what a user gave, perhaps as text, into a setting's value."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from xl_kmeans.errors import InputError
from xl_kmeans.wording import quoted

MOST_CLUSTERS = 1_000

Check = Callable[[str, Any], Any]
"""Takes a setting's name and its value; returns the value in its usual type."""


def as_given(_name: str, value: Any) -> Any:
    return value


def is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def as_number(value: Any) -> float:
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def whole_number(low: int, high: int) -> Check:
    def check(name: str, value: Any) -> int:
        number = as_number(value)
        if not (number.is_integer() and low <= number <= high):
            raise InputError(
                f"{name} must be a whole number from {low:,} to {high:,}, not {quoted(value)}."
            )
        return int(number)

    return check


def number_from(low: float, high: float = math.inf) -> Check:
    def check(name: str, value: Any) -> float:
        number = as_number(value)
        if not (low <= number <= high and math.isfinite(number)):
            span = (
                f"that is {low:g} or more" if high == math.inf else f"from {low:g} to {high:,.0f}"
            )
            raise InputError(f"{name} must be a number {span}, not {quoted(value)}.")
        return number

    return check


def one_of(*choices: str) -> Check:
    def check(name: str, value: Any) -> str:
        word = str(value).strip().lower()
        if word not in choices:
            raise InputError(f"{name} must be one of {', '.join(choices)}; not {quoted(value)}.")
        return word

    return check


def column_names(name: str, value: Any) -> tuple[str, ...]:
    names = tuple(map(str, value)) if is_list(value) else (str(value),)
    if not any(each.strip() for each in names):
        raise InputError(f"{name} is empty. Name at least one column, or leave the setting out.")
    return names


def checked_k(k: Any) -> int:
    return int(whole_number(1, MOST_CLUSTERS)("k", k))


def checked_header(header: Any) -> bool | None:
    return checked_yes("header", header)


def checked_yes(name: str, value: Any) -> bool | None:
    if value is None:
        return None
    word = str(value).strip().lower().removesuffix(".0")
    if word not in ("true", "yes", "1", "false", "no", "0"):
        raise InputError(f"{name} must be True or False, not {quoted(value)}.")
    return word in ("true", "yes", "1")


def checked_decimal(decimal: Any) -> str | None:
    if decimal not in (None, ".", ","):
        raise InputError(f'decimal must be "." or ",", not {quoted(decimal)}.')
    return None if decimal is None else str(decimal)
