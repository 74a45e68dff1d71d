"""Settings typed as text, such as "metric=cosine; seed=7", in a formula or a button's dialog."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from xl_kmeans.errors import InputError
from xl_kmeans.grade_scheme import HELP as GRADING
from xl_kmeans.method_settings import TextSettings
from xl_kmeans.settings import RowSettings, Settings, checked_decimal, checked_header, requested_k
from xl_kmeans.wording import quoted

_NAMES = ["k", "show", "text", "header", "decimal", *GRADING]
_NAMES += [each.name.replace("_", "[-_]") for each in fields(TextSettings)]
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


@dataclass(frozen=True, eq=False)
class Request:
    """All that a user says about a clustering, apart from its cells."""

    k: int | None
    settings: Settings
    reading: Reading

    @classmethod
    def checked(cls, pairs: Pairs, kind: type[Settings] = Settings) -> "Request":
        reading, given = split_reading(pairs)
        return cls(requested_k(given.pop("k", None)), kind.checked(given), reading)

    def refuse_k(self) -> None:
        """For a request to choose it."""
        if self.k is not None:
            raise InputError("k is what is being chosen. Give k_max to limit the values tried.")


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


def beside_model(given: dict[str, Any]) -> RowSettings:
    """Return the settings for scoring, which only say which rows to score."""
    for name in given.keys() - RowSettings().in_use().keys():
        raise InputError(f"{quoted(name)} cannot be set here: the model has its own settings.")
    return RowSettings.checked(given)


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
