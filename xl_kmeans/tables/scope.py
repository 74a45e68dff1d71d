"""Which of a table's rows and columns a job sees: totals, hidden rows and hidden columns."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.settings import RowSettings, Settings
from xl_kmeans.tables.addresses import column_letters
from xl_kmeans.tables.cells import Mask
from xl_kmeans.tables.table import SetAside, Table
from xl_kmeans.tables.totals.search import Totals, total_rows
from xl_kmeans.wording import counted, listed


def without_totals(table: Table, totals: Totals, keep_places: bool) -> Table:
    """Return the table less its totals, which it remembers for totals=keep."""
    notes = []
    if totals.found.any():
        count = counted(int(totals.found.sum()), "row")
        notes.append(
            f"Left out {count} of totals: {table.rows_named(totals.found)}. With totals=keep, "
            "every row is data."
        )
    if totals.doubtful.any():
        notes.append(_note_on_doubtful(table, totals.doubtful))
    if not notes:
        return table
    rest = table.without_rows(totals.found, keep_places)
    return replace(rest, notes=[*table.notes, *notes], totals=SetAside(table, notes))


def _note_on_doubtful(table: Table, rows: Mask) -> str:
    return (
        f"Kept {table.rows_named(rows)} as data. If that is a total or a remark, leave it out of "
        "the range."
    )


def in_scope(table: Table, settings: RowSettings, named: Iterable[str] = ()) -> Table:
    """Return what a job may use and show. A hidden column is gone, unless it is named.

    named holds any names besides those in the settings and their Plan.
    """
    if settings.rows == "visible" and table.hides_unknown_rows:
        raise InputError(
            "A formula is not told which rows are hidden, so it cannot have rows=visible. Use the "
            "Cluster button, or give it the rows from FILTER."
        )
    if settings.totals == "keep" and table.totals:
        table = _with_totals(table, table.totals)
    if settings.totals != "keep" and table.hidden_rows.any():
        table = _without_totals_of_visible_rows(table)
    if settings.rows == "visible" and len(table.formatting.hidden_rows):
        table = _without_hidden_rows(table)
    if len(table.formatting.hidden_columns):
        table = _without_hidden_columns(table, [*named, *_named_in(settings)])
    return table


def _with_totals(table: Table, totals: SetAside) -> Table:
    whole, outdated = totals.table, [*totals.notes, *note_on_hidden_rows(table)]
    return replace(
        table,
        numbers=whole.numbers,
        mixed=whole.mixed,
        sheet_rows=whole.sheet_rows,
        not_data=whole.not_data,
        notes=[note for note in table.notes if note not in outdated] + note_on_hidden_rows(whole),
        totals=None,
    )


def _without_totals_of_visible_rows(table: Table) -> Table:
    """Search the visible rows alone, which are all that AutoSum adds up under a filter."""
    is_visible = ~table.hidden_rows
    kinds = np.column_stack([table.kinds(column) for column in range(len(table.names))])
    cells = np.empty(kinds.shape, object)
    for column, mixed in table.mixed.items():
        cells[:, column] = mixed.cells
    found, doubtful = np.zeros((2, len(table)), bool)
    found[is_visible], doubtful[is_visible] = total_rows(
        cells[is_visible], kinds[is_visible], table.numbers[is_visible], by_sums_only=True
    )
    # The search of all rows may have doubted the same ones.
    outdated = [_note_on_doubtful(table, rows) for rows in (found, doubtful) if rows.any()]
    table = replace(table, notes=[note for note in table.notes if note not in outdated])
    rest = without_totals(table, Totals(found, doubtful), keep_places=True)
    if table.totals and rest.totals:
        notes = [*table.totals.notes, *rest.totals.notes]
        return replace(rest, totals=SetAside(table.totals.table, notes))
    return rest


def note_on_hidden_rows(table: Table, verb: str = "Included") -> list[str]:
    """Return a note that counts the hidden rows, if there are any."""
    if not len(table.formatting.hidden_rows):
        return []
    is_filled = np.any([table.kinds(column) for column in range(len(table.names))], axis=0)
    count = int((table.hidden_rows & is_filled).sum())
    return [f"{verb} {counted(count, 'hidden or filtered row')}."] if count else []


def _without_hidden_rows(table: Table) -> Table:
    outdated = note_on_hidden_rows(table)
    notes = [note for note in table.notes if note not in outdated]
    return replace(
        table.without_rows(table.hidden_rows, keep_places=True),
        unshown_rows=table.hidden_rows,
        notes=[*notes, *note_on_hidden_rows(table, "Left out")],
    )


def _named_in(settings: RowSettings) -> list[str]:
    if not isinstance(settings, Settings):
        return []
    single = [str(e) for e in (settings.weights, settings.classes) if isinstance(e, str | int)]
    planned = settings.plan.names_needed(settings) if settings.plan else []
    return [*(settings.columns or ()), *(settings.exclude or ()), *single, *planned]


def _without_hidden_columns(table: Table, names: list[str]) -> Table:
    named = {column for name in names for column in table.find(name, must_exist=False)}
    gone = [column for column in table.hidden_columns if column not in named]
    if not gone:
        return table
    letters = listed([column_letters(table.sheet_column(column)) for column in gone])
    note = (
        f"Left out {counted(len(gone), 'hidden column')} ({letters}). A hidden column is used and "
        "shown only if it is named in the columns setting."
    )
    if len(gone) == len(table.names):
        raise InputError(f"There is nothing to cluster. {note}")
    kept = [column for column in range(len(table.names)) if column not in gone]
    return replace(table.with_columns(kept), notes=[*table.notes, note], unshown_columns=len(gone))
