"""Tables of free text: where they are, and whether they have a header."""

import re
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.tables.build import as_table, is_pandas, table_from_grid
from xl_kmeans.tables.cells import Kind, Mask, Positions
from xl_kmeans.tables.grid import Grid, rectangle
from xl_kmeans.tables.header import is_figure
from xl_kmeans.tables.layout import Layout
from xl_kmeans.tables.planning.roles import result_columns
from xl_kmeans.tables.table import Table, tidy_name

_NOUNS = (
    "text|title|name|comment|description|answer|response|ticket|feedback|summary|summarie|subject"
    "|review|note|question|message|body|content|document|abstract|issue|reason|remark|verbatim"
    "|sentence|tweet|headline|course|complaint|suggestion|detail|id"
)
# Not just any word may come first: "No comment" and "Login issue" are texts.
_KINDS = (
    "customer|client|user|student|staff|survey|support|free|open|full|short|long|raw|other|product"
    "|job|additional|your|ticket|course|review|issue|comment|message|response|\\w+(?=_)"
)
_HEADER = re.compile(
    rf"(?:(?:{_KINDS})[ _-]?)?(?:{_NOUNS})s?:?(?: ?\d+)?|q\d+[a-z]?(?:[.:)_].*)?", re.I
)
_QUESTION = re.compile(r"(?!.*\b(?:my|i|me)\b).*\?", re.I)
_GUESS = (
    "The texts were taken to begin under row {}. If they do not, say header=False "
    "(--no-header in the command)."
)
_ROWS_SEEN, _MOST_TITLES = 500, 6
_WORDS_IN_HEADER = 3
# Scripts with no spaces have about a word in every two characters.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|[^\s\u0e00-\u0eff\u3040-\u9fff]+")


def free_text_table(data: Any) -> Table:
    """Return a Table of texts in memory. A flat list is all texts, with no header."""
    if isinstance(data, str | bytes | PathLike):
        raise InputError(
            "Give a list of texts. To read a file, use xk.read_table(path, text=True)."
        )
    if isinstance(data, Table | dict) or is_pandas(data) or not np.iterable(data):
        return as_table(data, is_free_text=True)
    items = [item.tolist() if isinstance(item, np.ndarray) else item for item in data]
    if any(isinstance(item, dict) for item in items):
        return as_table(items, is_free_text=True)
    are_rows = any(isinstance(item, list | tuple) for item in items)
    grid = Grid.of(
        rectangle([item if isinstance(item, list | tuple) else (item,) for item in items])
    )
    layout = chosen_free_text(grid, None if are_rows else False)
    return table_from_grid(grid, layout, keep_places=True)


def chosen_free_text(
    grid: Grid, has_header: bool | None = None, columns: Positions | None = None
) -> Layout:
    """Return the layout of all these cells, below any title and header."""
    height, width = grid.kinds.shape
    layout = Layout(
        None, range(height), np.arange(width) if columns is None else columns, is_free_text=True
    )
    if has_header is not None:
        return layout.with_header(has_header)
    filled = (grid.kinds[:, layout.columns] != Kind.BLANK).sum(axis=1)
    rows = np.flatnonzero(filled)
    if len(rows) < 2:
        return layout
    candidates = [
        (rows[at], rows[at + 1 : at + 1 + _ROWS_SEEN])
        for at in _header_places(filled, rows, len(layout.columns))
        if at < len(rows) - 1
    ]
    named = [row for row, below in candidates if _is_named(grid, row, below, layout.columns)]
    if named:
        row = named[0]
    elif candidates and _stands_out(grid, *candidates[0], layout.columns):
        row = candidates[0][0]
    else:
        return layout
    notes = () if named and row == rows[0] else (_GUESS.format(grid.top + row + 1),)
    return replace(layout, header=int(row), rows=range(row + 1, height), notes=notes)


def _header_places(filled: Positions, rows: Positions, width: int) -> list[int]:
    """Return where a header might be among the rows that are not empty, the likeliest first.

    filled counts the cells of every row.
    """
    tops = rows[: _MOST_TITLES + 1].tolist()
    if width == 1:
        return [0, *(at for at in range(1, len(tops)) if not filled[tops[at] - 1])][:2]
    # Titles fill fewer cells than the rows of data, or have an empty row under them.
    usual = np.median(filled[rows])
    titles = sum(1 for row in tops[:-1] if filled[: row + 1].max() < usual)
    after_gaps = [at + 1 for at, row in enumerate(tops[:-1]) if not filled[row + 1]]
    return [titles, titles + 1, *after_gaps]


