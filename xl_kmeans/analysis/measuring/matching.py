"""Lines up other rows, such as new data or given centres, with the columns of a fit."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from xl_kmeans.analysis.measuring.ruler import Ruler
from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import checked_k
from xl_kmeans.tables.build import as_table, is_pandas
from xl_kmeans.tables.measures import column_values
from xl_kmeans.tables.table import Table, holds_names, no_such_column
from xl_kmeans.wording import counted, listed


def matching_columns(ruler: Ruler, other: Table, what: str) -> list[int]:
    """Return where another table has the clustered columns, by name or else by position."""
    if other.names == ruler.names:
        return list(range(len(ruler.names)))
    width, by_name = len(ruler.names), list(map(other.named, ruler.names))
    absent = [name for name, at in zip(ruler.names, by_name, strict=True) if at is None]
    if not absent:
        return [at for at in by_name if at is not None]
    if other.has_header and ruler.has_header:
        fault = no_such_column(absent, other.names, passed_over=by_name)
        raise InputError(f"{what} does not match the clustered columns. {fault}")
    if len(other.names) == width:
        return list(range(width))
    if len(other.names) == len(ruler.table_names):
        return list(map(ruler.table_names.index, ruler.names))
    raise InputError(
        f"{what} has {counted(len(other.names), 'column')}, but needs {width}: "
        f"{listed(ruler.names)}."
    )


def as_rows(ruler: Ruler, data: Any) -> Table:
    """Read new rows. One row may come alone, and only the fit's own names make a header."""
    is_named_row = (
        is_pandas(data)
        and data.ndim == 1
        and len(ruler.names) > 1
        and set(ruler.names) <= set(map(str, data.index))
    )
    if is_named_row or (isinstance(data, Mapping) and not any(map(np.ndim, data.values()))):
        return as_table([data])
    table = as_table(data)
    if not isinstance(data, list | tuple | np.ndarray):
        return table
    if len(ruler.names) > 1 and len(table.names) == 1 and np.ndim(data[0]) == 0:
        return as_table([list(data)], has_header=False)
    if (
        ruler.has_header
        and len(data) > 1
        and np.ndim(data[0]) == 1
        and holds_names(data[0], ruler.names)
    ):
        return as_table(data, has_header=True)
    if table.has_header and all(table.named(name) is None for name in ruler.table_names):
        return as_table(data, has_header=False)
    return table


def given_centres(space: Space, start: Any, k: int | None, what: str = "start") -> Floats:
    if not np.iterable(start):
        start = [start]
    if len(space.names) == 1 and np.shape(np.array(start, object))[:1] == (1,) and k != 1:
        start = np.array(start, object).ravel().tolist()  # one column's centres, typed in a row
    rows = as_rows(space.ruler, start)
    places = matching_columns(space.ruler, rows, what)
    values = column_values(rows, places, space.measures.categories)
    if k is not None and len(values) != k:
        raise InputError(f"k is {k}, but start has {counted(len(values), 'centre')}.")
    checked_k(len(values))
    centres, usable = space.ruler.locate(values)
    if not usable.all():
        centre = int(np.argmin(usable))
        if np.isnan(values[centre]).any():
            fault = "lacks a value" if space.measures.categories else "lacks a number"
        else:
            fault = "has no direction, or is too far from the data"
        raise InputError(f"Centre {centre + 1} of {what} {fault}.")
    return centres
