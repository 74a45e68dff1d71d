"""xk.calculate, on files as openpyxl, XlsxWriter and Excel store them."""

import json
import re
import subprocess
import sys

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

import xl_kmeans as xk
from tests.support.packages import altered_parts, cells, new_faults, parts, rewrite
from tests.support.samples import HEADER, customer_book, customer_labels, customers
from xl_kmeans.excel import udfs

TABLE = [HEADER, *customers()]
LABELS = ["Cluster", *customer_labels()]
SHEET = "xl/worksheets/sheet1.xml"


def book_with(folder, entries, prepare=None):
    """Data, and on the sheet "My sums" the number 3 in A1. Entries are on Data unless they say."""
    book = openpyxl.Workbook()
    data, sums = book.active, book.create_sheet("My sums")
    data.title = "Data"
    for row in TABLE:
        data.append(row)
    sums["A1"] = 3
    for address, entry in entries.items():
        sheet, _, cell = address.rpartition("!")
        book[sheet or "Data"][cell] = entry
    for name, meaning in (("People", "Data!$A$1:$D$31"), ("Three", "3"), ("Loop", "Loop")):
        book.defined_names[name] = DefinedName(name, attr_text=meaning)
    data.defined_names["Local"] = DefinedName("Local", attr_text="'My sums'!$A$1")
    if prepare:
        prepare(book)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


def down(path, column, sheet="Data", top=0):
    return [row[column] if column < len(row) else None for row in cells(path, sheet)[top:]]


def cell_xml(path, address):
    return etree.fromstring(parts(path)[SHEET]).find(f".//{{*}}c[@r='{address}']")


@pytest.mark.parametrize(
    "formula",
    [
        "KMEANS_ASSIGN(A1:D31,3)",
        "kmeans_assign( $A$1:$D$31 , 3 , , , )",
        "[1]!KMEANS_ASSIGN(A:D,'My sums'!A1)",
        "'C:\\Users\\A b\\xl_kmeans.xlam'!KMEANS_ASSIGN(People,Three)",
        "_xludf.KMEANS_ASSIGN(data!A1:D31,Local)",
        'KMEANS_ASSIGN(People,(1+5)/2,"robust",,"seed="&Three*2&"; metric=manhattan")',
        "KMEANS_ASSIGN(People,,,{20,30000;40,90000;60,55000})",
        "KMEANS_ASSIGN(People,,,KMEANS_CENTROIDS(People,3))",
        'IFERROR(KMEANS_ASSIGN(People,99),IF(Three>=-3,KMEANS_ASSIGN(People,3),""))',
        "KMEANS_PREDICT(A1:D31,People,3)",
    ],
)
def test_the_formula_stays_and_its_result_spills(tmp_path, formula):
    source = book_with(tmp_path, {"F1": "=" + formula})
    before = source.read_bytes()
    done = xk.calculate(source)
    assert (done.output.name, done.problems) == ("book_calculated.xlsx", {})
    assert done.results == {"'Data'!F1": "F1:F31"}
    assert down(done.output, 5) == LABELS
    stored = openpyxl.load_workbook(done.output)["Data"]["F1"].value
    assert (stored.text, stored.ref) == ("=" + formula, "F1:F31")
    assert [row[:4] for row in cells(done.output, "Data")] == TABLE
    assert altered_parts(source, done.output) == [f"{SHEET} was altered"]
    assert new_faults(done.output, source) == []
    assert source.read_bytes() == before


def test_a_spill_is_marked_as_xlsxwriter_marks_it(tmp_path):
    def add(book):
        book.worksheets()[0].write_dynamic_array_formula("F1:F31", "=KMEANS_ASSIGN(A1:D31,3)")

    def shape(element):
        return element.tag, dict(element.attrib), list(map(shape, element))

    theirs = customer_book(tmp_path / "theirs.xlsx", add)
    ours = xk.calculate(book_with(tmp_path, {"F1": "=KMEANS_ASSIGN(A1:D31,3)"})).output
    metadata = [etree.fromstring(parts(path)["xl/metadata.xml"]) for path in (ours, theirs)]
    assert shape(metadata[0]) == shape(metadata[1])
    assert cell_xml(ours, "F1").get("cm") == cell_xml(theirs, "F1").get("cm")
    assert down(xk.calculate(theirs).output, 5) == LABELS


