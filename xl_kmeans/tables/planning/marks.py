"""Which column of a class list holds the marks, and what they are out of."""

import re

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings
from xl_kmeans.tables.cells import Floats, Kind
from xl_kmeans.tables.header_words import words_in
from xl_kmeans.tables.identifiers import Claim, claim_of
from xl_kmeans.tables.planning.plan import Line, Plan, Use
from xl_kmeans.tables.planning.planner import Planner
from xl_kmeans.tables.planning.roles import Role, column_roles
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import listed, quoted

_NUMBER = r"([0-9]+(?:[.,][0-9]+)?)"
_FRACTION = re.compile(rf"\s*(-?){_NUMBER} *(?:/|out of) *{_NUMBER}\s*", re.I)
_MARK_IN_WORDS = re.compile(rf"[A-FU][-+*]?|{_NUMBER} *(?:marks?|points?|pts)\.?", re.I)
# A slash after a digit is part of a date or a school year, and (2) numbers a test.
_MAXIMUM = re.compile(
    r"(?:(?<!\d)(?<!\d{4} )/|out[ _]of|max(?:imum)?\.?:?|[(\[](?=\d\d?[05]\b))[ _]*(\d+)"
    r"(?: marks| points| pts)?[)\]]?$",
    re.I,
)
# These are for a header's words.
_MARK = r"marks?|scores?|points|grades?|results?"
_PERCENT = r"percent(?:age)?|%"
_SAYS_MARKS = re.compile(rf"\b(?:{_MARK}|exam|test|quiz|total|overall)\b|^(?:{_PERCENT})$")
_SAYS_PERCENT = re.compile(rf"(?:.* )?(?<!\d )(?:{_PERCENT})")
_AFTERWORD = r"(?: (?:out of|max|[\d/%]+))*"
_ENDS_IN_MARKS = re.compile(rf"\b(?:{_MARK}|exam|test){_AFTERWORD}$")
_OVERALL = re.compile(rf"(?:.* )?(?:total|overall)(?: (?:{_MARK}))?{_AFTERWORD}")
_PLAIN = re.compile(rf"(?:final )?(?:{_MARK}){_AFTERWORD}")
# Unlike "Bonus marks", these are not a part of some other column.
_WHOLE = re.compile(r"(?:semester|term|admission|candidate|student|pupil)\b.*")
_OTHER_FACT = re.compile(
    r"\b(?:age|years|yrs|born|birth|dob|roll|seat|rank|position|absences?|absent|attendance"
    r"|attempts?|height|weight|adm|admission|candidate|enrol+ment|registration|semester|credits)\b"
    r"|^(?:s no|no|sno|section|set|form|division|stream|house)$"
)
_LAST_SCHOOL_YEAR = 13


def marks_column(table: Table, named: tuple[str, ...] | None) -> int:
    """Return the column that the user named, or else the likeliest to hold marks."""
    if not named:
        return _likeliest_column(table)
    return _only(table, sorted({column for name in named for column in table.find(name)}))


def plan_of_marks(table: Table, column: int) -> Plan:
    """Return the Plan in which this column alone is clustered."""
    marks = Line(table.names[column], Use.NUMBER, "the marks")
    return Planner(table, Settings(), {column: marks}).plan()


def stated_maximum(table: Table, column: int) -> float | None:
    """Return the most that could be scored, if a header such as "Quiz / 20" or "Mark %" says."""
    header = table.names[column]
    if table.holds_percentages(column):
        return 1
    if stated := _MAXIMUM.search(header):
        return float(stated[1])
    return 100 if _SAYS_PERCENT.fullmatch(" ".join(words_in(header))) else None


def _likeliest_column(table: Table) -> int:
    if len(table.names) == 1:
        return 0
    headers = [" ".join(words_in(name)) for name in table.names]
    roles = column_roles(table)
    columns = [
        at
        for at, header in enumerate(headers)
        if _ENDS_IN_MARKS.search(header) or not _OTHER_FACT.search(header)
    ]
    headed = [at for at in columns if _says_marks(headers[at], table.numbers[:, at])]
    possible = [at for at in columns if _may_be_marks(table, at, roles[at], at in headed)]
    likely = [at for at in possible if at in headed]
    if not likely:
        # Marks that cannot be read are no reason to grade something else.
        unread = [at for at in headed if _PLAIN.fullmatch(headers[at]) and table.kinds(at).any()]
        unread += [at for at in columns if _holds_marks_in_words(table, at)]
        return _only(table, sorted({*possible, *unread}) or headed)
    for pattern in (_OVERALL, _PLAIN):
        if len(fitting := [at for at in likely if pattern.fullmatch(headers[at])]) == 1:
            return fitting[0]
    if len(likely) == 1 and _WHOLE.fullmatch(headers[likely[0]]):
        return likely[0]
    return _only(table, possible)


def _says_marks(header: str, numbers: Floats) -> bool:
    """Tell if a header speaks of marks. Over 9 to 12, "Grade" may be the year at school."""
    known = numbers[~np.isnan(numbers)]
    if header == "grade" and len(known) and np.isin(known, range(_LAST_SCHOOL_YEAR + 1)).all():
        return False
    return bool(_SAYS_MARKS.search(header))


def _holds_marks_in_words(table: Table, column: int) -> bool:
    """Tell if most cells are such as B+ or "58 marks". Two letters alone may be F and M."""
    if claim_of(table.names[column]) is Claim.CODE:
        return False
    rows = np.flatnonzero(table.kinds(column))[:100].tolist()
    texts = [str(table.cell(row, column)).strip() for row in rows]
    marks = list(filter(_MARK_IN_WORDS.fullmatch, texts))
    return 2 * len(marks) > len(texts) and len(set(marks)) > 2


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
