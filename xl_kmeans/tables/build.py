"""Makes a Table from a grid of cells, or from data in memory."""

import math
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.errors import InputError
from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, Mask
from xl_kmeans.tables.decimal_marks import settle_decimal_marks
from xl_kmeans.tables.grid import Grid, rectangle
from xl_kmeans.tables.header import joined_names, number_columns
from xl_kmeans.tables.layout import Layout, doubts_about_header, whole_grid
from xl_kmeans.tables.spelling import Spelling
from xl_kmeans.tables.table import Mixed, Table, distinct_names, lettered_names, tidy_name
from xl_kmeans.tables.totals import notes_on, total_rows
from xl_kmeans.threads import share
from xl_kmeans.wording import counted

if TYPE_CHECKING:
    import pandas as pd


def as_table(data: Any, has_header: bool | None = None, is_prose: bool = False) -> Table:
    """A Table from a DataFrame, a Series, an array, a dict of columns, or rows or numbers."""
    if isinstance(data, Table):
        return data
    if isinstance(data, str | bytes | PathLike):
        raise InputError("The data is text, not a table. To read a file, use xk.read_table(path).")
    if isinstance(data, Mapping) or is_pandas(data):
        return _from_pandas(data, is_prose)
    if hasattr(data, "toarray"):
        raise InputError("The data is a sparse matrix. Pass data.toarray() instead.")
    if not isinstance(data, Iterable) or getattr(data, "ndim", 1) not in (1, 2):
        raise InputError("The data must be a table of rows and columns, or a list of numbers.")
    if isinstance(data, np.ndarray) and data.dtype.kind in "iuf" and not np.ma.is_masked(data):
        numbers = data if data.ndim == 2 else data[:, None]
        return _of_numbers(list(lettered_names(numbers.shape[1])), numbers, False)
    if isinstance(data, np.ndarray) and (data.dtype.kind in "mM" or data.dtype.names):
        return _from_pandas(data)
    items = [item.tolist() if isinstance(item, np.ndarray) else item for item in data]
    if items and all(isinstance(item, Mapping) or is_pandas(item) for item in items):
        return _from_pandas(items, is_prose)
    grid = Grid.of(
        rectangle([item if isinstance(item, list | tuple) else (item,) for item in items])
    )
    return table_from_grid(grid, whole_grid(grid, False, has_header), typed=False, keep_places=True)


def sheet_table(
    grid: Grid,
    layout: Layout,
    header: bool | None,
    decimal: str | None,
    keep_places: bool = True,
) -> Table:
    """A table of a sheet's cells, with the user's word, if any, on its header and decimal mark."""
    if header is not None:
        layout = layout.with_header(header)
    table = table_from_grid(grid, layout, True, keep_places, decimal)
    if not layout.is_declared:
        table.notes.extend(doubts_about_header(grid, layout))
    return replace(table, has_addresses=True)


