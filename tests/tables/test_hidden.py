"""What the user hid takes no part and is shown nowhere, unless it is named."""

import numpy as np
import pytest

import xl_kmeans as xk
from tests.support.packages import cells, parts, rewrite
from tests.support.samples import HEADER, customer_labels, customers, tickets, write_book
from xl_kmeans.excel import macros, udfs
from xl_kmeans.excel.hosted import evaluate

TITLES = [*HEADER[:3], "Salary", "Diagnosis", HEADER[3], "Comment"]
ROWS = [
    [*row[:3], 777_000 + 1_111 * (at * at % 17), f"SECRET matter of kind {at % 2}", row[3], text]
    for at, (row, text) in enumerate(zip(customers(), tickets(30), strict=True))
]
HIDDEN_ROWS = [3, 4, 9]


def hide(book):
    book.worksheets()[0].set_column("D:E", None, None, {"hidden": True})
    for row in HIDDEN_ROWS:
        book.worksheets()[0].set_row(row, None, None, {"hidden": True})


@pytest.fixture
def source(tmp_path):
    return write_book(tmp_path / "a.xlsx", {"Data": [TITLES, *ROWS]}, hide)


def leaks(result, source):
    """The secrets in the parts that were added to the workbook."""
    added = b"".join(xml for name, xml in parts(result.output).items() if name not in parts(source))
    return [
        word for word in (b"salary", b"diagnosis", b"secret", b">777000<") if word in added.lower()
    ]


@pytest.mark.parametrize(
    "job",
    [
        lambda path: xk.cluster_workbook(path, 3),
        lambda path: xk.cluster_workbook(path, 3, range="A1:G31", columns="C:F"),
        lambda path: xk.fuzzy_workbook(path, 3),
        lambda path: xk.som_workbook(path, "2x2"),
        lambda path: xk.text_workbook(path, 3),
        lambda path: xk.tune_workbook(path, k="2:3"),
        lambda path: xk.choose_k_workbook(path, 4),
        lambda path: xk.trust_workbook(path, 3),
        lambda path: xk.grade_workbook(path, "AB"),
        lambda path: xk.predict_workbook(path, xk.kmeans([HEADER, *customers()], 3)),
    ],
)
def test_no_job_shows_a_hidden_column(source, job):
    result = job(source)
    assert leaks(result, source) == []
    assert any(note.startswith("Left out 2 hidden columns (D and E).") for note in result.notes)


@pytest.mark.parametrize(
    "setting", [{"columns": "Age, Salary"}, {"columns": "C:D"}, {"weights": "D"}]
)
def test_a_hidden_column_that_is_named_is_used(source, setting):
    assert leaks(xk.cluster_workbook(source, 3, **setting), source) == [b"salary", b">777000<"]


def test_a_model_reads_its_hidden_column_but_does_not_copy_it(source):
    fit = xk.kmeans([TITLES, *ROWS], 3)
    scores = xk.predict_workbook(source, fit)
    assert "Salary" in fit.columns and scores.labels.tolist() == fit.labels.tolist()
    assert "Salary" not in cells(scores.output, "Scored rows")[0]


@pytest.mark.parametrize("route", [".xls", ".ods", "no width", "button"])
def test_every_format_and_the_button(source, tmp_path, calc, app, route):
    if route == "button":
        fit = macros.cluster(app.books.open(source), 3)
    elif route == "no width":
        shut = {
            "xl/worksheets/sheet1.xml": lambda xml: xml.replace(b' hidden="1" custom', b" custom")
        }
        rewrite(source, shut)
        fit = xk.cluster_workbook(source, 3)
    else:
        fit = xk.cluster_workbook(calc.convert(source, tmp_path / f"b{route}"), 3)
    assert fit.table.names == [*HEADER, "Comment"]
    assert fit.labels.tolist() == customer_labels()


