"""Text files as other programs export them."""

import csv

import numpy as np
import pytest

import xl_kmeans as xk
from tests.support.packages import cells
from tests.support.shared import SHARED, needs_shared

NAMES = ["Ann Lee", "Bo", "Cy de la Rue", "Di", "Store 12", "Flo"]
NUMBERS = [[4266.83, -396.1], [6.5, 294.17], [51.25, 5.4], [24.5, -8.75], [2.5, 763.5], [9.5, 31.5]]
ROWS = [[name, *numbers] for name, numbers in zip(NAMES, NUMBERS, strict=True)]
HEADER = ["Account name", "Net sales", "Balance"]


def read(folder, lines, name="a.txt", encoding="utf-8", **settings):
    (folder / name).write_text("\n".join(lines) + "\n", encoding)
    return xk.read_table(folder / name, **settings)


def names_in(table):
    return [table.cell(row, 0) for row in range(len(table))]


@needs_shared
@pytest.mark.parametrize(
    ("name", "rows", "columns"),
    [
        ("apostrophe.csv", 18, ["Sales", "Balance"]),
        ("flags.tsv", 19, ["2020", "2021", "2022", "2023"]),
        ("extra_field.csv", 15, ["Views", "Active users"]),
        ("row_names.tsv", 18, ["Sales", "Balance"]),
        ("spaces.txt", 18, ["Sales", "Balance"]),
        ("double_tabs.txt", 18, ["Column A", "Column B", "Column C"]),
        ("tabs.xls", 18, ["2024", "2025"]),
        ("html.xls", 18, ["Sales", "Balance"]),
        ("xml2003.xls", 18, ["Column A", "Column B"]),
        ("stray_other.xlsx", 50, ["a", "b"]),
    ],
)
def test_the_shared_exports(tmp_path, name, rows, columns):
    fit = xk.cluster_workbook(SHARED / "cases" / "inputs" / name, 3, tmp_path / "out.xlsx")
    assert (fit.sizes.sum(), fit.columns) == (rows, columns)
    assert cells(fit.output, "Rows")


@pytest.mark.parametrize("separator", ["\t", ",", ";", " ", "|"])
@pytest.mark.parametrize("quote", ['"', ""])
@pytest.mark.parametrize("names", [list("uvwxyz"), ["1", "2", "5", "8", "9", "14"]])
def test_row_names_as_r_writes_them(tmp_path, separator, quote, names):
    rows = [[f"{quote}Sales{quote}", f"{quote}Balance{quote}"]]
    rows += [[quote + name + quote, *row] for name, row in zip(names, NUMBERS, strict=True)]
    table = read(tmp_path, [separator.join(map(str, row)) for row in rows])
    assert (table.names, names_in(table)) == (["Row name", "Sales", "Balance"], names)
    assert table.numbers[:, 1:].tolist() == NUMBERS
    assert xk.kmeans(table, 2).columns == ["Sales", "Balance"]


def test_r_tables_with_words_gaps_or_one_column(tmp_path):
    lines = ['"Kind" "x"', '"a b" NA NA', '"c, d" "say \\"hi\\"" 1,5', '"e" "so so" 2,5']
    table = read(tmp_path, lines)
    assert (table.names[1:], table.cell(1, 1)) == (["Kind", "x"], 'say "hi"')
    assert table.numbers[1:, 2].tolist() == [1.5, 2.5]
    assert read(tmp_path, ['"x"', '"1" 300', '"2" 400']).numbers[:, 1].tolist() == [300, 400]
    assert read(tmp_path, ['"2023" "2024"', '"a" 3 4', '"b" 5 9']).names[1:] == ["2023", "2024"]


def test_the_row_numbers_of_rs_csv_are_not_clustered(tmp_path):
    table = read(tmp_path, ['"","a"', '"3",1.5', '"17",2.5', '"45",9'], "a.csv")
    assert xk.kmeans(table, 2).columns == ["a"]