def table_from_grid(
    grid: Grid, layout: Layout, typed: bool, keep_places: bool, decimal: str | None = None
) -> Table:
    """With keep_places, rows that are not data stay in the table, so that results line up.

    typed says that the cells come from a sheet. decimal is the mark to assume where the table's
    own numbers do not show one; UNKNOWN_MARK assumes neither.
    """
    rows = np.arange(layout.rows.start, layout.rows.stop)
    part = np.s_[layout.rows.start : layout.rows.stop, layout.columns]
    cells, kinds, spellings = grid.cells[part], grid.kinds[part], grid.spellings[part]
    numbers = np.ascontiguousarray(grid.numbers[part])
    ambiguous = settle_decimal_marks(cells, kinds, spellings, numbers, decimal)

    headers = np.full(len(layout.columns), "Value" if grid.is_turned else None, object)
    none, notes = np.zeros((2, len(rows)), bool), list(layout.notes)
    not_data, doubtful = none if layout.is_prose else total_rows(cells, kinds, numbers, typed)
    short_names: dict[int, str] = {}
    if layout.header is not None:
        headers = grid.cells[layout.header, layout.columns]
        wordy = np.flatnonzero(~(kinds == Kind.NUMBER).any(axis=1))
        not_data[wordy] |= (cells[wordy] == headers).all(axis=1)
        if not layout.is_prose:
            not_data[:1] |= _begins_with_units(kinds) or _begins_with_column_numbers(kinds, numbers)
        if layout.upper is not None:
            upper = grid.cells[layout.upper, layout.columns]
            not_data[wordy] |= (cells[wordy] == upper).all(axis=1)
            short_names = dict(enumerate(map(tidy_name, headers)))
            headers = joined_names(upper, headers)
    if len(grid.looks.hidden_rows):
        hidden = np.isin(grid.top + rows[kinds.any(axis=1) & ~not_data], grid.looks.hidden_rows)
        notes += [f"Included {counted(int(hidden.sum()), 'hidden or filtered row')}."] * bool(
            hidden.any()
        )
    notes += notes_on(*(grid.top + rows[each] + 1 for each in (not_data, doubtful)))
    if not_data.any():
        kinds[not_data], numbers[not_data] = Kind.BLANK, np.nan
    if not keep_places:
        # In a single column, an empty row is a missing value rather than spacing.
        keep = (kinds != Kind.BLANK).any(axis=1) if len(layout.columns) > 1 else ~not_data
        if not keep.all():
            rows, cells, kinds, numbers = rows[keep], cells[keep], kinds[keep], numbers[keep]
            spellings, ambiguous, not_data = spellings[keep], ambiguous[keep], not_data[keep]

    mixed = {
        at: _mixed(cells[:, at], kinds[:, at], spellings[:, at], ambiguous[:, at])
        for at in range(len(layout.columns))
        if not_data.any() or spellings[:, at].any() or (kinds[:, at] > Kind.NUMBER).any()
    }
    return Table(
        distinct_names(headers, grid.left + layout.columns),
        numbers,
        mixed,
        has_header=layout.header is not None,
        sheet_rows=grid.top + rows,
        sheet_columns=grid.left + layout.columns,
        header_row=None if layout.header is None else grid.top + layout.header,
        is_turned=grid.is_turned,
        not_data=not_data if not_data.any() else None,
        notes=notes,
        looks=grid.looks,
        short_names=short_names,
    )


def _begins_with_units(kinds: Codes) -> bool:
    """Is the first row a second line of the header, with words over most columns of numbers?"""
    over_numbers = kinds[:1, number_columns(kinds)].ravel()
    words = (over_numbers == Kind.TEXT).sum()
    has_row_name = (kinds[:1] == Kind.TEXT).sum() > words
    return bool(
        words > 1
        and 2 * words >= len(over_numbers)
        and Kind.NUMBER not in kinds[0]
        and not has_row_name
    )


def _begins_with_column_numbers(kinds: Codes, numbers: Floats) -> bool:
    """As official tables do: 1, 2, 3 or (1), (2), (3), even over a column of words."""
    counted_off = np.arange(1, kinds.shape[1] + 1)
    has_words = len(kinds) > 2 and (kinds[1:3] == Kind.TEXT).all(axis=0).any()
    return bool(has_words and len(counted_off) > 2 and (np.abs(numbers[0]) == counted_off).all())


def _mixed(cells: Cells, kinds: Codes, spellings: Codes, ambiguous: Mask) -> Mixed:
    first_ambiguous = int(np.argmax(ambiguous)) if ambiguous.any() else None
    return Mixed(cells.copy(), kinds, int((spellings == Spelling.CODE).sum()), first_ambiguous)


def _of_numbers(names: list[str], given: NDArray[Any], has_header: bool) -> Table:
    """Results are worked out on demand, so the table needs a copy that cannot change."""
    numbers = np.empty(given.shape)

    def copy(first: int, stop: int) -> None:
        numbers[first:stop] = given[first:stop]

    share(copy, len(given), 4 * given.size)
    table = Table(names, numbers, has_header=has_header)
    if not math.isfinite(table.magnitude):
        for column in np.flatnonzero(np.isinf(numbers).any(axis=0)):
            grid = Grid.of(numbers[:, [column]].astype(object))
            numbers[:, column] = grid.numbers[:, 0]
            table.mixed[int(column)] = Mixed(grid.cells[:, 0], grid.kinds[:, 0])
    return table


