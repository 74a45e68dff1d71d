"""The settings for grading."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import column_names, is_list, number_from, whole_number
from xl_kmeans.settings.declaration import FileKeywords, RowKeywords, RowSettings, setting
from xl_kmeans.wording import quoted

GradeNames = str | int | Iterable[Any] | None

MOST_GRADES = 26
_LONGEST_NAME = 60
_LETTER = r"[A-Z0-9][-+*]?"


def _grades(name: str, value: Any) -> tuple[str, ...]:
    text = "" if is_list(value) else str(value).strip()
    if re.fullmatch(r"-?\d{1,2}(?:\.\d*)?", text):
        grades = tuple(ascii_uppercase[: whole_number(2, MOST_GRADES)(name, text)])
    elif re.fullmatch(rf"(?:{_LETTER})+", text):
        grades = tuple(re.findall(_LETTER, text))
    else:
        grades = _names(text.split() if text and not re.search("[,;]", text) else value)
    if not 2 <= len(grades) <= MOST_GRADES:
        raise InputError(f"{name} must name 2 to {MOST_GRADES} grades, not {quoted(value)}.")
    return grades


def _outliers(name: str, value: Any) -> tuple[str, ...]:
    grades = _names(value)
    if len(grades) > 2 or isinstance(value, bool):
        raise InputError(f'{name} must be one or two grades, as in "A+" or "A+, U".')
    for grade in grades:
        if mistyped := re.match(r"([\w-]+) *=", grade):
            raise InputError(GradeSettings.refusal(mistyped[1]))
    return grades


def _names(value: Any) -> tuple[str, ...]:
    given = value if is_list(value) else re.split("[,;]", str(value))
    texts = (
        f"{each:g}" if isinstance(each, float) else str(each) for each in given if each is not None
    )
    return tuple(filter(None, map(str.strip, texts)))


@dataclass(frozen=True, eq=False)
class GradeSettings(RowSettings):
    grades: tuple[str, ...] = setting(
        tuple("ABCDE"),
        _grades,
        "GRADES",
        'The grades from the highest down: letters such as "ABCDE" (the default), names such as '
        '"Merit, Pass, Fail", or how many.',
    )
    outliers: tuple[str, ...] = setting(
        (),
        _outliers,
        "GRADE",
        'Set unusual marks aside. The grade for high ones, as in "A+", and perhaps one for low '
        "ones, which otherwise get the lowest grade.",
    )
    margin: float | None = setting(
        None,
        number_from(0),
        "NUMBER",
        "How close to another grade's marks counts as near a boundary. Left out: 5% of the range.",
    )
    columns: tuple[str, ...] | None = setting(
        None, column_names, "NAME", "The column of marks, by name or letter, if there are several."
    )

    def __post_init__(self) -> None:
        every = [*self.grades, *self.outliers]
        for at, grade in enumerate(every):
            if grade in every[:at]:
                raise InputError(f"The grade {quoted(grade)} is given twice.")
            if len(grade) > _LONGEST_NAME:
                raise InputError(f"The grade {quoted(grade)} is too long a name.")


class GradeKeywords(RowKeywords, total=False):
    outliers: str | Iterable[str] | None
    margin: float | None
    columns: str | Iterable[Any] | None


class GradeKeywordsOnFile(GradeKeywords, FileKeywords, total=False):
    """The same, with those that find the table and write the result."""
