"""The installed add-in in a real window of Calc, as an ordinary user, with nothing standing in."""

import datetime as dt
import re
import shutil
import time
from contextlib import contextmanager

import numpy as np
import pytest

from tests.support.calc import FILTERS, find_calc, running_calc
from tests.support.desktop import until
from tests.support.packages import parts
from tests.support.samples import HEADER, blobs, customer_labels, customers, tickets, write_book
from xl_kmeans.excel import udfs
from xl_kmeans.excel.addin.sources import DEMO
from xl_kmeans.excel.bridge import calc_engine
from xl_kmeans.excel.hosted import explanation
from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.tables.addresses import Area

TABLE = [[*HEADER[:3], "Inc\u00f6me \u5e74 \U0001f600"], *customers()]
TEXTS = [["Ticket"], *([each] for each in tickets(30))]
OWN_MACRO = """<script:module xmlns:script="http://openoffice.org/2000/script"
script:name="Module1" script:language="StarBasic">Function Twice(x)
Twice = 2 * x
End Function</script:module>"""
CHART = 40, 300, 600, 700
CELL_H2, K_MEANS_MENU, UNDER_THE_MENU = (540, 153), (395, 8), (370, 200, 430, 300)


def profile(user):
    return user.home / ".config/libreoffice/4/user"


@pytest.fixture(scope="module")
def installed(user):
    user.run("soffice", "--headless", "--terminate_after_init")
    (profile(user) / "basic/Standard/Module1.xba").write_text(OWN_MACRO)
    done = user.command("addin", "install")
    assert done.returncode == 0, done.stderr
    return user


@contextmanager
def window_on(user, sheets, finish=None):
    with running_calc(*find_calc(), user) as calc:
        calc.show(user.owns(write_book(user.home / "b\u00f6\u00f6k 1.xlsx", sheets, finish)))
        yield calc


def wait_for_quiet(user):
    """To read a cell from outside would make Calc work it out in the midst of another."""
    [ready] = until(lambda: list(user.home.glob(".local/share/xl-kmeans/exchange/*/ready")))
    until(lambda: time.time() - ready.parent.stat().st_mtime > 4)


def result_of(calc, formula, shape):
    """Entered as an array on the sheet Results."""
    cells = Area(0, 0, shape[0] - 1, shape[1] - 1).address()
    calc.enter("Results", cells, formula)
    found = [row[: shape[1]] for row in calc.values("Results")[: shape[0]]]
    calc.enter("Results", cells, "")
    return found


@pytest.mark.parametrize("language", ["de-DE", "en-US"])
def test_every_formula_answers_as_it_does_here(installed, language):
    settings = profile(installed) / "registrymodifications.xcu"
    locale = '<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>{}</value></prop>'
    item = f'<item oor:path="/org.openoffice.Setup/L10N">{locale.format(language)}</item>'
    settings.write_text(settings.read_text().replace("</oor:items>", f"{item}</oor:items>"))
    model = udfs.KMEANS_MODEL(TABLE, 3)
    data, texts = (TABLE, "Data.A1:D31"), (TEXTS, "Texts.A1:A31")
    arguments = {name: [data, 3, "log", None, "seed=2; tol=0.001"] for name in FUNCTIONS} | {
        "KMEANS_PREDICT": [(TABLE[:4], "Data.A1:D4"), data, 3],
        "KMEANS_SCORE": [data, (model, "Model.A1:H40")],
        "KMEANS_COMPARE": [([[1], [1], [2]], "{1|1|2}"), ([["a"], ["b"], ["b"]], '{"a"|"b"|"b"}')],
        "KMEANS_NEAREST": [([[0.1, 4]], "{0.1;4}"), ([[1, 1], [5, 6]], "{1;1|5;6}")],
        "KMEANS_GRADE": [data, "ABC", "columns=Age"],
        "KMEANS_CUTOFFS": [data, 3, "columns=Age"],
        "KMEANS_SAMPLE": [20, None, 0.5],
        "KMEANS_FUZZY": [data, None, 1.5],
        "KMEANS_SOM": [data, 2, 3],
        "KMEANS_TUNE": [data, "k=2:4"],
        "KMEANS_TEXT": [texts, 3],
        "KMEANS_SIMILAR": [texts, "lost parcel", 2, 3],
        "KMEANS_TEXT_PREDICT": [(TEXTS[1:4], "Texts.A2:A4"), texts, 3],
    }

    def typed(given):
        if isinstance(given, tuple):
            return given[1]
        return "" if given is None else f'"{given}"' if isinstance(given, str) else str(given)

    with window_on(
        installed, {"Data": TABLE, "Texts": TEXTS, "Model": model, "Results": []}
    ) as calc:
        assert calc.text("Data", "D3") == ("90010,5" if "de" in language else "90010.5")
        for name, given in arguments.items():
            values = [each[0] if isinstance(each, tuple) else each for each in given]
            places = [
                each[1].partition(".")[2] * ("{" not in each[1]) if isinstance(each, tuple) else ""
                for each in given
            ]
            expected = getattr(udfs, name)(*values, addresses=";".join(places))
            found = result_of(
                calc,
                f"={name}({';'.join(map(typed, given))})",
                np.shape(np.array(expected, object)),
            )
            assert len(found) == len(expected) and np.size(np.array(expected, object)) > 1, name
            for one, other in zip(found, expected, strict=True):
                assert one == pytest.approx(other), name
        third = result_of(calc, "=KMEANS_CENTROIDS(1/{3|7};2)", (2, 1))
        assert third == [[1 / 7], [1 / 3]]
        installed.click(150, 250)
        installed.press("Cluster")
        installed.answer("Return")
        until(lambda: "Cluster model" in calc.sheet_names())
        assert [row[4] for row in calc.values("Rows")[1:]] == customer_labels()


