"""Makes a Table from a grid of cells, or from data in memory."""

import math
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.errors import InputError
from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, Mask
from xl_kmeans.tables.decimal_marks import settle_decimal_marks
from xl_kmeans.tables.durations import read_durations
from xl_kmeans.tables.grid import Grid, rectangle
from xl_kmeans.tables.header import joined_names, number_columns
from xl_kmeans.tables.layout import Layout, doubts_about_header, whole_grid
from xl_kmeans.tables.scope import note_on_hidden_rows, without_totals
from xl_kmeans.tables.spelling import Spelling
from xl_kmeans.tables.table import Mixed, Table, distinct_names, lettered_names, tidy_name
from xl_kmeans.tables.totals.search import Totals, may_end_in_total, total_rows
from xl_kmeans.threads import share
from xl_kmeans.wording import counted

if TYPE_CHECKING:
    import pandas as pd


def as_table(
    data: Any,
    has_header: bool | None = None,
    is_free_text: bool = False,
    decimal: str | None = None,
) -> Table:
    """Make a Table from a DataFrame, a Series, an array, a dict of columns, or rows or numbers."""
    if isinstance(data, Table):
        if decimal is not None:
            raise InputError("This table has been read already. Give decimal to xk.read_table.")
        return data
    if isinstance(data, str | bytes | PathLike):
        raise InputError("The data is text, not a table. To read a file, use xk.read_table(path).")
    if isinstance(data, Mapping) or is_pandas(data):
        return _from_pandas(data, is_free_text, decimal)
    if hasattr(data, "toarray"):
        raise InputError("The data is a sparse matrix. Pass data.toarray() instead.")
    if not isinstance(data, Iterable) or getattr(data, "ndim", 1) not in (1, 2):
        raise InputError("The data must be a table of rows and columns, or a list of numbers.")
    if isinstance(data, np.ndarray) and data.dtype.kind in "iuf" and not np.ma.is_masked(data):
        numbers = data if data.ndim == 2 else data[:, None]
        return _less_totals(_of_numbers(list(lettered_names(numbers.shape[1])), numbers, False))
    if isinstance(data, np.ndarray) and (data.dtype.kind in "mM" or data.dtype.names):
        return _from_pandas(data, is_free_text, decimal)
    items = [item.tolist() if isinstance(item, np.ndarray) else item for item in data]
    if items and all(isinstance(item, Mapping) or is_pandas(item) for item in items):
        return _from_pandas(items, is_free_text, decimal)
    grid = Grid.of(
        rectangle([item if isinstance(item, list | tuple) else (item,) for item in items])
    )
    return table_from_grid(grid, whole_grid(grid, False, has_header), True, decimal)


def sheet_table(
    grid: Grid,
    layout: Layout,
    header: bool | None,
    decimal: str | None,
    keep_places: bool = True,
) -> Table:
    """Make a Table of a sheet's cells, with any header and decimal mark that the user gave."""
    if header is not None:
        layout = layout.with_header(header)
    table = table_from_grid(grid, layout, keep_places, decimal)
    doubts = [] if layout.is_declared else doubts_about_header(grid, layout)
    notes = [*table.notes, *note_on_hidden_rows(table), *doubts]
    return replace(table, has_addresses=True, takes_decimal=True, notes=notes)


def table_from_grid(
    grid: Grid, layout: Layout, keep_places: bool, decimal: str | None = None
) -> Table:
    """Make a Table of the cells in a layout.

    With keep_places, rows that are not data stay in the table, so that results line up.
    decimal is the mark to assume where the table's own numbers do not show one; UNKNOWN_MARK
    assumes neither.
    """
    rows = grid.top + np.arange(layout.rows.start, layout.rows.stop)
    columns = grid.left + layout.columns
    part = np.s_[layout.rows.start : layout.rows.stop, layout.columns]
    numbers = np.ascontiguousarray(grid.numbers[part])
    body = Grid(grid.cells[part], grid.kinds[part], numbers, grid.spellings[part])
    is_heading = _heading_rows(grid, layout, body)
    headers, short_names = _headers(grid, layout)
    names = distinct_names(headers, columns)

    def number_format(at: int) -> str:
        return grid.formatting.first_format(columns[at], rows[body.kinds[:, at] == Kind.DATE])

    table = Table(
        names,
        numbers,
        _mixed_columns(body, names, decimal, number_format),
        has_header=layout.header is not None,
        sheet_rows=rows,
        sheet_columns=columns,
        header_row=None if layout.header is None else grid.top + layout.header,
        is_turned=grid.is_turned,
        notes=list(layout.notes),
        formatting=grid.formatting,
        short_names=short_names,
    )
    if is_heading.any():
        count = counted(int(is_heading.sum()), "row")
        table.notes.append(
            f"Left out {count} of units or repeated headers: {table.rows_named(is_heading)}."
        )
    body.kinds[is_heading] = Kind.BLANK
    totals = None if layout.is_free_text else total_rows(body.cells, body.kinds, numbers)
    is_gone = is_heading
    # In a single column, an empty row is a missing value rather than spacing.
    if not keep_places and len(columns) > 1:
        is_gone = np.asarray(~body.kinds.any(axis=1))
    table = table.without_rows(is_gone, keep_places)
    if totals is None:
        return table
    if not keep_places:
        totals = Totals(totals.found[~is_gone], totals.doubtful[~is_gone])
    return without_totals(table, totals, keep_places)


