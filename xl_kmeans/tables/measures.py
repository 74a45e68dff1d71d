"""The numbers to cluster: the chosen columns of the usable rows, with notes on all the rest."""

import hashlib
import math
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_kmeans.errors import InputError, UnstoredValueError
from xl_kmeans.limits import MOST_CLUSTERED_CELLS, MOST_CLUSTERED_COLUMNS
from xl_kmeans.settings import Settings
from xl_kmeans.tables.build import as_table, is_pandas
from xl_kmeans.tables.categories import NO_VALUE, categories_of, category_codes
from xl_kmeans.tables.category_gaps import Categories as Categories
from xl_kmeans.tables.category_gaps import code_gaps, with_gaps_as_values
from xl_kmeans.tables.cells import Floats, Kind, Mask, serial_number
from xl_kmeans.tables.flags import number_and_flag
from xl_kmeans.tables.planning.plan import Plan, Use
from xl_kmeans.tables.planning.planner import column_named, make_plan, not_one_column
from xl_kmeans.tables.table import Table, tidy_name
from xl_kmeans.tables.text_dates import day_numbers
from xl_kmeans.wording import counted, listed, quoted

_CELLS_NAMED = 20
# Beyond these, sums lose the lighter rows or overflow.
_WEIGHT_RANGE, _WEIGHT_RATIO, _LARGEST_VALUE = (1e-30, 1e30), 1e12, 1e250


@dataclass(frozen=True, eq=False)
class Measures:
    plan: Plan
    columns: list[int]
    """Positions in the table."""
    values: Floats
    """(usable rows, columns), all finite."""
    weights: Floats | None
    usable: Mask | None
    """Which rows of the table these are; None for all of them."""
    fills: Floats | None
    """With missing="mean", what fills a gap in each column."""
    notes: list[str]
    categories: Categories
    """For a column of words, what its values of 0, 1, 2 and so on stand for."""
    filled: Mask | None = None
    """Which of the values fill gaps, if any do."""

    @property
    def rows(self) -> Mask | slice:
        """Picks the usable rows from an array that has an item for each row of the table."""
        return slice(None) if self.usable is None else self.usable

    @property
    def fingerprint(self) -> str:
        """A hash of the clustered numbers in their order, which shows whether they have changed."""
        digest = hashlib.sha256(np.ascontiguousarray(self.values, "<f8").data)
        digest.update(str(self.categories or "").encode(errors="replace"))
        if self.weights is not None:
            digest.update(np.ascontiguousarray(self.weights, "<f8").data)
        return digest.hexdigest()[:16]


def select_measures(table: Table, settings: Settings, plan: Plan | None = None) -> Measures:
    """Return the numbers that a Plan says to cluster. With no Plan, one is made."""
    plan = plan or make_plan(table, settings)
    notes, weights = [*table.notes, *plan.notes], _weights(table, settings.weights, plan.weight)
    columns = list(plan.clustered)
    if table.derived:  # the dimensions of the texts are clustered in their place
        columns = list(range(len(table.names) - table.derived, len(table.names)))
    categories = {
        at: categories_of(table, column)
        for at, column in enumerate(columns)
        if plan.clustered.get(column) is Use.CATEGORY
    }
    _require_size(len(table), len(columns) + sum(len(each) - 1 for each in categories.values()))
    values = column_values(table, columns, categories)
    notes += notes_on_flags(table, columns)
    if not math.isfinite(table.magnitude) and (is_huge := np.abs(values) > _LARGEST_VALUE).any():
        row, at = np.argwhere(is_huge)[0]
        raise InputError(
            f"The number in {table.place(row, columns[at])} is too large to cluster: "
            f"the limit is {_LARGEST_VALUE:g}."
        )
    is_whole = weights is None or (weights > 0).all()
    if is_whole and settings.missing != "mean" and not table.gaps.take(columns).any():
        return Measures(plan, columns, values, weights, None, None, notes, categories)

    gaps = np.isnan(values)
    if (is_empty := gaps.all(axis=0)).any():
        name = quoted(table.names[columns[np.argmax(is_empty)]])
        raise InputError(f"The column {name} holds no numbers, so it cannot be clustered on.")
    if settings.missing == "auto" and (
        widened := with_gaps_as_values(table, columns, categories, gaps)
    ):
        categories, values = widened, column_values(table, columns, widened)
        coded, gaps = gaps & ~np.isnan(values), np.isnan(values)
        notes.append(
            f"Kept {counted(int(coded.any(axis=1).sum()), 'row')} with gaps, by counting a gap in "
            f"a category as one more value, {quoted(NO_VALUE)}. With missing=skip, such rows are "
            "left out."
        )
    is_data = np.ones(len(table), bool) if table.not_data is None else ~table.not_data
    has_gap = gaps.any(axis=1) if settings.missing != "mean" else gaps.all(axis=1)
    usable = is_data & ~has_gap
    left_out = is_data & has_gap
    if left_out.any():
        notes.append(note_on_gaps(table, columns, gaps & left_out[:, None], categories))
    if weights is not None:
        weightless = np.flatnonzero(usable & ~(weights > 0))
        if len(weightless):
            rows = [str(table.row_number(row)) for row in weightless[:_CELLS_NAMED]]
            notes.append(
                f"Left out {counted(len(weightless), 'row')} with a weight of 0, or none: "
                f"row {listed(rows, _CELLS_NAMED, total=len(weightless))}."
            )
        usable[weightless] = False
        weights = weights[usable]
    if not usable.any():
        raise InputError(f"No row is left to cluster. {notes[-1]}")

    values, fills, is_filled = np.ascontiguousarray(values[usable]), None, None
    if settings.missing == "mean":
        typical = (_commonest if at in categories else _mean for at in range(len(columns)))
        fills = np.array(
            [of(column, weights) for of, column in zip(typical, values.T, strict=True)]
        )
        if np.isnan(fills).any():
            name = quoted(table.names[columns[np.argmax(np.isnan(fills))]])
            raise InputError(f"No usable row has a number in {name}.")
        filled = gaps & usable[:, None]
        if filled.any():
            is_filled = np.isnan(values)
            values = np.where(is_filled, fills, values)
            notes.append(note_on_fills(table, columns, filled, categories))
    return Measures(plan, columns, values, weights, usable, fills, notes, categories, is_filled)


