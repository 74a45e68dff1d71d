"""A table: named columns over data rows, which remembers where each cell came from."""

import datetime as dt
import math
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.tables.addresses import Area, cell_address, column_letters, column_number
from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, Mask, Positions
from xl_kmeans.tables.formatting import Formatting
from xl_kmeans.threads import share
from xl_kmeans.wording import listed, quoted


@dataclass(frozen=True)
class Source:
    path: Path
    sheet: str | None
    """None in a text file, where every cell is text whatever it means."""
    area: Area


@dataclass(frozen=True, eq=False)
class Mixed:
    """A column that holds anything other than numbers and blanks."""

    cells: Cells
    kinds: Codes
    codes: int = 0
    """How many numbers are written like a code: 007."""
    ambiguous: Mask | None = None
    """Any rows such as 1,234, in a table that does not show which decimal mark it uses."""
    is_declared_category: bool = False
    is_duration: bool = False
    """Its numbers are days, and are shown as hours and minutes."""

    def holds_mostly(self, kind: int) -> bool:
        return bool((self.kinds == kind).sum() > (self.kinds == Kind.NUMBER).sum())

    def without_rows(self, gone: Mask, keep_places: bool) -> "Mixed":
        ambiguous = np.zeros(len(gone), bool) if self.ambiguous is None else self.ambiguous & ~gone
        kinds = np.where(gone, np.uint8(Kind.BLANK), self.kinds)
        rows = np.s_[:] if keep_places else ~gone
        return replace(
            self,
            cells=self.cells[rows],
            kinds=kinds[rows],
            ambiguous=ambiguous[rows] if ambiguous.any() else None,
        )


