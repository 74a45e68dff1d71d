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

_FEWEST_TO_JUDGE = 5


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
        return table, stated_maximum(table, column)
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
    if allows_far_marks or (maximum is None and len(known) < _FEWEST_TO_JUDGE):
        return np.zeros(len(marks), bool)
    most_slips = max(1, len(known) // 4)
    # A maximum that many marks exceed was something else, such as the paper's weight.
    if maximum is None or (known > maximum).sum() > most_slips:
        maximum = _highest_possible(known, most_slips)
    lowest = _lowest_possible(known[known <= maximum], most_slips)
    return np.asarray((marks < lowest) | (marks > maximum))


def _highest_possible(marks: Floats, most_slips: int) -> float:
    """Return the top of the scale that ascending marks are on, or infinity if all are on it."""
    tenth = max(1, len(marks) // 10)
    for at in range(len(marks) - most_slips, len(marks)):
        best, mark = marks[at - 1], marks[at]
        is_far = mark - best > best - marks[tenth - 1]
        if mark > 100:
            is_slip = mark > 3 * best > 0 or (best <= 100 and at >= len(marks) - tenth)
        else:  # One pupil may far outdo a weak class, but 75 among marks out of 10 is 7.5.
            is_slip = 0 < best <= 10 and mark > 5 * best
        if is_far and is_slip:
            return float(best)
    return np.inf


def _lowest_possible(marks: Floats, most_slips: int) -> float:
    """Return 0 if the few negative marks lie far under the rest, as penalties would not."""
    negative, rest = marks[marks < 0], marks[marks >= 0]
    if not 0 < len(negative) <= most_slips < len(rest):
        return -np.inf
    stays_clear_of_zero = rest.min() > np.ptp(rest) / 4 or np.quantile(rest, 0.1) > np.ptp(rest) / 2
    return 0 if stays_clear_of_zero or -negative.max() > np.ptp(rest) else -np.inf