@pytest.mark.parametrize(
    ("reference", "top"),
    [
        ("T[#All]", 0),
        ("T[[#All],[Age]:[Income]]", 0),
        ("T[[#Headers],[#Data]]", 0),
        ("t", 1),
        ("T[]", 1),
    ],
)
def test_tables(tmp_path, reference, top):
    def add(book):
        book["Data"].add_table(Table(displayName="T", ref="A1:D31"))

    done = xk.calculate(book_with(tmp_path, {"My sums!C1": f"=KMEANS_ASSIGN({reference},3)"}, add))
    assert down(done.output, 2, "My sums") == LABELS[top:]


def test_a_formula_in_each_row_of_a_table_or_filled_down(tmp_path):
    def add(book):
        book["Data"].add_table(Table(displayName="T", ref="A1:E31"))

    formula = "=KMEANS_PREDICT(T[[#This Row],[Age]:[Income]],T[[Age]:[Income]],3)"
    source = book_with(
        tmp_path, {"E1": "Group"} | {f"E{row}": formula for row in range(2, 32)}, add
    )
    leader = '<c r="G2"><f t="shared" ref="G2:G3" si="0">KMEANS_PREDICT(C2:D2,People,3)</f></c>'
    for row, cell in ((2, leader), (3, '<c r="G3"><f t="shared" si="0"/></c>')):
        edge = f'</row><row r="{row + 1}"'.encode()
        rewrite(source, {SHEET: lambda xml, e=edge, c=cell: xml.replace(e, c.encode() + e)})
    done = xk.calculate(source)
    assert (down(done.output, 4, top=1), down(done.output, 6)[1:3]) == (LABELS[1:], [1, 2])
    assert cell_xml(done.output, "G3")[0].attrib == {"t": "shared", "si": "0"}


@pytest.mark.parametrize("points", ["K1:M61", "K:M", "_xlfn.ANCHORARRAY(K1)", "Data!$K$1#"])
def test_formulas_feed_each_other_in_any_order(tmp_path, points):
    entries = {
        "F1": f"=KMEANS_NEAREST({points},'My sums'!C1:D4)",
        "My sums!C1": "=KMEANS_CENTROIDS(Data!K1:L61,A1)",
        "K1": "=KMEANS_SAMPLE(60)",
    }
    done, sample = xk.calculate(book_with(tmp_path, entries)), udfs.KMEANS_SAMPLE(60)
    assert done.problems == {}
    expected = udfs.KMEANS_NEAREST(sample, udfs.KMEANS_CENTROIDS(sample, 3))
    assert [row[5:9] for row in cells(done.output, "Data")] == expected


def test_calculating_again_changes_nothing_and_a_shorter_result_leaves_nothing_behind(tmp_path):
    entries = {"F1": "=KMEANS_SUMMARY(People,'My sums'!A1)", "M1": "=KMEANS_ASSIGN(A1:D33,3)"}
    first = xk.calculate(book_with(tmp_path, entries)).output
    assert parts(xk.calculate(first).output) == parts(first)
    rewrite(first, {"xl/worksheets/sheet2.xml": lambda xml: xml.replace(b"<v>3<", b"<v>2<")})
    assert down(xk.calculate(first).output, 5)[:6] == ["Cluster", 1, 2, "All rows", None, None]


