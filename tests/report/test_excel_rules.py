"""What Excel minds in a sheet, though the schemas and Calc do not."""

import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_kmeans as xk
from tests.support.packages import cells, new_faults, parts, rewrite
from tests.support.samples import blobs, customer_book, write_book
from xl_kmeans.draft import Draft, Formula, cut_to_length
from xl_kmeans.files.graft import add_sheets, blank_workbook
from xl_kmeans.report.charts import Axis, Bars
from xl_kmeans.tables.addresses import Area

ROWS, ANIMATION = "xl/worksheets/sheet2.xml", "xl/worksheets/sheet3.xml"
CHART, STRINGS = "xl/charts/chart1.xml", "xl/sharedStrings.xml"
IGNORED = rb"<ignoredErrors>.*</ignoredErrors>"
FACE = "😀"


@pytest.fixture(scope="module")
def fit():
    frame = pd.DataFrame(blobs(20, 2, 2), columns=["x", "y"])
    return xk.kmeans(frame.assign(Code=[f"{at:05}" for at in range(20)]), 2, columns="x, y")


def saved(draft, path):
    workbook = blank_workbook()
    add_sheets(workbook, draft)
    with path.open("wb") as file:
        workbook.package.save(file)
    return path


@pytest.mark.parametrize(
    ("part", "old", "new", "fault"),
    [
        (CHART, rb"\$B\$\d+:\$B\$\d+", "$B$80:$B$79", "$B$80:$B$79 is reversed"),
        (CHART, rb"Rows and centroids", FACE * 128, "a title is too long"),
        (CHART, rb"(?<=>)Cluster 1(?=<)", FACE * 128, "a series' name is too long"),
        (ROWS, IGNORED, "", "gets a green triangle"),
        (ROWS, rb'(?<=<ignoredError sqref=")[^"]*', "A1:B21", "gets a green triangle"),
        (ROWS, b"(%s)(.*)(?=</worksheet>)" % IGNORED, r"\2\1", "ignoredErrors is out of order"),
        (ROWS, b"(<pageMargins.*)(%s)" % IGNORED, r"\2\1", "ignoredErrors is out of order"),
        ("xl/styles.xml", rb'formatCode="[^"]*"', 'formatCode=""', "a number format is empty"),
        (STRINGS, rb"00007", FACE * 16_384, "C9 is too long"),
        (STRINGS, rb"00007", FACE * 16_383 + "_xD83D_", "C9 ends in half a character"),
        (ANIMATION, rb"This is the answer", FACE * 16_384, "B4 is too long"),
        ("xl/tables/table1.xml", rb"Code", FACE * 128, "a header is too long"),
        (ANIMATION, rb"LOOKUP\(", "INDEX(", "is shown with an @"),
        (ANIMATION, rb"LOOKUP\(", "SUM(A1#,", "spells a spill as Excel never does"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_the_checker_names_a_planted_fault(fit, tmp_path, part, old, new, fault):
    path = fit.to_excel(tmp_path / "out.xlsx")
    rewrite(path, {part: lambda xml: re.sub(old, new.encode(), xml, count=1)})
    assert [each for each in new_faults(path) if each.endswith(fault)]


def test_the_checker_names_a_repeated_shape_id_and_needless_zip64(fit, tmp_path):
    path = fit.to_excel(tmp_path / "out.xlsx")
    assert new_faults(path) == []
    vml = parts(path)["xl/drawings/vmlDrawing1.vml"]
    with zipfile.ZipFile(path, "a") as file, file.open("b.vml", "w", force_zip64=True) as part:
        part.write(vml)
    assert {"the shape id 1025 is repeated", "b.vml has no need of ZIP64"} <= {*new_faults(path)}


def test_an_empty_unit_is_not_drawn_with_its_neighbours_points(tmp_path, calc):
    fit = xk.som(blobs(40, 2, 2, separation=20), (3, 4))
    assert 0 in fit.sizes
    path = fit.to_excel(tmp_path / "out.xlsx")
    assert new_faults(path) == []
    calc.open(path)
    for sheet in ("Summary", "Animation"):
        series = dict(calc.chart(sheet, 0))
        drawn = [len(series.get(f"Unit {unit}", [])) for unit in range(1, 13)]
        assert drawn == fit.sizes.tolist()


def test_a_strict_workbook_gets_no_green_triangles(fit, tmp_path):
    def strict(xml):
        old, new = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
        for ordinary in (b"spreadsheetml/2006/main", b"officeDocument/2006/relationships"):
            xml = xml.replace(old + ordinary, new + ordinary.replace(b"/2006", b""))
        return xml

    source = customer_book(tmp_path / "book.xlsx")
    rewrite(source, dict.fromkeys(parts(source), strict))
    output = fit.to_excel(tmp_path / "out.xlsx", source)
    sheet = parts(output)["xl/worksheets/sheet3.xml"]
    assert re.search(IGNORED + b"<tableParts", sheet) and b"openxmlformats" not in sheet
    assert new_faults(output, source) == []


@given(st.text("a語" + FACE), st.integers(1, 12))
def test_a_cut_keeps_all_the_whole_characters_that_fit(text, most):
    starts = (text[:end] for end in range(len(text), -1, -1))
    fitting = next(each for each in starts if len(each.encode("utf-16-le")) <= 2 * most)
    assert cut_to_length(text, most) == fitting


def test_long_texts_are_cut_to_what_excel_takes(tmp_path):
    draft, long = Draft(), FACE * 20_000
    page = draft.add_page("Long")
    page.put_down(0, 0, [long, "a" + long, Formula("A1", long), "a" * 40_000])
    page.hide_from(30)
    values = np.array([1.0])
    Bars(page, Area(5, 1, 20, 8), long, [long], Axis(long, values)).add(long, values, "222222")
    path = saved(draft, tmp_path / "out.xlsx")
    assert new_faults(path) == []
    kept = FACE * 16_383
    assert [row[0] for row in cells(path, "Long")[:4]] == [kept, "a" + kept, kept, "a" * 32_767]


def test_a_wide_sheet_of_few_cells_is_a_plain_zip_entry(tmp_path):
    draft = Draft()
    page = draft.add_page("Sparse")
    page.put(0, 0, 1)
    page.put(1_000, 16_000, 2)
    assert new_faults(saved(draft, tmp_path / "out.xlsx")) == []


def test_a_part_that_needs_zip64_has_it_and_keeps_it_when_copied(fit, tmp_path, monkeypatch):
    expected = cells(fit.to_excel(tmp_path / "plain.xlsx"), "Rows")
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 5_000)  # in place of 2 GB
    first = fit.to_excel(tmp_path / "first.xlsx")
    for path in (first, fit.to_excel(tmp_path / "second.xlsx", first)):
        with zipfile.ZipFile(path) as archive:
            assert archive.testzip() is None
            start = archive.getinfo(ROWS).header_offset
        assert path.read_bytes()[start + 18 : start + 26] == b"\xff" * 8
        assert (cells(path, "Rows"), new_faults(path)) == (expected, [])


def test_a_scroll_bar_keeps_out_of_the_ids_that_a_drawing_reserves(fit, tmp_path):
    def add(book):
        book.worksheets()[0].write_comment("A1", "A comment")

    source = write_book(tmp_path / "book.xlsx", {"Data": [[1]]}, add)
    vml = "xl/drawings/vmlDrawing{}.vml"
    rewrite(source, {vml.format(1): lambda xml: xml.replace(b'data="1"', b'data="1,2"')})
    assert b"_x0000_s3073" in parts(fit.to_excel(tmp_path / "out.xlsx", source))[vml.format(2)]
