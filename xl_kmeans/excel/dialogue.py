"""The exchange behind a button: a question about the selected table, then the user's answer."""

import re
from contextlib import suppress
from functools import partial
from typing import Any

import xlwings as xw

from xl_kmeans.catalogue import BUTTONS, Analysis, Button
from xl_kmeans.errors import InputError
from xl_kmeans.excel import macros
from xl_kmeans.excel.live_book import LiveBook, area_of
from xl_kmeans.excel.open_models import open_model, open_models
from xl_kmeans.excel.runner import add_labels, add_sheets, busy, run_in_book
from xl_kmeans.excel.selection import selected_areas, selected_table, selected_texts
from xl_kmeans.files.read import Found
from xl_kmeans.settings import Settings
from xl_kmeans.settings.options import Pairs, parse_options
from xl_kmeans.tables.measures import select_measures
from xl_kmeans.tables.planning.texts import free_text_columns
from xl_kmeans.tables.scope import in_scope
from xl_kmeans.wording import counted, listed, shortened

# A message box holds about 1,000 characters.
_LONGEST_MESSAGE = 900

_asked_about: list[Found] = []
"""The table of the last question. Its dialog is modal, so the cells need not be read again."""


def respond(book: xw.Book, action: str, text: str) -> str:
    """Return what to tell the user.

    The action is a button's, and the text is the user's answer. Or it is "ask", with a button's
    action as the text, and the reply is a suggested answer above a question. Or it is "cancel" or
    "again", which take no text.
    """
    asked_about, _asked_about[:] = list(_asked_about), []
    if action == "cancel":
        return ""
    if action == "again":
        return "\n\n".join(macros.run_again_with_warnings(book.sheets.active)[1])
    analysis, button = BUTTONS[(text or "cluster") if action == "ask" else action]
    with busy(book) as live:
        if action == "ask":
            found = _selected(live, analysis)
            question = _question(live, found, analysis, button)
            _asked_about.append(found)
            return question
        found = asked_about[0] if asked_about else _selected(live, analysis)
        try:
            pairs = _settings_in(text, live, analysis, button)
            result = run_in_book(analysis, live, partial(_of_kind, live, found), pairs)
            if button.delivery == "similar":
                return _more_like_it(live, result)
        except InputError:
            _asked_about[:] = asked_about  # the question is put again
            raise
        if button.delivery == "sheets":
            return "\n\n".join(add_sheets(live, result))
        where = f"The cluster numbers are in {area_of(add_labels(live, result)).address()}."
        return shortened("\n\n".join([where, *result.notes]), _LONGEST_MESSAGE)


def _selected(live: LiveBook, analysis: Analysis[Any]) -> Found:
    if analysis.reads == "either":
        with suppress(InputError):
            return selected_table(live)
    return selected_table(live) if analysis.reads == "numbers" else selected_texts(live)


def _of_kind(live: LiveBook, found: Found, is_text: bool) -> Found:
    """Return the table that was asked about, unless the answer is for the other kind of data."""
    if found.layout.is_free_text == is_text:
        return found
    return selected_texts(live) if is_text else selected_table(live)


def _question(live: LiveBook, found: Found, analysis: Analysis[Any], button: Button) -> str:
    question, suggestion = str(button.question), button.suggestion
    models = list(open_models(live.book))[::-1] if button.takes_model else []
    if models:
        suggestion = models[0]
    elif analysis.reads == "either" and found.layout.is_free_text:
        suggestion = f"text=yes; {suggestion}"
    about = _about(live, found) if "{about}" in question else ""
    question = question.format(about=about, place=found, models=listed(models, 8))
    if button.example:
        question += f" Settings may follow, as in: {button.example}"
    return f"{suggestion}\n{question}"


def _settings_in(answer: str, live: LiveBook, analysis: Analysis[Any], button: Button) -> Pairs:
    if analysis.first is None:
        return parse_options(answer)
    leading, *rest = re.split(r"(?:^|[;,\s])\s*(?=\w[\w-]* *=)", answer, maxsplit=1)
    value, pairs = leading.strip(";, "), parse_options("".join(rest))
    if button.takes_model:
        return [(str(analysis.model_setting), open_model(live.book, value)), *pairs]
    return [(analysis.first, value or None), *pairs]


def _more_like_it(live: LiveBook, fit: Any) -> str:
    row = fit.table.row_at(selected_areas(live)[0].top + 1)
    lines = [
        f"Row {fit.table.row_number(each.row)} ({each.similarity:.2f}): "
        f"{shortened(each.text, 120, tail=0)}"
        for each in fit.recommend(row)
    ]
    return "\n\n".join([f'Its theme is "{fit.names[fit.labels[row] - 1]}".', *lines])


def _about(live: LiveBook, found: Found) -> str:
    table = found.table(live.path, None, None)
    try:
        table = in_scope(table, Settings())
        is_free_text = found.layout.is_free_text
        columns = (
            free_text_columns(table, set())
            if is_free_text
            else select_measures(table, Settings()).columns
        )
        use = "Columns: " + listed([shortened(table.names[column], 30) for column in columns], 8)
    except InputError as fault:  # a setting may yet mend it
        use = shortened(str(fault), 400)
    return f"{found} has {counted(len(table), 'row')}.\n{use}\n\n"
