"""Tables of free text: where they are, whether they have a header, and which columns to read."""

import re
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.tables.build import as_table, is_pandas, table_from_grid
from xl_kmeans.tables.cells import Kind, Positions
from xl_kmeans.tables.grid import Grid, rectangle
from xl_kmeans.tables.header import is_figure
from xl_kmeans.tables.layout import Layout
from xl_kmeans.tables.roles import result_columns
from xl_kmeans.tables.table import Table, tidy_name

_HEADER = re.compile(
    r"(?:\w+[ _])?(?:text|title|name|comment|description|answer|response|ticket|feedback|summary"
    r"|summarie|subject|review|note|question|message|body|content|document|abstract|issue|reason"
    r"|remark|verbatim|sentence|tweet|headline|course|id)s?:?|q\d+\b.*",
    re.I,
)
_ROWS_SEEN = 500
_WORDS_IN_PROSE, _WORDS_IN_HEADER = 2.5, 3
# Scripts with no spaces have about a word in every two characters.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|[^\s\u0e00-\u0eff\u3040-\u9fff]+")


def prose_table(data: Any) -> Table:
    """A flat list is all texts, with no header."""
    if isinstance(data, str | bytes | PathLike):
        raise InputError(
            "Give a list of texts. To read a file, use xk.read_table(path, text=True)."
        )
    if isinstance(data, Table | dict) or is_pandas(data) or not np.iterable(data):
        return as_table(data, is_prose=True)
    items = [item.tolist() if isinstance(item, np.ndarray) else item for item in data]
    if any(isinstance(item, dict) for item in items):
        return as_table(items, is_prose=True)
    are_rows = any(isinstance(item, list | tuple) for item in items)
    grid = Grid.of(
        rectangle([item if isinstance(item, list | tuple) else (item,) for item in items])
    )
    layout = chosen_prose(grid, None if are_rows else False)
    return table_from_grid(grid, layout, typed=False, keep_places=True)


def chosen_prose(
    grid: Grid, has_header: bool | None = None, columns: Positions | None = None
) -> Layout:
    """The layout of all these cells, below any title and header."""
    height, width = grid.kinds.shape
    layout = Layout(
        None, range(height), np.arange(width) if columns is None else columns, is_prose=True
    )
    if has_header is not None:
        return layout.with_header(has_header)
    filled = (grid.kinds[:, layout.columns] != Kind.BLANK).sum(axis=1)
    rows = np.flatnonzero(filled)
    if len(rows) < 2:
        return layout
    # A title fills fewer cells than a header does, or has an empty row under it.
    for before, row in enumerate(rows[:6].tolist()):
        is_under_titles = (
            before == 0 or filled[rows[before - 1]] < filled[row] or not filled[row - 1]
        )
        if not is_under_titles:
            break
        is_title = before + 1 < len(rows) and (
            2 * filled[row] <= filled.max() or not filled[row + 1]
        )
        follows = rows[before + 1 : before + 1 + _ROWS_SEEN]
        if _is_header(grid, row, follows, layout.columns) and not (
            is_title and _is_header(grid, follows[0], follows[1:], layout.columns)
        ):
            return replace(layout, header=row, rows=range(row + 1, height))
    return layout


def prose_on(grid: Grid, column: int | None = None) -> Layout | None:
    """The block of columns round the given one, or round the one with the most text."""
    is_used = (grid.kinds != Kind.BLANK).sum(axis=0) > 1
    amounts = text_amounts(grid) * is_used
    if not amounts.any():
        return None
    column = int(np.argmax(amounts)) if column is None else column
    blocks = np.cumsum(~is_used)
    if not (0 <= column < len(is_used) and is_used[column]):
        return None
    columns = np.flatnonzero(is_used & (blocks == blocks[column]))
    layout = chosen_prose(grid, None, columns)
    rows = np.flatnonzero(grid.kinds[:, columns].any(axis=1))
    return replace(layout, rows=range(max(layout.rows.start, rows[0]), rows[-1] + 1))


def text_amounts(grid: Grid) -> Positions:
    """About how many characters of text each column has."""
    every = len(grid.cells) // _ROWS_SEEN + 1
    cells, is_text = grid.cells[::every].T, grid.kinds[::every].T == Kind.TEXT
    amounts = (
        sum(len(str(cell)) for cell in each[kept])
        for each, kept in zip(cells, is_text, strict=True)
    )
    return every * np.fromiter(amounts, np.intp)


def prose_columns(table: Table, taken: set[int]) -> list[int]:
    """Those of several words that seldom repeat; or else the one with the most words."""
    lengths, varied, taken = {}, set(), taken | set(result_columns(table.names))
    for column, mixed in table.mixed.items():
        texts = list(map(str, mixed.cells[mixed.kinds == Kind.TEXT]))
        if column not in taken and texts and mixed.holds_mostly(Kind.TEXT):
            # Sorted, so that the order of the rows cannot sway the choice.
            distinct = sorted(set(texts))
            lengths[column] = float(
                np.mean(list(map(_words, distinct[:: len(distinct) // _ROWS_SEEN + 1])))
            )
            varied |= {column} if 2 * len(distinct) > len(texts) else set()
    if not lengths:
        raise InputError("There is no column of text to cluster.")
    wordy = [column for column in sorted(varied) if lengths[column] >= _WORDS_IN_PROSE]
    return wordy or [max(sorted(lengths), key=lambda column: lengths[column])]


def joined_texts(table: Table, columns: list[int]) -> list[str]:
    """For each row. Blanks, errors and marks such as N/A add nothing."""
    parts = []
    for column in columns:
        mixed, kinds = table.mixed.get(column), table.kinds(column).tolist()
        cells = (mixed.cells if mixed else table.numbers[:, column]).tolist()
        parts.append(
            [
                str(cell).strip() if kind == Kind.TEXT else tidy_name(cell) * (kind == Kind.NUMBER)
                for cell, kind in zip(cells, kinds, strict=True)
            ]
        )
    return ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)]


def _is_header(grid: Grid, row: int, below: Positions, columns: Positions) -> bool:
    kinds = grid.kinds[row, columns]
    if not len(below) or is_figure(kinds).any():
        return False
    for column in columns[kinds == Kind.TEXT].tolist():
        name, under = tidy_name(grid.cells[row, column]), grid.kinds[below, column]
        lengths = [_words(str(cell)) for cell in grid.cells[below, column][under == Kind.TEXT]]
        questions = sum(str(cell).endswith("?") for cell in grid.cells[below, column])
        if (
            _HEADER.fullmatch(name)
            or is_figure(under).sum() > len(lengths)
            or (name.endswith("?") and 5 * questions < len(below))
            or (lengths and _words(name) <= _WORDS_IN_HEADER < np.quantile(lengths, 0.1) - 1)
        ):
            return True
    return False


def _words(text: str) -> int:
    return len(_WORD.findall(text[:400]))
