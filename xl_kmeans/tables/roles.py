"""Which columns are measures, and why each of the others is not."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache

import numpy as np

from xl_kmeans.tables.cells import Kind, differ_by_rounding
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


_FEWEST_COUNTED_ROWS = 20
_RESULTS: tuple[str, ...] = (
    "Distance",
    "Silhouette",
    "Next nearest",
    "Outlier",
    "Cluster name",
    "Cluster before",
)
_RESULTS += "In cluster", "Between", "Rank", "Map row", "Map column"

_ENTITY = (
    "customer|cust|client|user|member|employee|emp|student|patient|person|passenger|account|acct"
    "|participant|respondent|policy|card|order|invoice|transaction|ticket|product|item"
    "|store|row|record|serial|case|phone|zip|post"
)
_CODE_HEADER = re.compile(
    # Whatever else the header says.
    r"(?:.* )?(?:id|ids|uid|uuid|sku|zip|postcode|isbn|ssn|ean|upc|plz)(?: .*)?"
    rf"|(?:{_ENTITY}) ?(?:id|no|nr|num|number|code|key)"
    # As its last word, unless that follows "per" or the like: "Visits per channel".
    r"|(?!.*\b(?:per|by|in|of|from|for|to|total)\b)(?:.* )?(?:code|barcode"
    r"|telephone|key|region|channel|label|cluster|class"
    r"|category|type|group|segment|status|gender|sex|district|date|timestamp|phone|no|nr|num)"
    r"(?: \d+)?"
    rf"|(?:.* )?(?:{_ENTITY}|booking|roll|reference|ref|batch|lot|part|room) (?:number|#)"
    # As the whole header.
    r"|customer|client|account|invoice|employee|student|patient|member|user|postal"
    r"|participant|respondent|ref|reference|tel|\w+nummer"
    r"|#|index|idx|row|rank|state|country|department|dept|store|branch|species"
    r"|year|yr|month|quarter|week|day|weekday|day of (?:the )?(?:week|month|year)"
)

# These are measures too, unless their numbers are long, or few and small.
_LONG_CODE_HEADER = re.compile(r"(?:.* )?(?:number|mobile|cell|fax|contact)")
_SHORT_CODE_HEADER = "target"
_DATE_HEADER = re.compile(
    r"(?:date|joined|hired|born|dob|birthday|(?:created|updated)(?: at| on)?)"
    r"|(?!.*\bto date)(?:.* (?:date|since)|date .*)"
)
# Excel's day numbers for 1920 and 2064.
_DAY_NUMBERS = 7_306, 60_000


def column_roles(table: Table) -> list[Role]:
    # A glance at the top rows clears most measures, without a pass down each column.
    top = table.numbers[:32]
    extremes = top.min(axis=0, initial=np.inf), top.max(axis=0, initial=-np.inf)
    surely_measure = (
        (top > np.floor(top)).any(axis=0) & ~differ_by_rounding(*extremes) & (table.gaps == 0)
    )
    surely_measure[list(table.mixed)] = False
    roles = [Role.MEASURE] * len(table.names)
    for column in np.flatnonzero(~surely_measure).tolist():
        roles[column] = _role(table, column)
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


def result_columns(names: list[str]) -> Iterator[int]:
    """Our own columns, which follow Cluster or Map unit. A number may follow their names."""
    follows = False
    for column, name in enumerate(names):
        if name.rstrip(" 0123456789") in ("Map unit", *_RESULTS * follows):
            follows = True
            yield column
        else:
            follows = name.rstrip(" 0123456789") == "Cluster"


def _role(table: Table, column: int) -> Role:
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
            return Role.CODE if _names_a_code(table.names[column]) else Role.MEASURE
    if table.gaps[column]:
        values = values[~np.isnan(values)]
    if len(values) == 0:
        return Role.EMPTY
    if 2 * (len(table) - table.gaps[column]) < len(table) - table.gaps.min():
        return Role.SPARSE
    low, high = values.min(), values.max()
    if differ_by_rounding(low, high):
        return Role.CONSTANT
    if not (values == np.rint(values)).all():
        return Role.MEASURE
    name = table.names[column]
    if any(map(_names_a_code, (name, table.short_names.get(column, "")))) or (
        low >= 1800 and high <= 2200 and "year" in _words(name).split()
    ):
        return Role.CODE
    if (low >= 1e8 and _LONG_CODE_HEADER.fullmatch(_words(name))) or (
        high < 20 and _words(name) == _SHORT_CODE_HEADER
    ):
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
    counts_rows = float(high) - float(low) == len(values) - 1 == len(np.unique(values)) - 1
    return Role.COUNTER if counts_rows else Role.MEASURE


@lru_cache(1_000)
def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", spaced.casefold()))


def _names_a_code(name: str) -> bool:
    return bool(_CODE_HEADER.fullmatch(_words(name)))