def test_cells_of_every_kind_faults_and_the_users_own_macro(installed):
    rows = [["Day", "Flag", "Age", "Income"]]
    rows += [
        [dt.date(2024, 1, 1 + at), at % 2 == 0, *row[2:]] for at, row in enumerate(customers())
    ]
    rows[2][2], rows[3][2] = None, "n/a"

    def table(book):
        book.worksheets()[0].add_table(
            "A1:D31", {"name": "People", "columns": [{"header": h} for h in rows[0]]}
        )

    with window_on(installed, {"Data": rows, "Results": []}, table) as calc:
        calc.set("Data", "D5", "=1/0")
        notes = str(result_of(calc, "=KMEANS_NOTES(Data.A:D;3)", (3, 1)))
        assert "Day (dates) and Flag (true or false)" in notes
        assert 'C3 (blank); C4 ("n/a"); D5 (the error #DIV/0!)' in notes
        assert result_of(calc, "=KMEANS_CENTROIDS(Data.A2:D31;3)", (1, 2)) == [["Age", "Income"]]
        assert result_of(calc, '=IFERROR(KMEANS_ASSIGN(Data.A:D;99);"caught")', (1, 1)) == [
            ["caught"]
        ]
        assert result_of(calc, "=TWICE(21)", (1, 1)) == [[42]]
        [exchange] = (installed.home / ".local/share/xl-kmeans/exchange").iterdir()
        assert exchange.stat().st_mode & 0o77 == 0
        assert {path.name for path in exchange.iterdir()} == {"pid", "ready"}
        assert "LibreOffice is open" in installed.command("addin", "uninstall").stderr
    until(lambda: not exchange.exists())


def test_the_toolbar_clusters_plays_stops_and_steps(installed):
    with window_on(installed, {"Data": [["x", "y"], *blobs(200, 2, 6, 2.0).tolist()]}) as calc:
        installed.click(70, 250)
        installed.press("Animate")
        installed.answer("Return", text="6")
        until(lambda: "Cluster model" in calc.sheet_names())
        until(lambda: calc.text("Animation", "C3") == "2")
        installed.press("Stop")
        time.sleep(1.5)
        stopped = int(calc.text("Animation", "C3"))
        assert calc.scroll_bar("Animation")[1] == stopped < 5 < calc.scroll_bar("Animation")[2]
        pictures = [installed.screen().crop(CHART).tobytes()]
        for button, frame in (("Step", stopped + 1), ("Back", stopped)):
            installed.press(button)
            until(lambda: calc.text("Animation", "C3") == str(frame))  # noqa: B023
            until(lambda: installed.screen().crop(CHART).tobytes() != pictures[-1])
            time.sleep(0.5)
            pictures.append(installed.screen().crop(CHART).tobytes())
        assert pictures[0] == pictures[2] != pictures[1]
        assert "Cluster 6" in dict(calc.chart("Animation", 0))


