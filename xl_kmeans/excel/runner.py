"""Runs an analysis on an open workbook, and puts its results there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import xlwings as xw

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.result import Result
from xl_kmeans.catalogue.declaration import Analysis, Outcome
from xl_kmeans.excel.label_column import write_beside
from xl_kmeans.excel.live_book import LiveBook, bring_to_front
from xl_kmeans.excel.result_sheets import bring_in
from xl_kmeans.files.read import Found
from xl_kmeans.progress import watched_by
from xl_kmeans.settings.options import Pairs, split_reading


@contextmanager
def busy(book: xw.Book) -> Iterator[LiveBook]:
    """Keep the screen still and the status bar informed. Both are put back whatever happens."""
    app = book.app

    def show(stage: str, fraction: float | None) -> None:
        app.status_bar = f"xl-kmeans: {stage}..." + (f" {fraction:.0%}" if fraction else "")

    # Events are off so that the user's own macros do not react to a half-made result.
    state = {"screen_updating": False, "display_alerts": False, "enable_events": False}
    with app.properties(status_bar="xl-kmeans: Reading...", **state), watched_by(show):
        yield LiveBook(book)


def run_in_book(
    analysis: Analysis[Outcome], live: LiveBook, find: Callable[[bool], Found], pairs: Pairs
) -> Outcome:
    """Analyse the table that find gives. That is told whether free text is wanted."""
    reading, given = split_reading(pairs)
    settings = analysis.settings.checked(given)
    return analysis.run(live.table(find(settings.reads_text), reading, settings), settings)


def add_sheets(live: LiveBook, result: Result) -> list[str]:
    """Add a result's sheets, which become its sheets attribute. Return what the user must know."""
    sheets = tuple(bring_in(live, result))
    animation = next((sheet for sheet in sheets if sheet.name.startswith("Animation")), None)
    vars(result).update(sheets=sheets, animation=animation)
    bring_to_front(sheets[0])
    if sheets[0].book.name == live.book.name:
        return []
    result.notes.append(
        f"The results are in a new workbook, because {live.path.name} does not take new sheets: "
        "it may be protected, shared or in the old .xls format."
    )
    return result.notes[-1:]


def add_labels(live: LiveBook, fit: Clustering) -> Any:
    """Write the cluster numbers beside the data. Return their range, which becomes fit.cells."""
    cells = vars(fit)["cells"] = write_beside(live, fit)
    if live.has_filter(cells.sheet.name):
        fit.notes.append(
            "Turn the filter off and on, or sorting with it will leave the numbers behind."
        )
    bring_to_front(cells.sheet)
    return cells
