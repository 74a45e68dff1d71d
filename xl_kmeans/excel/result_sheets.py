"""Brings the result sheets into an open workbook, by way of a file. Excel does the copying."""

import logging
import tempfile
import uuid
from pathlib import Path

import xlwings as xw

from xl_kmeans.analysis.result import Result
from xl_kmeans.excel.live_book import LiveBook
from xl_kmeans.files.destination import Destination
from xl_kmeans.files.graft import blank_workbook
from xl_kmeans.files.host import Host
from xl_kmeans.progress import announce
from xl_kmeans.report.workbook import draft_of


def bring_in(live: LiveBook, result: Result) -> list[xw.Sheet]:
    """Add the result sheets and return them. If they are refused, they go in a new workbook."""
    app = live.book.app
    with tempfile.TemporaryDirectory(prefix="xl-kmeans-", ignore_cleanup_errors=True) as folder:
        # Excel cannot open two workbooks of one name.
        path = Path(folder, f"results-{uuid.uuid4().hex[:8]}.xlsx")
        draft = draft_of(result, live.sheets, [], holds_source=True)
        Host(blank_workbook(live.is_1904), []).save_with(draft, Destination(path))
        announce("Adding the result sheets")
        results = app.books.open(path, update_links=False, add_to_mru=False)
        try:
            try:
                return _copy_sheets(results, live.book)
            except Exception:  # each host raises its own kind, and names no cause
                logging.getLogger(__name__).warning("The sheets were refused", exc_info=True)
                return _copy_to_new_book(results, live.is_1904)
        finally:
            results.close()


def _copy_sheets(results: xw.Book, target: xw.Book) -> list[xw.Sheet]:
    """Copy all the sheets and return the copies. If one fails, none is left behind."""
    copies: list[xw.Sheet] = []
    try:
        for sheet in results.sheets:
            copies.append(sheet.copy(after=copies[-1] if copies else target.sheets[-1]))
    except BaseException:
        for copy in copies:
            copy.delete()
        raise
    return copies


def _copy_to_new_book(results: xw.Book, is_1904: bool) -> list[xw.Sheet]:
    book = results.app.books.add()
    blanks = list(book.sheets)
    try:
        LiveBook(book).is_1904 = is_1904
        copies = _copy_sheets(results, book)
    except BaseException:
        book.close()
        raise
    for blank in blanks:
        blank.delete()
    return copies
