"""The public names, and what their results offer."""

import pytest

import xl_kmeans as xk
from tests.support.packages import cells
from tests.support.samples import HEADER, customers, write_book
from xl_kmeans.analysis.result import aligned

TABLE = [HEADER, *customers()]


@pytest.mark.parametrize("name", xk.__all__)
def test_each_public_name_is_looked_for_where_it_is_defined(name):
    home = getattr(xk, name).__module__.removeprefix("xl_kmeans.")
    assert home in (*xk._DEFINED_IN, "errors")


@pytest.mark.parametrize(("template", "sheet"), [("a.xlsx", "Mine"), ("b.xlsx", "Rows")])
def test_an_animation_points_only_at_its_own_data(tmp_path, template, sheet):
    write_book(tmp_path / "a.xlsx", {"Mine": TABLE})
    write_book(tmp_path / "b.xlsx", {"Mine": TABLE[:9]})
    fit = xk.kmeans(xk.read_table(tmp_path / "a.xlsx"), 3)
    rows = cells(fit.to_excel(tmp_path / "out.xlsx", tmp_path / template), "Animation")
    [entry] = [row for row in rows if "Data sheet" in row]
    assert sheet in entry


def test_only_a_macro_gives_an_animation_sheet():
    assert not hasattr(xk.kmeans(TABLE, 3), "animation")


def test_wide_characters_line_up_in_the_terminal():
    assert aligned({"年収": ["1"]}) == ["年収", "   1"]
