"""The Python macros, through xlwings, on workbooks that are open in a real Calc."""

import datetime as dt
import json
import re
import subprocess
import sys
import tempfile

import openpyxl
import pytest
import xlwings as xw

import xl_kmeans as xk
from tests.support.marks import MARKS, TRACES
from tests.support.packages import cells
from tests.support.samples import HEADER, blobs, customer_labels, customers, tickets, write_book
from xl_kmeans.excel import macros, udfs
from xl_kmeans.excel.bridge import calc_engine
from xl_kmeans.excel.buttons import press
from xl_kmeans.excel.live_book import bring_to_front

TABLE = [HEADER, *customers()]
LABELS = ["Cluster", *customer_labels()]
RESULTS = ["Summary", "Rows", "Animation", "Cluster model"]


@pytest.fixture
def opened(app, tmp_path, monkeypatch):
    """Opens a workbook as the one that called, with a cell or a block selected."""
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    def open_book(rows=TABLE, selected="C5", finish=None, **options):
        book = app.books.open(write_book(tmp_path / "book.xlsx", {"Data": rows}, finish, **options))
        book.sheets[0].range(selected).select()
        monkeypatch.setattr(xw.Book, "_mock_caller", book, raising=False)
        return book

    yield open_book
    state = app.screen_updating, app.display_alerts, app.enable_events, app.status_bar
    assert state == (True, True, True, False)
    assert list(scratch.iterdir()) == []


def pressed(action, text=""):
    [[reply]] = press(action, text)
    return reply


def test_the_choose_k_button_and_auto(opened):
    book = opened()
    assert pressed("choose") == "+"
    assert book.sheets.active.range("B1").raw_value == "3 clusters are recommended for book.xlsx"
    assert pressed("ask").startswith("-Choose k holds results, not data.")
    bring_to_front(book.sheets["Data"])
    assert pressed("cluster", "auto; scale=log") == "+"
    assert names(book)[1:] == [
        "Choose k",
        "Summary",
        "Choose k 2",
        "Rows",
        "Animation",
        "Cluster model",
    ]
    assert book.sheets["Summary"].range("B1").raw_value == "3 clusters in book.xlsx"


def test_the_grade_button(opened):
    book = opened()
    assert "Which grades" in pressed("ask", "grade")
    assert "Name one in the columns setting" in pressed("grade", "ABC; columns=C:D")
    assert pressed("grade", "Old, Middle, Young; columns=Age") == "+"
    assert names(book)[1:] == ["Grade cut-offs", "Graded rows"]
    assert book.sheets["Graded rows"].range("E2").raw_value == "Young"


def test_the_trust_button(opened):
    book = opened()
    assert "How many clusters?" in pressed("ask", "trust")
    assert pressed("trust", "3; classes=Region") == "+"
    assert names(book)[1:] == ["Trust checks", "Class comparison"]
    assert book.sheets.active.range("B2").raw_value.startswith("All 3 clusters come back")


def test_the_score_and_refit_buttons_use_the_edited_model(opened):
    book = opened()
    assert pressed("ask", "score").startswith("-No open workbook has a Cluster model sheet")
    macros.cluster(book, 3).sheets[-1].range("C6").raw_value = "Starters"
    book.sheets["Data"].range("C2:D2").raw_value = [[41, 90_000]]
    for action in ("score", "refit"):
        bring_to_front(book.sheets["Data"])
        assert pressed("ask", action).startswith(
            "+Cluster model\nThe new rows are in 'Data'!A1:D31"
        )
        assert pressed(action, "Summary").startswith("-There is no model called")
        assert pressed(action, "cluster MODEL") == "+"
    assert labels_on(book.sheets["Scored rows"]) == [2, *customer_labels()[1:]]
    assert down(book.sheets["Scored rows"], "I4:I5")[1] == "Starters"
    assert book.sheets["Summary 2"].range("C6").raw_value == "Starters"
    assert "1 of the 30 rows (3%) changed" in book.sheets["Who moved"].range("B2").raw_value