@pytest.mark.parametrize(
    ("entries", "problem"),
    [
        ({"F1": "=KMEANS_ASSIGN(SORT(A1:D31),3)"}, 'It uses "SORT"'),
        ({"F1": "=KMEANS_ASIGN(A1:D31,3)"}, 'no function called "KMEANS_ASIGN"'),
        ({"F1": "=KMEANS_ASSIGN(Gone!A1:D31,3)"}, "not on a worksheet"),
        ({"F1": "=KMEANS_ASSIGN([2]Data!A1:D31,3)"}, "not on a worksheet"),
        ({"F1": "=KMEANS_ASSIGN(Nobody,3)"}, 'name or table called "Nobody"'),
        ({"F1": "=KMEANS_ASSIGN(People,Loop)"}, "names itself"),
        ({"F1": "=KMEANS_ASSIGN(A1:D31;3)"}, "commas"),
        ({"F1": "=KMEANS_ASSIGN(A1:D31*2,3)"}, "to a range"),
        ({"F1": "=KMEANS_ASSIGN(A1:D31,H1)", "H1": "=1+2"}, "It needs 'Data'!H1"),
        ({"F1": "=KMEANS_NOTES(A1:D31,3)", "C5": "=1+2"}, "It needs 'Data'!C5"),
        ({"F1": '=KMEANS_ASSIGN(A:F,3,,,"columns=C:D")'}, "its own result"),
        ({"F1": "=KMEANS_ASSIGN(People,3)", "F20": "mine"}, "needs F1:F31, but F20 is not empty"),
        ({"F1": "=KMEANS_ASSIGN(People,3)", "F9": '=""'}, "F9 is not empty"),
    ],
)
def test_a_formula_with_no_result_is_reported_and_the_rest_go_on(tmp_path, entries, problem):
    source = book_with(tmp_path, entries | {"My sums!C1": "=KMEANS_SAMPLE(2)"})
    done = xk.calculate(source)
    assert list(done.problems) == ["'Data'!F1"]
    assert problem in done.problems["'Data'!F1"]
    assert done.results == {"'My sums'!C1": "C1:E3"}
    assert parts(done.output)[SHEET] == parts(source)[SHEET]


def test_other_things_in_the_way_of_a_spill(tmp_path):
    def add(book):
        book["Data"].merge_cells("F8:G8")
        book["Data"].add_table(Table(displayName="T", ref="A1:E31"))

    assign = "=KMEANS_ASSIGN(People,3)"
    entries = {"E1": "e", "E2": assign, "F1": assign, "J1": assign, "I5": "=KMEANS_SAMPLE(2)"}
    source = book_with(tmp_path, entries | {"My sums!XFC1": "=KMEANS_SAMPLE(2)"}, add)
    problems = xk.calculate(source).problems
    assert [text.rpartition("but ")[2] for text in problems.values()] == [
        "F8:G8 is merged.",
        "nothing can spill inside an Excel table.",
        "J5 is not empty.",
        "the sheet ends before that.",
    ]


def test_a_fault_is_stored_as_an_error_and_explained(tmp_path):
    entries = {"F1": "=KMEANS_ASSIGN(People,99)", "G1": "=KMEANS_NOTES(People,99)"}
    done = xk.calculate(book_with(tmp_path, entries))
    error, note = cells(done.output, "Data")[0][5:]
    assert cell_xml(done.output, "F1").get("t") == "e"
    assert done.problems == {"'Data'!F1": f"Gives {error}. {note}"}
    assert "at most 30" in note


def test_an_array_entered_over_a_block_keeps_that_block(tmp_path):
    entries = {
        "F1": ArrayFormula("F1:F32", "=KMEANS_ASSIGN(People,3)"),
        "G1": ArrayFormula("G1:G3", "=KMEANS_ASSIGN(People,3)"),
    }
    done = xk.calculate(book_with(tmp_path, entries))
    assert [str(cell) for cell in down(done.output, 5)[-2:]] == ["3.0", "#N/A"]
    assert down(done.output, 6)[:4] == [*LABELS[:3], None]
    assert "only part is stored" in done.problems["'Data'!G1"]
    assert "xl/metadata.xml" not in parts(done.output)


def test_dependents_lose_their_old_values_and_no_others_do(tmp_path):
    def add(book):
        sheet = book.worksheets()[0]
        book.define_name("Labels", "=Data!$F$2:$F$31")
        sheet.write_formula("F1", "=KMEANS_ASSIGN(A1:D31,3)")
        formulas = {"H1": "=SUM(Labels)", "H2": "=H1*2", "H3": "=SUM(C:C)", "H4": '="F2"&H3'}
        formulas |= {f"G{row}": f"=F{row + 20}" for row in range(5, 15)}
        formulas |= {"J1": "=KMEANS_SAMPLE(H2)", "N1": "=INDEX(KMEANS_CENTROIDS(F2:F31,2),1)"}
        for address, formula in (formulas | {"O1": "=N1", "P1": "=MAX(KMEANS_SAMPLE())"}).items():
            sheet.write_formula(address, formula, None, 7)

    done = xk.calculate(customer_book(tmp_path / "book.xlsx", add))
    for address in ("H1", "H2", "G5", "G11", "J1", "N1", "O1"):
        cell = cell_xml(done.output, address)
        assert (cell.findtext("{*}v"), cell[0].get("ca")) == (None, "1"), address
    for address in ("H3", "H4", "P1"):
        assert cell_xml(done.output, address).findtext("{*}v") == "7"
    assert "It needs 'Data'!H2" in done.problems["'Data'!J1"]