@pytest.mark.parametrize(
    "rows",
    [
        ["Ann,1,50", "Bo,2,75", "Cy,3,10"],
        ["Ann,1,250.50", "Bo,2,750.25", "Cy,3,100.75"],
        ["Ann,1.5,2.5", "Ann,2.5,3.5", "Cy,3.5,4.5"],
    ],
)
def test_an_extra_field_in_every_row_is_not_always_a_name(tmp_path, rows):
    with pytest.raises(xk.InputError, match=r"Row 2 of a\.csv has 3 fields"):
        read(tmp_path, ["Name,Price", *rows], "a.csv")


def test_a_title_or_a_last_separator_does_not_shift_the_header(tmp_path):
    rows = ["Ann,1.5,2.5", "Bo,3.5,4.5", "Cy,5.5,6.5"]
    for top in (["Name,a,b"], ["Name,2023,2024"]):
        assert read(tmp_path, ["Report,May", *top, *rows]).names[0] == "Name"
    assert read(tmp_path, ["Name,a,b", *(row + "," for row in rows)]).names == ["Name", "a", "b"]


@pytest.mark.parametrize("label", ["Grand total", "Gesamtsumme"])
@pytest.mark.parametrize("below", [[], ["", "# Devices", "A,B,C,D,E,F", "x,1,2,3,4,5"]])
def test_a_total_whose_label_follows_its_numbers(tmp_path, label, below):
    rows = [f"/p{at},web,{at * at + 3},{40 - at}" for at in range(8)]
    # Users are counted once, so their total is no sum.
    top = ["# ------", "# Site, all pages", "", "Page,Source,Views,Users", f",,164,99,{label}"]
    table = read(tmp_path, [*top, *rows, *below], "a.csv")
    assert (len(table), table.numbers[:, 2].sum()) == (8, 164)


def test_a_word_pushed_past_the_header_is_no_label(tmp_path):
    lines = ["Name,Pay,Town", "Ann,900,Ely", ",1,250,Rye", "Bo,800,Ely", "Cy,700,Rye"]
    with pytest.raises(xk.InputError, match="Row 3"):
        read(tmp_path, lines, "a.csv")


ALIGNED = {
    "padded": lambda row: f"{row[0]:<15}{row[1]:>11}{row[2]:>10}",
    "to the left": lambda row: f"  {row[0]:<15}{row[1]:<11}{row[2]}",
    "two spaces": lambda row: "  ".join(map(str, row)),
    "tabs": lambda row: row[0] + "\t" * (2 - len(row[0]) // 8) + f"{row[1]}\t{row[2]}",
    "tabs and spaces": lambda row: f"{row[0]:<15}\t{row[1]:>9}\t\t{row[2]}",
}


@pytest.mark.parametrize("style", ALIGNED)
@pytest.mark.parametrize("top", [[], ["Sales in 2024", ""]])
def test_aligned_columns(tmp_path, style, top):
    table = read(tmp_path, [*top, *map(ALIGNED[style], [HEADER, *ROWS]), "", "(6 rows)"])
    assert (table.names, [name.strip() for name in names_in(table)]) == (HEADER, NAMES)
    assert table.numbers[:, 1:].tolist() == NUMBERS


@pytest.mark.parametrize("row", range(6))
@pytest.mark.parametrize("column", [1, 2])
def test_a_gap_among_aligned_columns_stays_in_its_column(tmp_path, row, column):
    rows = [list(each) for each in ROWS]
    rows[row][column] = ""
    table = read(tmp_path, map(ALIGNED["padded"], [HEADER, ["-" * 12, "-" * 9, "-" * 7], *rows]))
    assert (table.names, len(table)) == (HEADER, 6)
    assert np.argwhere(np.isnan(table.numbers[:, 1:])).tolist() == [[row, column - 1]]


def test_a_printed_data_frame(tmp_path):
    lines = [
        "                   mpg cyl  disp  hp",
        "Small car         21.5   6 160.5 110",
        "The longest names 22.8   4  98.0  93",
        "Car 3             18.7   8 360.0 175",
    ]
    table = read(tmp_path, lines)
    assert (table.names[1:], names_in(table)[2]) == (["mpg", "cyl", "disp", "hp"], "Car 3")
    assert table.numbers[0, 1:].tolist() == [21.5, 6, 160.5, 110]


def test_aligned_numbers_and_names_may_hold_commas(tmp_path):
    lines = ["Name         Pay   Age", "Lee, A  1,250.50    31", "Ng, B   2,500.00    45"]
    assert read(tmp_path, lines).numbers[:, 1:].tolist() == [[1250.5, 31], [2500, 45]]
    assert read(tmp_path, ["1,5  2,25", "3,5  4,75"]).numbers.tolist() == [[1.5, 2.25], [3.5, 4.75]]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["a  b  c", "1  22  333", "4444  5", "66  7  8", "9  1  2"], "line 3 does not line up"),
        (["a\tb\tc", "1\t\t2\t3", "4\t5\t6", "7\t\t\t8", "9\t1\t2"], "Row 4 .* 2 of 3 values"),
        (["Height Weight", "170 165", "180 190"], "one number or several"),
        (["Total sales", "5 k", "10 m", "12 B"], "no numbers"),
        (["Name Sales", "Ann 5 k", "Bo 10 m", "Cy 12 B"], "no numbers"),
        (["Phone", "555 0100", "556 0101", "557 0102"], "no numbers"),
    ],
)
def test_spaces_and_tabs_that_leave_a_doubt(tmp_path, lines, message):
    with pytest.raises(xk.InputError, match=message):
        xk.kmeans(read(tmp_path, lines), 1)