def test_a_model_in_another_open_workbook(opened, app, tmp_path):
    earlier = app.books.open(xk.kmeans(TABLE, 3).to_excel(tmp_path / "earlier.xlsx"))
    book = opened()
    assert pressed("ask", "score").startswith("+[earlier.xlsx]Cluster model\n")
    assert pressed("score", "[earlier.xlsx]Cluster model") == "+"
    scores = macros.score(book, earlier.sheets["Cluster model"], sheet="Data")
    assert scores.labels.tolist() == labels_on(book.sheets["Scored rows"]) == customer_labels()


def test_the_tune_button_uses_the_table_that_it_asked_about(opened):
    book = opened()
    pressed("ask", "tune")
    book.sheets["Data"].range("Z99").select()
    assert pressed("tune", "k=2:3; k=4:5") == "-k is given twice."
    assert pressed("tune", "k=2:3") == "+"


def test_the_fuzzy_map_and_tune_buttons(opened):
    book = opened()
    for action, answer in (("fuzzy", "3; m=1.5"), ("som", "2 x 3; epochs=5"), ("tune", "k=2:4")):
        bring_to_front(book.sheets["Data"])
        assert "Columns: Age and Income" in pressed("ask", action)
        assert pressed(action, answer) == "+"
    assert labels_on(book.sheets["Rows"]) == customer_labels()
    assert book.sheets["Summary 2"].range("B1").raw_value == "A 2 x 3 map of book.xlsx"
    assert "the best is k = 3" in book.sheets["Cluster tuning"].range("B2").raw_value
    macros.play(book.sheets["Animation 2"], seconds=0)
    assert book.sheets["Animation 2"].range("B4").raw_value.startswith("Epoch 5")


@pytest.mark.parametrize("selected", ["B4", "B1:B46"])
def test_the_text_buttons(opened, selected):
    book = opened([["Id", "Ticket"], *enumerate(tickets(), 500)], selected)
    assert "has 45 rows.\nColumns: Ticket\n" in pressed("ask", "text")
    if selected == "B4":
        rows = re.findall(r"Row (\d+)", pressed("similar", "3"))
        assert [int(row) - 2 for row in rows] == xk.cluster_text(tickets(), 3).similar(2)
    assert pressed("text", "3; stop_words=help, refund") == "+"
    expected = xk.cluster_text(tickets(), 3, stop_words=["help", "refund"]).labels
    assert labels_on(book.sheets["Rows"]) == expected.tolist()


def names(book):
    return [sheet.name for sheet in book.sheets]


def down(sheet, address):
    return [cell for (cell,) in sheet.range(address).raw_value]


def labels_on(sheet):
    header, *rows = sheet.used_range.raw_value
    return [row[header.index("Cluster")] for row in rows]


def find(sheet, text):
    used = sheet.used_range
    places = (
        (r, c) for r, row in enumerate(used.raw_value) for c, cell in enumerate(row) if cell == text
    )
    row, column = next(places)
    return row + used.row - 1, column + used.column - 1


def cell(sheet, row, column):
    return sheet.impl.uno.getCellByPosition(column, row)


def test_cluster_asks_about_the_table_around_the_cell_and_adds_the_sheets(opened, app):
    rows = [["Our customers"], [], *TABLE[:11], [], *TABLE[11:], [], [], ["a", "b"], [1, 2], [3, 5]]
    book = opened(rows)
    before = book.sheets[0].used_range.formula
    assert pressed("ask").startswith("+\n'Data'!A3:D34 has 30 rows.\nColumns: Age and Income\n")
    assert pressed("cluster", "3") == "+"
    assert (names(book), book.sheets.active.name) == (["Data", *RESULTS], "Summary")
    assert labels_on(book.sheets["Rows"]) == customer_labels()
    assert book.sheets[0].used_range.formula == before
    assert len(app.books) == 1

    # On a result, the button means the same data again.
    assert pressed("ask").startswith("+\n'Data'!A3:D34 ")
    assert pressed("cluster", "2; scale=log") == "+"
    assert names(book)[5:] == [f"{name} 2" for name in RESULTS]
    assert set(labels_on(book.sheets["Rows 2"])) == {1, 2, None}


