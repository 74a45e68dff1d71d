"""Which columns are measures, and why each of the others is not."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum

import numpy as np

from xl_kmeans.tables.cells import Floats, Kind, differ_by_rounding
from xl_kmeans.tables.header_words import words_in
from xl_kmeans.tables.identifiers import Claim, are_codes, claim_of
from xl_kmeans.tables.table import Table


class Role(StrEnum):
    """Each value completes the phrase "not used for distance: Name (...)"."""

    MEASURE = "a measure"
    CODE = "an identifier or code"
    COUNTER = "it counts the rows"
    TEXT = "text"
    DATE = "dates"
    YES_NO = "true or false"
    CONSTANT = "the same in every row"
    SPARSE = "mostly empty"
    GAPPY = "its gaps would leave out most rows"
    EMPTY = "no values"
    EARLIER_RESULT = "an earlier result"


_FEWEST_COUNTED_ROWS, _IN_SEQUENCE = 20, 0.9
_RESULTS = (
    "Distance",
    "Silhouette",
    "Next nearest",
    "Outlier",
    "Cluster name",
    "Cluster before",
    "In cluster",
    "Between",
    "Rank",
    "Map row",
    "Map column",
)

# Under this header, a few small numbers are classes. Larger ones are goals.
_CLASS_HEADER, _MOST_CLASSES = "target", 20
_DATE_HEADER = re.compile(
    r"(?:date|joined|hired|born|dob|birthday|(?:created|updated)(?: at| on)?)"
    r"|(?!.*\bto date)(?:.* (?:date|since)|date .*)"
)
# Excel's day numbers for 1920 and 2064.
_DAY_NUMBERS = 7_306, 60_000


def column_roles(table: Table, fullest: int = 0) -> list[Role]:
    """Return the role of each column.

    A column is mostly empty beside the one with the most numbers, or beside fullest cells.
    """
    # The top rows settle most measures, without a pass down each column.
    top = table.numbers[:32]
    extremes = top.min(axis=0, initial=np.inf), top.max(axis=0, initial=-np.inf)
    surely_measure = (
        (top > np.floor(top)).any(axis=0) & ~differ_by_rounding(*extremes) & (table.gaps == 0)
    )
    surely_measure[list(table.mixed)] = False
    roles = [Role.MEASURE] * len(table.names)
    for column in np.flatnonzero(~surely_measure).tolist():
        roles[column] = _role(table, column, fullest)
    headers = table.names if table.has_header else []
    for column, name in enumerate(headers):
        if roles[column] in (Role.MEASURE, Role.COUNTER) and _DATE_HEADER.fullmatch(_words(name)):
            days = table.numbers[:, column]
            if not ((days < _DAY_NUMBERS[0]) | (days > _DAY_NUMBERS[1])).any():
                roles[column] = Role.DATE
    for column in result_columns(headers):
        roles[column] = Role.EARLIER_RESULT
    if roles.count(Role.MEASURE) < 2:
        roles = [Role.MEASURE if role is Role.COUNTER else role for role in roles]
    return roles


def may_be_whole(table: Table, columns: Iterable[int]) -> list[int]:
    """Return those of some columns whose top rows have no fraction, which rules out most others."""
    top = table.numbers[:32]
    have_fractions = set(np.flatnonzero((top > np.floor(top)).any(axis=0)).tolist())
    return [column for column in columns if column not in have_fractions]


def result_columns(names: list[str]) -> Iterator[int]:
    """Yield the columns of an earlier result: Map unit, and those after it or after Cluster."""
    follows = False
    for column, name in enumerate(names):
        stem = name.rstrip(" 0123456789")  # a name that was taken has had a number added
        if stem == "Map unit" or (follows and stem in _RESULTS):
            follows = True
            yield column
        else:
            follows = stem == "Cluster"


def _role(table: Table, column: int, fullest: int) -> Role:
    values = table.numbers[:, column]
    mixed = table.mixed.get(column)
    if mixed:
        tally = np.bincount(mixed.kinds, minlength=Kind.UNSTORED + 1)
        words = {Role.TEXT: Kind.TEXT, Role.DATE: Kind.DATE, Role.YES_NO: Kind.BOOLEAN}
        if tally[list(words.values())].sum() > tally[Kind.NUMBER] + tally[Kind.UNSTORED]:
            return max(words, key=lambda role: tally[words[role]])
        if mixed.is_declared_category or mixed.codes > 1:  # one may be a slip
            return Role.CODE
        if tally[Kind.UNSTORED]:
            # Its values are unknown. Unless the header rules it out, using it reports that.
            return Role.CODE if claim_of(table.names[column]) is Claim.CODE else Role.MEASURE
    if table.gaps[column]:
        values = values[~np.isnan(values)]
    if len(values) == 0:
        return Role.EMPTY
    if 2 * len(values) < max(fullest, len(table) - table.gaps.min()):
        return Role.SPARSE
    low, high = values.min(), values.max()
    if differ_by_rounding(low, high):
        return Role.CONSTANT
    if table.holds_durations(column) or not (values == np.rint(values)).all():
        return Role.MEASURE
    name = table.names[column]
    # Where two header rows are joined, the lower is the column's own.
    if are_codes(table.short_names.get(column) or name, values) or claim_of(name) is Claim.CODE:
        return Role.CODE
    if high < _MOST_CLASSES and _words(name) == _CLASS_HEADER:
        return Role.CODE
    if low > 1900_00_00 and high < 2100_00_00 and len(values) >= 5:
        months, days = values // 100 % 100, values % 100
        if ((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all():
            return Role.DATE
    # A saved DataFrame's index has no header, and can be told however short it is.
    is_index = (
        table.has_header and column == 0 and low == 0 and name.startswith(("Column ", "Unnamed"))
    )
    if len(values) < _FEWEST_COUNTED_ROWS and not is_index:
        return Role.MEASURE
    return Role.COUNTER if _are_consecutive(values) else Role.MEASURE


def _are_consecutive(values: Floats) -> bool:
    """Tell if whole numbers are all different and, once sorted, nearly all consecutive."""
    if len(np.unique(values[:200])) < len(values[:200]):
        return False
    steps = np.diff(np.sort(values))
    return bool(steps.all() and (steps == 1).mean() >= _IN_SEQUENCE)


def _words(name: str) -> str:
    return " ".join(words_in(name))
