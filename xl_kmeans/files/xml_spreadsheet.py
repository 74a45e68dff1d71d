"""The sheets of an XML Spreadsheet 2003 file, which programs often export as .xls."""

import datetime as dt
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from lxml import etree

from xl_kmeans.errors import InputError
from xl_kmeans.files.faults import reading
from xl_kmeans.files.markup import MarkupBook, MarkupSheet, markup_text
from xl_kmeans.files.sizes import require_sheet_size
from xl_kmeans.tables.cells import Unstored
from xl_kmeans.tables.host_values import error_cell

# The format has no type for a time or a duration, and writes it as a date counted from here.
_TIME_ZERO = dt.datetime(1899, 12, 31)
_LONGEST_DURATION = dt.timedelta(days=60)
# A column under 3 points wide shows nothing.
_SHUT = re.compile(r"[0-2](?:\.[0-9]*)?")


def read_xml_spreadsheet(path: Path) -> MarkupBook:
    book = _Book(path.name)
    with reading(path):
        parser = etree.XMLParser(
            target=book,  # type: ignore[arg-type]
            resolve_entities=False,
            no_network=True,
        )
        for text in markup_text(path):
            parser.feed(text)
        parser.close()
    return MarkupBook(path, book.sheets)


class _Book:
    """Collects the sheets from the tags and texts that lxml's parser reports."""

    def __init__(self, file_name: str) -> None:
        self.sheets: list[MarkupSheet] = []
        self._file_name = file_name
        self._path = [""]
        """The names of the open elements."""
        self._row = self._column = self._next_row = self._next_column = 0
        self._type, self._has_formula = "", False
        self._text: list[str] | None = None

    def doctype(self, *_: object) -> None:
        raise InputError(
            f"{self._file_name} has a DOCTYPE, which no spreadsheet writes and which could pull in "
            "other files. Remove it, or export the data again."
        )

    def start(self, tag: str, qualified: Mapping[str, str]) -> None:
        parent, name = self._path[-1], _local(tag)
        self._path.append(name)
        attributes = {_local(key): qualified[key] for key in qualified} if qualified else {}
        match parent, name:
            case "Row", "Cell":
                self._column, self._next_column = _extent(attributes, self._next_column)
                self._has_formula = "Formula" in attributes
            case "Cell", "Data":
                self._type, self._text = attributes.get("Type", ""), []
            case "Table", "Row":
                self._row, self._next_row = _extent(attributes, self._next_row)
                self._next_column = 0
                self.sheets[-1].end_row(self._next_row - 1)
                if attributes.get("Hidden") == "1":
                    self.sheets[-1].hidden_rows += range(self._row, self._next_row)
            case "Table", "Column":
                first, self._next_column = _extent(attributes, self._next_column)
                require_sheet_size(0, self._next_column, self._file_name)
                if attributes.get("Hidden") == "1" or _SHUT.fullmatch(attributes.get("Width", "")):
                    self.sheets[-1].hidden_columns += range(first, self._next_column)
            case "Workbook", "Worksheet":
                title = attributes.get("Name") or f"Sheet{len(self.sheets) + 1}"
                self.sheets.append(MarkupSheet(title, self._file_name))
                self._next_row = self._next_column = 0

    def data(self, text: str) -> None:
        if self._text is not None:
            self._text.append(text)
        elif self._path[-2:] == ["WorksheetOptions", "Visible"] and "Hidden" in text:
            self.sheets[-1].is_visible = False

    def end(self, _tag: str) -> None:
        name = self._path.pop()
        if name == "Data" and self._text is not None:
            if text := "".join(self._text):
                self.sheets[-1].put(self._row, self._column, _value(text, self._type))
            self._has_formula &= not text and self._type != "String"
            self._text = None
        elif name == "Cell" and self._has_formula:
            self.sheets[-1].put(self._row, self._column, Unstored())

    def close(self) -> None:
        """Do nothing. The parser requires this method."""


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _extent(attributes: dict[str, str], following: int) -> tuple[int, int]:
    """Return where a row, column or cell begins, and where the next one would."""
    if not attributes:
        return following, following + 1
    first = int(attributes.get("Index", following + 1)) - 1
    more = int(attributes.get("MergeAcross") or attributes.get("Span") or 0)
    if first < following or more < 0:
        raise ValueError("cells overlap")
    return first, first + more + 1


def _value(text: str, data_type: str) -> object:
    """Return the value of a cell, or its text if that is not of the type that it claims."""
    with suppress(ValueError):
        if data_type == "Number":
            return float(text)
        if data_type == "DateTime":
            moment = dt.datetime.fromisoformat(text.strip()).replace(tzinfo=None)
            is_duration = _TIME_ZERO <= moment < _TIME_ZERO + _LONGEST_DURATION
            return moment - _TIME_ZERO if is_duration else moment
        if data_type == "Boolean":
            return bool(int(text))
    return error_cell(text) if data_type == "Error" else text