@pytest.mark.parametrize(
    ("selected", "question"),
    [
        ("A1:D16", "A1:D16 has 15 rows.\nColumns: Age and Income"),
        ("C1:C1048576", "C1:C31 has 30 rows.\nColumns: Age\n"),
        ("E1", "A1:D31 has 30 rows"),
        ("H40", "-There is no table of numbers around H40. Select a cell in your table"),
        ("H40:J50", "-There is nothing to cluster"),
    ],
)
def test_what_is_selected(opened, selected, question):
    opened(selected=selected)
    assert question in pressed("ask")
    pressed("cancel")


def test_nothing_selected_on_an_empty_sheet(opened):
    opened([], "A1")
    assert "Select a cell in your table" in pressed("ask")


def test_columns_picked_with_the_control_key(opened):
    book = opened([["a", "b", "c"], *blobs(20, 3, 2).tolist()])
    document = book.impl.document
    picked = document.createInstance("com.sun.star.sheet.SheetCellRanges")
    for address in ("A1:A21", "C1:C21"):
        picked.addRangeAddress(
            book.sheets[0].impl.uno.getCellRangeByName(address).RangeAddress, False
        )
    document.CurrentController.select(picked)
    assert macros.cluster(book, 2, range=macros.SELECTION).columns == ["a", "c"]


def test_the_body_of_an_excel_table_brings_its_header(opened):
    def add(book):
        columns = [{"header": name} for name in HEADER]
        book.worksheets()[0].add_table("A1:D31", {"name": "People", "columns": columns})
        book.define_name("Pay", "=Data!$D$1:$D$31")

    book = opened(selected="A2:D31", finish=add)
    assert "Columns: Age and Income" in pressed("ask")
    pressed("cancel")
    assert macros.cluster(book, 3, range="People").labels.tolist() == customer_labels()
    assert macros.cluster(book, 3, range="Pay").columns == ["Income"]


@pytest.mark.parametrize(
    ("answer", "reply"),
    [("many", "k must be"), ("2,5", "k must be"), ("99", "at most 30"), ("3; x=1", "no setting")],
)
def test_a_bad_answer_changes_nothing_and_can_be_mended(opened, answer, reply):
    book = opened()
    pressed("ask")
    assert reply in pressed("cluster", answer)
    assert names(book) == ["Data"]
    assert pressed("cluster", "k = 3, metric=manhattan") == "+"


def test_a_failure_half_way_leaves_no_sheet_behind(opened, app, monkeypatch):
    book, copy = opened(), xw.Sheet.copy
    monkeypatch.setattr(
        xw.Sheet,
        "copy",
        lambda sheet, **where: 1 / 0 if sheet.name == "Rows" else copy(sheet, **where),
    )
    assert pressed("cluster", "3").startswith("-That did not work")
    assert (names(book), len(app.books)) == (["Data"], 1)


def test_a_workbook_that_takes_no_sheets_gets_them_in_a_new_one(opened, app):
    book = opened()
    book.impl.document.protect("")
    assert "are in a new workbook" in pressed("cluster", "3")
    assert [names(each) for each in app.books] == [["Data"], RESULTS]


def test_the_copied_animation_plays(opened, calc):
    book = opened([["x", "y"], *blobs(60, 2, 3, separation=2).tolist()], "A2")
    fit = macros.animate(book, 3, seconds=0)
    sheet = fit.sheets[2]
    assert (book.sheets.active.name, sheet.range("C3").raw_value) == ("Animation", len(fit.steps))
    calc.look_at(book.impl.document)
    try:
        for step in fit.steps:
            sheet.range("C3").raw_value = step.iteration
            clusters = calc.chart("Animation", 0)[4:7]  # after the centres and the unassigned
            assert [len(points) for _, points in clusters] == step.sizes.tolist()
    finally:
        calc.look_at(None)


