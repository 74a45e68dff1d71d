"""Every command, formula and script in the docs runs, on files like those that it names."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import xl_kmeans as xk
from tests.support.docs import PAGES, ROOT
from tests.support.samples import blobs, tickets, write_book
from xl_kmeans.cli.commands import app as command_line
from xl_kmeans.demo import make_demo

# .ci/run and the tests of the add-in run these, since each changes the computer.
RUN_ELSEWHERE = "pip install", "python scripts/demo.py", "python scripts/test.py", "xl-kmeans addin"

NAMES = ["Length", "Width", "Depth", "Mass"]
VALUES = np.exp(blobs(199, 4, 3) / 4).tolist()
BIRDS = [[*NAMES, "Species"], *([*row, "ABC"[at % 3]] for at, row in enumerate(VALUES))]
MARKS = [["Pupil", "Mark"], *([f"P{at}", 20 + at * 37 % 75] for at in range(33))]
TEXTS = [["Subject", "Text"], *(["ABC"[at % 3], text] for at, text in enumerate(tickets(499)))]


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    return [code for kind, code in found if kind == language]


def formulas(page):
    shown = (re.sub(r"(?<=\))  .*", "", line) for b in blocks(page, "") for line in b.splitlines())
    inline = re.findall(r"`(=KMEANS[^`]*)`", page.read_text("utf-8"))
    # Calc separates arguments with semicolons, but stores commas.
    inline = [each if '"' in each else each.replace(";", ",") for each in inline]
    return [each for each in [*shown, *inline] if each.startswith("=KMEANS")]


def pages_with(examples):
    return pytest.mark.parametrize(
        "page", list(filter(examples, PAGES)), ids=lambda page: page.name
    )


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_files():
    def finish(book):
        book.get_worksheet_by_name("Data").write_formula("H1", "=KMEANS_ASSIGN(A1:D200,3)")

    sales = [[], [], *([None, *row] for row in BIRDS)]
    write_book("book.xlsx", {"Data": BIRDS, "Sales": sales}, finish)
    others = {"new": BIRDS[:50], "marks": MARKS, "tickets": TEXTS[:60], "next_term": TEXTS[:20]}
    for name, rows in (others | {"courses": TEXTS[:120]}).items():
        write_book(f"{name}.xlsx", {"Data": rows})
    for name, rows in ("marks", MARKS), ("birds", BIRDS):
        pd.DataFrame(rows[1:], columns=rows[0]).to_csv(f"{name}.csv", index=False)
    xk.kmeans(BIRDS, 3).to_excel("result.xlsx")


@pages_with(lambda page: blocks(page, "sh"))
def test_commands(page):
    write_files()
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *words = shlex.split(line, comments=True)
        if line.startswith("python scripts/benchmark.py"):  # the whole of it takes an hour
            subprocess.run([sys.executable, ROOT / words[0], "--help"], check=True)
        elif not line.startswith(RUN_ELSEWHERE):
            assert program == "xl-kmeans"
            result = CliRunner().invoke(command_line, words, catch_exceptions=False)
            assert result.exit_code == 0, (line, result.output)
            for promised in re.findall(r"\w+\.xlsx", line.partition("#")[2]):
                assert Path(promised).exists(), line


@pages_with(formulas)
def test_formulas(page):
    rows = {"text.md": TEXTS, "grading.md": MARKS}.get(page.name, BIRDS)

    def finish(book):
        sheet = book.get_worksheet_by_name("Data")
        book.define_name("Customers", "=Data!$A$1:$D$200")
        for at, row in enumerate(rows[:20] if rows is not TEXTS else [r[1:] for r in TEXTS[:20]]):
            sheet.write_row(at, 7, row[:4])  # new rows, from H1
        for at, formula in enumerate(formulas(page)):
            if "F2:J2" in formula:
                sheet.write_row("F2", [0.2, 0.5, 1, 2, 4])
            sheet.write_dynamic_array_formula(0, 20 + 30 * at, 0, 20 + 30 * at, formula)

    book = write_book("book.xlsx", {"Data": rows}, finish)
    calculation = xk.calculate(xk.kmeans(BIRDS, 3).to_excel("result.xlsx", template=book))
    assert calculation.problems == {}
    assert len(calculation.results) == len(formulas(page))


@pages_with(lambda page: blocks(page, "python"))
def test_python(page):
    make_demo(Path("book.xlsx"), overwrite=False)
    exec("\n".join(blocks(page, "python")), {})


@pages_with(lambda page: blocks(page, "py"))
def test_scripts_for_an_open_workbook(page, app, monkeypatch):
    book = app.books.open(write_book(Path("customers.xlsx").absolute(), {"Customers": BIRDS}))
    monkeypatch.setattr("time.sleep", lambda _seconds: None)
    code = "\n".join(blocks(page, "py")).replace('xw.Book("customers.xlsx")', "open_book")
    exec(code, {"open_book": book})
    assert book.sheets.active.name == "Animation"
