"""The exchange behind a button: a question about the selected table, then the user's answer."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import xlwings as xw

from xl_kmeans.api.results import Trust
from xl_kmeans.errors import InputError
from xl_kmeans.excel import jobs, macros
from xl_kmeans.excel.live_book import LiveBook, area_of
from xl_kmeans.excel.open_models import open_model, open_models
from xl_kmeans.excel.selection import selected_areas, selected_table, selected_texts
from xl_kmeans.files.read import Found
from xl_kmeans.method_settings import KINDS, TextSettings
from xl_kmeans.options import Pairs, Request, parse_options
from xl_kmeans.settings import Settings
from xl_kmeans.tables.measures import select_measures
from xl_kmeans.tables.planning.texts import free_text_columns
from xl_kmeans.tables.scope import in_scope
from xl_kmeans.wording import counted, listed, shortened

_LEADING_K = re.compile(r"\s*([^=;,\s]+(?:,\d+)?)\s*(?:[;,]|$|\s(?!\s*=))")
# A message box holds about 1,000 characters.
_LONGEST_MESSAGE = 900

_Question = Callable[[LiveBook, Found], tuple[str, str]]

_asked_about: list[Found] = []
"""The table of the last question. Its dialog is modal, so the cells need not be read again."""


def respond(book: xw.Book, action: str, text: str) -> str:
    """ask takes the action that it is for, and gives a suggested answer above a question.

    cancel, again and choose take nothing. The other actions take the user's answer.
    """
    asked_about, _asked_about[:] = list(_asked_about), []
    if action == "cancel":
        return ""
    if action == "again":
        return "\n\n".join(macros.run_again(book.sheets.active).warnings)
    if action == "choose":
        return "\n\n".join(macros.choose_k(book, range=macros.SELECTION).warnings)
    with jobs.busy(book) as live:
        found = (
            asked_about[0]
            if asked_about and action != "ask"
            else _selected(live, text if action == "ask" else action)
        )
        if action == "ask":
            question = "\n".join(_QUESTIONS.get(text, _question)(live, found))
            _asked_about.append(found)
            return question
        try:
            result = _result(live, found, action, text)
        except InputError:
            _asked_about[:] = asked_about  # the question is put again
            raise
        if action == "similar":
            return str(result)
        if action != "labels":
            return "\n\n".join(jobs.add_results(live, result).warnings)
        cells = jobs.add_labels(live, result).cells
        assert cells is not None
        lines = [f"The cluster numbers are in {area_of(cells).address()}.", *result.notes]
        return shortened("\n\n".join(lines), _LONGEST_MESSAGE)


def _selected(live: LiveBook, action: str) -> Found:
    if action == "tune":  # for either kind of data
        with suppress(InputError):
            return selected_table(live)
    return selected_texts(live) if action in ("text", "similar", "tune") else selected_table(live)


def _result(live: LiveBook, found: Found, action: str, answer: str) -> Any:
    if action == "tune":
        return jobs.tuning_of(live, partial(_for_tuning, live, found), parse_options(answer))
    if action == "similar":
        return _more_like_it(live, found, _request(answer, TextSettings))
    if action == "som":
        shape, settings = _leading(answer)
        return jobs.fit_of(
            live, found, Request.checked([("shape", shape), *settings], KINDS["som"])
        )
    if action == "grade":
        return jobs.grades_of(live, found, *_leading(answer))
    if action not in ("score", "refit"):
        fit = jobs.fit_of(live, found, _request(answer, KINDS.get(action, Settings)))
        return Trust(fit) if action == "trust" else fit
    name, settings = _leading(answer)
    model = open_model(live.book, name or "")
    if action == "refit":
        return jobs.fit_of(live, found, Request.checked([("start", model), *settings]))
    return jobs.scores_of(live, found, model, settings)


def _for_tuning(live: LiveBook, found: Found, is_text: bool) -> Found:
    """The table that was asked about, unless the answer is for the other kind of data."""
    if found.layout.is_free_text == is_text:
        return found
    return selected_texts(live) if is_text else selected_table(live)


def _more_like_it(live: LiveBook, found: Found, request: Request) -> str:
    fit = jobs.fit_of(live, found, request)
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


def _asking(suggestion: str, question: str, example: str) -> _Question:
    """Where it suggests nothing, the last answer is offered."""
    return lambda live, found: (
        suggestion,
        f"{_about(live, found)}{question} Settings may follow, as in: {example}",
    )


def _tuning_question(live: LiveBook, found: Found) -> tuple[str, str]:
    question = (
        "Which values should be tried? As in: k=2:8; m=1.5, 2 or shape=3x3, 5x5 or text=yes; "
        "k=12; dimensions=10, 30"
    )
    return "text=yes; " * found.layout.is_free_text + "k=2:10", _about(live, found) + question


def _grade_question(_live: LiveBook, found: Found) -> tuple[str, str]:
    return "ABCDE", (
        f"The marks are in {found}.\n\nWhich grades, from the highest down? Settings may follow, "
        "as in: Merit, Pass, Fail; outliers=Distinction; columns=Exam"
    )


def _model_question(live: LiveBook, found: Found) -> tuple[str, str]:
    names = list(open_models(live.book))[::-1]
    return names[0], f"The new rows are in {found}.\n\nWhich model? Open now: {listed(names, 8)}."


_HOW_MANY = "How many clusters? Type auto to have that chosen."
_question = _asking("", _HOW_MANY, "3; scale=log; columns=B:D")
_text_question = _asking("auto", _HOW_MANY, "12; stop_words=capstone, Acme Ltd; method=som")
_QUESTIONS: dict[str, _Question] = {
    "grade": _grade_question,
    "score": _model_question,
    "refit": _model_question,
    "fuzzy": _asking("3", _HOW_MANY, "3; m=1.5"),
    "som": _asking("4x4", "How many rows and columns of units?", "4x6; classes=Species"),
    "text": _text_question,
    "similar": _text_question,
    "tune": _tuning_question,
}


def _leading(answer: str) -> tuple[str | None, Pairs]:
    """What comes before any settings, and those."""
    first, *rest = re.split(r"(?:^|[;,\s])\s*(?=\w[\w-]* *=)", answer, maxsplit=1)
    return first.strip("; ") or None, parse_options("".join(rest))


def _request(answer: str, kind: type[Settings]) -> Request:
    leading = _LEADING_K.match(answer)
    rest = answer[leading.end() :] if leading else answer
    return Request.checked([("k", leading and leading[1]), *parse_options(rest)], kind)
