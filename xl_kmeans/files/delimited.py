"""The cells of a text file."""

import csv
import io
import locale
import re
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.files.aligned import aligned_rows, may_be_aligned
from xl_kmeans.files.faults import reading
from xl_kmeans.files.ragged import (
    close_up_tabs,
    keep_row_names_as_text,
    name_the_row_names,
    relabel_totals,
)
from xl_kmeans.files.sizes import require_sheet_size
from xl_kmeans.limits import MOST_PART_BYTES, require_cells
from xl_kmeans.tables.addresses import SHEET_ROWS
from xl_kmeans.tables.cells import Kind, count_down
from xl_kmeans.tables.decimal_marks import UNKNOWN_MARK
from xl_kmeans.tables.grid import Grid, rectangle
from xl_kmeans.tables.layout import Layout
from xl_kmeans.tables.spelling import PLAIN, Spelling
from xl_kmeans.wording import quoted

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")

# A table has too few accents to tell one Latin code page from another, and a wrong guess would turn
# a pound sign into a letter. So only the one that Excel would use on this computer is considered.
_CODE_PAGE = locale.getencoding() if re.fullmatch(r"cp\d{3,4}", locale.getencoding()) else "cp1252"
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", _CODE_PAGE]
_SCRIPTS = [
    _CODE_PAGE,
    "cp1251",
    "cp1253",
    "cp1255",
    "cp1256",
    "cp874",
    "cp932",
    "gb18030",
    "cp949",
    "big5hkscs",
]
_OTHER_SCRIPT = re.compile(rb"(?<![^\n,;\t|])[^\n,;\t|]{0,60}?[\x80-\xff]{3}[^\n,;\t|]*")
_DELIMITERS = [",", ";", "\t", "|"]
_NO_DELIMITER = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*?[\r\n]+')
_ONE_COLUMN_OF_DECIMAL_COMMAS = re.compile(r"[^,;\t|\n]+(?:\n+-?[0-9.]+(?:,[0-9]+)?)+\s*")
_TAB_BETWEEN_FIELDS = re.compile(r'(?<![,;|\t])(?<![,;|]")(?<!^")\t+(?!\t|"?[,;|]|"?$)')
_LONG_RUN = re.compile(r'([^,;\t|"\n]{30})[^,;\t|"\n]+')
_FOOTNOTE = re.compile(r"(?:(?:data |foot)?(?:source|note)s?(?: \d+)?:|\*+ |©)", re.I)
_SAMPLE_LINES = 100
_ROWS_AT_A_TIME = 5_000


class Delimited(NamedTuple):
    grid: Grid
    delimiter: str
    widths: list[int]
    """How many fields each row has."""
    notes: tuple[str, ...] = ()

    @property
    def decimal(self) -> str | None:
        """The decimal mark: a point if commas separate the fields, and unknown if semicolons do."""
        return {",": ".", ";": UNKNOWN_MARK}.get(self.delimiter) if max(self.widths) > 1 else None

    def check_widths(self, layout: Layout, name: str) -> None:
        """Refuse a row with a stray delimiter, which would shift values into the wrong columns."""
        if layout.header is None:
            return
        width = self.widths[layout.header]
        for row in layout.rows:
            if self.widths[row] > width and self._overflows(row, width):
                is_every_row = min(self.widths[layout.rows.start : layout.rows.stop]) > width
                raise InputError(
                    f"Row {row + 1} of {name} has {self.widths[row]} fields, but the header has "
                    f"{width}. Put quotes around any value that holds a {self.delimiter!r}."
                    + (" If a column has no name, give it one." if is_every_row else "")
                )

    def _overflows(self, row: int, width: int) -> bool:
        """Return whether a value is pushed past the header. A word after a gap is only a note."""
        beyond = self.grid.kinds[row, width:]
        is_padded = self.delimiter == "\t" and not self.grid.kinds[row, :width].all()
        return bool(beyond[0] or (is_padded and Kind.NUMBER in beyond))


