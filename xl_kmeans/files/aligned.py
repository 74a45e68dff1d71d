"""Text whose columns are set apart by spaces alone."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.limits import require_cells
from xl_kmeans.tables.cells import Kind, Mask
from xl_kmeans.tables.spelling import read_text
from xl_kmeans.wording import quoted

Splitter = Callable[[str], list[str]]

_RUN = re.compile(r" *\t[ \t]*|  +")
_WORD = re.compile(r'"((?:[^"\\]|\\.|"")*+)"(?![^ \t])|([^ \t]+)')
_QUOTED = re.compile(r'"[^"]*"')
_NUMBER_WITH_COMMA = re.compile(
    r"(?<!\S)[^\w\s,]*[0-9.]+(?:(?:,[0-9]{3})+[0-9.]*|,[0-9]+)[)%]?(?!\S)"
)
# A comment, or a line drawn under the header.
_NOT_A_ROW = re.compile(r"#(?:[ #-].*)?|[-=_ ]*[-=_]{3}[-=_ ]*")
_SAMPLE_LINES = 100
_LINES_AT_A_TIME = 2_000
_LONGEST_ALIGNED_LINE = 5_000


class _Body(NamedTuple):
    """The lines of a table, as one way of splitting sees them."""

    header: int | None
    rows: range
    width: int
    odd_row: int | None
    """The first row of another width, whose numbers could be in the wrong columns."""

    @property
    def top(self) -> int:
        return self.rows.start if self.header is None else self.header


def may_be_aligned(sample: list[str], delimiter: str | None) -> bool:
    """Return whether spaces separate the numbers, and the likely delimiter is just punctuation."""
    lines = _tidied(sample)
    by_runs = _body(lines, _at_runs)
    body = by_runs or _body(lines, _at_spaces)
    if body is None or delimiter is None:
        return body is not None
    header = "" if body.header is None else _QUOTED.sub("", lines[body.header])
    if delimiter in header:
        return False
    rows = [_QUOTED.sub("", lines[row]) for row in body.rows]
    if delimiter == "," and len(_at_runs(header)) >= max(2, body.width - 1):
        return True
    if delimiter == "," and (by_runs or body.header is not None):
        rows = [_NUMBER_WITH_COMMA.sub("", row) for row in rows]
    return 2 * sum(delimiter in row for row in rows) < len(rows)


def aligned_rows(raw_lines: list[str], name: str) -> Iterator[list[str]] | None:
    """Return the fields of each line, or None if the lines are one column after all."""
    lines = _tidied(raw_lines)
    by_runs, by_spaces = _body(lines, _at_runs), _body(lines, _at_spaces)
    if likeliest := by_runs or by_spaces:
        require_cells(len(likeliest.rows), likeliest.width, name)
    if by_runs and _fits(lines, by_runs, _at_runs):
        return _rows(lines, by_runs, _at_runs)
    if by_runs and (at_gutters := _gutter_splitter(lines, by_runs)):
        with_header = by_runs._replace(header=None, rows=range(by_runs.top, by_runs.rows.stop))
        return _rows(lines, with_header, at_gutters)
    if by_spaces and _fits(lines, by_spaces, _at_spaces) and _are_columns(lines, by_spaces, name):
        return _rows(lines, by_spaces, _at_spaces)
    if by_runs:
        odd = by_runs.top if by_runs.odd_row is None else by_runs.odd_row
        raise InputError(
            f"The columns of {name} are set apart by spaces, but line {odd + 1} does not line up "
            f"with the others: {quoted(lines[odd].strip())}. Put two spaces between its values, "
            "and NA in any gap."
        )
    return None


def _tidied(lines: list[str]) -> list[str]:
    return ["" if _NOT_A_ROW.fullmatch(line) else line for line in map(str.rstrip, lines)]


def _at_runs(line: str) -> list[str]:
    """Split where there are two spaces or more, so that a name may hold single ones."""
    fields = _RUN.split(line.strip()) if line else []
    return list(map(_unquoted, fields)) if '"' in line else fields


def _unquoted(field: str) -> str:
    words = _at_spaces(field)
    return words[0] if len(words) == 1 else field


def _at_spaces(line: str) -> list[str]:
    """Split at every space outside quotation marks."""
    if '"' not in line and line.isascii():
        return line.split()
    return [bare or re.sub(r'[\\"]"', '"', inside) for inside, bare in _WORD.findall(line)]


def _is_number(field: str) -> bool:
    return read_text(field).kind == Kind.NUMBER


def _body(lines: list[str], split: Splitter) -> _Body | None:
    """Find the rows of numbers. Return None unless they have two fields or more."""

    def has_number(row: int) -> bool:
        return any(field == "NA" or _is_number(field) for field in split(lines[row]))

    sample = [row for row in range(min(len(lines), _SAMPLE_LINES)) if lines[row]]
    with_numbers = list(filter(has_number, sample))
    if len(with_numbers) < 2 or 4 * len(with_numbers) < len(sample):
        return None
    [(width, _)] = Counter(len(split(lines[row])) for row in with_numbers).most_common(1)
    if width < 2:
        return None
    widths = np.fromiter(map(len, map(split, lines)), np.intp, len(lines))
    full = np.flatnonzero(widths == width).tolist()
    start, last = next(filter(has_number, full)), next(filter(has_number, reversed(full)))
    # A title with a year in it may look like a row, but words come between it and the rows.
    for row in range(start + 1, min(start + 5, last)):
        if widths[row] == width and all(read_text(f).kind == Kind.TEXT for f in split(lines[row])):
            start = next(filter(has_number, range(row, last + 1)))
    # R quotes its header, even one of years.
    while start > 0 and has_number(start - 1) and not lines[start - 1].endswith('"'):
        start -= 1
    while last + 1 < len(lines) and has_number(last + 1):
        last += 1
    others = start + np.flatnonzero(widths[start : last + 1] != width)
    odd_row = next((row for row in others.tolist() if widths[row] > 1 or has_number(row)), None)
    above = (row for row in range(start - 1, max(-1, start - 3), -1) if lines[row])
    return _Body(next(above, None), range(start, last + 1), width, odd_row)


def _header_fields(line: str, width: int) -> list[str] | None:
    """Return a name for each column, or for all but a first column of row names."""
    by_runs, by_spaces = _at_runs(line), _at_spaces(line)
    if line.startswith(" ") and len(by_runs) == width - 1 > 1:
        return by_runs
    fitting = (f for count in (width, width - 1) for f in (by_spaces, by_runs) if len(f) == count)
    return next(fitting, None)


def _fits(lines: list[str], body: _Body, split: Splitter) -> bool:
    """Return whether all rows have the same width, one number to a field, and a fitting header."""
    fields = (field for row in body.rows[:_SAMPLE_LINES] for field in split(lines[row]))
    if body.odd_row is not None or any(map(_is_several_numbers, fields)):
        return False
    if body.header is None or _header_fields(lines[body.header], body.width):
        return True
    return split is _at_runs and len(_at_runs(lines[body.header])) == 1  # a title


def _is_several_numbers(field: str) -> bool:
    words = field.split(" ")
    return len(words) > 1 and all(map(_is_number, words)) and not _is_number(field)


def _are_columns(lines: list[str], body: _Body, name: str) -> bool:
    """Return whether single spaces separate columns, not the parts of 1 234, 5 k or May 5 2024."""
    sample = [lines[row] for row in body.rows[:_SAMPLE_LINES] if lines[row]]
    if all(line.startswith('"') for line in sample):
        return True
    names = [] if body.header is None else _at_spaces(lines[body.header])
    rows = [row for row in map(_at_spaces, sample) if len(row) == body.width]
    numbers = np.array([list(map(_is_number, row)) for row in rows])
    ends_in_numbers = 2 * numbers[:, -1].sum() > len(numbers)
    # A last column of words could be the units of the numbers, unless the header names it.
    is_named = len(names) == body.width > 2
    has_several = (2 * numbers.sum(axis=0) > len(numbers)).sum() > 1
    if len(names) == 1 or not (ends_in_numbers or is_named or (has_several and not names)):
        return False
    if any(read_text(line).kind == Kind.TEXT for line in sample):
        return True
    if numbers.all() and len(names) == body.width and not name.lower().endswith(".csv"):
        raise InputError(
            f"Line {body.rows.start + 1} of {name}, {quoted(sample[0].strip())}, could be one "
            "number or several. Put commas between the columns, or take the spaces out of the "
            "numbers."
        )
    return False


def _gutter_splitter(lines: list[str], body: _Body) -> Splitter | None:
    """Return a function that splits where every line has spaces, or None if that fails."""
    header = "" if body.header is None else lines[body.header]
    table = [header, *lines[body.rows.start : body.rows.stop]]
    length = max(map(len, table))
    if length > _LONGEST_ALIGNED_LINE or any("\t" in line for line in table):
        return None
    under_values = _used_places(table[1:], length)
    is_used = under_values | _used_places([header], length)
    edges = np.flatnonzero(np.diff(is_used, prepend=False, append=False)).reshape(-1, 2)
    stripes = [slice(*edge) for edge in edges.tolist()]
    sample = table[1:_SAMPLE_LINES]

    def holds_numbers(stripe: slice) -> bool:
        return 2 * sum(_is_number(line[stripe]) for line in sample) > len(sample)

    def are_apart(left: slice, right: slice) -> bool:
        """One space may also lie within a name, such as Store 12."""
        if right.start - left.stop > 1:
            return True
        if not (under_values[left].any() and under_values[right].any()):
            return False
        if header[right].strip():
            return holds_numbers(left) or holds_numbers(right)
        return not header and holds_numbers(left) and holds_numbers(right)

    cuts = [right.start for left, right in pairwise(stripes) if are_apart(left, right)]
    columns = [slice(*pair) for pair in pairwise([0, *cuts, length])]

    def split(line: str) -> list[str]:
        return [line[column].strip() for column in columns] if line else []

    fields = (field for line in table for field in split(line) if " " in field)
    is_merged = any("  " in field or _is_several_numbers(field) for field in fields)
    return None if is_merged or len(columns) < body.width else split


def _used_places(lines: list[str], length: int) -> Mask:
    """Return the places along a line where any of these has something other than a space."""
    is_used = np.zeros(length, bool)
    for first in range(0, len(lines), _LINES_AT_A_TIME):
        letters = np.array(lines[first : first + _LINES_AT_A_TIME], f"U{length}").view(np.uint32)
        is_used |= (letters.reshape(-1, length) > ord(" ")).any(axis=0)
    return is_used


def _rows(lines: list[str], body: _Body, split: Splitter) -> Iterator[list[str]]:
    """Yield the fields of each line. A title or a note stays whole."""
    for row, line in enumerate(lines):
        if row in body.rows:
            yield split(line)
        elif row == body.header and (names := _header_fields(line, body.width)):
            yield names
        else:
            yield [line.strip()] if line else []