def free_text_on(grid: Grid, column: int | None = None) -> Layout | None:
    """Return the layout of the block round a column, by default the one with the most text."""
    is_used = _columns_of_tables(grid)
    amounts = np.where(is_used, text_amounts(grid), 0)
    if not amounts.any():
        return None
    column = int(np.argmax(amounts)) if column is None else column
    blocks = np.cumsum(~is_used)
    if not (0 <= column < len(is_used) and is_used[column]):
        return None
    columns = np.flatnonzero(is_used & (blocks == blocks[column]))
    layout = chosen_free_text(grid, None, columns)
    rows = np.flatnonzero(grid.kinds[:, columns].any(axis=1))
    return replace(layout, rows=range(max(layout.rows.start, rows[0]), rows[-1] + 1))


def text_amounts(grid: Grid) -> Positions:
    """Estimate each column's characters of text. Those of an earlier result do not count."""
    every = len(grid.cells) // _ROWS_SEEN + 1
    cells, is_text = grid.cells[::every].T, grid.kinds[::every].T == Kind.TEXT
    amounts = (
        sum(len(str(cell)) for cell in each[kept])
        for each, kept in zip(cells, is_text, strict=True)
    )
    found = every * np.fromiter(amounts, np.intp)
    for row in np.flatnonzero(grid.kinds.any(axis=1))[: _MOST_TITLES + 1]:
        found[list(result_columns(list(map(str, grid.cells[row]))))] = 0
    # A hidden column is the last resort, for the user who names it.
    return np.where(grid.hidden_columns, np.minimum(found, 1), found)


def column_texts(table: Table, column: int) -> list[str]:
    """Return the text of each cell, with marks such as N/A. Blanks and errors have none."""
    mixed, kinds = table.mixed.get(column), table.kinds(column).tolist()
    cells = (mixed.cells if mixed else table.numbers[:, column]).tolist()
    texts = []
    for cell, kind in zip(cells, kinds, strict=True):
        if kind == Kind.NUMBER:
            texts.append(tidy_name(cell))
        elif kind in (Kind.TEXT, Kind.MISSING) and isinstance(cell, str):
            texts.append(cell.strip())
        else:
            texts.append("")
    return texts


def _columns_of_tables(grid: Grid) -> Mask:
    """Tell which columns have several cells, or just a header between two others."""
    is_filled = grid.kinds != Kind.BLANK
    is_between = np.zeros(is_filled.shape[1], bool)
    is_between[1:-1] = (is_filled[:, :-2] & is_filled[:, 1:-1] & is_filled[:, 2:]).any(axis=0)
    return np.asarray((is_filled.sum(axis=0) > 1) | is_between)


def _is_named(grid: Grid, row: int, below: Positions, columns: Positions) -> bool:
    """Tell if a row has a header's usual name, or a word over a column of numbers."""
    kinds = grid.kinds[row, columns]
    if is_figure(kinds).any():
        return False
    for column in columns[kinds == Kind.TEXT].tolist():
        figures = is_figure(grid.kinds[below, column])
        is_over_numbers = figures[0] and 2 * figures.sum() > len(below)
        if is_over_numbers or _HEADER.fullmatch(tidy_name(grid.cells[row, column])):
            return True
    return False


def _stands_out(grid: Grid, row: int, below: Positions, columns: Positions) -> bool:
    """Tell if a row has a question over its answers, or a word or two over long texts."""
    kinds = grid.kinds[row, columns]
    if is_figure(kinds).any():
        return False
    most_words = 1 if len(columns) == 1 else _WORDS_IN_HEADER
    for column in columns[kinds == Kind.TEXT].tolist():
        name = tidy_name(grid.cells[row, column])
        texts = list(map(str, grid.cells[below, column][grid.kinds[below, column] == Kind.TEXT]))
        questions = sum(each.endswith("?") for each in texts)
        is_asked = _QUESTION.fullmatch(name) and 5 * questions < len(texts)
        shortest = min(map(count_words, texts), default=0)
        if is_asked or count_words(name) <= most_words < shortest - 1:
            return True
    return False


def count_words(text: str) -> int:
    """Count the words in the first 400 characters of a text."""
    return len(_WORD.findall(text[:400]))
