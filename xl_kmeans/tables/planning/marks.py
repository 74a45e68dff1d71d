"""Which column of a class list holds the marks, and what they are out of."""

import re

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings
from xl_kmeans.tables.cells import Kind
from xl_kmeans.tables.header_words import words_in
from xl_kmeans.tables.identifiers import Claim, claim_of
from xl_kmeans.tables.planning.plan import Line, Plan, Use
from xl_kmeans.tables.planning.planner import Planner
from xl_kmeans.tables.planning.roles import Role, column_roles
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import listed, quoted

_NUMBER = r"([0-9]+(?:[.,][0-9]+)?)"
_FRACTION = re.compile(rf"\s*(-?){_NUMBER} *(?:/|out of) *{_NUMBER}\s*", re.I)
# These are for a header's words.
_MARK = r"marks?|scores?|points|grades?|results?"
_SAYS_MARKS = re.compile(rf"\b(?:{_MARK}|exam|test|quiz|total|overall)\b")
_MAXIMUM = re.compile(r"(?:/|out of|max) (\d+)$")
_AFTERWORD = r"(?: (?:out of|max|[\d/%]+))*"
_OVERALL = re.compile(rf"(?:.* )?(?:total|overall)(?: (?:{_MARK}))?{_AFTERWORD}")
_PLAIN = re.compile(rf"(?:final )?(?:{_MARK}){_AFTERWORD}")
_OTHER_FACT = re.compile(
    r"\b(?:age|born|birth|dob|roll|seat|rank|position|absences?|absent|attendance|attempts?"
    r"|height|weight|admission|candidate|enrol+ment|registration|semester)\b|^(?:s no|no|sno)$"
)


def marks_column(table: Table, named: tuple[str, ...] | None) -> int:
    """Return the column that the user named, or else the likeliest to hold marks."""
    if not named:
        return _likeliest_column(table)
    return _only(table, sorted({column for name in named for column in table.find(name)}))


def plan_of_marks(table: Table, column: int) -> Plan:
    """Return the Plan in which this column alone is clustered."""
    marks = Line(table.names[column], Use.NUMBER, "the marks")
    return Planner(table, Settings(), {column: marks}).plan()


def stated_maximum(header: str) -> float | None:
    """Return the most that could be scored, if a header such as "Quiz / 20" says."""
    stated = _MAXIMUM.search(" ".join(words_in(header)))
    return float(stated[1]) if stated else None


def _likeliest_column(table: Table) -> int:
    if len(table.names) == 1:
        return 0
    headers = [" ".join(words_in(name)) for name in table.names]
    roles = column_roles(table)
    columns = [at for at, header in enumerate(headers) if not _OTHER_FACT.search(header)]
    headed = [at for at in columns if _SAYS_MARKS.search(headers[at])]
    possible = [at for at in columns if _may_be_marks(table, at, roles[at], at in headed)]
    if headed and not set(headed) & set(possible):
        # Marks that cannot be read are no reason to grade something else.
        possible += [at for at in headed if _PLAIN.fullmatch(headers[at]) and table.kinds(at).any()]
        return _only(table, possible or headed)
    for pattern in (_OVERALL, _PLAIN):
        if len(likely := [at for at in possible if pattern.fullmatch(headers[at])]) == 1:
            return likely[0]
    return _only(table, possible)


def _may_be_marks(table: Table, column: int, role: Role, is_headed: bool) -> bool:
    name, numbers = table.names[column], table.numbers[:, column]
    if role is Role.TEXT:
        return bool(2 * len(fractions_in(table, column)) > np.count_nonzero(table.kinds(column)))
    if role is Role.CODE:  # as marks typed 09 seem to be
        is_padded = column in table.mixed and table.mixed[column].codes > 0
        return bool(is_padded and np.nanmax(numbers) <= 100 and claim_of(name) is not Claim.CODE)
    if role in (Role.COUNTER, Role.SPARSE):
        return is_headed
    return role is Role.MEASURE and not table.holds_durations(column)


def _only(table: Table, columns: list[int]) -> int:
    if len(columns) == 1:
        return columns[0]
    if columns:
        names = listed([quoted(table.names[column]) for column in columns])
        fault = f"Marks are one column, but there are {names}"
    else:
        fault = f"There is no column of marks among {listed(list(map(quoted, table.names)))}"
    raise InputError(f"{fault}. Name one in the columns setting.")


def fractions_in(table: Table, column: int) -> dict[int, tuple[float, float]]:
    """Return the mark and the maximum of each row that is written as 58/100."""
    found = {}
    for row in np.flatnonzero(table.kinds(column) == Kind.TEXT).tolist():
        if match := _FRACTION.fullmatch(str(table.cell(row, column)).replace(",", ".")):
            found[row] = float(match[1] + match[2]), float(match[3])
    return found
