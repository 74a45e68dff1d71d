import os

import pytest
from hypothesis import settings

from tests.support import desktop, wine
from tests.support.calc import HOW_TO_GET_IT, find_calc, running_calc

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def _missing(how_to_get_it):
    (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(how_to_get_it)


@pytest.fixture(scope="session")
def calc():
    installed = find_calc() or _missing(HOW_TO_GET_IT)
    with running_calc(*installed) as running:
        yield running


@pytest.fixture
def app(calc):
    """An xlwings.App whose workbooks are open in Calc."""
    import xlwings as xw

    from xl_kmeans.excel.bridge.calc_engine import App

    calc.close()
    native = App(calc)
    yield xw.App(impl=native)
    for book in list(native.books):
        book.close()


@pytest.fixture(scope="session")
def windows():
    if not wine.is_set_up():
        _missing(wine.HOW_TO_GET_IT)
    with wine.running() as running:
        yield running


@pytest.fixture(scope="module")
def user():
    if not (desktop.is_set_up() and find_calc()):
        _missing(desktop.HOW_TO_GET_IT)
    with desktop.ordinary_user() as ordinary:
        yield ordinary