def test_the_demo_and_its_formulas_as_excel_stores_them(installed):
    demo, saved = installed.home / DEMO.name, installed.home / "saved.xlsx"
    with running_calc(*find_calc(), installed) as calc:
        calc.open(installed.owns(shutil.copyfile(DEMO, demo)), True)
        wait_for_quiet(installed)
        assert calc.text("Points", "B21").startswith("Clustered 150 rows")
        before = calc.text("Points", "B29")
        calc.run_macro("KMeansDemo.DemoNewData")
        wait_for_quiet(installed)
        assert calc.text("Points", "B29") not in (before, "#N/A")
        calc.run_macro("KMeansDemo.DemoAnimate")
        assert calc.text("Animation 2", "B4").endswith("This is the answer.")
        calc.save(saved, FILTERS[".xlsx"])

    def formulas(path):
        found = re.findall(rb"<f [^<]*>([^<]*KMEANS_[^<]*)", b"".join(parts(path).values()))
        return {each.replace(b"[1]!", b"").replace(b"&quot;", b'"') for each in found}

    assert formulas(saved) == formulas(DEMO) != set()


def test_a_python_that_dies_or_takes_long_leaves_a_way_out(installed):
    with window_on(installed, {"Data": TABLE, "Results": []}) as calc:
        assert result_of(calc, "=KMEANS_ASSIGN(Data.A:D;3)", (2, 1)) == [["Cluster"], [1]]
        [pid] = (installed.home / ".local/share/xl-kmeans/exchange").glob("*/pid")
        installed.run("kill", "-STOP", pid.read_text().strip())
        installed.click(150, 250)
        installed.press("Cluster")
        installed.answer("alt+n")
        installed.answer("Return")
        assert not pid.exists()
        installed.python.rename(hidden := installed.python.with_name("hidden"))
        try:
            installed.press("Cluster")
            installed.answer("Return")
            [[why]] = result_of(calc, "=KMEANS_NOTES(Data.A:D;3)", (1, 1))
            assert why.startswith("Python has stopped, or could not start")
        finally:
            hidden.rename(installed.python)
        calc.choose("KMeansHost.StopPython")
        until(lambda: result_of(calc, "=KMEANS_ASSIGN(Data.A:D;3)", (1, 1)) == [["Cluster"]], 8)


def explained(calc, sheet, address):
    """What Explain would show, with these cells selected."""
    book = calc_engine.App(calc).books[0].document
    book.CurrentController.select(book.Sheets.getByName(sheet).getCellRangeByName(address))
    script = "vnd.sun.star.script:Standard.KMeansExplain.Explanation"
    found = book.getScriptProvider().getScript(f"{script}?language=Basic&location=application")
    return found.invoke([], [], [])[0]


def test_explain_gives_the_notes_of_each_call_in_a_formula(installed):
    def notes(name, *values):
        return f"{name}\n" + explanation(name, [TABLE, *values], ["A1:D31"])

    good, bad = notes("KMEANS_CENTROIDS", 3), notes("KMEANS_ASSIGN", 99)
    assert "at most 30" in bad
    cases = {
        "KMEANS_CENTROIDS(A1:D31;3)": good,
        'IFERROR(INDEX(KMEANS_ASSIGN(Data.A1:D31;ROWS(A1:A33)*3);2);"caught")': bad,
        "KMEANS_ASSIGN(A1:D31;90+ROW()+COLUMN())": bad,
        "KMEANS_ASSIGN(Table;$'It''s k'.A1)": bad,
        'KMEANS_ASSIGN(A1:D31;;"lgo")': notes("KMEANS_ASSIGN", "", "lgo"),
        "KMEANS_CENTROIDS(A1:D31;3)&KMEANS_ASSIGN(A1:D31;99)": f"{good}\n\n{bad}",
        "KMEANS_CENTROIDS(A1:D31;3)&KMEANS_CENTROIDS(A1:D31;3)": good,
        f"KMEANS_ASSIGN(A1:D31;{'+'.join(['1.00*ROWS(A1:A1)'] * 99)})": bad,
    }

    def names(book):
        book.define_name("Table", "=Data!$A$1:$D$31")
        columns = [{"header": name} for name in TABLE[0]]
        book.worksheets()[0].add_table("A1:D31", {"name": "People", "columns": columns})
        book.worksheets()[0].write_formula("K2", "=KMEANS_ASSIGN(People[Age],99)")

    with window_on(installed, {"Data": TABLE, "It's k": [[99]]}, names) as calc:
        assert "at most" in explained(calc, "Data", "K2")
        for formula, expected in cases.items():
            calc.enter("Data", "G2:H4", f"={formula}")
            assert explained(calc, "Data", "H3") == expected, formula
        for name in FUNCTIONS:
            calc.enter("Data", "G2:H4", f"={name}(A1:D31;99)")
            assert explained(calc, "Data", "G2:H4") == notes(name, 99)
        for formula, start in {
            "=kmeans_assign(A1:D31;99)": bad,
            "=KMEANS_ASIGN(A1:D31;3)": "#NAME? means",
            "=KMEANS_ASSIGN(A1:D31;3;lgo)": "#NAME? means",
            "=IF(A1=1;KMEANS_ASSIGN(A1:D31;3);0)": "No KMEANS function was called",
            "=SUM(KMEANS_CENTROIDS(A1:D31;3))/0": "The cell's error comes from the rest",
            "=SUM(C2:C9)": "Select a cell of a KMEANS formula",
            "KMEANS_ASSIGN": "Select a cell of a KMEANS formula",
        }.items():
            calc.set("Data", "K1", formula)
            assert explained(calc, "Data", "K1").startswith(start), formula