def test_retyped_centres_give_the_other_published_path(opened):
    book = opened([["Mark"], *([mark] for mark in MARKS)], "A2")
    sheet = macros.cluster(book, start=TRACES[0][1]).sheets[2]
    sheet.impl.activate()
    assert sheet.range("A3").raw_value == 0
    top, left = find(sheet, "starts at")
    cell(sheet, top + 1, left + 1).String = "high"
    assert pressed("again") == f'-A starting centre must be a number, but K{top + 2} is "high".'
    for at, centre in enumerate(TRACES[3][1]):
        cell(sheet, top + at, left + 1).Value = centre
    assert sheet.range("A3").raw_value != 0
    fit = macros.run_again(sheet)
    assert [step.sizes.tolist() for step in fit.steps] == TRACES[3][2]
    assert (fit.sheets[2].name, fit.notes) == ("Animation 2", [])

    book.sheets["Data"].range("A2").raw_value = 70
    book.sheets["Data"].impl.uno.Rows.insertByIndex(5, 1)
    book.sheets["Data"].impl.uno.Rows.insertByIndex(0, 2)
    book.sheets["Data"].range("A8").raw_value = 33
    sheet.impl.activate()
    assert pressed("again").endswith("since Animation was made. This run used 'Data'!A3:A37.")
    book.sheets["Data"].impl.uno.Name = "Marks"
    with pytest.raises(xk.InputError, match="Correct Data sheet"):
        macros.run_again(sheet)
    row, column = find(sheet, "Data sheet")
    cell(sheet, row, column + 1).String = "Marks"
    assert macros.run_again(sheet).k == 5


@pytest.mark.parametrize("is_in_workbook", [True, False])
def test_running_again_keeps_the_settings_and_the_columns_out_of_view(
    app, tmp_path, is_in_workbook
):
    header = [f"m, {at}" for at in range(11)]
    rows = [
        [*header, "w"],
        *([*row, 1 + at % 3] for at, row in enumerate(blobs(80, 11, 3, 1).tolist())),
    ]
    source = write_book(tmp_path / "book.xlsx", {"Data": rows})
    settings = {"scale": "minmax", "metric": "manhattan", "weights": "w", "columns": header[1:]}
    fit = xk.kmeans(xk.read_table(source), 3, start="random", **settings)
    book = app.books.open(fit.to_excel(tmp_path / "out.xlsx", source if is_in_workbook else None))
    again = macros.run_again(book.sheets["Animation"])
    assert (again.columns, again.sse) == (fit.columns, pytest.approx(fit.sse))
    assert [s.labels.tolist() for s in again.steps] == [s.labels.tolist() for s in fit.steps]


def test_cluster_numbers_line_up_and_a_second_press_goes_beside_the_first(opened):
    rows = [["Title"], *TABLE[:4], [], *TABLE[4:]]
    rows[2] = [*rows[2][:2], "ill", rows[2][3]]
    sheet = opened(rows).sheets[0]
    reply = pressed("labels", "3")
    assert reply.startswith("+The cluster numbers are in E2:E33.") and 'C3 ("ill")' in reply
    expected = [None, "Cluster", None, 2, 3, None, *LABELS[4:]]
    assert down(sheet, "E1:E33") == expected
    pressed("labels", "3")
    assert down(sheet, "F1:F33") == [None, "Cluster 2", *expected[2:]]


@pytest.mark.parametrize(
    ("spoil", "letter"),
    [
        (lambda sheet: sheet.write("E50", "far below"), "G"),
        (lambda sheet: sheet.write_formula("E7", '=""', None, ""), "G"),
        (lambda sheet: sheet.write("F2", "a table next door"), "H"),
        (lambda sheet: sheet.set_column("E:E", None, None, {"hidden": True}), "F"),
        (lambda sheet: (sheet.merge_range("E3:E4", ""), sheet.write("J1", "note")), "G"),
    ],
    ids=["value", "formula", "gap", "hidden", "merged"],
)
def test_cluster_numbers_overwrite_nothing(opened, spoil, letter):
    book = opened(finish=lambda book: spoil(book.worksheets()[0]))
    before = book.sheets[0].range("A1:E60").formula
    fit = macros.write_labels(book, 3, range="A1:D31")
    assert fit.cells.address == f"${letter}$1:${letter}$31"
    assert down(book.sheets[0], f"{letter}1:{letter}31") == ["A1:D31 cluster", *LABELS[1:]]
    assert book.sheets[0].range("A1:E60").formula == before


