"""The add-in's VBA, run by pyOpenVBA's interpreter on its model of Excel.

That is no Excel, but it runs the code that Calc cannot load. Only the class that calls DLLs
is replaced: calls go straight to the Python that the server would run.
"""

import re

import pytest
from pyopenvba.apps.excel import ExcelApplication, _plain
from pyopenvba.interpreter._objects import VBAObject, method
from pyopenvba.interpreter._values import VBAArray, VBAErrorValue

from tests.support.samples import HEADER, customer_labels, customers, write_book
from xl_kmeans.excel import udfs
from xl_kmeans.excel.addin.build import modules_of
from xl_kmeans.excel.hosted import explanation

LABELS = [[label] for label in ["Cluster", *customer_labels()]]
OK, CANCEL = 1, 2
CONNECT = """Public Server As Object
Public CallingCell As Object
Public Sub Connect(ByVal given As Object)
    Set Server = given
End Sub"""
WINDOWS = """Public Function XLPy(ByVal alwaysTry As Boolean) As Object
    If Server Is Nothing Then Err.Raise 1000, , "Python could not be started. " & CURE
    Set XLPy = Server
End Function
Public Function IsWizardOpen() As Boolean
    IsWizardOpen = Range("H1").Value = 1
End Function"""


def as_pywin32_gives(value):
    if isinstance(value, VBAErrorValue):
        return -2146828288 + value.number
    if not isinstance(value, VBAArray):
        return _plain(value)
    items = list(map(as_pywin32_gives, value.items))
    height = value.bounds[0][1] + 1 - value.bounds[0][0]
    return items if len(value.bounds) == 1 else [items[row::height] for row in range(height)]


class Server(VBAObject):
    def __init__(self):
        self.calls, self.replies = [], []

    @method
    def CallUDF(self, module, name, arguments, _workbook, _caller):  # noqa: N802
        self.calls.append(as_pywin32_gives(arguments))
        if module.endswith("buttons"):
            return self.replies.pop(0)
        self.result = getattr(udfs, name)(*self.calls[-1])
        return self.result[0][0] if len(self.result) == len(self.result[0]) == 1 else "an array"


@pytest.fixture
def server():
    return Server()


@pytest.fixture
def excel(addin, server, tmp_path):
    def finish(book):
        sheet, columns = book.worksheets()[0], [{"header": name} for name in HEADER]
        sheet.add_table("A1:D31", {"name": "People", "columns": columns})
        sheet.write("F1", 0.123456, book.add_format({"num_format": "$0.00"}))
        sheet.write("F2", 3)
        sheet.write_column(
            "G1", ["Took", 0.25, 1.5, 1.75], book.add_format({"num_format": "[h]:mm"})
        )
        sheet.write_formula("F3", "=NA()", None, "#N/A")

    running = ExcelApplication.open(
        write_book(tmp_path / "b.xlsx", {"Data": [HEADER, *customers()]}, finish)
    )
    modules = modules_of(addin)
    del modules["KMeansWindows"]
    running.add_module(WINDOWS, name="KMeansWindows", kind="class")
    running.add_module(CONNECT, name="Connection")
    for name, source in modules.items():
        if name.startswith("KMeans"):
            # The interpreter does not take a module's name before a call, and lacks three members.
            source = source.replace("Application.Caller", "CallingCell")
            source = source.replace("cell.Dirty", 'Application.Run "Recalculate", cell')
            running.add_module(re.sub(r"\bKMeans\w+\.|.*EnableCancelKey.*", "", source), name=name)
    running.run("Connect", server)
    return running


@pytest.mark.parametrize(
    ("cells", "address", "labels"),
    [
        ('Range("A1:D31")', "A1:D31", LABELS),
        ('Range("A:D")', "A:D", LABELS),
        ('Range("A1:D40")', "A1:D40", LABELS + [[""]] * 9),
        ('Range("People")', "^A2:D31", LABELS[1:]),
    ],
)
def test_a_wrapper_sends_the_used_cells_and_their_address(excel, server, cells, address, labels):
    excel.evaluate(f'KMEANS_ASSIGN({cells}, Range("F2"))')
    assert server.calls == [[[HEADER, *customers()], 3, "", "", "", f"{address};F2;;;;"]]
    assert server.result == labels


def test_currency_is_exact_and_errors_stay_errors(excel, server):
    excel.evaluate('KMEANS_NOTES(Range("F1:F3"), 2)')
    assert [row[0] for row in server.calls[0][0]][:2] == [0.123456, 3]
    assert "F3 (the error #N/A)" in str(server.result)
    excel.evaluate('KMEANS_NEAREST(Range("F1"), 0)')
    assert server.result == [[1, 0.123456]]