def notes_on_flags(table: Table, columns: list[int]) -> list[str]:
    """Return a note on statistical flags, if there is one near the top of a clustered column."""
    for column in filter(table.mixed.__contains__, columns):
        mixed = table.mixed[column]
        for row in np.flatnonzero(mixed.kinds == Kind.NUMBER)[:1_000].tolist():
            if number_and_flag(str(mixed.cells[row]))[1]:
                cell = f"{quoted(mixed.cells[row])} in {table.place(row, column)}"
                return [f"Took the letters after numbers for statistical flags, as in {cell}."]
    return []


def note_on_gaps(table: Table, columns: list[int], gaps: Mask, categories: Categories) -> str:
    rows, needed = int(gaps.any(axis=1).sum()), "value" if categories else "number"
    return (
        f"Left out {counted(rows, 'row')} with no {needed} in a clustered column: "
        f"{name_cells(table, columns, gaps)}."
    )


def note_on_fills(table: Table, columns: list[int], filled: Mask, categories: Categories) -> str:
    fill = "mean or commonest value" if categories else "mean"
    return (
        f"Used the column's {fill} in {counted(int(filled.sum()), 'cell')}: "
        f"{name_cells(table, columns, filled)}."
    )


def _require_size(rows: int, columns: int) -> None:
    """Refuse too many numbers. Each value of a category counts as a column."""
    if columns > MOST_CLUSTERED_COLUMNS or rows * columns > MOST_CLUSTERED_CELLS:
        raise InputError(
            f"That is {rows:,} rows of {columns:,} numbers, counting each value of a category. The "
            f"limits are {MOST_CLUSTERED_COLUMNS:,} in a row and {MOST_CLUSTERED_CELLS:,} in all. "
            "Name fewer columns."
        )


def column_values(
    table: Table, columns: Sequence[int], categories: Categories | None = None
) -> Floats:
    """Return some columns as numbers, with NaN for gaps. Dates give days, and true gives 1."""
    is_everything = list(columns) == list(range(len(table.names)))
    values = table.numbers if is_everything else table.numbers.take(columns, axis=1)
    categories = categories or {}
    if not (table.mixed or categories):
        return values
    for at, column in enumerate(columns):
        if column in table.mixed:
            _require_readable(table, column, is_words=at in categories)
        if at in categories:
            values = values.copy() if values is table.numbers else values
            values[:, at] = category_codes(table, column, categories[at])
        if at in categories or column not in table.mixed:
            continue
        mixed = table.mixed[column]
        for kind in filter(mixed.holds_mostly, (Kind.DATE, Kind.BOOLEAN)):
            rows = mixed.kinds == kind
            values = values.copy() if values is table.numbers else values
            read = _days if kind == Kind.DATE else _ones_and_zeros
            values[rows, at] = read(table, column, rows)
    code_gaps(values, categories)
    return values


def _days(table: Table, column: int, rows: Mask) -> list[float]:
    cells = table.mixed[column].cells[rows]
    known = day_numbers({cell for cell in cells if isinstance(cell, str)})
    if known is None:
        raise InputError(
            f"The dates from {table.place(int(np.argmax(rows)), column)} down, such as "
            f"{quoted(cells[0])}, could begin with the day or the month. Write them as 2024-12-31."
        )
    return [known[cell] if isinstance(cell, str) else serial_number(cell) for cell in cells]