def test_xlsxwriters_false_zeros_are_still_known_after_calculating(tmp_path):
    def add(book):
        book.worksheets()[0].write_formula("C5", "=1+2")
        book.worksheets()[0].write_formula("H1", "=KMEANS_SAMPLE(2)")

    done = xk.calculate(customer_book(tmp_path / "book.xlsx", add))
    with pytest.raises(xk.InputError, match="C5 has no stored value"):
        xk.kmeans(xk.read_table(done.output, range="A1:D31"), 3)


def test_new_cells_keep_the_formats_that_the_user_gave(tmp_path):
    def add(book):
        sheet = book.worksheets()[0]
        sheet.set_column("F:F", 9, book.add_format({"num_format": "0.0"}))
        sheet.set_row(3, None, book.add_format({"num_format": "0.00"}))
        sheet.write_blank("F6", None, book.add_format({"num_format": "0.000"}))
        sheet.write("H6", "beyond")
        sheet.write_formula("F1", "=KMEANS_DISTANCE(A1:D31,3)")

    sheet = openpyxl.load_workbook(
        xk.calculate(customer_book(tmp_path / "b.xlsx", add)).output
    ).active
    assert [sheet[a].number_format for a in ("F2", "F4", "F6")] == ["0.0", "0.00", "0.000"]
    assert sheet["H6"].value == "beyond"


@pytest.mark.parametrize(
    "respell",
    [
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
        lambda xml: re.sub(rb' r="[A-D]?\d+"', b"", xml),
        lambda xml: re.sub(rb'<c (r="\w+") (t="\w+")', rb"<c \2 \1", xml).replace(b'"', b"'"),
        lambda xml: etree.tostring(etree.fromstring(xml), pretty_print=True),
    ],
    ids=["prefixed", "no addresses", "reordered", "indented"],
)
def test_sheets_in_other_spellings(tmp_path, respell):
    source = book_with(tmp_path, {"F1": "=KMEANS_ASSIGN(People,3)"})
    rewrite(source, {SHEET: respell})
    done = xk.calculate(source)
    assert down(done.output, 5) == LABELS
    assert [row[:4] for row in cells(done.output, "Data")] == TABLE
    assert new_faults(done.output, source) == []


def test_users_text_stays_text(tmp_path):
    entries = {"C1": "<a> & _x0041_", "D1": "'=1+1", "F1": "=KMEANS_CENTROIDS(People,3)"}
    done = xk.calculate(book_with(tmp_path, entries))
    row = cells(done.output, "Data")[0]
    assert row[5:] == row[2:4]


def test_the_command(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "xl_kmeans", "calc", *arguments]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    book_with(tmp_path, {"F1": "=KMEANS_ASSIGN(People,3)"})
    done = run("book.xlsx", "-o", "out.xlsx", "--json")
    assert (done.returncode, json.loads(done.stdout)["results"]) == (0, {"'Data'!F1": "F1:F31"})
    assert "already exists" in run("book.xlsx", "-o", "out.xlsx").stderr
    book_with(tmp_path, {"F1": "=KMEANS_ASSIGN(People,0)"})
    done = run("book.xlsx")
    assert (done.returncode, done.stderr.splitlines()[-1][:28]) == (
        1,
        "'Data'!F1: Gives #VALUE!. k ",
    )
    book_with(tmp_path, {"F1": '="KMEANS_ASSIGN("'})
    done = run("book.xlsx")
    assert (done.returncode, done.stderr) == (2, "There are no KMEANS formulas in book.xlsx.\n")


