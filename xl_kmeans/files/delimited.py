"""The cells of a CSV file."""

import csv
import io
import locale
import re
from pathlib import Path
from typing import NamedTuple

from xl_kmeans.errors import InputError
from xl_kmeans.files.faults import reading
from xl_kmeans.tables.build import UNKNOWN_MARK
from xl_kmeans.tables.grid import Grid, rectangle
from xl_kmeans.tables.layout import Layout

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")

# A table of numbers has too few letters to tell one code page from another, so only the one that
# Excel would use on this computer is considered.
_CODE_PAGE = locale.getencoding() if re.fullmatch(r"cp\d{3,4}", locale.getencoding()) else "cp1252"
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", _CODE_PAGE]
_DELIMITERS = [",", ";", "\t", "|"]
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*?[\r\n]+')
_ONE_COLUMN_OF_DECIMAL_COMMAS = re.compile(r"[^,;\t|\n]+(?:\n+-?[0-9.]+(?:,[0-9]+)?)+\s*")
_LONG_RUN = re.compile(r'([^,;\t|"\n]{30})[^,;\t|"\n]+')
_SAMPLE_LINES = 100


class Delimited(NamedTuple):
    grid: Grid
    delimiter: str
    widths: list[int]
    """How many fields each row has."""

    @property
    def decimal(self) -> str | None:
        """Commas between fields mean a decimal point. Semicolons often mean that they do not."""
        return {",": ".", ";": UNKNOWN_MARK}.get(self.delimiter) if max(self.widths) > 1 else None

    def check_widths(self, layout: Layout, name: str) -> None:
        """A stray separator shifts the rest of its row into the wrong columns."""
        if layout.header is None:
            return
        width = self.widths[layout.header]
        for row in layout.rows:
            if self.widths[row] > width and str(self.grid.cells[row, width]).strip():
                raise InputError(
                    f"Row {row + 1} of {name} has {self.widths[row]} fields, but the header has "
                    f"{width}. Put quotes around any value that holds a {self.delimiter!r}."
                )


def read_delimited(path: Path) -> Delimited:
    import chardet

    with reading(path):
        content = path.read_bytes()
        guess = chardet.detect(
            content,
            max_bytes=len(content),
            include_encodings=_ENCODINGS,
            no_match_encoding=_CODE_PAGE,
        )
        text = content.decode(guess["encoding"] or "ascii", "replace")
        if "\0" in text:
            raise InputError(f"{path.name} is not plain text: it holds zero bytes.")
        hint = _EXCEL_HINT.match(text)
        text = text[hint.end() :] if hint else text
        delimiter = hint[1] if hint else _delimiter(text)
        rows = _rows(text, delimiter, path.name)
    return Delimited(Grid.of(rectangle(rows)), delimiter, list(map(len, rows)))


def _rows(text: str, delimiter: str, name: str) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    # A stray quotation mark is harmless within a line, but across lines it swallows rows.
    for strict in (False, True):
        file = io.StringIO(text, newline="")
        lines = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=strict)
        try:
            rows = list(lines)
        except csv.Error:
            raise InputError(
                f"{name} has a quotation mark that is not closed, or is out of place, on or "
                f"before line {lines.line_num}."
            ) from None
        if len(rows) == lines.line_num:
            break
    return rows


def _delimiter(text: str) -> str:
    import clevercsv

    # Detection slows down sharply with the length of a field, and needs only each one's start.
    sample = _LONG_RUN.sub(r"\1", "\n".join(text[:200_000].splitlines()[:_SAMPLE_LINES]))
    dialect = clevercsv.Detector().detect(sample, _DELIMITERS)
    if dialect is None or not dialect.delimiter or _ONE_COLUMN_OF_DECIMAL_COMMAS.fullmatch(sample):
        return ";"
    return str(dialect.delimiter)
