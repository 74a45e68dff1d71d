"""Web pages and XML Spreadsheet 2003 files, which programs export as .xls."""

import datetime as dt

import numpy as np
import pytest

import xl_kmeans as xk
from tests.support.packages import cells
from tests.support.samples import HEADER, customer_labels, customers

SPACE = "urn:schemas-microsoft-com:office:spreadsheet"


def saved(folder, text, name="a.xls", encoding="utf-8"):
    (folder / name).write_text(text, encoding)
    return folder / name


def html_table(rows):
    lines = ("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return "<table>" + "\n".join(lines) + "</table>"


def xml_row(row):
    typed = ((cell, "String" if isinstance(cell, str) else "Number") for cell in row)
    return "<Row>" + "".join(xml_cell(*each) for each in typed) + "</Row>"


def xml_cell(text, kind="Number", attributes=""):
    return f'<Cell {attributes}><Data ss:Type="{kind}">{text}</Data></Cell>'


def xml_sheet(name, rows, options=""):
    return f'<Worksheet ss:Name="{name}"><Table>{"".join(rows)}</Table>{options}</Worksheet>'


def xml_book(*sheets, prolog='<?xml version="1.0"?>'):
    return f'{prolog}<Workbook xmlns="{SPACE}" xmlns:ss="{SPACE}">{"".join(sheets)}</Workbook>'


CLEAN = [HEADER, *customers()]
TABLE, SHEET = html_table(CLEAN), xml_sheet("Data", map(xml_row, CLEAN))
FILES = {
    "bare table": TABLE,
    "unclosed tags": "<HTML>"
    + TABLE.replace("</td>", "").replace("</tr>", "").replace("<td>", "<TD>"),
    "within a layout": html_table([["Menu", TABLE], ["Page", 1]]),
    "after a small one": html_table([["Year", 2024], ["Pages", 3]]) + "<p>Rows</p>" + TABLE,
    "xhtml": f'<?xml version="1.0" encoding="UTF-8"?>\n<html><body>{TABLE}</body></html>',
    "xml": xml_book(SHEET),
    "xml after a blank line": "\n" + xml_book(SHEET),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_table_is_found_and_the_results_go_to_a_new_workbook(tmp_path, name, encoding):
    fit = xk.cluster_workbook(saved(tmp_path, FILES[name], encoding=encoding), 3)
    assert (fit.labels.tolist(), fit.columns) == (customer_labels(), ["Age", "Income"])
    assert fit.output.name == "a_clusters.xlsx"
    assert [row[:4] for row in cells(fit.output, "Rows")[1:]] == customers()


def test_each_table_of_a_page_is_a_sheet(tmp_path):
    path = saved(tmp_path, FILES["after a small one"], "a.html")
    assert "'Table 1'!A1:B2" in xk.read_table(path).notes[-1]
    assert xk.read_table(path, sheet="Table 1").numbers[:, 1].tolist() == [2024, 3]


def test_cells_that_span_rows_and_columns(tmp_path):
    page = """<table><tr><th rowspan=2>Shop<th colspan="2">Sales<th rowspan=2>Staff
        <tr><th>Q1<th>Q2
        <tr><td rowspan=2>Ely<td>1<td>5<td>3 <tr><td>8<td>2<td>6 <tr><td>Rye<td colspan=2>4<td>9"""
    table = xk.read_table(saved(tmp_path, page))
    assert table.names == ["Shop", "Sales Q1", "Sales Q2", "Staff"]
    np.testing.assert_array_equal(table.numbers[:, 1:], [[1, 5, 3], [8, 2, 6], [4, np.nan, 9]])


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("&minus;1&nbsp;234.5", -1234.5),
        ("&#163;<b>1</b>2", 12),
        ("\n <p>7</p>\n", 7),
        ('<span style="display:none"><i>0</i>09</span>7<script>8</script><!-- 9 -->', 7),
        ("&nbsp;", np.nan),
        ("12<br>345", np.nan),
        ("<div>12</div>345", np.nan),
        ("10<sup>3</sup>", np.nan),
    ],
)
def test_what_a_cell_of_a_page_shows(tmp_path, cell, number):
    table = xk.read_table(saved(tmp_path, html_table([["x"], [1.5], [cell], [2.5]])))
    np.testing.assert_array_equal(table.numbers.ravel(), [1.5, number, 2.5])


def test_a_declared_code_page(tmp_path):
    rows = [["Łódź"], [1], [2]]
    page = '<meta charset="windows-1250">' + html_table(rows)
    book = xml_book(
        xml_sheet("S", map(xml_row, rows)), prolog='<?xml version="1.0" encoding="windows-1250"?>'
    )
    for text in (page, book):
        assert xk.read_table(saved(tmp_path, text, encoding="cp1250")).names == ["Łódź"]