def test_spaces_within_values_do_not_make_columns(tmp_path):
    assert read(tmp_path, ["Pay", "1 250", "12 500"]).numbers.tolist() == [[1250], [12500]]
    table = read(tmp_path, ["May 5 2024,3,4", "May 6 2024,5,6", "May 7 2024,8,9"], "a.csv")
    assert table.numbers[:, 1:].tolist() == [[3, 4], [5, 6], [8, 9]]


@pytest.mark.parametrize("seed", range(120))
def test_ordinary_tables_keep_their_columns_and_gaps(tmp_path, seed):
    random = np.random.default_rng(seed)
    numbers = random.normal(0, 300, (12, random.integers(2, 6))).round(random.integers(3))
    numbers[1:-1][random.random(numbers[1:-1].shape) < 0.15] = np.nan
    rows = [["Name", *(f"Item {at} cost" for at in range(numbers.shape[1]))]]
    rows += [[random.choice(NAMES), *("" if n != n else f"{n:g}" for n in row)] for row in numbers]
    if seed % 5 == 0:  # some programs leave out the gaps at the end of a row
        rows = [row[: max(at for at, cell in enumerate(row) if cell) + 1] for row in rows]
    with (tmp_path / "a.txt").open("w", newline="") as file:
        csv.writer(file, delimiter="\t\t,;"[seed % 4]).writerows(rows[seed % 3 == 0 :])
    np.testing.assert_array_equal(xk.read_table(tmp_path / "a.txt").numbers[:, 1:], numbers)


def test_commas_in_the_first_column_of_a_tabbed_file(tmp_path):
    lines = [
        "freq,unit,sex,age,geo\\TIME_PERIOD\t2023 ",
        *(f"A,PC,T,Y15,X{at}\t{at}.5 " for at in range(5)),
    ]
    assert read(tmp_path, lines, "a.tsv").numbers[:, 1].tolist() == [0.5, 1.5, 2.5, 3.5, 4.5]


@pytest.mark.parametrize(
    ("name", "separator", "encoding"),
    [("a.xls", "\t", "utf-16"), ("a.xls", ";", "cp1252"), ("a.xlsx", ",", "utf-8-sig")],
)
def test_text_under_a_workbooks_name(tmp_path, name, separator, encoding):
    read(tmp_path, [separator.join(map(str, row)) for row in [HEADER, *ROWS]], name, encoding)
    fit = xk.cluster_workbook(tmp_path / name, 2)
    assert fit.output.name == "a_clusters.xlsx"
    assert [row[:3] for row in cells(fit.output, "Rows")] == [HEADER, *ROWS]
