"""Times one feature through one interface, as ours or as the peer's, in a process of its own.

Nothing heavy is imported before the clock starts. It prints the seconds of each call as JSON.
"""

import json
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

K = 4


class Feature(NamedTuple):
    call: str
    """Of xk, and of the macros."""
    command: str
    formula: str
    settings: dict[str, Any]


FEATURES = {
    "cluster": Feature("kmeans", "cluster", "ASSIGN", {"k": K}),
    "weights": Feature("kmeans", "cluster", "ASSIGN", {"k": K, "weights": "Spend"}),
    "cosine": Feature("kmeans", "cluster", "ASSIGN", {"k": K, "metric": "cosine"}),
    "manhattan": Feature("kmeans", "cluster", "ASSIGN", {"k": K, "metric": "manhattan"}),
    "categories": Feature("kmeans", "cluster", "ASSIGN", {"k": K, "columns": "Age,Spend,Area"}),
    "choose_k": Feature("choose_k", "choose-k", "CHOOSE_K", {}),
    "trust": Feature("trust", "trust", "STABILITY", {"k": K}),
    "predict": Feature("score", "predict", "SCORE", {}),
    "grade": Feature("grade", "grade", "GRADE", {"columns": "Spend"}),
    "fuzzy": Feature("fuzzy", "fuzzy", "FUZZY", {"k": K}),
    "som": Feature("som", "som", "SOM", {}),
    "text": Feature("cluster_text", "text", "TEXT", {"k": K}),
    "tune": Feature("tune", "tune", "TUNE", {"k": "2:10"}),
}


class Given(NamedTuple):
    """One table, in the form that each interface starts from."""

    cells: list[list[Any]]
    file: Path
    model_cells: list[list[Any]]
    model_file: Path


def python(feature: Feature, given: Given, _book: Any) -> object:
    import xl_kmeans as xk

    frame = _kept(given, _frame)
    if feature.call == "score":
        return xk.score(frame, _kept(given, _model)).labels
    if feature.call == "trust":
        return xk.kmeans(frame, K).trust.stability_columns
    result = getattr(xk, feature.call)(frame, **feature.settings)
    return getattr(
        result, {"choose_k": "k", "grade": "grades", "tune": "table"}.get(feature.call, "labels")
    )


def formula(feature: Feature, given: Given, _book: Any) -> object:
    from xl_kmeans.excel import udfs
    from xl_kmeans.functions import FUNCTIONS
    from xl_kmeans.functions.fits import forget_fits

    forget_fits()
    name = f"KMEANS_{feature.formula}"
    options = "; ".join(f"{setting}={value}" for setting, value in feature.settings.items())
    last = given.model_cells if feature.call == "score" else options
    skipped = [None] * (len(FUNCTIONS[name].parameters) - 2)
    rows = getattr(udfs, name)(given.cells, *skipped, last)
    assert rows != [["#VALUE!"]]
    return rows


def macro(feature: Feature, given: Given, book: Any) -> object:
    from xl_kmeans.excel import macros

    call = getattr(macros, feature.call.replace("kmeans", "cluster"))
    model = [_kept(given, _model)] if feature.call == "score" else []
    return call(book, *model, sheet="Data", **feature.settings)


def command(feature: Feature, given: Given, _book: Any) -> object:
    from xl_kmeans.cli.commands import app

    flags = feature.settings | ({"model": given.model_file} if feature.call == "score" else {})
    words = [feature.command, str(given.file), "-o", str(given.file.with_stem("out")), "--force"]
    return app(
        [*words, *(f"--{name}={value}" for name, value in flags.items())], standalone_mode=False
    )


def peer(name: str, interface: str, given: Given, book: Any) -> object:
    """It writes the labels alone, or the rows with them, and no report."""
    from benchmarks import peers

    solve = getattr(peers, name)
    if interface == "python":
        return solve(_kept(given, _frame))
    if interface == "formula":
        return [[label] for label in solve(_frame(given)).tolist()]
    if interface == "macro":
        sheet, last = book.sheets["Data"], len(given.cells)
        cells = sheet.range(f"A1:{chr(64 + len(given.cells[0]))}{last}").raw_value
        labels = [[label] for label in solve(_frame(given._replace(cells=cells))).tolist()]
        sheet.range(f"J2:J{len(labels) + 1}").raw_value = labels
        return labels
    import xlsxwriter
    from python_calamine import CalamineWorkbook

    cells = CalamineWorkbook.from_path(given.file).get_sheet_by_index(0).to_python()
    labels = solve(_frame(given._replace(cells=cells))).tolist()
    with xlsxwriter.Workbook(given.file.with_stem("out"), {"constant_memory": True}) as output:
        sheet = output.add_worksheet()
        for at, (row, label) in enumerate(zip(cells, ["Cluster", *labels], strict=False)):
            sheet.write_row(at, 0, [*row, label])
    return labels


_KEPT: dict[Any, Any] = {}


def _kept(given: Given, make: Callable[[Given], Any]) -> Any:
    """What a program would already hold, so only its first call pays for it."""
    if (given.file, make) not in _KEPT:
        _KEPT[given.file, make] = make(given)
    return _KEPT[given.file, make]


def _frame(given: Given) -> Any:
    import pandas as pd

    return pd.DataFrame(given.cells[1:], columns=given.cells[0])


def _model(given: Given) -> Any:
    import xl_kmeans as xk

    return xk.load_model(given.model_file)


def _spreadsheet(stack: ExitStack) -> Any:
    import xlwings as xw

    from tests.support.calc import find_calc, running_calc
    from xl_kmeans.excel.bridge.calc_engine import App

    return xw.App(impl=App(stack.enter_context(running_calc(*find_calc()))))


def _needs_another(seconds: list[float], is_cold: bool) -> bool:
    return sum(seconds[is_cold:]) < 0.5


def main(name: str, interface: str, side: str, *tables: str) -> list[list[float]]:
    """For each table, the seconds of each of its calls."""
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        app = _spreadsheet(stack) if interface == "macro" else None
        found: list[list[float]] = []
        for given in (Given(*pickle.loads(Path(each).read_bytes())) for each in tables):
            found.append([])
            while _needs_another(found[-1], is_cold=len(found) == 1):
                book = app and app.books.open(given.file)
                began = time.perf_counter()
                if side == "peer":
                    peer(name, interface, given, book)
                else:
                    globals()[interface](FEATURES[name], given, book)
                found[-1].append(time.perf_counter() - began)
                if book:
                    book.close()
        return found


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
