"""The marks of a class list as numbers, less those that cannot be right."""

from dataclasses import replace

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.tables.cells import Floats, Kind, Mask
from xl_kmeans.tables.measures import Measures, column_values, name_cells, notes_on_flags
from xl_kmeans.tables.planning.marks import (
    fractions_in,
    marks_column,
    plan_of_marks,
    stated_maximum,
)
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import counted, quoted

_FEWEST_TO_JUDGE, _MOST_SLIPS = 5, 0.1


def marks_in(
    table: Table, named: tuple[str, ...] | None, allows_far_marks: bool
) -> tuple[Table, Measures]:
    """Return the table, with marks such as 58/100 read as numbers, and its marks."""
    if table.numbers.size == 0:
        raise InputError("There is nothing to grade: the table has no rows of data.")
    column = marks_column(table, named)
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
    plan = plan_of_marks(table, column)
    return table, Measures(plan, [column], marks[usable], None, usable, None, notes, {})


def _is_words(table: Table, column: int) -> bool:
    return column in table.mixed and table.mixed[column].holds_mostly(Kind.TEXT)


def _with_fractions_read(table: Table, column: int) -> tuple[Table, float | None]:
    """Return the table with marks such as 58/100 as numbers, and any maximum that it states."""
    fractions = fractions_in(table, column)
    if not fractions:
        return table, stated_maximum(table.names[column])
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
        if maximum is not None:
            is_off_scale = best <= maximum < mark
        if is_off_scale:
            high = best
            break
    if known[few] >= 0 and -known[0] > np.ptp(known[few:-few]):
        low = 0
    return np.asarray((marks < low) | (marks > high))