def test_explain_is_on_the_menu_and_changes_nothing(installed):
    with window_on(installed, {"Data": TABLE}) as calc:
        book = calc_engine.App(calc).books[0].document
        calc.enter("Data", "G1:G31", "=KMEANS_ASSIGN(A1:D31;3)")
        failures = (f"IFERROR(KMEANS_CENTROIDS(G1:G31;{k});0)" for k in range(80, 99))
        calc.enter("Data", "H1:H2", "=" + "+".join(failures))
        wait_for_quiet(installed)
        book.setModified(False)

        def state():
            undo = book.UndoManager
            return calc.values("Data"), undo.AllUndoActionTitles, undo.isLocked(), book.isModified()

        before = state()
        said = explained(calc, "Data", "G5")
        assert said.startswith("KMEANS_ASSIGN\n") and "KMEANS_CENTROIDS" not in said
        assert len(explained(calc, "Data", "H2")) > 1_024
        installed.click(*CELL_H2)
        time.sleep(1)
        closed = installed.screen().crop(UNDER_THE_MENU)
        installed.click(*K_MEANS_MENU)
        until(lambda: installed.screen().crop(UNDER_THE_MENU) != closed)
        installed.xdotool("key", "Up", "Up", "Up", "Return")  # Explain is third from the end
        installed.answer("Return")
        installed.answer("Escape")  # the second box of a long explanation
        assert state() == before

        calc.choose("KMeansHost.StopPython")
        until(lambda: not list(installed.home.glob(".local/share/xl-kmeans/exchange/*")))
        installed.python.rename(hidden := installed.python.with_name("hidden"))
        try:
            assert "Python has stopped, or could not start" in explained(calc, "Data", "G5")
        finally:
            hidden.rename(installed.python)
        assert state() == before
        calc.set("Data", "J1", 1)
        assert len(book.UndoManager.AllUndoActionTitles) == 3
        book.Sheets.getByName("Data").protect("")
        assert explained(calc, "Data", "G5").endswith("Unprotect the sheet, and try again.")


def test_the_self_test(installed):
    with window_on(installed, {"Data": TABLE}) as calc:
        calc.choose("KMeansSelfTest.RunSelfTest")
        wait_for_quiet(installed)
        books = calc_engine.App(calc, None).books
        [report] = [each for book in books for each in book.sheets if each.name == "Self-test"]
        verdict = report.uno.getCellByPosition(0, 0)
        assert until(lambda: verdict.String) == "5 of 5 checks passed"


def test_doctor_and_uninstall(installed):
    done = installed.command("addin", "doctor")
    assert done.returncode == 0 and "answered through the bridge" in done.stdout, done.stdout
    settings = profile(installed) / "registrymodifications.xcu"
    assert "MacroSecurity" not in settings.read_text()
    assert installed.command("addin", "uninstall").stdout.startswith("Removed")
    library = profile(installed) / "basic/Standard"
    assert [path.name for path in library.glob("*.xba")] == ["Module1.xba"]
    assert "Twice" in (library / "Module1.xba").read_text()
    left = settings.read_text() + (library / "script.xlb").read_text()
    assert set(re.findall(r"(?i)[\w/.-]*kmeans[\w.]*", left.replace(DEMO.stem, ""))) == set()
    assert not (installed.home / ".local/share/xl-kmeans").exists()
    assert installed.command("addin", "doctor").returncode == 1
