"""The models in the workbooks that are open."""

from contextlib import nullcontext

import xlwings as xw

from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.errors import InputError
from xl_kmeans.excel.live_book import LiveBook
from xl_kmeans.files.models import model_from, model_sheets
from xl_kmeans.sheet_names import MODEL
from xl_kmeans.wording import listed, quoted


def open_models(book: xw.Book) -> dict[str, tuple[LiveBook, str]]:
    """By what a user would type. The book's own come last, and the newest last of all."""
    others = [each for each in book.app.books if each.name != book.name]
    found = {
        (sheet if each is book else f"[{each.name}]{sheet}"): (live, sheet)
        for each in [*others, book]
        for live in [LiveBook(each)]
        for sheet in model_sheets(live)
    }
    if not found:
        raise InputError(
            f"No open workbook has a {MODEL} sheet. Open the one with your earlier results."
        )
    return found


def open_model(book: xw.Book, name: str) -> Model:
    models = open_models(book)
    for typed, (live, sheet) in models.items():
        if typed.casefold() == name.strip().casefold():
            return model_on(live, sheet)
    raise InputError(f"There is no model called {quoted(name)}. There is {listed(list(models))}.")


def model_on(live: LiveBook, sheet: str) -> Model:
    return model_from(lambda: nullcontext(live), sheet)