def is_pandas(data: Any) -> bool:
    # pandas is slow to import, and whoever holds a DataFrame has already imported it.
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, pandas.DataFrame | pandas.Series)


def _from_pandas(data: Any, is_prose: bool = False) -> Table:
    import pandas as pd

    try:
        frame = pd.DataFrame(data)
    except ValueError as error:
        raise InputError(f"The data is not a table: {error}.") from None
    names = distinct_names(frame.columns, range(frame.shape[1]))
    has_header = not isinstance(frame.columns, pd.RangeIndex)
    dtypes = list(frame.dtypes)
    others = [column for column, dtype in enumerate(dtypes) if dtype.kind not in "iuf"]
    if not others:
        numbers = frame.to_numpy(np.float64, na_value=np.nan)
    else:
        numbers = np.full(frame.shape, np.nan)
        for column in set(range(len(names))) - set(others):
            numbers[:, column] = frame.iloc[:, column].to_numpy(np.float64, na_value=np.nan)
    table = _of_numbers(names, numbers, has_header)
    if others:
        grid = Grid.of(np.column_stack([_objects(frame.iloc[:, column]) for column in others]))
        ambiguous = settle_decimal_marks(grid.cells, grid.kinds, grid.spellings, grid.numbers, None)
        table.numbers[:, others] = grid.numbers
        for at, column in enumerate(others):
            parts = grid.cells[:, at], grid.kinds[:, at], grid.spellings[:, at], ambiguous[:, at]
            table.mixed[column] = _mixed(*parts)
            if isinstance(dtypes[column], pd.CategoricalDtype):
                table.mixed[column] = replace(table.mixed[column], is_declared_category=True)
    table = replace(table, index=frame.index)
    may_have_totals = not is_prose and (others or frame.index.dtype.kind == "O")
    return _without_totals(table) if may_have_totals else table


def _without_totals(table: Table) -> Table:
    """A DataFrame's totals are labelled in a column of text, or in its index."""
    cells = np.empty((len(table), len(table.names) + 1), object)
    kinds = np.zeros(cells.shape, np.uint8)
    for column in range(len(table.names)):
        kinds[:, column] = table.kinds(column)
    for column, mixed in table.mixed.items():
        cells[:, column] = mixed.cells
    if table.index.dtype.kind == "O":
        cells[:, -1], kinds[:, -1] = list(map(str, table.index)), Kind.TEXT
    numbers = np.column_stack([table.numbers, np.full(len(table), np.nan)])
    found, doubtful = total_rows(cells, kinds, numbers, typed=False)
    table.notes.extend(notes_on(np.flatnonzero(found) + 1, np.flatnonzero(doubtful) + 1))
    if not found.any():
        return table
    kinds[found] = Kind.BLANK
    for column, values in enumerate(table.numbers.T):
        plain = Mixed(values.astype(object), kinds[:, column])
        plain.cells[np.isnan(values)] = None
        table.mixed[column] = replace(table.mixed.get(column, plain), kinds=kinds[:, column])
    table.numbers[found] = np.nan
    return replace(table, not_data=found)


def row_names(table: Table) -> tuple[str, Cells] | None:
    """The title and values of a DataFrame's index, unless that only counts from 0."""
    if table.index is None:
        return None
    is_whole = table.index.dtype.kind in "iuf" and not table.index.hasnans
    if is_whole and np.array_equal(table.index, np.arange(len(table))):
        return None
    index = table.index.to_flat_index()
    return tidy_name(index.name) or "Index", _objects(index)


def _objects(values: "pd.Series[Any] | pd.Index[Any]") -> Cells:
    # Alone, to_numpy would take the whole numbers of a category through floats.
    cells = np.array(values.astype(object).to_numpy())
    cells[np.asarray(values.isna())] = None
    return cells
