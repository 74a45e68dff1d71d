"""The tables of a web page, as sheets called Table 1, Table 2 and so on."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from lxml import etree

from xl_kmeans.errors import InputError
from xl_kmeans.files.faults import reading
from xl_kmeans.files.markup import MarkupBook, MarkupSheet, markup_text
from xl_kmeans.files.sizes import require_sheet_size
from xl_kmeans.tables.cells import Kind, count_down
from xl_kmeans.tables.grid import Grid
from xl_kmeans.tables.spelling import PLAIN

# What keeps 12<br>345 and 10<sup>3</sup> from being read as 12345 and 103.
_BREAKS = {"br": "\n", "p": "\n", "div": "\n", "li": "\n", "sup": "^"}
_TABLE_PARTS = frozenset(("table", "thead", "tbody", "tfoot", "tr", "td", "th"))
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.I)
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_SPAN = re.compile(r"\s*0*([1-9][0-9]{0,5})")
_MOST_TABLES = 10_000


def read_web_page(path: Path) -> MarkupBook:
    """Read a page's tables. The parser follows no link, and knows only HTML's own entities."""
    page = _Page(path.name)
    with reading(path):
        parser = etree.HTMLParser(target=page, no_network=True, huge_tree=True)  # type: ignore[arg-type]
        for text in markup_text(path):
            parser.feed(text)
        parser.close()
    if not page.sheets:
        raise InputError(
            f"{path.name} is a web page with no table in it. If a spreadsheet shows one, save it "
            "from there as .xlsx."
        )
    return MarkupBook(path, page.sheets)


class _TextSheet(MarkupSheet):
    def grid(self) -> Grid:
        """Return the cells. A page holds only text, so columns of plain numbers are converted."""
        grid = super().grid()
        is_number = grid.kinds == Kind.NUMBER
        is_number[:, count_down(grid.kinds == Kind.TEXT) > count_down(is_number)] = False
        texts = grid.cells[is_number]
        is_number[is_number] = np.fromiter(map(bool, map(PLAIN.fullmatch, texts)), bool, len(texts))
        grid.cells[is_number] = grid.numbers[is_number]
        return grid


class _Table:
    """A table that is being read. A cell that spans others is kept as a merged cell is."""

    def __init__(self, name: str, file_name: str) -> None:
        self.sheet, self._file_name = _TextSheet(name, file_name), file_name
        self.text: list[str] | None = None
        """The pieces of the open cell."""
        self._row, self._column, self._next_column = 0, 0, 0
        self._spanned_until: dict[int, int] = {}
        """For a column, the first row that no cell from above reaches."""

    def start_cell(self, attributes: Mapping[str, str]) -> None:
        self.end_cell()
        column = self._next_column
        while self._spanned_until.get(column, 0) > self._row:
            column += 1
        self._column, self._next_column, self.text = column, column + 1, []
        if attributes:
            self._next_column = column + _span(attributes.get("colspan", ""))
            require_sheet_size(0, self._next_column, self._file_name)
            if (rows := _span(attributes.get("rowspan", ""))) > 1:
                spanned = range(column, self._next_column)
                self._spanned_until |= dict.fromkeys(spanned, self._row + rows)

    def end_cell(self) -> None:
        if self.text and (text := "".join(self.text).strip()):
            self.sheet.put(self._row, self._column, text)
        self.text = None

    def end_row(self) -> None:
        self.end_cell()
        self.sheet.end_row(self._row)
        self._row, self._next_column = self._row + 1, 0

    def start_row(self, is_hidden: bool) -> None:
        if self._next_column:  # the one before was never closed
            self.end_row()
        if is_hidden:
            self.sheet.hidden_rows.append(self._row)

    def end_section(self) -> None:
        """End all row spans, since no cell reaches from a table's head into its body."""
        self._spanned_until.clear()

    def hide_column(self) -> None:
        self.sheet.hidden_columns.append(self._column)


class _Page:
    """Collects the tables from the tags and texts that lxml's parser reports."""

    def __init__(self, file_name: str) -> None:
        self.sheets: list[MarkupSheet] = []
        self._file_name = file_name
        self._open: list[_Table] = []
        self._unseen_depth = 0
        """How many open elements lie within a part of a cell that a browser does not show."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        table = self._open[-1] if self._open else None
        is_hidden = bool(attributes and _NOT_DISPLAYED.search(attributes.get("style", "")))
        if tag in _TABLE_PARTS:
            self._unseen_depth = 0
        if tag == "table":
            self._start_table()
        elif table is None:
            return
        elif tag in ("td", "th"):
            table.start_cell(attributes)
            if is_hidden and tag == "th":
                table.hide_column()
        elif tag == "tr":
            table.start_row(is_hidden)
        elif table.text is None:
            return
        elif self._unseen_depth or is_hidden or tag in ("script", "style"):
            self._unseen_depth += 1
        elif tag in _BREAKS:
            table.text.append(_BREAKS[tag])

    def end(self, tag: str) -> None:
        if not self._open:
            return
        table = self._open[-1]
        if tag in ("td", "th"):
            table.end_cell()
        elif tag == "tr":
            table.end_row()
        elif tag == "table":
            self._open.pop().end_cell()
        elif tag in _TABLE_PARTS:
            table.end_section()
        elif self._unseen_depth:
            self._unseen_depth -= 1
        elif tag in _BREAKS and table.text is not None and tag not in ("br", "sup"):
            table.text.append("\n")

    def data(self, text: str) -> None:
        if self._open and not self._unseen_depth and (cell := self._open[-1].text) is not None:
            cell.append(_WHITE_SPACE.sub(" ", text))

    def close(self) -> None:
        for table in self._open:
            table.end_cell()

    def _start_table(self) -> None:
        if len(self.sheets) == _MOST_TABLES:
            raise InputError(
                f"{self._file_name} has more than the limit of {_MOST_TABLES:,} tables. Copy the "
                "one that you need to a new file."
            )
        self._open.append(_Table(f"Table {len(self.sheets) + 1}", self._file_name))
        self.sheets.append(self._open[-1].sheet)


def _span(attribute: str) -> int:
    match = _SPAN.match(attribute)
    return int(match[1]) if match else 1