class _Pieces:
    """Takes a file's rows a few thousand at a time, and holds them to the limits."""

    def __init__(self, delimiter: str, name: str) -> None:
        self.widths: list[int] = []
        self._delimiter, self._name, self._widest = delimiter, name, 0
        self._grids: list[Grid] = []

    def add(self, rows: list[list[str]]) -> None:
        self.widths += map(len, rows)
        self._widest = max(self._widest, *self.widths[-len(rows) :])
        require_sheet_size(len(self.widths), self._widest, self._name)
        if len(rows) < _ROWS_AT_A_TIME:
            _join_footnotes(rows, self._delimiter)
            self.widths[-len(rows) :] = map(len, rows)
        require_cells(len(self.widths), self._widest, f"So far, {self._name}")
        self._grids.append(_without_plain_texts(Grid.of(rectangle(rows))))

    def joined(self) -> Delimited:
        return Delimited(Grid.stacked(self._grids), self._delimiter, self.widths or [0])


def read_delimited(path: Path, is_free_text: bool = False) -> Delimited:
    with reading(path):
        encoding = text_encoding(path)
        with path.open(encoding=encoding, errors="replace", newline="") as file:
            start = file.read(200_000)
            if "\0" in start:
                raise InputError(f"{path.name} is not plain text: it holds zero bytes.")
            hint = _EXCEL_HINT.match(start)
            sample = start.splitlines()[:_SAMPLE_LINES]
            detected = hint[1] if hint else _delimiter(sample)
            if not (hint or is_free_text) and may_be_aligned(sample, detected):
                file.seek(0)
                if aligned := _aligned_cells(file, path.name):
                    return _with_wide_rows_mended(aligned, sample, path.name)
            delimiter = detected or ";"
            if is_free_text and not hint and not _has_even_widths(start, delimiter):
                delimiter = _NO_DELIMITER
            if delimiter == _NO_DELIMITER and path.suffix.lower() == ".txt":
                file.seek(0)  # no spreadsheet wrote it, so its quotation marks are its own
                rows = [[line.rstrip("\r\n")] for line in islice(file, SHEET_ROWS + 1)]
                return Delimited(Grid.of(rectangle(rows)), delimiter, [1] * len(rows) or [0])
            # A stray quotation mark is harmless within a line, but across lines it merges rows.
            for is_strict in (False, True):
                file.seek(0)
                file.read(hint.end() if hint else 0)
                if found := _cells(file, delimiter, is_strict, path.name):
                    return _with_wide_rows_mended(found, sample, path.name)
    raise AssertionError("a strict reading gives cells or raises")


def _with_wide_rows_mended(text: Delimited, sample: list[str], name: str) -> Delimited:
    """Return the same cells, with the rows that a program made wider by design put right."""
    widths = np.array(text.widths)
    if widths.max() < 2:
        return text
    if text.delimiter == "\t":
        close_up_tabs(text.grid, widths, name)
    relabel_totals(text.grid, widths)
    # R puts quotes around the names of its columns and of its rows.
    is_quoted = all(line.startswith('"') for line in sample[:3])
    if is_quoted and sample[0].startswith(f'""{text.delimiter}'):
        keep_row_names_as_text(text.grid, np.arange(1, len(widths)))
    elif name_the_row_names(text.grid, widths, is_quoted, text.delimiter):
        note = "Every row has one field more than the header, so its first was taken as its name."
        text = text._replace(notes=(note,))
    return text._replace(widths=widths.tolist())


def _aligned_cells(file: IO[str], name: str) -> Delimited | None:
    lines = list(islice(file, SHEET_ROWS + 1))
    require_sheet_size(len(lines), 0, name)
    rows = aligned_rows(lines, name)
    if rows is None:
        return None
    pieces = _Pieces(" ", name)
    while some := list(islice(rows, _ROWS_AT_A_TIME)):
        pieces.add(some)
    return pieces.joined()