def test_times_arrive_as_times_and_keep_their_length(excel, server):
    assert "on Took" in excel.evaluate('KMEANS_NOTES(Range("G1:G4"), 2)')
    excel.evaluate('KMEANS_CENTROIDS(Range("G1:G4"), 2, , , "columns=G")')
    assert server.result == [["Took"], [0.25], [1.625]]


def test_a_fault_is_a_real_error(excel):
    assert excel.evaluate('IsError(KMEANS_ASSIGN(Range("A1:D31"), 99))') is True
    assert excel.evaluate('IsError(KMEANS_ASSIGN(Range("A1:D31"), 3))') is False
    assert "at most 30" in excel.evaluate('KMEANS_NOTES(Range("A1:D31"), 99)')
    assert "one block of cells" in excel.evaluate('KMEANS_NOTES(Range("A1:A9,C1:C9"), 2)')


def test_without_python_the_notes_name_the_doctor(excel):
    excel.add_module("Sub Cut()\nConnect Nothing\nEnd Sub", name="Wire")
    excel.run("Cut")
    assert excel.evaluate("IsError(KMEANS_SAMPLE())") is True
    assert "xl-kmeans addin doctor" in excel.evaluate('KMEANS_NOTES(Range("A1:D31"), 3)')


def test_the_wizard_starts_small_fits_only(excel, server):
    excel.sheet(1).set_value("H1", 1)
    for call in ('ASSIGN(Range("A:D"), 3)', "SAMPLE(1000000#)", 'ASSIGN(1, 1, , , "restarts=9")'):
        assert excel.evaluate(f"KMEANS_{call}") == "Press OK to calculate"
    assert server.calls == []
    assert excel.evaluate('KMEANS_ASSIGN(Range("A1:D31"), 3)') == "an array"


def test_a_button_asks_until_the_answer_works_and_remembers_it(excel, server):
    server.replies = ["+\nHow many?", "-Too many.", "+", "+\nHow many?", "+"]
    excel.answer_dialogs("99", 1, "4", "")
    excel.run("ClusterSelection")
    excel.run("LabelsSelection")
    assert server.calls == [
        ["ask", "cluster"],
        ["cluster", "99"],
        ["cluster", "4"],
        ["ask", "labels"],
        ["cancel", ""],
    ]
    assert [dialog[1] for dialog in excel.dialogs] == ["How many?", "Too many.", *["How many?"] * 2]


@pytest.mark.parametrize(
    ("macro", "action"),
    [
        ("Grade", "grade"),
        ("Trust", "trust"),
        ("Score", "score"),
        ("Refit", "refit"),
        ("Fuzzy", "fuzzy"),
        ("Som", "som"),
        ("Text", "text"),
        ("Similar", "similar"),
        ("Tune", "tune"),
    ],
)
def test_each_question_is_for_its_own_action(excel, server, macro, action):
    server.replies = ["+Suggested\nWhich?\nOne", "+"]
    excel.answer_dialogs("typed")
    excel.run(f"{macro}Selection")
    assert server.calls == [["ask", action], [action, "typed"]]
    assert [dialog[1] for dialog in excel.dialogs] == ["Which?\nOne"]


def test_with_nothing_selected_it_says_so_and_asks_nothing(excel, server):
    server.replies = ["-Select a cell."]
    excel.run("AnimateSelection")
    assert [dialog[:2] for dialog in excel.dialogs] == [("MsgBox", "Select a cell.")]


# The model's cells cannot call VBA, so this makes the calls that Excel would make for them.
RECALCULATE = """Public Recalculated As String
Public Sub Recalculate(ByVal cell As Object)
    Recalculated = cell.Address(False, False)
    Set CallingCell = cell
    {calls}
    Set CallingCell = Range("Z9")
    KMEANS_SAMPLE
    Set CallingCell = Nothing
End Sub
Public Sub Prepare()
    {preparation}
End Sub"""
FAILING = 'KMEANS_ASSIGN Range("A1:D31"), 99'
SPILLING = 'Range("J1").Formula2 = "=IF(TRUE,SEQUENCE(3,2),KMEANS_ASSIGN(A1:D31,99))"'


def explained(excel, preparation, selected, calls=FAILING):
    """The text of each message box that Explain shows."""
    preparation += f'\nRange("{selected}").Select'
    excel.add_module(RECALCULATE.format(calls=calls, preparation=preparation), name="Cells1")
    excel.run("Prepare")
    excel.run("ExplainSelection")
    return [dialog[1] for dialog in excel.dialogs]


