"""Writes cluster numbers beside the data, where they can overwrite nothing."""

from functools import cache
from itertools import chain, count

import numpy as np
import xlwings as xw

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.errors import InputError
from xl_kmeans.excel.live_book import LiveBook, cells_of
from xl_kmeans.progress import announce
from xl_kmeans.tables.addresses import Area, cell_address
from xl_kmeans.tables.host_values import rows_of


def write_beside(live: LiveBook, fit: Clustering) -> xw.Range:
    """Write the cluster numbers in the first free column beside the data, and return its cells."""
    table, source = fit.table, fit.table.source
    assert source and source.sheet and table.sheet_rows is not None
    sheet = live.book.sheets[source.sheet]
    # For values along a row, beside means below: rows and columns swap throughout.
    turn = Area.turned if table.is_turned else lambda area: area
    data, used = turn(source.area), turn(live.used(source.sheet))
    excel_tables = [turn(each.area) for each in live.tables(source.sheet) if each.area]

    @cache
    def is_empty(column: int) -> bool:
        """Tell whether the whole column is empty. A shorter gap could be in the user's data."""
        strip = Area(used.top, column, used.bottom, column)
        if column > used.right:
            return True
        if any(strip.overlap(each) for each in excel_tables):
            return False
        cells = cells_of(sheet, turn(strip))
        return cells.merge_cells is False and not any(
            cell not in (None, "")
            for read in ("raw_value", "formula")
            for cell in chain.from_iterable(rows_of(getattr(cells, read)))
        )

    def is_hidden(column: int) -> bool:
        cell = cells_of(sheet, turn(Area(data.top, column, data.top, column)))
        return not (cell.row_height if table.is_turned else cell.column_width)

    # Neither neighbour may be another table's: the numbers would seem to belong to it, or join it.
    for column in count(data.right + 1):
        if column > used.right + 100:
            raise InputError("There is no free column in view beside the data. Unhide one.")
        around = range(max(data.right + 1, column - 1), column + 2)
        if all(map(is_empty, around)) and not is_hidden(column):
            break
    labels = np.full(data.shape[0], None)
    has_label = fit.labels > 0
    rows, numbers = table.sheet_rows[has_label] - data.top, fit.labels[has_label].tolist()
    if table.header_row is not None:
        title = "Cluster" if column == data.right + 1 else f"{source.area.address()} cluster"
        names = chain([title], (f"{title} {number}" for number in count(2)))
        labels[table.header_row - data.top] = next(n for n in names if table.named(n) is None)
        labels[rows] = numbers
    else:  # bare numbers would be taken for a measure the next time
        labels[rows] = [f"Cluster {number}" for number in numbers]
    target = turn(data._replace(left=column, right=column))
    _write(sheet, target, labels.reshape(target.shape).tolist())
    return cells_of(sheet, target)


def _write(sheet: xw.Sheet, area: Area, rows: list[list[object]]) -> None:
    cells = cells_of(sheet, area)
    try:
        cells.raw_value = rows
    except Exception as refusal:  # each host raises its own kind
        raise InputError(
            f"{area.address()} could not be written to. Is the sheet protected?"
        ) from refusal
    try:
        # Under a filter, Excel puts a block's values in the wrong rows. One cell at a time is safe.
        written = np.array(rows_of(cells.raw_value), object)
        written[written == ""] = None
        if wrong := np.argwhere(written != np.array(rows, object)).tolist():
            with sheet.book.app.properties(calculation="manual"):
                for done, (down, across) in enumerate(wrong):
                    if done % 200 == 0:
                        announce("Writing under the filter", done / len(wrong))
                    cell = sheet.range(cell_address(area.top + down, area.left + across))
                    cell.raw_value = rows[down][across]
    except BaseException:
        cells.clear_contents()
        raise