def _ones_and_zeros(table: Table, column: int, rows: Mask) -> list[float]:
    return [float(str(c).strip().lower() == "true") for c in table.mixed[column].cells[rows]]


def require_stored(table: Table, column: int) -> None:
    """Refuse a column that has a formula with no stored value."""
    is_unstored = table.kinds(column) == Kind.UNSTORED
    if is_unstored.any():
        row = int(np.argmax(is_unstored))
        raise UnstoredValueError(
            f"The formula in {table.place(row, column)} has no stored value, because no "
            "spreadsheet has calculated this file. Open it in Excel or LibreOffice, recalculate, "
            "save it, and run again."
        )


def _require_readable(table: Table, column: int, is_words: bool) -> None:
    require_stored(table, column)
    mixed = table.mixed[column]
    if mixed.ambiguous is not None and not is_words:
        row = int(np.argmax(mixed.ambiguous))
        cure = ', or say which mark it has with decimal="." or ","' if table.takes_decimal else ""
        raise InputError(
            f"The text {quoted(mixed.cells[row])} in {table.place(row, column)} could have a "
            f"decimal mark or a thousands separator. Store the column as numbers{cure}."
        )


def column_given(table: Table, setting: Any, name: str) -> tuple[Table, int]:
    """Return the table that holds a setting's column, and the column's position in it.

    That is this table if the setting is a name, and else one made of the setting's values.
    """
    holder, column = table, column_named(table, setting, name)
    if column is None:
        holder, column = _table_of_values(table, setting, name), 0
    require_stored(holder, column)
    return holder, column


def _table_of_values(table: Table, setting: Any, name: str) -> Table:
    if is_pandas(setting) and table.index is not None and not setting.index.equals(table.index):
        if not (setting.index.is_unique and table.index.isin(setting.index).all()):
            raise InputError(
                f"The index of {name} does not match the data's. Pass {name}.to_numpy() "
                "to match by position."
            )
        setting = setting.reindex(table.index)
    values = setting if np.iterable(setting) else [setting]
    # Words cannot show whether they have a header, but their count does.
    has_header = len(values) == len(table) + 1 if isinstance(values, Sized) else None
    holder = as_table(values, has_header and isinstance(next(iter(values)), str | list | tuple))
    if len(holder.names) != 1 or len(holder) != len(table):
        raise InputError(not_one_column(table, name))
    return holder


def _weights(table: Table, setting: Any, column: int | None) -> Floats | None:
    """Return each row's weight, or NaN, from a column or else from the setting's own values."""
    holder = table
    if column is None:
        if setting is None:
            return None
        holder, column = column_given(table, setting, "weights")
    weights = np.ascontiguousarray(column_values(holder, [column])[:, 0])
    low, high = _WEIGHT_RANGE
    is_out_of_range = (weights != 0) & ((weights < low) | (weights > high))
    if is_out_of_range.any():
        row = int(np.argmax(is_out_of_range))
        where = table.place(row, column) if holder is table else f"row {table.row_number(row)}"
        rule = "negative" if weights[row] < 0 else f"below {low:g} or above {high:g}"
        raise InputError(f"weights cannot be {rule}, but {where} has {weights[row]:g}.")
    positive = weights[weights > 0]
    if len(positive) and positive.max() > _WEIGHT_RATIO * positive.min():
        raise InputError(
            f"The largest of the weights can be at most {_WEIGHT_RATIO:g} times the smallest."
        )
    return weights


def _commonest(codes: Floats, weights: Floats | None) -> float:
    present = ~np.isnan(codes)
    counts = np.bincount(codes[present].astype(int), None if weights is None else weights[present])
    return float(np.argmax(counts)) if present.any() else math.nan


def _mean(values: Floats, weights: Floats | None) -> float:
    present = ~np.isnan(values)
    if not present.any():
        return math.nan
    shares = np.ones(present.sum()) if weights is None else weights[present]
    # fsum is exact, so the order of the rows cannot show in the last digit.
    return math.fsum(values[present] * (shares / math.fsum(shares)))


def name_cells(table: Table, columns: list[int], cells: Mask) -> str:
    """Name the first of some cells, as in: B2 and B7 (blank); C4 (the error #N/A)."""
    by_content: dict[str, list[str]] = {}
    for row, at in np.argwhere(cells)[:_CELLS_NAMED]:
        kind, cell = table.kinds(columns[at])[row], table.cell(row, columns[at])
        content = {Kind.BLANK: "blank", Kind.ERROR: f"the error {cell}"}.get(
            kind, quoted(tidy_name(cell))
        )
        by_content.setdefault(content, []).append(table.place(row, columns[at]))
    named = [
        f"{listed(places, _CELLS_NAMED)} ({content})" for content, places in by_content.items()
    ]
    more = int(cells.sum()) - _CELLS_NAMED
    return "; ".join([*named, f"and {more:,} more"] if more > 0 else named)
