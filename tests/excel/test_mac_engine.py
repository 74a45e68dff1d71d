"""The Mac's xlwings engine, served by the Mac's own VBA on pyOpenVBA's model of Excel."""

import re

import pytest
import xlwings as xw
from pyopenvba.apps.excel import ExcelApplication
from pyopenvba.interpreter._objects import VBAObject
from pyopenvba.interpreter._values import EMPTY, VBAArray

from tests.support.samples import HEADER, customer_labels, customers, write_book
from xl_kmeans.excel.addin import mac
from xl_kmeans.excel.bridge import excel_engine
from xl_kmeans.excel.bridge.remote import HostError, Remote
from xl_kmeans.excel.bridge.wire import Cells
from xl_kmeans.excel.buttons import reply_to


class Link:
    def __init__(self, excel):
        self.excel = excel

    def ask(self, way, holder, member, arguments):
        if member == "Date1904":  # the model lacks it
            return False
        try:
            reply = self.excel.run("Invoked", *map(as_vba, (way, holder, member, list(arguments))))
        except Exception as fault:
            raise HostError(f"{member}: {fault}") from fault
        return Remote(self, reply[1]) if isinstance(reply[1], VBAObject) else reply[1]


def as_vba(value):
    if isinstance(value, Cells):
        array = VBAArray([(1, len(value.rows)), (1, len(value.rows[0]))])
        array.items = [as_vba(cell) for column in zip(*value.rows, strict=True) for cell in column]
        return array
    if isinstance(value, list):
        array = VBAArray([(0, len(value) - 1)])
        array.items = list(map(as_vba, value))
        return array
    return EMPTY if value is None else getattr(value, "_handle", value)


@pytest.fixture
def excel(tmp_path):
    running = ExcelApplication.open(
        write_book(tmp_path / "b.xlsx", {"Data": [HEADER, *customers()]})
    )
    for name in ("KMeansHost", "KMeansRanges"):
        # The interpreter does not take a module's name before a call.
        running.add_module(re.sub(r"\bKMeans\w+\.", "", mac.modules()[name]), name=name)
    running.evaluate('Range("C5").Select')
    return running


def pressed(excel, action, text=""):
    link = Link(excel)
    app = excel_engine.App(link, Remote(link, excel.evaluate("ActiveWorkbook")))
    return reply_to(lambda: xw.App(impl=app).books.active, action, text)


def test_cluster_numbers_go_beside_the_table(excel):
    assert pressed(excel, "labels", "3").startswith("+The cluster numbers are in E1:E31.")
    assert excel.evaluate('Range("E2:E31").Value') == [[each] for each in customer_labels()]


def test_a_result_sheet_is_copied_in(excel):
    """The model cannot copy a sheet that holds a table, as Rows does."""
    assert pressed(excel, "choose") == "+"
    assert excel.evaluate("Workbooks.Count") == 1
    assert excel.evaluate('ActiveSheet.Range("B1").Value').startswith("3 clusters are recommended")
