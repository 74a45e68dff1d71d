"""Hidden rows are counted, and copied columns keep their formats, dates and text."""

import csv
import datetime as dt

import openpyxl
import pytest

import xl_kmeans as xk
from tests.support.packages import cells, new_faults
from tests.support.samples import HEADER, customer_book, customer_labels, customers, write_book
from xl_kmeans.excel import macros

FORMATS = {"A": "00000", "C": '0.0 "years"', "D": "[$£-809]#,##0.00;[Red]-#,##0.00"}


def dressed(book):
    sheet = book.worksheets()[0]
    for letter, code in FORMATS.items():
        sheet.set_column(f"{letter}:{letter}", 12, book.add_format({"num_format": code}))
    for row in (3, 4, 9, 40):
        sheet.set_row(row, None, None, {"hidden": True})


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_hidden_rows_are_included_and_counted(tmp_path, calc, suffix):
    path = calc.convert(customer_book(tmp_path / "a.xlsx", dressed), tmp_path / f"b{suffix}")
    fit = xk.kmeans(xk.read_table(path), 3)
    assert fit.labels.tolist() == customer_labels()
    assert "Included 3 hidden or filtered rows." in fit.notes
    part = xk.read_table(path, range="A6:D20")
    assert "Included 1 hidden or filtered row." in xk.kmeans(part, 3).notes


def test_each_copied_cell_keeps_its_number_format(tmp_path):
    def add(book):
        dressed(book)
        book.worksheets()[0].write("D3", 90_010.5, book.add_format({"num_format": "0%"}))

    source = customer_book(tmp_path / "a.xlsx", add)
    output = xk.cluster_workbook(source, 3).output
    rows = openpyxl.load_workbook(output)["Rows"]
    assert {letter: rows[f"{letter}31"].number_format for letter in FORMATS} == FORMATS
    assert rows["D3"].number_format == "0%"
    assert new_faults(output, source) == []


@pytest.mark.parametrize("route", [".xlsx", ".xls", ".ods", "button"])
def test_copied_cells_look_as_they_did(tmp_path, calc, app, route):
    source = customer_book(tmp_path / "a.xlsx", dressed)
    if route == "button":
        sheet = macros.cluster(app.books.open(source), 3).sheets[1].impl.uno
        shown = [sheet.getCellRangeByName(f"{letter}2").String for letter in "ACD"]
    else:
        calc.open(xk.cluster_workbook(calc.convert(source, tmp_path / f"b{route}"), 3).output)
        shown = [calc.text("Rows", f"{letter}2") for letter in "ACD"]
    assert shown == ["00100", "20.0 years", "£30,000.00"]


def test_formats_of_an_ods_file_show_the_same_in_the_copy(tmp_path, calc):
    codes = ["0.0%", "#,##0;(#,##0)", "0.00E+00", "[$€-407] #,##0.00", "dd mmm yyyy", "dddd d/m/yy"]
    codes += ["h:mm:ss AM/PM", "[h]:mm", "General"]

    def add(book):
        for at, code in enumerate(codes, 4):
            values = [-1234.567 if at < 6 else 45_000.26 if at < 10 else 0.77] * 30
            book.worksheets()[0].write(0, at, f"Extra {at}")
            book.worksheets()[0].write_column(1, at, values, book.add_format({"num_format": code}))

    source = calc.convert(customer_book(tmp_path / "a.xlsx", add), tmp_path / "b.ods")
    calc.open(source)
    before = [calc.text("Data", f"{letter}9") for letter in "EFGHIJKLM"]
    calc.open(xk.cluster_workbook(source, 3).output)
    assert [calc.text("Rows", f"{letter}9") for letter in "EFGHIJKLM"] == before


@pytest.mark.parametrize("is_1904", [False, True])
@pytest.mark.parametrize("is_separate", [False, True])
def test_dates_and_times_stay_what_they_were(tmp_path, is_1904, is_separate):
    moments = [dt.date(2024, 2, 29), dt.datetime(1999, 12, 31, 23, 59, 58), dt.time(8, 30)]
    codes = ["dddd d mmmm yyyy", "dd/mm/yy hh:mm:ss", "h:mm AM/PM"]

    def add(book):
        for at, (moment, code) in enumerate(zip(moments, codes, strict=True), 4):
            book.worksheets()[0].write(0, at, f"When {at}")
            book.worksheets()[0].write_column(
                1, at, [moment] * 30, book.add_format({"num_format": code})
            )

    source = customer_book(tmp_path / "a.xlsx", add, date_1904=is_1904)
    fit = xk.kmeans(xk.read_table(source), 3)
    output = fit.to_excel(tmp_path / "b.xlsx", None if is_separate else source)
    rows = openpyxl.load_workbook(output)["Rows"]
    assert cells(output, "Rows")[1][4:7] == moments
    assert [cell.number_format for cell in rows[2][4:7]] == codes
    assert rows.column_dimensions["E"].width > len("Wednesday 29 September 2024")


def test_percentages_from_a_text_file_stay_percentages(tmp_path):
    (tmp_path / "a.csv").write_text("Share,Size\n12.5%,1\n13%,2\n80%,9\n")
    cell = openpyxl.load_workbook(xk.cluster_workbook(tmp_path / "a.csv", 2).output)["Rows"]["A2"]
    assert (cell.value, cell.number_format) == (0.125, "#,##0.0%")


@pytest.mark.parametrize("is_text", [False, True])
def test_the_centroid_of_percentages_is_a_percentage(tmp_path, is_text):
    def add(book):
        shares = ["12%", "13%", "80%"] if is_text else [0.12, 0.13, 0.8]
        book.worksheets()[0].write_column("A2", shares, book.add_format({"num_format": "0%"}))

    output = xk.cluster_workbook(write_book(tmp_path / "a.xlsx", {"D": [["Share"]]}, add), 2).output
    shown = [cell for row in openpyxl.load_workbook(output)["Summary"] for cell in row]
    assert next(cell for cell in shown if cell.value == 0.125).number_format == "#,##0.0%"


TEXTS = [
    "=1+1",
    "@x",
    "#N/A",
    "+44 1",
    "a\x07b\x1b",
    "مرحبا",
    "\U0001f600",
    "_x0041_",
    "007",
    "TRUE",
    " pad ",
]


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_awkward_text_and_names_stay_what_they_were(tmp_path, suffix):
    rows = [
        ["=Note", *HEADER[2:]],
        *([text, *row[2:]] for text, row in zip(TEXTS * 2, customers(), strict=False)),
    ]
    path = tmp_path / f"it's [50%] #1 & 李{suffix}"
    if suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    else:
        write_book(path, {"O'Neil & <co> !1": rows})
    output = xk.cluster_workbook(path, 3, columns="=Note, Age").output
    assert [row[0] for row in cells(output, "Rows")[:12]] == ["=Note", *TEXTS]
    assert {cell.data_type for cell in openpyxl.load_workbook(output)["Rows"]["A"]} == {"s"}
    assert new_faults(output, path if suffix == ".xlsx" else None) == []


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp1252", ["Größe °C", "£ dépensées"]),
        ("cp1251", ["Возраст", "Доход"]),
        ("cp1253", ["Ηλικία", "Εισόδημα"]),
        ("cp932", ["年齢", "収入"]),
        ("cp936", ["年龄", "收入"]),
    ],
)  # fmt: skip
def test_windows_code_pages(tmp_path, encoding, header):
    with (tmp_path / "a.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=";").writerows([header, *(row[2:] for row in customers())])
    assert xk.read_table(tmp_path / "a.csv").names == header