PIECES = [
    *("KMEANS_SAMPLE(", "KMEANS_ASSIGN(", "IFERROR(", "IF(", "ANCHORARRAY(", "NA()", "A1:D9", "F1"),
    *("People", "T[", "'My sums'!", "#REF!", "1e999", "nan", "2", '"a"', "TRUE"),
    *",,,))({};]&-*/%=<#:!@' ",
]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=9))
def test_any_formula_gives_a_result_or_a_problem(tmp_path, pieces):
    text = "".join(pieces)
    source = book_with(
        tmp_path, {"F1": f"=KMEANS_ASSIGN({text})", "P1": "=KMEANS_SAMPLE(1)", "H40": "=1" + text}
    )
    done = xk.calculate(source, tmp_path / "out.xlsx", overwrite=True)
    assert ("'Data'!F1" in done.results) != ("'Data'!F1" in done.problems)
    assert "fault of its own" not in str(done.problems)


def with_formulas(folder, add):
    """As XlsxWriter saves it, with our formula in F1."""

    def finish(book):
        book.worksheets()[0].write_formula("F1", "=KMEANS_ASSIGN(A1:D31,3)")
        add(book.worksheets()[0])

    return xk.calculate(customer_book(folder / "book.xlsx", finish))


@pytest.mark.parametrize(
    "formula",
    [
        "=SUM('Data'!$F$2:'Data'!$F$9)",
        "=SUM(Data!E2:Data!G9)",
        "=SUM(E2:INDEX(G:G,9))",
        "=IF(A1=#SPILL!,0,F2)",
        "=SUM(Data:Data!F2)",
        "=SUM(2:2)",
    ],
)
def test_dependents_in_rarer_spellings(tmp_path, formula):
    done = with_formulas(tmp_path, lambda sheet: sheet.write_formula("J40", formula, None, 7))
    assert cell_xml(done.output, "J40").findtext("{*}v") is None


def test_a_dependent_array_loses_all_its_old_values(tmp_path):
    def add(sheet):
        sheet.write_array_formula("H1:H2", "=F2:F3", None, 7)
        sheet.write("H2", 7)

    assert down(with_formulas(tmp_path, add).output, 7)[:2] == [None, None]


def test_placeholders_are_never_read_as_data(tmp_path):
    def add(sheet):
        sheet.write_dynamic_array_formula("H1:I9", "=C1:D9")
        sheet.write_formula("K1", "=KMEANS_CENTROIDS(H2:I9,1)")
        sheet.write_formula("N1", "=1+1", None, 2)

    assert "It needs 'Data'!H2" in with_formulas(tmp_path, add).problems["'Data'!K1"]


def test_a_cell_typed_within_a_declared_array_is_kept(tmp_path):
    def add(sheet):
        sheet.write_dynamic_array_formula("H1:H40", "=KMEANS_ASSIGN(A1:D31,3)")
        sheet.write("H38", "my note")

    done = with_formulas(tmp_path, add)
    assert "covers H38" in done.problems["'Data'!H1"]
    assert down(done.output, 7)[37] == "my note"


def test_names_that_are_relative_or_hold_our_formulas(tmp_path):
    def add(book):
        for name, text in (
            ("Me", "Data!$C1:$D1"),
            ("Labels", "KMEANS_ASSIGN(People,3)"),
            ("Same", "Labels"),
        ):
            book.defined_names[name] = DefinedName(name, attr_text=text)

    entries = {f"F{row}": "=KMEANS_PREDICT(Me,People,3)" for row in range(2, 32)}
    done = xk.calculate(book_with(tmp_path, entries | {"H1": "=Same"}, add))
    assert (down(done.output, 5, top=1), down(done.output, 7)) == (LABELS[1:], LABELS)


def test_a_formula_that_excel_saved_as_one_cell_stays_one(tmp_path):
    formula = "=[1]!KMEANS_NEAREST(C2:D2,C2:D4)"
    done = with_formulas(tmp_path, lambda sheet: sheet.write_formula("H2", formula, None, 9))
    assert cells(done.output, "Data")[1][7:] == [1]


def test_a_stray_cell_beside_an_unstored_formula_is_named_as_the_cause(tmp_path):
    entries = {"F1": "=KMEANS_SAMPLE(2)", "My sums!A1": "=Data!F2", "My sums!XFD1048576": 1}
    with pytest.raises(xk.InputError, match="stray cell"):
        xk.calculate(book_with(tmp_path, entries))
