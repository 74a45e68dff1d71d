"""An xlwings engine on LibreOffice Calc, with only what the macros use."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from xl_kmeans.excel.bridge.calc_cells import (
    CalcCells,
    areas_in,
    english_format,
    tables_in,
    used_area,
)
from xl_kmeans.excel.bridge.remote import SPECIAL, Collection, HostError, Link, forwarded
from xl_kmeans.report.sheets.animation.sheet import ITERATION_CELL
from xl_kmeans.tables.addresses import Area, parse_area

_SPREADSHEET, _RANGES = (
    f"com.sun.star.sheet.{name}" for name in ("SpreadsheetDocument", "SheetCellRanges")
)
_TOGGLE_GRID, _WIDEST_MARGIN = ".uno:ToggleSheetGrid", 800
_EVERY_CONTENT = 1 | 2 | 4 | 16


class App:
    pid, engine = 0, SimpleNamespace(name="calc", type="desktop")
    # Calc paints nothing while it waits for us, and has neither alerts nor events to hold back.
    screen_updating = display_alerts = enable_events = True
    calculation = "automatic"

    def __init__(self, link: Link, document: Any = None) -> None:
        self.link, self.desktop = link, link.ask(SPECIAL, None, "desktop", [])
        self.books = Books(self, document)
        self._status: Any = False

    @property
    def status_bar(self) -> Any:
        return self._status

    @status_bar.setter
    def status_bar(self, text: Any) -> None:
        if text and not self._status:
            self._indicator = self.books.active.document.CurrentController.StatusIndicator
            self._indicator.start(text, 0)
        elif self._status and text != self._status:
            if text:
                self._indicator.setText(text)
            else:
                self._indicator.end()
        self._status = text

    @property
    def selection(self) -> Any:
        book = self.books.active
        chosen = book.document.CurrentSelection
        try:
            areas = areas_in(chosen.AbsoluteName)
        except HostError:  # a chart or a shape
            return None
        if len(areas) == 1:
            return Range(book.sheets.active, areas[0])
        return SimpleNamespace(address=",".join(area.address() for area in areas))

    def struct(self, kind: str, **members: Any) -> Any:
        given = [f"com.sun.star.{kind}", *chain(*members.items())]
        return self.link.ask(SPECIAL, None, "struct", given)


class Books(Collection):
    def __init__(self, app: App, document: Any) -> None:
        super().__init__(Book(app, each) for each in _documents(app.desktop))
        self.app = app
        self.active = self(document.Title) if document is not None else None

    def open(self, path: Path, *_options: Any) -> "Book":
        hidden = self.app.struct("beans.PropertyValue", Name="Hidden", Value=True)
        unlisted = self.app.struct("beans.PropertyValue", Name="PickListEntry", Value=False)
        return self._loaded(Path(path).absolute().as_uri(), [hidden, unlisted])

    def add(self) -> "Book":
        return self._loaded("private:factory/scalc", [])

    def _loaded(self, address: str, options: list[Any]) -> "Book":
        self.active = Book(
            self.app, self.app.desktop.loadComponentFromURL(address, "_blank", 0, options)
        )
        self.append(self.active)
        return self[-1]  # type: ignore[no-any-return]


def _documents(desktop: Any) -> Iterator[Any]:
    components = desktop.Components.createEnumeration()
    while components.hasMoreElements():
        if (each := components.nextElement()).supportsService(_SPREADSHEET):
            yield each


class Book:
    def __init__(self, app: App, document: Any) -> None:
        self.app, self.document, self.name, self.api = app, document, document.Title, self

    @property
    def Date1904(self) -> bool:  # noqa: N802
        return bool(self.document.NullDate.Year == 1904)

    @Date1904.setter
    def Date1904(self, value: bool) -> None:  # noqa: N802
        year, month, day = (1904, 1, 1) if value else (1899, 12, 30)
        self.document.NullDate = self.app.struct("util.Date", Year=year, Month=month, Day=day)

    @property
    def sheets(self) -> Collection:
        return Sheets(self)

    @property
    def names(self) -> Collection:
        names = self.document.NamedRanges
        contents = ((name, names.getByName(name).Content) for name in names.ElementNames)
        return Collection(
            SimpleNamespace(
                name=name, refers_to="=" + content.removeprefix("$").replace(".$", "!$", 1)
            )
            for name, content in contents
        )

    def activate(self) -> None:
        self.app.books.active = self

    def close(self) -> None:
        self.document.close(True)
        self.app.books.remove(self)
        if self.app.books and self.app.books.active is self:
            self.app.books.active = self.app.books[-1]


class Sheets(Collection):
    def __init__(self, book: Book) -> None:
        super().__init__(Sheet(book, name) for name in book.document.Sheets.ElementNames)
        self._book = book

    @property
    def active(self) -> Any:
        return self(self._book.document.CurrentController.ActiveSheet.Name)


class Sheet:
    visible = forwarded("IsVisible", "uno")

    def __init__(self, book: Book, name: str) -> None:
        self.book, self.name, self.api = book, name, self

    @cached_property
    def uno(self) -> Any:
        return self.book.document.Sheets.getByName(self.name)

    @property
    def AutoFilterMode(self) -> bool:  # noqa: N802
        unnamed = self.book.document.getPropertyValue("UnnamedDatabaseRanges")
        place = self.uno.RangeAddress.Sheet
        return bool(unnamed.hasByTable(place) and unnamed.getByTable(place).AutoFilter)

    @property
    def used_range(self) -> "Range":
        return Range(self, used_area(self.uno))

    @property
    def tables(self) -> Collection:
        return Collection(
            SimpleNamespace(
                name=name,
                range=Range(self, area),
                show_headers=table.ContainsHeader,
                show_totals=table.TotalsRow,
            )
            for name, table, area in tables_in(self.book.document, self.uno)
        )

    def range(self, address: str, _second: Any = None) -> "Range":
        area = parse_area(address)
        assert area is not None
        return Range(self, area)

    def activate(self) -> None:
        self.book.document.CurrentController.setActiveSheet(self.uno)

    def _give_module(self) -> None:
        """Give the sheet an empty module. Without one, a workbook with VBA cannot import it."""
        libraries = self.book.document.BasicLibraries
        for name in ("Standard", "VBAProject"):
            if not libraries.hasByName(name):
                libraries.createLibrary(name)
            if not (library := libraries.getByName(name)).hasByName(self.uno.CodeName):
                library.insertByName(self.uno.CodeName, "")

    def copy(self, before: None, after: "Sheet") -> None:
        target = after.book.document
        if target.isProtected() or target.isReadonly():
            raise HostError("The workbook takes no new sheets.")
        if target.BasicLibraries.VBACompatibilityMode:
            self._give_module()
        place = target.Sheets.importSheet(
            self.book.document, self.name, after.uno.RangeAddress.Sheet + 1
        )
        try:
            self._mend(target, place)
        except BaseException:
            target.Sheets.removeByName(self.name)
            raise

    def _mend(self, target: Any, place: int) -> None:
        """Restore what an imported sheet loses: its charts' places, scroll bar's link and view."""
        app, copy = self.book.app, target.Sheets.getByIndex(place)
        shapes, originals = copy.DrawPage, self.uno.DrawPage
        for at in range(int(shapes.Count)):
            shape, original = shapes.getByIndex(at), originals.getByIndex(at)
            anchor = original.Anchor
            if anchor.supportsService("com.sun.star.table.Cell"):
                # Otherwise it is placed by the column widths of the sheet that has its old index.
                corner = anchor.CellAddress
                shape.Anchor = copy.getCellByPosition(int(corner.Column), int(corner.Row))
            shape.setPosition(original.Position)
            shape.setSize(original.Size)
        forms = shapes.Forms
        if forms.Count:
            row, column = ITERATION_CELL
            cell = app.struct("table.CellAddress", Sheet=place, Row=row, Column=column)
            # The None keeps Basic from making a list of named values, which is refused.
            given = [app.struct("beans.NamedValue", Name="BoundCell", Value=cell), None]
            binding = target.createInstanceWithArguments(
                "com.sun.star.table.CellValueBinding", given
            )
            forms.getByIndex(0).getByIndex(0).setValueBinding(binding)
        self.activate()
        ours, theirs = self.book.document.CurrentController, target.CurrentController
        theirs.setActiveSheet(copy)
        if ours.hasFrozenPanes():
            theirs.freezeAtPosition(0, ours.getSplitRow())
        # Calc does not say which sheets hide their gridlines. Ours that do begin with a margin.
        if self.uno.Columns.getByIndex(0).Width < _WIDEST_MARGIN:
            command = app.struct(
                "util.URL",
                Complete=_TOGGLE_GRID,
                Main=_TOGGLE_GRID,
                Protocol=".uno:",
                Path=_TOGGLE_GRID[5:],
            )
            if toggle := theirs.Frame.queryDispatch(command, "", 0):
                toggle.dispatch(command, [])

    def delete(self) -> None:
        self.book.document.Sheets.removeByName(self.name)


class Range(CalcCells):
    def __init__(self, sheet: Sheet, area: Area) -> None:
        super().__init__(sheet.book.document, sheet.uno, area)
        self.sheet, self.api = sheet, self
        self.row, self.column, self.shape = area.top + 1, area.left + 1, area.shape
        self.address = area.address(absolute=True)

    @property
    def raw_value(self) -> Any:
        return self._unwrapped(self.values(times_as_dates=False))

    @raw_value.setter
    def raw_value(self, rows: Any) -> None:
        rows = rows if isinstance(rows, list) else [[rows]]
        cells = [
            ["" if c is None else c if isinstance(c, str) else float(c) for c in row]
            for row in rows
        ]
        self.uno.setDataArray(cells)

    @property
    def formula(self) -> Any:
        return self._unwrapped(self.uno.FormulaArray)

    @property
    def number_format(self) -> Any:
        """The cells' number format, or None if they have several."""
        keys = {int(group.NumberFormat) for group in self.format_groups()}
        return english_format(self.document.NumberFormats, keys.pop()) if len(keys) == 1 else None

    @property
    def merge_cells(self) -> bool:
        cursor = self.sheet.uno.createCursorByRange(self.uno)
        cursor.collapseToMergedArea()
        return bool(self.uno.getIsMerged() or cursor.AbsoluteName != self.uno.AbsoluteName)

    @property
    def column_width(self) -> float:
        """In digits, as Excel gives it. A digit is about 185 of Calc's hundredths of a mm."""
        return float(self.uno.Columns.Width) / 185 if self.uno.Columns.IsVisible else 0.0

    @property
    def row_height(self) -> float:
        return float(self.uno.Rows.Height) if self.uno.Rows.IsVisible else 0.0

    def visible_areas(self) -> list[Area]:
        return areas_in(self.uno.queryVisibleCells().AbsoluteName)

    def clear_contents(self) -> None:
        self.uno.clearContents(_EVERY_CONTENT)

    def select(self) -> None:
        self.document.CurrentController.select(self.uno)

    def _unwrapped(self, rows: Any) -> Any:
        return rows[0][0] if self.shape == (1, 1) else tuple(map(tuple, rows))
