"""The importance setting: a number for each named column."""

import re
from typing import Any

from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import as_number
from xl_kmeans.wording import quoted

LEAST_IMPORTANCE, MOST_IMPORTANCE = 0.001, 1_000
# A name may hold commas and colons itself, so a pair ends only after a colon and a number.
_PAIR = re.compile(r"([^,;].*?): ?([-+]?(?:\d+(?:[.,]\d+)?|\.\d+)) ?(?:[,;] ?|$)")


class Importance(dict[str, float]):
    """By the name, letter or span of columns. As text, it is written the way that it is typed."""

    def __str__(self) -> str:
        return ", ".join(f"{name}:{number:.15g}" for name, number in self.items())


def checked_importance(name: str, value: Any) -> Importance | None:
    # A pandas Series has items, but is no Mapping.
    pairs = value.items() if hasattr(value, "items") else _typed_pairs(name, value)
    found = Importance()
    for column, given in pairs:
        number = as_number(given)
        if not LEAST_IMPORTANCE <= number <= MOST_IMPORTANCE:
            advice = " To leave a column out, use exclude." if number == 0 else ""
            raise InputError(
                f"The {name} of {quoted(column)} must be a number from {LEAST_IMPORTANCE:g} to "
                f"{MOST_IMPORTANCE:,}, not {quoted(given)}.{advice}"
            )
        if found.setdefault(str(column), number) != number:
            raise InputError(f"{name} names {quoted(column)} twice.")
    return found or None


def _typed_pairs(name: str, value: Any) -> list[tuple[str, str]]:
    text, pairs, at = " ".join(str(value).split()), [], 0
    while at < len(text):
        pair = _PAIR.match(text, at)
        if pair is None:
            raise InputError(
                f'{name} must be columns with a number each, as in "Income:2, Age:0.5"; '
                f"not {quoted(value)}."
            )
        pairs.append((pair[1].strip(), pair[2].replace(",", ".")))
        at = pair.end()
    return pairs
