"""What a user says about grading, declared once for every interface."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from xl_kmeans.errors import InputError
from xl_kmeans.settings import RowSettings, Settings, number_from, whole_number
from xl_kmeans.wording import listed, quoted

HELP = {
    "grades": 'The grades from the highest down: letters such as "ABCDE" (the default), names '
    'such as "Merit, Pass, Fail", or how many.',
    "outliers": 'Set unusual marks aside. The grade for high ones, as in "A+", and perhaps one for '
    "low ones, which otherwise get the lowest grade.",
    "margin": "How close to another grade's marks counts as near a boundary. Left out: 5% of the "
    "range.",
    "columns": "The column of marks, by name or letter, if there are several.",
}
MOST_GRADES = 26
_LONGEST_NAME = 60
_LETTER = r"[A-Z0-9][-+*]?"


@dataclass(frozen=True)
class Scheme:
    grades: tuple[str, ...]
    outliers: tuple[str, ...]
    margin: float | None
    columns: tuple[str, ...] | None
    rows: RowSettings

    @classmethod
    def checked(cls, grades: Any, given: dict[str, Any]) -> "Scheme":
        of_rows = {name: given.get(name) for name in RowSettings().in_use()}
        for name in given.keys() - HELP.keys() - of_rows.keys():
            raise InputError(_no_setting(name))
        names, aside = _grades(grades), _names(given.get("outliers"))
        if not 2 <= len(names) <= MOST_GRADES:
            raise InputError(f"grades must name 2 to {MOST_GRADES} grades, not {quoted(grades)}.")
        if len(aside) > 2 or isinstance(given.get("outliers"), bool):
            raise InputError('outliers must be one or two grades, as in "A+" or "A+, U".')
        for name in aside:
            if mistyped := re.match(r"([\w-]+) *=", name):
                raise InputError(_no_setting(mistyped[1]))
        for at, name in enumerate(every := [*names, *aside]):
            if name in every[:at] or len(name) > _LONGEST_NAME:
                fault = "is given twice" if name in every[:at] else "is too long a name"
                raise InputError(f"The grade {quoted(name)} {fault}.")
        margin = given.get("margin")
        return cls(
            names,
            aside,
            None if margin is None else number_from(0)("margin", margin),
            Settings.checked({"columns": given.get("columns")}).columns,
            RowSettings.checked(of_rows),
        )


def looks_like_grades(text: Any) -> bool:
    return isinstance(text, str) and not re.fullmatch(r"[\d\s.,]*", text) and len(_grades(text)) > 1


def _no_setting(name: str) -> str:
    return (
        f"Grading has no setting {quoted(name)}. It has {listed([*HELP, *RowSettings().in_use()])}."
    )


def _grades(grades: Any) -> tuple[str, ...]:
    text = (
        "" if isinstance(grades, Iterable) and not isinstance(grades, str) else str(grades).strip()
    )
    if grades is None:
        return tuple("ABCDE")
    if re.fullmatch(r"-?\d{1,2}(?:\.\d*)?", text):
        return tuple(ascii_uppercase[: whole_number(2, MOST_GRADES)("grades", text)])
    if re.fullmatch(rf"(?:{_LETTER})+", text):
        return tuple(re.findall(_LETTER, text))
    return _names(text.split() if text and not re.search("[,;]", text) else grades)


def _names(given: Any) -> tuple[str, ...]:
    if not isinstance(given, Iterable) or isinstance(given, str):
        given = re.split("[,;]", str(given)) if given is not None else []
    texts = (
        f"{each:g}" if isinstance(each, float) else str(each) for each in given if each is not None
    )
    return tuple(filter(None, map(str.strip, texts)))
