"""The column of marks in a class list, and those of its cells that cannot be marks."""

import re
from dataclasses import replace

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.tables.cells import Floats, Kind, Mask
from xl_kmeans.tables.header_words import words_in
from xl_kmeans.tables.identifiers import Claim, claim_of
from xl_kmeans.tables.measures import Measures, column_values, name_cells, notes_on_flags
from xl_kmeans.tables.roles import Role, column_roles
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import counted, listed, quoted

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
_FEWEST_TO_JUDGE, _MOST_SLIPS = 5, 0.1


def marks_in(
    table: Table, named: tuple[str, ...] | None, allows_far_marks: bool
) -> tuple[Table, Measures]:
    """Return the marks, and the table with any such as 58/100 read as numbers."""
    if table.numbers.size == 0:
        raise InputError("There is nothing to grade: the table has no rows of data.")
    column = _named_column(table, named) if named else _likeliest_column(table)
    table, maximum = _with_fractions_read(table, column)
    marks = column_values(table, [column])
    if _is_words(table, column) or np.isnan(marks).all():
        raise InputError(f"The column {quoted(table.names[column])} holds words, not marks.")
    notes, is_absent = [*table.notes, *notes_on_flags(table, [column])], np.isnan(marks)
    if table.not_data is not None:
        is_absent[table.not_data] = False
    if is_absent.any():
        rows = counted(int(is_absent.sum()), "row")
        notes.append(f"Left out {rows} with no mark: {name_cells(table, [column], is_absent)}.")
    is_impossible = _impossible(marks[:, 0], maximum, allows_far_marks)
    if is_impossible.any():
        cells = name_cells(table, [column], is_impossible[:, None])
        notes.append(
            f"Gave no grade for {counted(int(is_impossible.sum()), 'mark')} that cannot be right "
            f"beside the others: {cells}. Correct it, or give it a grade with outliers=A+."
        )
    usable = ~np.isnan(marks[:, 0]) & ~is_impossible
    return table, Measures([column], marks[usable], None, usable, None, notes, {})


def _named_column(table: Table, named: tuple[str, ...]) -> int:
    columns = {column for name in named for column in table.find(name, "columns")}
    return _only(table, sorted(columns))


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
        return bool(2 * len(_fractions(table, column)) > np.count_nonzero(table.kinds(column)))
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


def _is_words(table: Table, column: int) -> bool:
    return column in table.mixed and table.mixed[column].holds_mostly(Kind.TEXT)


def _fractions(table: Table, column: int) -> dict[int, tuple[float, float]]:
    """Return the mark and the maximum of each row that is written as 58/100."""
    found = {}
    for row in np.flatnonzero(table.kinds(column) == Kind.TEXT).tolist():
        if match := _FRACTION.fullmatch(str(table.cell(row, column)).replace(",", ".")):
            found[row] = float(match[1] + match[2]), float(match[3])
    return found


def _with_fractions_read(table: Table, column: int) -> tuple[Table, float | None]:
    """Also return the most that could be scored, if the cells or the header say."""
    fractions = _fractions(table, column)
    if not fractions:
        stated = _MAXIMUM.search(" ".join(words_in(table.names[column])))
        return table, float(stated[1]) if stated else None
    first, (_, maximum) = next(iter(fractions.items()))
    for row, (_, other) in fractions.items():
        if other != maximum:
            raise InputError(
                f"The mark in {table.place(first, column)} is out of {maximum:g}, but that in "
                f"{table.place(row, column)} is out of {other:g}. Give them all on one scale."
            )
    numbers, kinds, rows = table.numbers.copy(), table.kinds(column).copy(), list(fractions)
    numbers[rows, column], kinds[rows] = [mark for mark, _ in fractions.values()], Kind.NUMBER
    mixed = table.mixed | {column: replace(table.mixed[column], kinds=kinds)}
    return replace(table, numbers=numbers, mixed=mixed), maximum


def _impossible(marks: Floats, maximum: float | None, allows_far_marks: bool) -> Mask:
    """Tell which are the few marks that lie off the scale of all the others, as 690 for 69 does."""
    known = np.sort(marks[~np.isnan(marks)])
    low, high = -np.inf, np.inf
    if allows_far_marks or len(known) < _FEWEST_TO_JUDGE:
        return np.zeros(len(marks), bool)
    few = max(1, int(_MOST_SLIPS * len(known)))
    for at in range(len(known) - few, len(known)):
        best, mark = known[at - 1], known[at]
        is_far = mark - best > best - known[few - 1]
        is_off_scale = is_far and (mark > 3 * best > 0 or best <= 100 < mark)
        if is_off_scale if maximum is None else best <= maximum < mark:
            high = best
            break
    if known[few] >= 0 and -known[0] > np.ptp(known[few:-few]):
        low = 0
    return np.asarray((marks < low) | (marks > high))
