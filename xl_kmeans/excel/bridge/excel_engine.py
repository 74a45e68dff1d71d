"""An xlwings engine on Excel's own objects, which VBA calls for us while it waits.

xlwings' engine for the Mac sends Apple events, which Excel does not take while a macro runs.
"""

from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from xl_kmeans.excel.bridge.remote import SPECIAL, Collection, HostError, Link, forwarded
from xl_kmeans.excel.bridge.wire import Cells

_CALCULATIONS = {-4105: "automatic", -4135: "manual", 2: "semiautomatic"}


def _items(collection: Any) -> list[Any]:
    return [collection("Item", at + 1) for at in range(int(collection.Count))]


class App:
    pid, engine = 0, SimpleNamespace(name="bridge", type="desktop")
    screen_updating, display_alerts = forwarded("ScreenUpdating"), forwarded("DisplayAlerts")
    enable_events, status_bar = forwarded("EnableEvents"), forwarded("StatusBar")

    def __init__(self, link: Link, workbook: Any) -> None:
        self.link, self.api = link, workbook.Application
        self.books = Books(self, workbook)

    @property
    def calculation(self) -> str:
        return _CALCULATIONS[self.api.Calculation]

    @calculation.setter
    def calculation(self, mode: str) -> None:
        self.api.Calculation = next(code for code, name in _CALCULATIONS.items() if name == mode)

    @property
    def selection(self) -> "Range | None":
        chosen = Range(self.books.active.sheets.active, self.api.Selection)
        try:
            return chosen if chosen.address else None
        except HostError:  # a chart or a shape
            return None


class Books(Collection):
    def __init__(self, app: App, workbook: Any) -> None:
        super().__init__(Book(app, each) for each in _items(app.api.Workbooks))
        self.app, self.active = app, self(workbook.Name)

    def open(self, path: Path, *_options: Any) -> "Book":
        return self._added(self.app.api.Workbooks.open(str(path)))

    def add(self) -> "Book":
        return self._added(self.app.api.Workbooks.add())

    def _added(self, workbook: Any) -> "Book":
        book = Book(self.app, workbook)
        self.append(book)
        return book


class Book:
    def __init__(self, app: App, workbook: Any) -> None:
        self.app, self.api, self.name = app, workbook, workbook.Name

    @property
    def sheets(self) -> Collection:
        sheets = Collection(Sheet(self, each) for each in _items(self.api.Worksheets))
        sheets.active = Sheet(self, self.api.ActiveSheet)
        return sheets

    @property
    def names(self) -> Collection:
        names = self.api.Names
        found = (names.item(at + 1) for at in range(int(names.Count)))
        return Collection(
            SimpleNamespace(name=each.Name, refers_to=each.RefersTo) for each in found
        )

    def activate(self) -> None:
        self.api.activate()

    def close(self) -> None:
        self.api.close(False)
        self.app.books.remove(self)


class Sheet:
    visible = forwarded("Visible")

    def __init__(self, book: Book, sheet: Any) -> None:
        self.book, self.api, self.name = book, sheet, sheet.Name

    @property
    def used_range(self) -> "Range":
        return Range(self, self.api.UsedRange)

    @property
    def tables(self) -> Collection:
        return Collection(
            SimpleNamespace(
                name=each.Name,
                range=Range(self, each.Range),
                show_headers=each.ShowHeaders,
                show_totals=each.ShowTotals,
            )
            for each in _items(self.api.ListObjects)
        )

    def range(self, address: str, _second: Any = None) -> "Range":
        return Range(self, self.api("Range", address))

    def activate(self) -> None:
        self.api.activate()

    def copy(self, before: None, after: "Sheet") -> None:
        self.book.app.link.ask(SPECIAL, None, "copy", [self.api, after.api])

    def delete(self) -> None:
        self.api.delete()


class Range:
    address, formula = forwarded("Address"), forwarded("Formula")
    row, column = forwarded("Row", convert=int), forwarded("Column", convert=int)
    number_format, merge_cells = forwarded("NumberFormat"), forwarded("MergeCells")
    column_width, row_height = forwarded("ColumnWidth"), forwarded("RowHeight")

    def __init__(self, sheet: Sheet, cells: Any) -> None:
        self.sheet, self.api = sheet, cells

    @cached_property
    def shape(self) -> tuple[int, int]:
        return int(self.api.Rows.Count), int(self.api.Columns.Count)

    @property
    def raw_value(self) -> Any:
        return self.sheet.book.app.link.ask(SPECIAL, None, "values", [self.api])

    @raw_value.setter
    def raw_value(self, rows: Any) -> None:
        self.api.Value = Cells(rows) if isinstance(rows, list) else rows

    def clear_contents(self) -> None:
        self.api.clearContents()
