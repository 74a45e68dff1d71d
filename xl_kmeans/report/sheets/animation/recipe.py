"""The part of the Animation sheet that lets a button run it again from other centres.

The starting centres and the place of the data are in view, to be retyped. The rest is in hidden
columns, which are found by their titles. Stored workbooks hold all this: see docs/formats.md.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.formats import CentreColumn
from xl_kmeans.draft import Formula, Page
from xl_kmeans.errors import InputError
from xl_kmeans.report import theme
from xl_kmeans.report.sheets.animation.hidden_columns import HiddenColumns
from xl_kmeans.settings import RowSettings
from xl_kmeans.tables.addresses import SHEET_COLUMNS, SHEET_ROWS, Area, cell_address
from xl_kmeans.tables.categories import is_category
from xl_kmeans.tables.cells import Kind, serial_number
from xl_kmeans.tables.grid import Grid
from xl_kmeans.tables.planning.plan import Use
from xl_kmeans.tables.table import tidy_name
from xl_kmeans.wording import quoted

MARKER = "xl-kmeans animation 1"
"""In A1. The player takes the last frame from A2, and from A3 whether the start was retyped."""

_RECIPE, _COLUMNS, _SHOWN, _START = "#Recipe", "#Columns", "#Shown", "#Start"
_SETTINGS = ("scale", "importance", "metric", "missing", "weights", "max_iter", "tol")


@dataclass(frozen=True)
class Origin:
    """Where the data is, in the workbook that holds the result."""

    sheet: str
    cells: str
    has_header: bool


@dataclass(frozen=True)
class Recipe:
    origin: Origin
    fingerprint: str
    settings: dict[str, Any]
    """With the columns, but no start."""
    start: Callable[[], list[list[Any]]]
    """The centres as they stand now. Raises InputError if one has been spoilt."""


def write_recipe(
    page: Page,
    corner: tuple[int, int],
    hidden: HiddenColumns,
    fit: Clustering,
    columns: list[CentreColumn],
    origin: Origin,
) -> tuple[int, Formula]:
    """Return the row below, and a formula that is 0 until a centre is retyped."""
    (top, left), start = corner, fit.steps.start
    page.put(top, left, "Starting centres", theme.HEADING)
    advice = "Retype them and press Animate, with the add-in, to see another path."
    page.put(top + 1, left, advice, theme.ASIDE_LINE)
    headers = [("Cluster", theme.CENTRED_HEADER), ("", theme.HEADER)]
    headers += [(column.name, theme.HEADER) for column in columns]
    first = theme.header_row(page, top + 2, left, headers)
    quiet = replace(theme.figures("General"), colour=theme.GREY)
    for at in range(fit.k):
        page.put(first + at, left, at + 1, theme.badge(at + 1, fit.k))
        page.put(first + at, left + 1, "starts at", quiet)
    differences = []
    for place, column in enumerate(columns, left + 2):
        cells = column.cells(start[:, column.at])
        style = replace(theme.figures(column.format.code), fill=theme.HIGHLIGHT)
        page.put_down(first, place, cells, style)
        typed = Area(first, place, first + fit.k - 1, place).address(absolute=True)
        stored = hidden.store(f"Start of {column.name}", cells)
        differences.append(f"({typed}<>{hidden.span(stored, stored, 0, fit.k)})")
    row = first + fit.k
    for line, pair in enumerate((("Data sheet", origin.sheet), ("Data range", origin.cells)), row):
        for place, text in enumerate(pair, left):
            page.put(line, place, text, replace(theme.ASIDE_LINE, vertical="bottom"))

    settings = {name: getattr(fit.settings, name) for name in _SETTINGS}
    for name, default in RowSettings().in_use().items():
        if (value := getattr(fit.settings, name)) != default:
            settings[name] = value
    settings |= _choice_of_codes(fit)
    # An array of weights and a Plan are not in the workbook, so such a run cannot be repeated.
    if isinstance(settings["weights"], str | int | None) and fit.settings.plan is None:
        block = cell_address(first, left + 2, absolute=True)
        recipe = [
            # Formulas, so that they follow when rows or columns are inserted.
            Formula(f"ROW({block})", first + 1),
            Formula(f"COLUMN({block})", left + 3),
            Formula(cell_address(row, left + 1, absolute=True), origin.sheet),
            Formula(cell_address(row + 1, left + 1, absolute=True), origin.cells),
            int(origin.has_header),
            fit.space.measures.fingerprint,
            *(f"{name}={value}" for name, value in settings.items() if value is not None),
        ]
        hidden.store(_RECIPE, recipe)
        hidden.store(_COLUMNS, fit.columns)
        hidden.store(_SHOWN, [column.at + 1 for column in columns])
        hidden.store(_START, [cell for centre in fit.space.as_cells(start) for cell in centre])
    return row + 2, Formula(f"IFERROR(SUMPRODUCT(1*{'+'.join(differences)}),1)", 0)


def _choice_of_codes(fit: Clustering) -> dict[str, str]:
    """Return the settings that made categories of numeric codes, which their names would not."""
    settings, uses = fit.settings, fit.plan.clustered
    if all(is_category(fit.table, column) for column in uses if uses[column] is Use.CATEGORY):
        return {}
    excluded = list(settings.exclude or ())
    if isinstance(settings.classes, str | int):
        excluded.append(str(settings.classes))
    named = {"columns": settings.columns, "exclude": excluded}
    return {name: ", ".join(columns) for name, columns in named.items() if columns}


def read_recipe(cells_in: Callable[[Area], Grid]) -> Recipe:
    titles = cells_in(Area(0, 0, 0, SHEET_COLUMNS - 1))
    places = {title: titles.left + at for at, title in enumerate(titles.cells.ravel())}

    def stored(title: str) -> list[Any]:
        column = cells_in(Area(1, places[title], SHEET_ROWS - 1, places[title]))
        return [cell for cell in column.cells.ravel() if cell not in (None, "")]

    try:
        row, column, sheet, cells, has_header, fingerprint, *pairs = stored(_RECIPE)
        names, shown = stored(_COLUMNS), [int(at) - 1 for at in stored(_SHOWN)]
        start = np.array(stored(_START), object).reshape(-1, len(names))
        top, left = int(row) - 1, int(column) - 1
        settings = dict(pair.split("=", 1) for pair in pairs)
    except (KeyError, ValueError, TypeError, AttributeError):
        raise InputError(
            "This sheet does not say how it was made, so it cannot be run again. Select the data "
            "and press Animate."
        ) from None

    def typed_start() -> list[list[Any]]:
        typed = cells_in(Area(top, left, top + len(start) - 1, left + len(shown) - 1))
        for down, across in np.ndindex(len(start), len(shown)):
            cell, kind = typed.cells.item(down, across), typed.kinds[down, across]
            if isinstance(start[down, shown[across]], str):  # a category
                cell = tidy_name(cell)
            elif kind == Kind.DATE and not isinstance(cell, str):
                cell = serial_number(cell)
            elif kind != Kind.NUMBER or isinstance(cell, str):
                content = "empty" if kind == Kind.BLANK else quoted(cell)
                where = cell_address(top + down, left + across)
                raise InputError(f"A starting centre must be a number, but {where} is {content}.")
            start[down, shown[across]] = cell
        return list(start.tolist())

    sheet = sheet if isinstance(sheet, str) else tidy_name(sheet)
    origin = Origin(sheet, str(cells), has_header == 1)
    return Recipe(origin, str(fingerprint), {"columns": names} | settings, typed_start)
