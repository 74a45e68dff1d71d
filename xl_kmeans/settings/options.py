"""Settings typed as text, such as "metric=cosine; seed=7", in a formula or a button's dialog."""

import re
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, NamedTuple

from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import checked_decimal, checked_header
from xl_kmeans.settings.choosing import ChoiceSettings
from xl_kmeans.settings.grading import GradeSettings
from xl_kmeans.settings.text import TextSettings
from xl_kmeans.wording import quoted

_NAMES = ["show", "text", "header", "decimal"] + [
    each.name.replace("_", "[-_]")
    for kind in (TextSettings, ChoiceSettings, GradeSettings)
    for each in fields(kind)
]
# Values hold commas and semicolons too, so a setting begins only where "name=" follows one.
# After a comma or a space the name must be a real one: "a=b" could be the name of a column.
_NEXT_SETTING = re.compile(
    rf"[;\n]\s*(?=[\w-]+ *=)|(?:(?<!=),|\s)\s*(?=(?:{'|'.join(_NAMES)}) *=)", re.I
)
_LONGEST_TEXT = 32_767


Pairs = Iterable[tuple[str, Any]]
"""Names and values as they were given. None stands for a value that was left out."""


class Reading(NamedTuple):
    """How to read a table, where its own cells leave that open."""

    header: bool | None
    decimal: str | None


def given_once(pairs: Pairs) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for name, value in pairs:
        if value is not None and given.setdefault(name, value) is not value:
            raise InputError(f"{name} is given twice.")
    return given


def split_reading(pairs: Pairs) -> tuple[Reading, dict[str, Any]]:
    """How to read the table, and the other settings."""
    given = given_once(pairs)
    header, decimal = (given.pop(name, None) for name in Reading._fields)
    return Reading(checked_header(header), checked_decimal(decimal)), given


def parse_options(text: str) -> list[tuple[str, str | None]]:
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"The options can be at most {_LONGEST_TEXT:,} characters long.")
    pairs = []
    for piece in _NEXT_SETTING.split(re.sub(r"[^\S\n]+", " ", text)):
        name, equals, value = piece.strip("; \n").partition("=")
        if equals:
            pairs.append((setting_name(name), _unquoted(value.strip()) or None))
        elif name:
            raise InputError(
                f'Write each option as name=value, as in "metric=cosine; seed=7"; '
                f"not {quoted(name)}."
            )
    return pairs


def setting_name(typed: str) -> str:
    return re.sub(r"[- ]", "_", typed.strip().lower())


def _unquoted(value: str) -> str:
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    return value[1:-1] if is_quoted else value
