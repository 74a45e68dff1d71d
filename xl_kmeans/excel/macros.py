"""What the ribbon's buttons do, for a script that has an open xlwings.Book."""

import time
from functools import partial
from typing import Any, cast

import xlwings as xw

from xl_kmeans.analysis.fitting import choose
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.api.results import (
    Fit,
    FuzzyFit,
    Grades,
    KChoice,
    MapFit,
    Scores,
    Trust,
    Tuned,
)
from xl_kmeans.errors import InputError
from xl_kmeans.excel.jobs import (
    add_labels,
    add_results,
    busy,
    fit_of,
    grades_of,
    scores_of,
    tuning_of,
)
from xl_kmeans.excel.live_book import LiveBook, bring_to_front
from xl_kmeans.excel.open_models import model_on
from xl_kmeans.excel.selection import recipe_behind, selected_table, selected_texts, table_of
from xl_kmeans.files.read import Found, find_table
from xl_kmeans.method_settings import FuzzySettings, MapSettings, TextSettings
from xl_kmeans.options import Request
from xl_kmeans.report.sheets.animation.sheet import ITERATION_CELL
from xl_kmeans.settings import Settings, checked_k_max, costs_bits
from xl_kmeans.tables.addresses import cell_address

SELECTION = "selection"
"""As a range: the selected cells, or the table around the selected cell."""


def cluster(
    book: xw.Book,
    k: int | None = None,
    *,
    sheet: str | None = None,
    range: str | None = None,
    **settings: Any,
) -> Fit:
    """Cluster a table, add the result sheets, and show the summary.

    sheet, range, header, decimal and the settings are those of xk.cluster_workbook.
    """
    with busy(book) as live:
        return add_results(live, _fit(live, k, sheet, range, settings))


def animate(
    book: xw.Book,
    k: int | None = None,
    *,
    sheet: str | None = None,
    range: str | None = None,
    seconds: float = 0.8,
    **settings: Any,
) -> Fit:
    """As cluster, then play the Animation sheet, with each frame shown for so many seconds."""
    fit = cluster(book, k, sheet=sheet, range=range, **settings)
    play(fit.animation, seconds)
    return fit


def write_labels(
    book: xw.Book,
    k: int | None = None,
    *,
    sheet: str | None = None,
    range: str | None = None,
    **settings: Any,
) -> Fit:
    """Cluster a table, and write the cluster numbers in a free column beside it."""
    with busy(book) as live:
        return add_labels(live, _fit(live, k, sheet, range, settings))


def choose_k(
    book: xw.Book,
    k_max: int | None = None,
    *,
    cost: str = "bits",
    sheet: str | None = None,
    range: str | None = None,
    **settings: Any,
) -> KChoice:
    """Recommend a number of clusters, and add the sheet that shows why."""
    with busy(book) as live:
        request, most = Request.checked(settings.items()), checked_k_max(k_max)
        request.refuse_k()
        table = live.table(_find(live, sheet, range), request.reading, request.settings)
        return add_results(live, choose(table, most, request.settings, KChoice, costs_bits(cost)))


def grade(
    book: xw.Book,
    grades: Any = "ABCDE",
    *,
    sheet: str | None = None,
    range: str | None = None,
    **settings: Any,
) -> Grades:
    """Grade a column of marks, and add the sheets that show the cut-offs and the grades."""
    with busy(book) as live:
        return add_results(
            live, grades_of(live, _find(live, sheet, range), grades, settings.items())
        )


def trust(
    book: xw.Book,
    k: int | None = None,
    *,
    sheet: str | None = None,
    range: str | None = None,
    **settings: Any,
) -> Trust:
    """Cluster a table, and add the sheet that checks the clusters."""
    with busy(book) as live:
        return add_results(live, Trust(_fit(live, k, sheet, range, settings)))


def score(
    book: xw.Book,
    model: Model | xw.Sheet,
    *,
    sheet: str | None = None,
    range: str | None = None,
    **settings: Any,
) -> Scores:
    """Place a table's rows in the clusters of a model, or of an open Cluster model sheet."""
    with busy(book) as live:
        loaded = model if isinstance(model, Model) else model_on(LiveBook(model.book), model.name)
        found = _find(live, sheet, range)
        return add_results(live, scores_of(live, found, loaded, settings.items()))


def fuzzy(
    book: xw.Book,
    k: int | None = None,
    *,
    sheet: str | None = None,
    range: str | None = None,
    **settings: Any,
) -> FuzzyFit:
    """As cluster, by fuzzy c-means."""
    with busy(book) as live:
        return add_results(
            live, cast(FuzzyFit, _fit(live, k, sheet, range, settings, FuzzySettings))
        )


def som(
    book: xw.Book,
    shape: Any = None,
    *,
    sheet: str | None = None,
    range: str | None = None,
    **settings: Any,
) -> MapFit:
    """As cluster, for a self-organising map."""
    with busy(book) as live:
        return add_results(
            live,
            cast(MapFit, _fit(live, None, sheet, range, {"shape": shape, **settings}, MapSettings)),
        )


def cluster_text(
    book: xw.Book,
    k: int | None = None,
    *,
    sheet: str | None = None,
    range: str | None = None,
    **settings: Any,
) -> Any:
    """As cluster, for free text."""
    with busy(book) as live:
        return add_results(live, _fit(live, k, sheet, range, settings, TextSettings))


def tune(
    book: xw.Book, *, sheet: str | None = None, range: str | None = None, **settings: Any
) -> Tuned:
    """Try several values of some settings, and add the sheet that compares them."""
    with busy(book) as live:
        return add_results(
            live, tuning_of(live, partial(_find, live, sheet, range), settings.items())
        )


def run_again(sheet: xw.Sheet) -> Fit:
    """Run from the starting centres that an Animation sheet now shows, and add new sheets."""
    with busy(sheet.book) as live:
        recipe = recipe_behind(live, sheet.name)
        if recipe is None:
            raise InputError(f"{sheet.name} is not an Animation sheet.")
        request = Request.checked([*recipe.settings.items(), ("start", recipe.start())])
        found, has_changed = table_of(live, recipe)
        fit: Fit = fit_of(live, found, request)
        if has_changed:
            fit.warn(f"The data has changed since {sheet.name} was made. This run used {found}.")
        return add_results(live, fit)


def play(sheet: xw.Sheet, seconds: float = 0.8) -> None:
    """Show each frame of an Animation sheet in turn. The add-in's own player is in VBA."""
    bring_to_front(sheet)
    for frame in range(int(sheet.range("A2").raw_value) + 1):
        sheet.range(cell_address(*ITERATION_CELL)).raw_value = frame
        if sheet.book.app.calculation == "manual":
            sheet.book.app.calculate()
        time.sleep(seconds)


def _fit(
    live: LiveBook,
    k: int | None,
    sheet: str | None,
    cells: str | None,
    settings: dict[str, Any],
    kind: type[Settings] = Settings,
) -> Fit:
    request = Request.checked([("k", k), *settings.items()], kind)
    return cast(Fit, fit_of(live, _find(live, sheet, cells, kind is TextSettings), request))


def _find(
    live: LiveBook, sheet: str | None, cells: str | None, is_free_text: bool = False
) -> Found:
    if cells == SELECTION:
        return selected_texts(live) if is_free_text else selected_table(live)
    return find_table(live, sheet, cells, is_free_text)
