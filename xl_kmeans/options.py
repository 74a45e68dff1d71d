"""Settings typed as text, such as "metric=cosine; seed=7", in a formula or a button's dialog."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from xl_kmeans.errors import InputError
from xl_kmeans.method_settings import TextSettings
from xl_kmeans.settings import Settings, checked_decimal, checked_header, requested_k
from xl_kmeans.wording import quoted

_NAMES = ["k", "show", "text", "header", "decimal", *(each.name for each in fields(TextSettings))]
# Values hold commas and semicolons too, so a setting begins only where "name=" follows one.
# After a comma or a space the name must be a real one: "a=b" could be the name of a column.
_NEXT_SETTING = re.compile(
    rf"[;\n]\s*(?=[\w-]+ *=)|(?:(?<!=),|\s)\s*(?=(?:{'|'.join(_NAMES)}) *=)", re.I
)
_LONGEST_TEXT = 32_767


@dataclass(frozen=True, eq=False)
class Request:
    """All that a user says about a clustering, apart from its cells."""

    k: int | None
    settings: Settings
    header: bool | None = None
    decimal: str | None = None

    @classmethod
    def checked(
        cls, pairs: Iterable[tuple[str, Any]], kind: type[Settings] = Settings
    ) -> "Request":
        """From names and values. None stands for a value that was left out."""
        given: dict[str, Any] = {}
        for name, value in pairs:
            if value is not None and given.setdefault(name, value) is not value:
                raise InputError(f"{name} is given twice.")
        k, header, decimal = (given.pop(name, None) for name in ("k", "header", "decimal"))
        return cls(
            requested_k(k),
            kind.checked(given),
            checked_header(header),
            checked_decimal(decimal),
        )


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