def test_places_and_types_in_an_xml_spreadsheet(tmp_path):
    note = '<Comment><ss:Data>9</ss:Data></Comment><Data ss:Type="Number">1</Data>'
    rows = [
        xml_row(["a", "b", "c", "d"]),
        f"<Row><Cell>{note}</Cell>" + xml_cell(2, attributes='ss:Index="3"') + "</Row>",
        '<Row ss:Index="4" ss:Hidden="1">' + xml_cell(3, attributes='ss:MergeAcross="1"'),
        xml_cell(4) + xml_cell("2024-05-06T00:00:00.000", "DateTime") + "</Row><Row>",
        xml_cell("#N/A", "Error") + xml_cell(1, "Boolean") + xml_cell("<B>5</B>", "String"),
        xml_cell("1900-01-01T14:00:00.000", "DateTime") + "</Row>",
    ]
    hidden = "<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions>"
    lookup = xml_sheet("Lookup", map(xml_row, CLEAN), hidden)
    path = saved(tmp_path, xml_book(lookup, xml_sheet("Mine", rows)))
    table = xk.read_table(path, range="A1:D5")
    gap = np.nan
    expected = [[1, gap, 2], [gap, gap, gap], [3, gap, 4], [gap, gap, 5]]
    np.testing.assert_array_equal(table.numbers[:, :3], expected)
    assert [table.cell(row, 3) for row in (2, 3)] == [
        dt.datetime(2024, 5, 6),
        dt.timedelta(hours=38),
    ]
    assert (str(table.cell(3, 0)), table.cell(3, 1)) == ("#N/A", True)
    assert "Included 1 hidden or filtered row." in table.notes


def test_a_formula_with_no_result_is_reported(tmp_path):
    rows = [*map(xml_row, [["a"], [1], [2]]), '<Row><Cell ss:Formula="=1+1"/></Row>', xml_row([5])]
    with pytest.raises(xk.InputError, match="A4 has no stored value"):
        xk.cluster_workbook(saved(tmp_path, xml_book(xml_sheet("S", rows))), 2)


@pytest.mark.parametrize("is_external", [True, False])
def test_no_entity_is_expanded(tmp_path, is_external):
    other = saved(tmp_path, "77", "other.txt")
    source = f'SYSTEM "{other.as_uri()}"' if is_external else '"77"'
    rows = [["x"], [1], ["&mine;"], [2]]
    prolog = f"<!DOCTYPE Workbook [<!ENTITY mine {source}>]>"
    with pytest.raises(xk.InputError, match="DOCTYPE"):
        xk.read_table(saved(tmp_path, xml_book(xml_sheet("S", map(xml_row, rows)), prolog=prolog)))
    assert xk.read_table(saved(tmp_path, prolog + html_table(rows))).cell(1, 0) == "&mine;"


FAR_CELL = '<Row ss:Index="1048576">' + xml_cell(1, attributes='ss:Index="16384"') + "</Row>"
REFUSED = {
    "no table": "<html><body>Please sign in</body></html>",
    "MHTML.* save it as .xlsx": "MIME-Version: 1.0\nContent-Type: multipart/related",
    "not an XML Spreadsheet 2003": '<?xml version="1.0"?><rows><row a="1"/></rows>',
    "damaged": xml_book(SHEET)[:-200],
    "16,384 columns": "<table><tr><td colspan=20000 rowspan=900000>1<td>2</table>",
    "1,048,576 rows": xml_book(xml_sheet("S", ['<Row ss:Span="2000000000" ss:Hidden="1"/>'])),
    "10,000 tables": "<table></table>" * 10_001,
    "stray cell in XFD1048576": xml_book(xml_sheet("S", [*map(xml_row, CLEAN), FAR_CELL])),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_read(tmp_path, message):
    with pytest.raises(xk.InputError, match=message):
        xk.read_table(saved(tmp_path, REFUSED[message]))


@pytest.mark.parametrize("name", ["bare table", "xml"])
def test_reading_stops_at_the_limits(tmp_path, name, monkeypatch):
    path = saved(tmp_path, FILES[name])
    monkeypatch.setattr("xl_kmeans.limits.MOST_CELLS", 50)
    with pytest.raises(xk.InputError, match=r"So far.* limit of 50 cells"):
        xk.read_table(path)
    monkeypatch.setattr("xl_kmeans.files.delimited.MOST_PART_BYTES", 500)
    with pytest.raises(xk.InputError, match="MB for a text file"):
        xk.read_table(path)