def test_cluster_numbers_go_below_a_row_of_marks(opened):
    sheet = opened([MARKS], "A1:AG1").sheets[0]
    assert pressed("labels", "5").startswith("+The cluster numbers are in A2:AG2.")
    labels = [f"Cluster {label}" for label in xk.kmeans(MARKS, 5).labels]
    assert list(sheet.range("A2:AG2").raw_value[0]) == labels
    sheet.range("C1").select()
    assert "A1:AG1 has 33 rows" in pressed("ask")
    pressed("cancel")


@pytest.mark.parametrize(
    ("rows", "selected", "columns"),
    [(TABLE, "A2:D31", "Age and Income"), ([[mark] for mark in MARKS], "A1", "Column A")],
)
def test_the_numbers_that_were_written_are_never_clustered(opened, rows, selected, columns):
    sheet = opened(rows, selected).sheets[0]
    pressed("labels", "3")
    sheet.range("A3").select()
    assert f"Columns: {columns}\n" in pressed("ask")
    pressed("cancel")


def test_a_block_that_lands_in_the_wrong_rows_is_mended(opened, monkeypatch):
    """As Excel does under a filter, which Calc does not."""
    book, native = opened(), calc_engine.Range.raw_value

    def repeat_the_first(cells, rows):
        native.fset(cells, [rows[0]] * len(rows) if isinstance(rows, list) else rows)

    monkeypatch.setattr(calc_engine.Range, "raw_value", native.setter(repeat_the_first))
    macros.write_labels(book, 3)
    assert (down(book.sheets[0], "E1:E31"), book.app.calculation) == (LABELS, "automatic")


def test_times_are_not_measures_here_either(opened, tmp_path):
    def add(book):
        book.worksheets()[0].set_column("A:A", 9, book.add_format({"num_format": "h:mm"}))

    rows = [["Start", "Age", "Income"], *([at / 31, *r[2:]] for at, r in enumerate(customers()))]
    fit = macros.cluster(opened(rows, finish=add), 3)
    assert fit.columns == xk.kmeans(xk.read_table(tmp_path / "book.xlsx"), 3).columns == HEADER[2:]


def test_a_protected_sheet_gives_a_plain_message(opened):
    opened(finish=lambda book: book.worksheets()[0].protect())
    assert pressed("labels", "3") == "-E1:E31 could not be written to. Is the sheet protected?"


@pytest.mark.parametrize("is_1904", [False, True])
def test_currency_keeps_its_decimals_and_dates_their_day(opened, is_1904):
    day = dt.datetime(2024, 3, 1)
    rows = [["Day", "Price"], *([day, price] for price in (0.00001, 0.00002, 0.00008, 0.00009))]

    def add(book):
        book.worksheets()[0].set_column("B:B", 9, book.add_format({"num_format": "[$$-409]0.00"}))

    fit = macros.cluster(opened(rows, "A1", add, date_1904=is_1904), 2)
    assert fit.labels.tolist() == [1, 1, 2, 2]
    assert fit.sheets[1].range("A2").raw_value == day


def test_formula_button_command_and_python_agree(opened, tmp_path):
    """On rows with no clear groups, where any difference on the way would show."""
    numbers = (blobs(300, 3, 1, seed=5) * [1, 50, 1000]).round(3).tolist()
    rows = [["Order ID", "a", "b", "c"], *([7 * at, *row] for at, row in enumerate(numbers))]
    rows[9][2] = None
    book, path = opened(rows), tmp_path / "book.xlsx"
    python = xk.kmeans(rows, 6).labels.tolist()
    assert python.count(0) == 1

    assert [label or 0 for [label] in udfs.KMEANS_ASSIGN(rows, 6.0)[1:]] == python
    assert pressed("cluster", "6") == "+"
    assert [label or 0 for label in labels_on(book.sheets["Rows"])] == python
    command = [sys.executable, "-m", "xl_kmeans", "cluster", path, "-k", "6", "--json"]
    assert json.loads(subprocess.check_output(command))["labels"] == python
    typed = openpyxl.load_workbook(path)
    typed["Data"]["F1"] = "=KMEANS_ASSIGN(A:D,6)"
    typed.save(tmp_path / "typed.xlsx")
    stored = cells(xk.calculate(tmp_path / "typed.xlsx").output, "Data")
    assert [row[5] or 0 for row in stored[1:]] == python