class SetAside(NamedTuple):
    """What the search for totals changed, so that it can be undone."""

    table: "Table"
    """With all of its rows."""
    notes: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    names: list[str]
    """One for each column, all different whatever their case."""
    numbers: Floats
    """(rows, columns), NaN where a cell is not a number."""
    mixed: dict[int, Mixed] = field(default_factory=dict)
    has_header: bool = True
    source: Source | None = None
    sheet_rows: Positions | None = None
    """Where each row stood in the sheet or the list, if not at its own position."""
    sheet_columns: Positions | None = None
    header_row: int | None = None
    has_addresses: bool = False
    """Those rows and columns are a sheet's, so that a cell can be named as B7."""
    is_turned: bool = False
    """It lay along one row of the sheet, whose columns are therefore its rows."""
    not_data: Mask | None = None
    """Totals and repeated headers that keep their place, but are never clustered."""
    index: Any = None
    """The index of the DataFrame that this was made from."""
    notes: list[str] = field(default_factory=list)
    formatting: Formatting = field(default_factory=Formatting)
    short_names: dict[int, str] = field(default_factory=dict)
    """For a column whose name joins two header rows, the lower part."""
    derived: int = 0
    """How many columns at its end are not the user's, but the dimensions of its texts."""
    totals: SetAside | None = None
    unshown_rows: Mask | None = None
    """Hidden rows that were left out. They keep their place, but appear on no sheet."""
    unshown_columns: int = 0
    """How many hidden columns it has lost."""
    hides_unknown_rows: bool = False
    """It is a formula's range, of which only the values are known."""
    takes_decimal: bool = False
    """It was read by a call that has the decimal setting, so a message may advise that."""

    def __len__(self) -> int:
        return len(self.numbers)

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} rows: {listed(self.names)}>"

    @cached_property
    def gaps(self) -> Positions:
        """How many cells of each column are not numbers."""
        if math.isfinite(self.magnitude):
            return np.zeros(len(self.names), np.intp)
        return np.asarray(np.isnan(self.numbers).sum(axis=0))

    @cached_property
    def magnitude(self) -> float:
        """The root of the sum of squares: one quick pass that shows any gap or extreme size."""
        flat = self.numbers.ravel()

        def squares(first: int, stop: int) -> float:
            return float(np.einsum("i,i", flat[first:stop], flat[first:stop]))

        return math.sqrt(sum(share(squares, len(flat), len(flat))))

    def kinds(self, column: int) -> Codes:
        if column in self.mixed:
            return self.mixed[column].kinds
        return np.where(np.isnan(self.numbers[:, column]), Kind.BLANK, Kind.NUMBER).astype(np.uint8)

    def cell(self, row: int, column: int) -> Any:
        mixed = self.mixed.get(column)
        return mixed.cells[row] if mixed else self.numbers[row, column]

    def holds_percentages(self, column: int) -> bool:
        """Tell if the format or the spelling of a column's first numbers shows percentages."""
        rows = np.flatnonzero(~np.isnan(self.numbers[:, column]))[:20]
        mixed = self.mixed.get(column)
        shown = list(map(str, mixed.cells[rows])) if mixed else [""]
        if self.sheet_rows is not None and len(rows):
            places = self.formatting.formats(self.sheet_column(column), self.sheet_rows[rows])
            if places is not None and places.min() >= 0:
                shown = [self.formatting.codes[place] for place in places]
        return bool(shown) and all(each.rstrip().endswith("%") for each in shown)

    def holds_durations(self, column: int) -> bool:
        return column in self.mixed and self.mixed[column].is_duration

    @property
    def hidden_rows(self) -> Mask:
        return np.isin(
            () if self.sheet_rows is None else self.sheet_rows, self.formatting.hidden_rows
        )

    @property
    def hidden_columns(self) -> list[int]:
        places = [self.sheet_column(column) for column in range(len(self.names))]
        return list(np.flatnonzero(np.isin(places, self.formatting.hidden_columns)).tolist())

    def without_rows(self, gone: Mask, keep_places: bool) -> "Table":
        """Return a copy that lacks some rows. With keep_places they stay, but are not data."""
        if not gone.any():
            return self
        mixed = dict(self.mixed)
        if not keep_places:
            assert self.sheet_rows is not None
            mixed = {at: each.without_rows(gone, False) for at, each in mixed.items()}
            numbers, sheet_rows = self.numbers[~gone], self.sheet_rows[~gone]
            return replace(self, numbers=numbers, mixed=mixed, sheet_rows=sheet_rows)
        for column, values in enumerate(self.numbers.T):
            if column not in mixed:  # its cells are still wanted, for the copy on a sheet
                mixed[column] = Mixed(values.astype(object), self.kinds(column))
                mixed[column].cells[np.isnan(values)] = None
            mixed[column] = mixed[column].without_rows(gone, True)
        return replace(
            self,
            numbers=np.where(gone[:, None], np.nan, self.numbers),
            mixed=mixed,
            not_data=gone if self.not_data is None else gone | self.not_data,
        )

    def with_columns(self, kept: list[int]) -> "Table":
        places = {column: at for at, column in enumerate(kept)}
        return replace(
            self,
            names=[self.names[column] for column in kept],
            numbers=self.numbers.take(kept, axis=1),
            mixed={places[c]: each for c, each in self.mixed.items() if c in places},
            short_names={places[c]: each for c, each in self.short_names.items() if c in places},
            sheet_columns=np.array(list(map(self.sheet_column, kept))),
            totals=None,
        )

    def rows_named(self, marked: Mask) -> str:
        """Return some rows as a note names them: "row 7, 12 and 40"."""
        rows = np.flatnonzero(marked)
        return "row " + listed([str(self.row_number(row)) for row in rows[:12]], total=len(rows))

    def row_number(self, row: int) -> int:
        """Return a row's number as the user counts: from 1, in the sheet."""
        return int(row if self.sheet_rows is None else self.sheet_rows[row]) + 1

    def row_at(self, number: int) -> int:
        """Return the position of the row that has this number."""
        for row in range(len(self)):
            if self.row_number(row) == number:
                return row
        raise InputError(f"Row {number} is not one of the table's rows of data.")

    def sheet_column(self, column: int) -> int:
        return int(column if self.sheet_columns is None else self.sheet_columns[column])

    def place(self, row: int, column: int) -> str:
        """Name a cell so that the user can find it."""
        if self.has_addresses:
            down, across = self.row_number(row) - 1, self.sheet_column(column)
            return cell_address(across, down) if self.is_turned else cell_address(down, across)
        return f"row {self.row_number(row)} of {quoted(self.names[column])}"

    def named(self, name: str) -> int | None:
        return self._by_name.get(tidy_name(name).casefold())

    @cached_property
    def _by_name(self) -> dict[str, int]:
        uses = Counter(map(str.casefold, self.short_names.values()))
        short = [(at, name) for at, name in self.short_names.items() if uses[name.casefold()] == 1]
        return {name.casefold(): column for column, name in [*short, *enumerate(self.names)]}

    def find(self, text: str, *, must_exist: bool = True) -> list[int]:
        """Return the columns meant by a name, a letter, a span such as B:D, or a list of those.

        A span does not name the hidden columns inside it.
        """
        single = self._find_one(text)
        if single is not None:
            return [single]
        if "," in text:
            parts = filter(str.strip, text.split(","))
            return [column for part in parts for column in self.find(part, must_exist=must_exist)]
        first, _, last = map(self._find_one, text.partition(":"))
        if first is not None and last is not None:
            passed_over = set(self.hidden_columns) - {first, last}
            span = range(min(first, last), max(first, last) + 1)
            return [column for column in span if column not in passed_over]
        if not must_exist:
            return []
        raise InputError(no_such_column([text], self.names))

    def _find_one(self, text: str) -> int | None:
        column, letters = self.named(text), text.strip()
        if column is None and len(letters) <= 3 and letters.isascii() and letters.isalpha():
            wanted = column_number(letters)
            return next((c for c in range(len(self.names)) if self.sheet_column(c) == wanted), None)
        return column


