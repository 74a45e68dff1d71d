"""The exchange behind a button: a question about the selected table, then the user's answer."""

import re
from typing import Any

import xlwings as xw

from xl_kmeans.errors import InputError
from xl_kmeans.excel import macros
from xl_kmeans.excel.live_book import LiveBook, area_of
from xl_kmeans.excel.open_models import open_model, open_models
from xl_kmeans.excel.selection import selected_table
from xl_kmeans.files.read import Found
from xl_kmeans.options import Request, parse_options
from xl_kmeans.settings import Settings
from xl_kmeans.tables.measures import select_measures
from xl_kmeans.wording import counted, listed, shortened

_LEADING_K = re.compile(r"\s*([^=;,\s]+(?:,\d+)?)\s*(?:[;,]|$|\s(?!\s*=))")
# A message box holds about 1,000 characters.
_LONGEST_MESSAGE = 900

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
    with macros.busy(book) as live:
        found = asked_about[0] if asked_about and action != "ask" else selected_table(live)
        if action == "ask":
            question = "\n".join(_QUESTIONS.get(text, _question)(live, found))
            _asked_about.append(found)
            return question
        try:
            result = _result(live, found, action, text)
        except InputError:
            _asked_about[:] = asked_about  # the question is put again
            raise
        if action != "labels":
            return "\n\n".join(macros.add_results(live, result).warnings)
        cells = macros.add_labels(live, result).cells
        assert cells is not None
        lines = [f"The cluster numbers are in {area_of(cells).address()}.", *result.notes]
        return shortened("\n\n".join(lines), _LONGEST_MESSAGE)


def _result(live: LiveBook, found: Found, action: str, answer: str) -> Any:
    if action == "grade":
        return macros.grades_of(live, found, *_leading(answer))
    if action not in ("score", "refit"):
        fit = macros.fit_of(live, found, _request(answer))
        return macros.LiveTrust(fit) if action == "trust" else fit
    name, settings = _leading(answer)
    request = Request.checked([("start", open_model(live.book, name or "")), *settings.items()])
    if action == "refit":
        return macros.fit_of(live, found, request)
    for other in settings.keys() - {"header", "decimal"}:
        raise InputError(f"{other} cannot be set here: the model has its own settings.")
    table = found.table(live.path, request.header, request.decimal)
    return macros.LiveScores(request.settings.start, table)


def _question(live: LiveBook, found: Found) -> tuple[str, str]:
    """It suggests nothing, so that the last answer is offered."""
    table = found.table(live.path, None, None)
    try:
        columns = select_measures(table, Settings()).columns
        use = "Columns: " + listed([shortened(table.names[column], 30) for column in columns], 8)
    except InputError as fault:  # a setting may yet mend it
        use = shortened(str(fault), 400)
    return "", (
        f"{found} has {counted(len(table), 'row')}.\n{use}\n\nHow many clusters? "
        "Type auto to have that chosen. Settings may follow, as in: 3; scale=log; columns=B:D"
    )


def _grade_question(_live: LiveBook, found: Found) -> tuple[str, str]:
    return "ABCDE", (
        f"The marks are in {found}.\n\nWhich grades, from the highest down? Settings may follow, "
        "as in: Merit, Pass, Fail; outliers=Distinction; columns=Exam"
    )


def _model_question(live: LiveBook, found: Found) -> tuple[str, str]:
    names = list(open_models(live.book))[::-1]
    return names[0], f"The new rows are in {found}.\n\nWhich model? Open now: {listed(names, 8)}."


_QUESTIONS = {"grade": _grade_question, "score": _model_question, "refit": _model_question}


def _leading(answer: str) -> tuple[str | None, dict[str, Any]]:
    """What comes before any settings, and those."""
    first, *rest = re.split(r"(?:^|[;,\s])\s*(?=\w+ *=)", answer, maxsplit=1)
    return first.strip("; ") or None, dict(parse_options("".join(rest)))


def _request(answer: str) -> Request:
    leading = _LEADING_K.match(answer)
    rest = answer[leading.end() :] if leading else answer
    return Request.checked([("k", leading and leading[1]), *parse_options(rest)])