def notes(name, k):
    return f"{name}\n" + explanation(name, [[HEADER, *customers()], k], ["A1:D31"])


@pytest.mark.parametrize(
    ("preparation", "selected", "recalculated"),
    [
        (SPILLING, "J1", "J1"),
        (SPILLING, "K3", "J1"),
        (SPILLING.replace('J1").Formula2', 'J1:K3").FormulaArray'), "K3", "J1:K3"),
    ],
)
def test_explain_runs_the_formula_behind_a_cell_and_no_other(
    excel, preparation, selected, recalculated
):
    assert explained(excel, preparation, selected) == [notes("KMEANS_ASSIGN", 99)]
    assert "at most 30" in excel.dialogs[0][1]
    assert excel.evaluate("Recalculated") == recalculated


def test_explain_lists_each_call_once_and_then_stops_asking_for_notes(excel, server):
    calls = [FAILING, FAILING, 'KMEANS_SUMMARY Range("A1:A9,C1:C9"), 2', "KMEANS_TUNE 1"]
    [said] = explained(excel, SPILLING, "J1", "\n".join(calls))
    assert re.findall(r"(?m)^KMEANS_(\w+)$", said) == ["ASSIGN", "SUMMARY", "TUNE"]
    assert "one block of cells" in said
    server.calls.clear()
    excel.evaluate("KMEANS_SAMPLE()")
    assert len(server.calls) == 1


@pytest.mark.parametrize(
    ("preparation", "calls", "start"),
    [
        (SPILLING + '\nRange("K2").Value = 1', FAILING, "#SPILL! means"),
        (SPILLING.replace("SEQUENCE(3,2)", "lgo"), "", "#NAME? means"),
        (SPILLING.replace("SEQUENCE(3,2)", "1/0"), FAILING, "The cell's error comes from the rest"),
        (SPILLING, "", "No KMEANS function was called"),
    ],
)
def test_explain_adds_what_only_excel_knows(excel, preparation, calls, start):
    [said] = explained(excel, preparation, "J1", calls)
    assert said.startswith(start) and ("at most 30" in said) == bool(calls)


@pytest.mark.parametrize(
    ("preparation", "phrase"),
    [
        ("", "Select a cell of a KMEANS formula"),
        ('Range("J1").Value = "KMEANS_ASSIGN"', "Select a cell of a KMEANS formula"),
        ('Range("J1").Formula = "=RAND()"', "Select a cell of a KMEANS formula"),
        # The model cannot read a linked call, so it is in quotation marks.
        ('Range("J1").Formula = "=""a.xlam!KMEANS_SAMPLE()"""', "linked to a copy of the add-in"),
        (SPILLING + "\nConnect Nothing", "xl-kmeans addin doctor"),
        (SPILLING + "\nApplication.Calculation = xlCalculationManual", "set to manual"),
    ],
)
def test_explain_calculates_nothing_that_could_lose_its_result(excel, preparation, phrase):
    excel.answer_dialogs(CANCEL)
    [said] = explained(excel, preparation, "J1")
    assert phrase in said and excel.evaluate("Recalculated") == ""


@pytest.mark.parametrize("piece", ["A whole note.\n", "word ", "x"])
def test_a_long_explanation_is_shown_whole_a_box_at_a_time(excel, monkeypatch, piece):
    text = piece * (2_500 // len(piece))
    monkeypatch.setattr(udfs, "explanation", lambda *_: text)
    excel.answer_dialogs(OK, OK, OK)
    boxes = explained(excel, SPILLING, "J1")
    pages = [box.removesuffix("\n\nPress OK to read on.") for box in boxes]
    assert len(boxes) == 3 and max(map(len, boxes)) < 1_000
    assert "".join(pages) == f"KMEANS_ASSIGN\n{text}"
    assert all(page.endswith(piece) for page in pages)


@pytest.mark.parametrize(
    ("link", "is_mended"),
    [
        (r"C:\Users\other\XLSTART\B.XLSX", True),
        ("https://example.com/b.xlsx", True),
        (r"C:\other\my_b.xlsx", False),
    ],
)
def test_only_links_to_a_file_of_the_add_ins_name_are_mended(excel, link, is_mended):
    assert excel.run("IsOursElsewhere", link) is is_mended
    assert excel.evaluate("IsOursElsewhere(ThisWorkbook.FullName)") is False