@pytest.mark.parametrize("is_button", [False, True])
def test_rows_visible_leaves_hidden_rows_out_and_off_the_sheets(source, app, is_button):
    if is_button:
        fit = macros.cluster(app.books.open(source), 3, rows="visible")
        copied = fit.sheets[1].used_range.raw_value
        assert macros.run_again(fit.animation).labels.tolist() == fit.labels.tolist()
    else:
        fit = xk.cluster_workbook(source, 3, rows="visible")
        copied = cells(fit.output, "Rows")
    labels = [0 if at in HIDDEN_ROWS else each for at, each in enumerate(customer_labels(), 1)]
    assert fit.labels.tolist() == labels
    assert [note for note in fit.notes if "filtered" in note] == [
        "Left out 3 hidden or filtered rows."
    ]
    shown = [row[0] for row, label in zip(ROWS, labels, strict=True) if label]
    assert [row[0] for row in copied[1:]] == shown


@pytest.mark.parametrize(
    ("suffix", "width", "is_shown"),
    [
        (".xlsx", "0.0001", False),
        *((suffix, "0.3", False) for suffix in (".xlsx", ".xls", ".ods")),
        *((suffix, "2", True) for suffix in (".xlsx", ".xls", ".ods")),
    ],
)
def test_a_column_too_narrow_to_read_is_hidden(
    source, tmp_path, calc, app, suffix, width, is_shown
):
    def narrow(xml):
        shown = xml.replace(b' hidden="1" custom', b" custom")
        return shown.replace(b'width="0"', f'width="{width}"'.encode())

    rewrite(source, {"xl/worksheets/sheet1.xml": narrow})
    if suffix != ".xlsx":
        source = calc.convert(source, tmp_path / f"b{suffix}")
    assert ("Salary" in xk.kmeans(xk.read_table(source), 3).columns) == is_shown
    if width != "0.0001":  # Calc itself shows such a column, at the usual width
        assert ("Salary" in macros.cluster(app.books.open(source), 3).columns) == is_shown


def filtered(folder, foot):
    """A table with 12 of its 30 rows hidden, above a row made from the sums of the others."""
    numbers = np.random.default_rng(1).integers(100, 900, (30, 2))
    rows = [[f"Shop {at}x", *row] for at, row in enumerate(numbers.tolist())]

    def hide_rows(book):
        for row in range(5, 17):
            book.worksheets()[0].set_row(row, None, None, {"hidden": True})

    sums = np.delete(numbers, range(4, 16), axis=0).sum(axis=0).tolist()
    sheet = [["Name", "Sales", "Cost"], *rows, *foot(sums)]
    return write_book(folder / "filtered.xlsx", {"Data": sheet}, hide_rows)


@pytest.mark.parametrize(("rows", "count"), [("visible", 18), ("all", 30)])
@pytest.mark.parametrize("label", [None, "Selection", "Total shown"])
def test_a_sum_of_the_visible_rows_is_a_total(tmp_path, rows, count, label):
    table = xk.read_table(filtered(tmp_path, lambda sums: [[label, *sums]]))
    fit = xk.kmeans(table, 3, rows=rows)
    assert fit.sizes.sum() == count
    [note] = [note for note in fit.notes if "row 32" in note]
    assert note.startswith("Left out 1 row of totals")
    assert xk.kmeans(table, 3, rows=rows, totals="keep").sizes.sum() == count + 1


def test_a_large_last_row_under_a_filter_stays(tmp_path):
    table = xk.read_table(filtered(tmp_path, lambda sums: [["Mall", sums[0], sums[1] // 2]]))
    assert xk.kmeans(table, 3, rows="visible").sizes.sum() == 19


def test_a_formula_says_that_it_cannot_see_hidden_rows():
    arguments = [[TITLES, *ROWS], 3, "", "", "rows=visible"]
    [[reason]] = evaluate("KMEANS_NOTES", arguments, ["A1:G31"])
    assert "not told which rows are hidden" in reason
    assert udfs.KMEANS_ASSIGN(*arguments)[1] == [1]  # an array, as FILTER gives, has none


def test_a_table_whose_numbers_are_all_hidden_says_so(tmp_path):
    rows = [[row[1], row[1], row[1], row[3]] for row in [TITLES, *ROWS]]
    with pytest.raises(xk.InputError, match=r"no numbers to cluster.*1 hidden column"):
        xk.cluster_workbook(write_book(tmp_path / "a.xlsx", {"Data": rows}, hide), 3)