def _has_even_widths(start: str, delimiter: str) -> bool:
    """Return whether the lines share one width. If not, each is a text with its own commas."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_PART_BYTES))
    rows = csv.reader(io.StringIO(start, newline=""), delimiter=delimiter, skipinitialspace=True)
    widths = [len(row) for row in islice(rows, 5 * _SAMPLE_LINES) if row]
    spaced = f"{delimiter} "  # as in a sentence
    if not widths or 10 * start.count(spaced) > 9 * start.count(delimiter):
        return len(set(widths)) == 1
    if widths[0] > 1 and min(widths) == widths[0] and spaced not in start.partition("\n")[0]:
        return True  # a header over rows whose texts lack their quotes, which is reported later
    usual = max(widths, key=widths.count, default=1)
    opening = widths[:6] if len(widths) > 20 else widths[:1]  # a long table may have a title
    return usual > 1 and usual in opening and widths.count(usual) >= 0.85 * len(widths)


def text_encoding(path: Path) -> str:
    """Return the likeliest encoding of a file. Raises if the file is past the limit for text."""
    import chardet

    if (size := path.stat().st_size) > MOST_PART_BYTES:
        raise InputError(
            f"{path.name} has {size / 1e6:,.0f} MB, which is more than the limit of "
            f"{MOST_PART_BYTES / 1e6:,.0f} MB for a text file."
        )
    content = path.read_bytes()

    def likeliest(sample: bytes, candidates: list[str]) -> str:
        guess = chardet.detect(
            sample,
            max_bytes=len(sample),
            include_encodings=candidates,
            no_match_encoding=_CODE_PAGE,
        )
        return guess["encoding"] or "ascii"

    encoding = likeliest(content, _ENCODINGS)
    if encoding.lower().startswith(("utf", "ascii")):
        return encoding
    # The words are judged alone, since a table has too few of them among its digits.
    words = b" ".join(_OTHER_SCRIPT.findall(content[:1_000_000]))
    return likeliest(words, _SCRIPTS) if words else encoding


def _cells(file: IO[str], delimiter: str, is_strict: bool, name: str) -> Delimited | None:
    """Read the cells. Unless the reading is strict, return None if a row spans several lines."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_PART_BYTES))
    lines = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=is_strict)
    pieces = _Pieces(delimiter, name)
    try:
        while rows := list(islice(lines, _ROWS_AT_A_TIME)):
            if len(pieces.widths) + len(rows) < lines.line_num and not is_strict:
                return None
            if is_strict:
                for row in rows:
                    _refuse_merged_rows(row, delimiter, name)
            pieces.add(rows)
    except csv.Error:
        raise InputError(
            f"{name} has a quotation mark that is not closed, or is out of place, on or "
            f"before line {lines.line_num}."
        ) from None
    return pieces.joined()


def _refuse_merged_rows(row: list[str], delimiter: str, name: str) -> None:
    """Refuse a row in which two stray quotation marks have made one cell of several rows."""
    lines = [line.split(delimiter) for line in delimiter.join(row).splitlines()]
    shapes = {tuple(bool(PLAIN.fullmatch(field.strip())) for field in line) for line in lines}
    if len(lines) > 1 and len(shapes) == 1 and len(lines[0]) == len(row) > 2 and any(*shapes):
        raise InputError(
            f"In {name}, a quotation mark in the row {quoted(delimiter.join(lines[0]))} joins "
            f"{len(lines)} rows into one. Remove it, or double it inside quotes."
        )


def _join_footnotes(rows: list[list[str]], delimiter: str) -> None:
    """Rejoin each footnote under the table, whose commas do not separate fields."""
    for row in reversed(rows[-_SAMPLE_LINES:]):
        if row and _FOOTNOTE.match(row[0]):
            row[:] = [f"{delimiter} ".join(row).rstrip(f"{delimiter} ")]
        elif any(row[1:]):
            return


def _without_plain_texts(grid: Grid) -> Grid:
    """Replace the text of plain numbers with their values, which take a third of the memory."""
    is_number = grid.kinds == Kind.NUMBER
    is_plain = is_number & np.isin(grid.spellings, (Spelling.POINT, Spelling.COMMA))
    # Among words, 1.10 may be a name.
    is_plain[:, count_down(grid.kinds == Kind.TEXT) > count_down(is_number)] = False
    is_plain[:_SAMPLE_LINES] = False  # a header such as 1.50 keeps its spelling
    grid.cells[is_plain] = grid.numbers[is_plain]
    return grid


def _delimiter(lines: list[str]) -> str | None:
    """Return what separates the fields of these lines, or None if they seem to be one column."""
    import clevercsv

    # A tab is never punctuation, as the commas within Eurostat's first column are.
    rows = [line for line in lines if line.strip() and not line.startswith("#")]
    if rows and all(map(_TAB_BETWEEN_FIELDS.search, rows)):
        return "\t"
    # Detection slows down sharply with the length of a field, and needs only each one's start.
    sample = _LONG_RUN.sub(r"\1", "\n".join(lines))
    dialect = clevercsv.Detector().detect(sample, _DELIMITERS)
    if dialect is None or not dialect.delimiter or _ONE_COLUMN_OF_DECIMAL_COMMAS.fullmatch(sample):
        return None
    return str(dialect.delimiter)
