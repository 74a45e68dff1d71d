"""The steps that the macros and the buttons' dialogue share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import xlwings as xw

from xl_kmeans.analysis.fitting import fit_table
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.api.results import (
    FITS,
    Fit,
    Grades,
    Reported,
    Scores,
    Tuned,
)
from xl_kmeans.excel.label_column import write_beside
from xl_kmeans.excel.live_book import LiveBook, bring_to_front
from xl_kmeans.excel.result_sheets import bring_in
from xl_kmeans.files.read import Found
from xl_kmeans.grade_scheme import Scheme
from xl_kmeans.options import Pairs, Request, beside_model, split_reading
from xl_kmeans.progress import watched_by
from xl_kmeans.sweeps import Sweep

Shown = TypeVar("Shown", bound=Reported)


@contextmanager
def busy(book: xw.Book) -> Iterator[LiveBook]:
    """Keeps the screen still and the status bar informed. Both are put back whatever happens."""
    app = book.app

    def show(stage: str, fraction: float | None) -> None:
        app.status_bar = f"xl-kmeans: {stage}..." + (f" {fraction:.0%}" if fraction else "")

    # Events are off so that the user's own macros do not react to a half-made result.
    state = {"screen_updating": False, "display_alerts": False, "enable_events": False}
    with app.properties(status_bar="xl-kmeans: Reading...", **state), watched_by(show):
        yield LiveBook(book)


def fit_of(live: LiveBook, found: Found, request: Request) -> Any:
    table = live.table(found, request.reading, request.settings)
    return fit_table(table, request.k, request.settings, FITS)


def grades_of(live: LiveBook, found: Found, grades: Any, settings: Pairs) -> Grades:
    reading, given = split_reading([("grades", grades), *settings])
    scheme = Scheme.checked(given.pop("grades", None), given)
    return Grades(live.table(found, reading, scheme.rows), scheme)


def tuning_of(live: LiveBook, find: Callable[[bool], Found], settings: Pairs) -> Tuned:
    """find is told whether the settings are for texts."""
    reading, given = split_reading(settings)
    sweep = Sweep.checked(given)
    return Tuned(live.table(find(sweep.is_text), reading, sweep.runs[0].settings), sweep, FITS)


def scores_of(live: LiveBook, found: Found, model: Model, settings: Pairs) -> Scores:
    reading, given = split_reading(settings)
    rows = beside_model(given)
    return Scores(model, live.table(found, reading, rows), rows)


def add_results(live: LiveBook, result: Shown) -> Shown:
    result.sheets = tuple(bring_in(live, result))
    if result.sheets[0].book.name != live.book.name:
        result.warn(
            f"The results are in a new workbook, because {live.path.name} does not take new "
            "sheets: it may be protected, shared or in the old .xls format."
        )
    bring_to_front(result.sheets[0])
    return result


def add_labels(live: LiveBook, fit: Fit) -> Fit:
    fit.cells = write_beside(live, fit)
    if live.has_filter(fit.cells.sheet.name):
        fit.warn("Turn the filter off and on, or sorting with it will leave the numbers behind.")
    bring_to_front(fit.cells.sheet)
    return fit