def no_such_column(
    absent: Sequence[str], names: Sequence[str], passed_over: Container[int | None] = ()
) -> str:
    """Return the message for unknown columns. It offers the closest names, or else lists all.

    passed_over holds the positions of names that are matched already, and so are not offered.
    """
    by_key = {name.casefold(): name for at, name in enumerate(names) if at not in passed_over}
    closest = []
    for name in absent:
        key = tidy_name(name).casefold()
        longer = [each for each in by_key if key and each.startswith(key)]
        close = get_close_matches(key, by_key, n=1) or longer
        if close:
            closest.append(quoted(by_key[close[0]]))
    if len(absent) == 1:
        fault = f"There is no column {quoted(absent[0])}."
    else:
        fault = f"There are no columns {listed(list(map(quoted, absent)))}."
    if len(set(closest)) == len(absent):
        return f"{fault} Did you mean {listed(closest)}?"
    return f"{fault} The table has {listed(list(map(quoted, names)), most=20) or 'none'}."


def most_characters(text: str) -> int:
    """Return how long a header or a formula's text may be. Excel counts an emoji as two of 255."""
    return 255 if text.isascii() or max(text) <= "\uffff" else 127


def tidy_name(header: Any) -> str:
    if isinstance(header, float) and header.is_integer():
        header = int(header)
    if isinstance(header, dt.datetime) and header.time() == dt.time():
        header = header.date()  # as a file gives it
    name = "" if header is None else " ".join(str(header).split())
    # This leaves room for a number, to tell it from another of the same name.
    return name[: most_characters(name) - 15]


def tidy_cell(cell: Any) -> str:
    """Return a cell as tidy text, or "" for a blank."""
    return "" if isinstance(cell, float) and math.isnan(cell) else tidy_name(cell)


def holds_names(row: Iterable[Any], names: Iterable[str]) -> bool:
    """Tell if a row holds all these names, which shows even a row of years to be a header."""
    return {tidy_name(cell).casefold() for cell in row} >= set(map(str.casefold, names))


@lru_cache(16)
def lettered_names(count: int) -> tuple[str, ...]:
    """Return the names for a table with no header: Column A, Column B and so on."""
    return tuple(distinct_names([None] * count, range(count)))


def distinct_names(headers: Iterable[Any], sheet_columns: Iterable[int]) -> list[str]:
    """Return names that all differ. A blank header takes its letter, and a repeat a number."""
    names: dict[str, str] = {}
    for header, column in zip(headers, sheet_columns, strict=False):
        name = base = tidy_name(header) or f"Column {column_letters(column)}"
        copy = 1
        while name.casefold() in names:
            copy += 1
            name = f"{base} {copy}"
        names[name.casefold()] = name
    return list(names.values())
