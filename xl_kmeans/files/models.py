"""Finds the model in a workbook, and the rows that it was fitted on."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from xl_kmeans.analysis.reuse.model import Model, Roster
from xl_kmeans.analysis.reuse.stored import CORNER, marker_in, model_in
from xl_kmeans.errors import InputError
from xl_kmeans.files.read import find_table
from xl_kmeans.files.sheets import Sheets
from xl_kmeans.files.spreadsheet import WORKBOOK_SUFFIXES, open_spreadsheet
from xl_kmeans.sheet_names import MODEL
from xl_kmeans.wording import listed, quoted


def read_model(path: Path, sheet: str | None) -> Model:
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        raise InputError(f"{path.name} is not a workbook, so it holds no {MODEL} sheet.")
    path = path.absolute()
    return replace(model_from(partial(open_spreadsheet, path), sheet), path=path)


def model_from(opened: Callable[[], AbstractContextManager[Sheets]], sheet: str | None) -> Model:
    """Read a model from a workbook, which is opened again if a refit needs the earlier rows."""
    with opened() as book:
        choices = model_sheets(book) if sheet is None else [book.sheet_called(sheet)]
        if not choices:
            raise InputError(
                f"{book.path.name} has no {MODEL} sheet. Give the workbook that clustering wrote."
            )
        if len(choices) > 1:
            raise InputError(
                f"{book.path.name} has several models: {listed(list(map(quoted, choices)))}. "
                "Name the sheet of one (--model-sheet in a command)."
            )
        origin = book.path.name if choices[0] == MODEL else f"{book.path.name} ({choices[0]})"
        model = model_in(book.grid(choices[0]), origin)

    return replace(model, roster=partial(_roster_in, opened, model))


def _roster_in(opened: Callable[[], AbstractContextManager[Sheets]], model: Model) -> Roster | None:
    try:
        with opened() as book:
            return _roster(book, model)
    except InputError:  # that sheet has gone, or holds no table any more
        return None


def model_sheets(book: Sheets) -> list[str]:
    """Return the model sheets. Renamed ones are looked for only if none has the usual name."""
    for sheets in ([name for name in book.sheets if name.startswith(MODEL)], book.sheets):
        if found := [name for name in sheets if marker_in(book.grid(name, CORNER).cells)]:
            return found
    return []


def _roster(book: Sheets, model: Model) -> Roster | None:
    """Return the model's rows from its Rows sheet, or None if they have changed."""
    if model.rows_sheet is None:
        return None
    table = find_table(book, model.rows_sheet, None).table(book.path, None, None)
    for column in reversed(range(len(table.names))):
        if table.names[column].rstrip(" 0123456789") == "Cluster":
            numbers = table.numbers[:, column]
            labels = np.where(np.isin(numbers, model.numbers), numbers, 0).astype(np.int64)
            is_same = np.array_equal(np.bincount(labels)[1:], model.sizes)
            return Roster(table, labels) if is_same else None
    return None
