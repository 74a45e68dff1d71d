"""What web pages and XML spreadsheets share: their text, and sheets that grow cell by cell."""

import codecs
import re
from array import array
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from xl_kmeans.files.delimited import text_encoding
from xl_kmeans.files.names import NamedRange
from xl_kmeans.files.sheets import WHOLE_SHEET, Sheets
from xl_kmeans.files.sizes import check_places, require_sheet_size
from xl_kmeans.limits import require_cells
from xl_kmeans.tables.addresses import Area
from xl_kmeans.tables.formatting import Formatting
from xl_kmeans.tables.grid import Grid, rectangle

_DECLARED_ENCODING = re.compile(
    rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)=["']?([\w-]+)""", re.I
)
_XML_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>")
_CHARACTERS_AT_A_TIME = 1 << 16


class MarkupSheet:
    """The filled cells of one sheet. Gaps take no room until its size has been checked."""

    def __init__(self, name: str, file_name: str) -> None:
        self.name, self._file_name = name, file_name
        self.is_visible = True
        self.hidden_rows: list[int] = []
        self.hidden_columns: list[int] = []
        self._places = array("i")
        self._values: list[object] = []

    def put(self, row: int, column: int, value: object) -> None:
        require_sheet_size(row + 1, column + 1, self._file_name)
        self._places.extend((row, column))
        self._values.append(value)

    def end_row(self, row: int) -> None:
        """Stop reading a sheet as soon as its filled cells alone are past the limit."""
        require_sheet_size(row + 1, 0, self._file_name)
        require_cells(row + 1, len(self._values) // (row + 1), f"So far, {self._file_name}")

    def grid(self) -> Grid:
        if not self._values:
            return Grid.of(rectangle([]))
        places = np.array(self._places, np.int64).reshape(-1, 2)
        check_places(places, self.name)
        corner = places.min(axis=0)
        cells = np.full(np.ptp(places, axis=0) + 1, None)
        cells[tuple((places - corner).T)] = np.fromiter(self._values, object, len(places))
        formatting = Formatting(
            np.array(self.hidden_rows, np.intp), np.array(self.hidden_columns, np.intp)
        )
        return replace(Grid.of(cells, *corner.tolist()), formatting=formatting)


class MarkupBook(Sheets):
    def __init__(self, path: Path, sheets: list[MarkupSheet]) -> None:
        self.path = path
        self._by_name = {sheet.name: sheet for sheet in sheets}
        self.sheets = list(self._by_name)
        self.visible_sheets = [name for name in self.sheets if self._by_name[name].is_visible]

    def named_ranges(self) -> list[NamedRange]:
        return []

    def tables(self, sheet: str) -> list[NamedRange]:
        return []

    def grid(self, sheet: str, area: Area = WHOLE_SHEET) -> Grid:
        return self._by_name[sheet].grid().within(area)


def markup_text(path: Path) -> Iterator[str]:
    """Yield the decoded text of a file, a piece at a time, less any XML declaration."""
    with path.open(encoding=_encoding(path), errors="replace") as file:
        yield _XML_DECLARATION.sub("", file.read(_CHARACTERS_AT_A_TIME))
        yield from iter(partial(file.read, _CHARACTERS_AT_A_TIME), "")


def _encoding(path: Path) -> str:
    """Return the detected encoding if it is Unicode, or else any that the file declares."""
    detected = text_encoding(path)
    with path.open("rb") as file:
        declared = _DECLARED_ENCODING.search(file.read(4_096))
    if declared and not detected.lower().startswith("utf"):
        with suppress(LookupError):
            name = codecs.lookup(declared[1].decode()).name
            # Programs declare these whatever encoding they use, so the detected one is safer.
            if name not in ("ascii", "iso8859-1") and not name.startswith("utf"):
                return name
    return detected
