"""The xlwings macro behind every button. The add-in calls press, and shows what it returns."""

import logging
import sys
from collections.abc import Callable

import xlwings as xw

from xl_kmeans.errors import InputError


@xw.arg("action", "raw")
@xw.arg("text", "raw")
@xw.ret("raw")
def press(action: str, text: str) -> list[list[str]]:
    try:
        return [[reply_to(xw.Book.caller, action, text)]]
    finally:
        if sys.platform == "win32":  # holding the workbook would keep Excel from exiting
            xw._xlwindows.BOOK_CALLER = None


def reply_to(caller: Callable[[], xw.Book], action: str, text: str) -> str:
    """Do what a button asks. Return "+" and any remark, or "-" and what went wrong."""
    try:
        # Loaded on the first press, so that the first formula does not wait for the sheet code.
        from xl_kmeans.excel.dialogue import respond

        return "+" + respond(caller(), action, text)
    except InputError as fault:
        return f"-{fault}"
    except Exception as fault:
        logging.getLogger(__name__).exception("%s failed", action)
        return f"-That did not work, and your own cells are unchanged. The cause: {fault!r}"
