"""The table that a button is pressed on."""

import re
from contextlib import suppress
from functools import reduce
from itertools import product

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.excel.live_book import LiveBook
from xl_kmeans.files.read import Found, find_table, tables_on
from xl_kmeans.report.sheets.animation.recipe import MARKER, Recipe, read_recipe
from xl_kmeans.settings import Settings
from xl_kmeans.settings.options import Reading
from xl_kmeans.sheet_names import is_report, run_of
from xl_kmeans.tables.addresses import Area, parse_area
from xl_kmeans.tables.free_text import chosen_free_text, free_text_on
from xl_kmeans.tables.header import is_figure
from xl_kmeans.tables.layout import whole_grid
from xl_kmeans.tables.measures import select_measures
from xl_kmeans.tables.scope import in_scope

_WHAT_TO_SELECT = "Select a cell in your table of numbers, or the cells to cluster, and try again."


def selected_table(live: LiveBook) -> Found:
    """Return the selected cells, the table around one cell, or the data of a result sheet."""
    sheet = live.book.sheets.active.name
    if recipe := recipe_behind(live, sheet):
        return table_of(live, recipe)[0]
    areas = selected_areas(live)
    whole = reduce(Area.joined, areas)
    if whole.shape == (1, 1):
        return _table_around(live, sheet, whole)
    if len(areas) == 1:
        return _chosen_cells(live, sheet, whole)
    if len({(area.top, area.bottom) for area in areas}) > 1:
        raise InputError("The selected blocks of cells must all begin and end on the same rows.")
    found = _chosen_cells(live, sheet, whole)
    if found.grid.is_turned:
        raise InputError("Select the values along a row as one block of cells.")
    columns = np.concatenate([np.arange(area.left, area.right + 1) for area in areas])
    chosen = np.intersect1d(columns - found.grid.left, found.layout.columns)
    if not len(chosen):
        raise InputError(f"The selected cells are empty. {_WHAT_TO_SELECT}")
    return found._replace(layout=whole_grid(found.grid, typed=True, columns=chosen))


def selected_texts(live: LiveBook) -> Found:
    """Return the selected cells or, for one cell, the block of columns that it is in."""
    sheet, areas = live.book.sheets.active.name, selected_areas(live)
    whole = reduce(Area.joined, areas)
    if whole.shape != (1, 1):
        found = find_table(live, sheet, whole.address(), is_free_text=True)
        columns = np.concatenate([np.arange(area.left, area.right + 1) for area in areas])
        chosen = np.intersect1d(columns - found.grid.left, found.layout.columns)
        if len(areas) > 1 and len(chosen) and not found.grid.is_turned:
            return found._replace(layout=chosen_free_text(found.grid, None, chosen))
        return found
    grid = live.grid(sheet)
    layout = free_text_on(grid, whole.left - grid.left)
    if layout is None:
        raise InputError(
            "Select a cell in your column of texts, or the cells to cluster, and try again."
        )
    return Found(sheet, grid, layout, [])


def selected_areas(live: LiveBook) -> list[Area]:
    """Return the selected blocks of cells. A merged cell counts as its top left cell."""
    sheet = live.book.sheets.active.name
    if is_report(sheet):
        raise InputError(f"{sheet} holds results, not data. {_WHAT_TO_SELECT}")
    try:
        # Book.selection counts the cells, which overflows when the whole sheet is selected.
        selection = live.book.app.impl.selection
    except AttributeError:  # a chart or a shape has no address
        selection = None
    pieces = [] if selection is None else re.split("[,;]", selection.address)
    areas = list(filter(None, map(parse_area, pieces)))
    if selection is None or not areas or sheet not in live.sheets:
        raise InputError(f"No cells are selected. {_WHAT_TO_SELECT}")
    if len(areas) == 1 and selection.merge_cells is True:
        top, left, *_ = areas[0]
        return [Area(top, left, top, left)]
    return areas


def recipe_behind(live: LiveBook, sheet: str) -> Recipe | None:
    """Return how a Summary or Animation sheet was made, or None for any other sheet."""
    run = run_of(sheet)
    animation = run.animation if run and sheet == run.summary else sheet
    if animation not in live.sheets or live.book.sheets[animation].range("A1").raw_value != MARKER:
        return None
    return read_recipe(lambda area: live.grid(animation, area))


def table_of(live: LiveBook, recipe: Recipe) -> tuple[Found, bool]:
    """Return the data of an earlier run, and whether it has changed.

    If it has, rows may have been added or the table moved, so the table is found afresh.
    """
    origin = recipe.origin
    try:
        found = find_table(live, origin.sheet, origin.cells)
    except InputError as fault:
        raise InputError(f"{fault} Correct Data sheet or Data range, under the centres.") from None
    found = found._replace(layout=found.layout.with_header(origin.has_header))
    with suppress(InputError):
        settings = Settings.checked(recipe.settings)
        table = in_scope(live.table(found, Reading(None, None), settings), settings)
        if select_measures(table, settings).fingerprint == recipe.fingerprint:
            return found, False
    now = _table_touching(live, str(found.sheet), [found.layout.area(found.grid)])
    is_alike = now and (now.layout.header is not None) == origin.has_header
    return (now if now and is_alike else found), True


def _chosen_cells(live: LiveBook, sheet: str, area: Area) -> Found:
    """Return the cells, with any header just above them, since that tells IDs from measures."""
    found = find_table(live, sheet, area.address())
    if found.layout.header is None and area.top > 0 and not found.grid.is_turned:
        taller = find_table(live, sheet, area._replace(top=area.top - 1).address())
        if taller.layout.header == 0 and taller.grid.top < area.top:
            return taller
    return found


def _table_around(live: LiveBook, sheet: str, cell: Area) -> Found:
    # A title or a total beside the table counts too, as it does for Excel's own commands.
    touching = Area(cell.top - 1, cell.left - 1, cell.bottom + 1, cell.right + 1)
    found = _table_touching(live, sheet, [cell, touching])
    if found is None:
        raise InputError(f"There is no table of numbers around {cell.address()}. {_WHAT_TO_SELECT}")
    return found


def _table_touching(live: LiveBook, sheet: str, areas: list[Area]) -> Found | None:
    grid = live.grid(sheet)
    tables = tables_on(grid, live.tables(sheet)) if grid.kinds.size else []
    for area, layout in product(areas, tables):
        whole = layout.area(grid)
        if whole.overlap(area):
            numbered = np.flatnonzero(is_figure(layout.kinds(grid)).any(axis=1))
            if len(numbered) == 1 and layout.header is None:  # values along a row
                row = whole.top + int(numbered[0])
                return find_table(live, sheet, whole._replace(top=row, bottom=row).address())
            return Found(sheet, grid, layout, [])
    return None
