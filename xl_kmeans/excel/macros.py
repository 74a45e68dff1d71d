"""What the ribbon's buttons do, for a script that has an open xlwings.Book.

Each analysis of the catalogue is here under its macro's name, as in cluster(book, 3, scale="log").
A result gains the new sheets and, if one of them is an Animation sheet, that as its animation.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import xlwings as xw

from xl_kmeans.catalogue import ANALYSES, Analysis
from xl_kmeans.catalogue.cluster import ANALYSIS as CLUSTER
from xl_kmeans.errors import InputError
from xl_kmeans.excel.live_book import LiveBook, bring_to_front
from xl_kmeans.excel.open_models import model_on
from xl_kmeans.excel.runner import add_labels, add_sheets, busy, run_in_book
from xl_kmeans.excel.selection import recipe_behind, selected_table, selected_texts, table_of
from xl_kmeans.files.read import Found, find_table
from xl_kmeans.report.sheets.animation.sheet import ITERATION_CELL
from xl_kmeans.tables.addresses import cell_address

SELECTION = "selection"
"""As a range: the selected cells, or the table around the selected cell."""


def _macro(analysis: Analysis[Any], deliver: Callable[..., Any] = add_sheets) -> Callable[..., Any]:
    def macro(
        book: xw.Book,
        first: Any = None,
        *,
        sheet: str | None = None,
        range: str | None = None,
        **settings: Any,
    ) -> Any:
        if first is not None and analysis.first is None:
            raise InputError(f"Give each setting of {analysis.macro} by its name.")
        with busy(book) as live:
            given = [(analysis.first, first)] if analysis.first else []
            pairs = [(name, _as_setting(value)) for name, value in [*given, *settings.items()]]
            result = run_in_book(analysis, live, partial(_find, live, sheet, range), pairs)
            deliver(live, result)
            return result

    macro.__name__ = macro.__qualname__ = analysis.macro
    macro.__doc__ = f"Do what the {analysis.buttons[0].label} button does, and return the result."
    return macro


globals().update({analysis.macro: _macro(analysis) for analysis in ANALYSES})
write_labels = _macro(CLUSTER, add_labels)
write_labels.__doc__ = "Cluster a table, and write the cluster numbers in a free column beside it."

if TYPE_CHECKING:

    def __getattr__(name: str) -> Callable[..., Any]: ...


def animate(book: xw.Book, k: int | None = None, *, seconds: float = 0.8, **settings: Any) -> Any:
    """Cluster a table, and play its Animation sheet with each frame shown for so many seconds."""
    fit = _macro(CLUSTER)(book, k, **settings)
    play(fit.animation, seconds)
    return fit


def run_again(sheet: xw.Sheet) -> Any:
    """Run from the starting centres that an Animation sheet now shows, and add new sheets."""
    return run_again_with_warnings(sheet)[0]


def run_again_with_warnings(sheet: xw.Sheet) -> tuple[Any, list[str]]:
    with busy(sheet.book) as live:
        recipe = recipe_behind(live, sheet.name)
        if recipe is None:
            raise InputError(f"{sheet.name} is not an Animation sheet.")
        pairs = [*recipe.settings.items(), ("start", recipe.start())]
        found, has_changed = table_of(live, recipe)
        fit = run_in_book(CLUSTER, live, lambda _: found, pairs)
        changed = f"The data has changed since {sheet.name} was made. This run used {found}."
        warnings = [changed] if has_changed else []
        fit.notes.extend(warnings)
        return fit, warnings + add_sheets(live, fit)


def play(sheet: xw.Sheet, seconds: float = 0.8) -> None:
    """Show each frame of an Animation sheet in turn. The add-in's own player is in VBA."""
    bring_to_front(sheet)
    for frame in range(int(sheet.range("A2").raw_value) + 1):
        sheet.range(cell_address(*ITERATION_CELL)).raw_value = frame
        if sheet.book.app.calculation == "manual":
            sheet.book.app.calculate()
        time.sleep(seconds)


def _as_setting(value: Any) -> Any:
    """An open Cluster model sheet stands for its model."""
    return model_on(LiveBook(value.book), value.name) if isinstance(value, xw.Sheet) else value


def _find(live: LiveBook, sheet: str | None, cells: str | None, is_free_text: bool) -> Found:
    if cells == SELECTION:
        return selected_texts(live) if is_free_text else selected_table(live)
    return find_table(live, sheet, cells, is_free_text)
