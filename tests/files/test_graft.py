"""The user's workbook comes through whole."""

import datetime as dt
import re

import openpyxl
import pytest

import xl_kmeans as xk
from tests.support.packages import altered_parts, cells, new_faults, parts, rewrite, sheet_names
from tests.support.samples import HEADER, blobs, customer_book, customers, write_book
from tests.support.shared import needs_shared, public_workbooks

RESULTS = ["Summary", "Rows", "Animation", "Cluster model"]


@pytest.fixture(scope="module")
def fit():
    return xk.kmeans(blobs(20, 3, 3), 3)


def furnish(book):
    sheet = book.worksheets()[0]
    sheet.add_table("A1:D31", {"name": "ClusteredRows", "columns": [{"header": h} for h in HEADER]})
    sheet.write_comment("A2", "A comment")
    sheet.write(
        "H1", "Styled", book.add_format({"bold": True, "num_format": "0.000 m", "bg_color": "red"})
    )
    sheet.conditional_format(
        "C2:C31", {"type": "top", "value": 3, "format": book.add_format({"italic": True})}
    )
    sheet.add_sparkline("H2", {"range": "C2:C31"})
    chart = book.add_chart({"type": "line"})
    chart.add_series({"values": "=Data!$C$2:$C$31"})
    sheet.insert_chart("H4", chart)


@pytest.mark.filterwarnings("ignore:Sparkline")  # openpyxl, reading the result back
def test_a_furnished_workbook_is_kept_through_two_runs(tmp_path):
    source = customer_book(tmp_path / "book.xlsx", furnish)
    before = source.read_bytes()
    first = xk.cluster_workbook(source, 3)
    second = xk.cluster_workbook(first.output, 3)
    assert source.read_bytes() == before
    assert sheet_names(second.output) == ["Data", *RESULTS, *(f"{name} 2" for name in RESULTS)]
    assert (second.table.source.sheet, second.notes) == ("Data", first.notes)
    assert altered_parts(source, first.output) == altered_parts(first.output, second.output) == []
    assert new_faults(second.output, source) == []
    content = parts(second.output)
    assert content["xl/styles.xml"] == parts(first.output)["xl/styles.xml"]
    shapes = [
        shape for data in content.values() for shape in re.findall(rb'<v:shape id="(\w+)', data)
    ]
    assert len(set(shapes)) == len(shapes) == 3

    header = openpyxl.load_workbook(second.output)["Rows 2"]["A1"]
    assert (header.font.b, header.fill.fgColor.rgb) == (True, "FF1F3A5F")


def test_the_checks_notice_harm(tmp_path):
    source = customer_book(tmp_path / "book.xlsx")
    output = xk.cluster_workbook(source, 3).output
    rewrite(
        output,
        {
            "xl/worksheets/sheet1.xml": lambda old: old + b" ",
            "xl/styles.xml": lambda old: old.replace(b'"Calibri"', b'"Arial"', 1),
            "xl/worksheets/sheet3.xml": lambda old: old.replace(b' s="', b' s="99', 1),
        },
    )
    assert len(altered_parts(source, output)) == 2
    assert "cellXfs is too short" in new_faults(output, source)


@needs_shared
@pytest.mark.parametrize("source", public_workbooks(), ids=lambda path: path.name)
def test_public_workbooks(source, fit, tmp_path, calc):
    output = tmp_path / ("out.xlsm" if source.suffix == ".xlsm" else "out.xlsx")
    if "pass_protected" in source.name:
        with pytest.raises(xk.InputError, match="password"):
            fit.to_excel(output, template=source)
        return
    fit.to_excel(output, template=source)
    if source.suffix in (".xlsx", ".xlsm") and "structure_protected" not in source.name:
        assert sheet_names(output)[: -len(RESULTS)] == sheet_names(source)
        assert altered_parts(source, output) == new_faults(output, source) == []
    else:
        assert (sheet_names(output), new_faults(output)) == (RESULTS, [])
    animation = calc.open(output)[-2]
    calc.scroll_bar(animation, 0)
    assert calc.text(animation, "B4").startswith("The start")


def test_a_workbook_with_no_styles(tmp_path):
    source = customer_book(tmp_path / "book.xlsx")

    def forget(xml):
        return re.sub(rb"<[^<]*styles\.xml[^>]*>", b"", xml)

    rewrite(
        source,
        {
            "xl/styles.xml": None,
            "xl/_rels/workbook.xml.rels": forget,
            "[Content_Types].xml": forget,
        },
    )
    output = xk.cluster_workbook(source, 3).output
    assert altered_parts(source, output) == new_faults(output) == []


def test_a_protected_structure_gets_a_separate_workbook(tmp_path):
    source = customer_book(tmp_path / "book.xlsx")
    lock = b'<workbookProtection lockStructure="1"/><bookViews>'
    rewrite(source, {"xl/workbook.xml": lambda old: old.replace(b"<bookViews>", lock)})
    fit = xk.cluster_workbook(source, 3)
    assert sheet_names(fit.output) == RESULTS
    assert "separate workbook, because the structure" in fit.notes[-1]
    assert xk.kmeans(xk.read_table(fit.output), 3).columns == ["Age", "Income"]


def test_the_users_own_sheet_names_are_respected(tmp_path):
    source = write_book(tmp_path / "book.xlsx", {"SUMMARY": [HEADER, *customers()]})
    assert sheet_names(xk.cluster_workbook(source, 3).output) == [
        "SUMMARY",
        "Summary 2",
        "Rows 2",
        "Animation 2",
        "Cluster model 2",
    ]


@pytest.mark.parametrize("is_1904", [False, True])
def test_dates_keep_their_day(tmp_path, is_1904):
    days = [dt.date(2024, 2, 28), dt.date(2024, 2, 29), dt.date(1999, 12, 31)]
    rows = [["When", "x"], *zip(days, [1, 2, 9], strict=True)]
    source = write_book(tmp_path / "book.xlsx", {"Data": rows}, date_1904=is_1904)
    output = xk.cluster_workbook(source, 2, columns="When, x").output
    assert [row[0] for row in cells(output, "Rows")[1:]] == days
    assert cells(output, "Summary")[5][5] == days[2]