def _headers(grid: Grid, layout: Layout) -> tuple[Cells, dict[int, str]]:
    """Return each column's header and, where that joins two rows, its lower part."""
    if layout.header is None:
        return np.full(len(layout.columns), "Value" if grid.is_turned else None, object), {}
    lower = grid.cells[layout.header, layout.columns]
    if layout.upper is None:
        return lower, {}
    upper = grid.cells[layout.upper, layout.columns]
    return joined_names(upper, lower), dict(enumerate(map(tidy_name, lower)))


def _heading_rows(grid: Grid, layout: Layout, body: Grid) -> Mask:
    """Tell which rows repeat the header, or carry it on with units or column numbers."""
    is_heading = np.zeros(len(body.cells), bool)
    if layout.header is None:
        return is_heading
    wordy = np.flatnonzero(~(body.kinds == Kind.NUMBER).any(axis=1))
    for row in {layout.header, layout.top}:
        is_heading[wordy] |= (body.cells[wordy] == grid.cells[row, layout.columns]).all(axis=1)
    if not layout.is_free_text:
        is_heading[:1] |= _begins_with_units(body.kinds)
        is_heading[:1] |= _begins_with_column_numbers(body.kinds, body.numbers)
    return is_heading


def _mixed_columns(
    body: Grid, names: list[str], decimal: str | None, number_format: Callable[[int], str]
) -> dict[int, Mixed]:
    """Finish reading the cells that only their column can explain, in place.

    Return the columns that hold more than plain numbers.
    """
    ambiguous = settle_decimal_marks(body.cells, body.kinds, body.spellings, body.numbers, decimal)
    mixed = {}
    for at, name in enumerate(names):
        cells, kinds, spellings = body.cells[:, at], body.kinds[:, at], body.spellings[:, at]
        if spellings.any() or (kinds > Kind.NUMBER).any():
            is_duration = read_durations(cells, kinds, body.numbers[:, at], name, number_format(at))
            mixed[at] = Mixed(
                cells.copy(),
                kinds,
                codes=int((spellings == Spelling.CODE).sum()),
                ambiguous=ambiguous[:, at] if ambiguous[:, at].any() else None,
                is_duration=is_duration,
            )
    return mixed


def _begins_with_units(kinds: Codes) -> bool:
    """Tell if the first row is a second line of the header, with words over most numbers."""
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
    """Tell if the first row numbers the columns, as 1, 2, 3 or (1), (2), (3) in official tables."""
    counted_off = np.arange(1, kinds.shape[1] + 1)
    has_words = len(kinds) > 2 and (kinds[1:3] == Kind.TEXT).all(axis=0).any()
    return bool(has_words and len(counted_off) > 2 and (np.abs(numbers[0]) == counted_off).all())


def _of_numbers(names: list[str], given: NDArray[Any], has_header: bool) -> Table:
    """Make a Table of a copy of an array. Results are worked out later, so it must not change."""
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


def _from_pandas(data: Any, is_free_text: bool, decimal: str | None) -> Table:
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
        mixed = _mixed_columns(grid, [names[column] for column in others], decimal, lambda _: "")
        table.numbers[:, others] = grid.numbers
        for at, column in enumerate(others):
            table.mixed[column] = replace(
                mixed.get(at) or Mixed(grid.cells[:, at], grid.kinds[:, at]),
                is_declared_category=isinstance(dtypes[column], pd.CategoricalDtype),
            )
    table = replace(table, index=frame.index)
    return table if is_free_text else _less_totals(table)


def _less_totals(table: Table) -> Table:
    """Leave out the totals of a DataFrame or an array. Their labels may be in the index."""
    has_labels = table.index is not None and table.index.dtype.kind == "O"
    if not table.numbers.size or not (table.mixed or has_labels or may_end_in_total(table.numbers)):
        return table
    cells = np.empty((len(table), 1 + len(table.names)), object)
    kinds = np.zeros(cells.shape, np.uint8)
    for column in range(len(table.names)):
        kinds[:, 1 + column] = table.kinds(column)
    for column, mixed in table.mixed.items():
        cells[:, 1 + column] = mixed.cells
    if has_labels:
        cells[:, 0] = _objects(table.index.to_flat_index())
        kinds[:, 0] = np.where(cells[:, 0] == np.array(None), Kind.BLANK, Kind.TEXT)
    numbers = np.column_stack([np.full(len(table), np.nan), table.numbers])
    columns = np.s_[:] if has_labels else np.s_[1:]
    totals = total_rows(cells[:, columns], kinds[:, columns], numbers[:, columns])
    return without_totals(table, totals, keep_places=True)


def row_names(table: Table) -> tuple[str, Cells] | None:
    """Return the title and values of a DataFrame's index, unless that only counts from 0."""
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
