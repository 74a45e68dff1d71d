"""The Animation sheet, played in a real spreadsheet."""

from itertools import takewhile

import numpy as np
import openpyxl
import pytest

import xl_kmeans as xk
from tests.support.packages import cells
from tests.support.samples import blobs
from xl_kmeans.report.sheets.animation.frames import MOST_ROWS, MOST_STEPS

SHEET, ITERATION = "Animation", "C3"


def table_under(grid, title, rows, columns):
    """The figures of the table with a title, with blanks as 0."""
    top, left = next(
        (r, c)
        for r, row in enumerate(grid)
        for c, cell in enumerate(row)
        if str(cell).startswith(title)
    )
    body = takewhile(lambda row: row[left] is not None, grid[top + 2 :][:rows])
    return np.array([[cell or 0 for cell in row[left : left + columns]] for row in body])


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    values = blobs(120, 2, 6, separation=8, seed=2)
    fit = xk.kmeans(values, 6)
    assert fit.steps[-1].is_improvement
    return values, fit, fit.to_excel(tmp_path_factory.mktemp("animation") / "out.xlsx")


def test_the_iteration_cell_drives_the_tables_and_the_charts(played, calc):
    values, fit, path = played
    calc.open(path)
    centres, labels = [fit.steps.start], np.zeros(120)
    for step in fit.steps:
        calc.set(SHEET, ITERATION, step.iteration)
        centres.append(step.centres)
        grid, series = calc.values(SHEET), dict(calc.chart(SHEET, 0))
        rows = table_under(grid, "Rows at this iteration", 120, 3)
        assert (rows[:, 1] == step.labels).all()
        assert (rows[:, 2] == np.where(labels == step.labels, 0, labels)).all()
        labels = step.labels
        assert table_under(grid, "Centroids at this", 6, 4)[:, 1:] == pytest.approx(
            np.column_stack([step.sizes, step.centres])
        )
        assert calc.text(SHEET, "B4").startswith(
            f"Iteration {step.iteration}" + (" (improvement" if step.is_improvement else ":")
        )
        for cluster in range(1, 7):
            assert np.array(series[f"Cluster {cluster}"]) == pytest.approx(
                values[labels == cluster]
            )
            assert series[str(cluster)][0] == pytest.approx(step.centres[cluster - 1])
        assert {*map(tuple, np.round(series["Trails"], 8))} == {
            *map(tuple, np.vstack(centres).round(8))
        }
        [(_, curve)] = calc.chart(SHEET, 1)
        assert [y for _, y in curve] == pytest.approx([s.sse for s in fit.steps[: step.iteration]])
    assert (labels == fit.labels).all()
    assert calc.text(SHEET, "B4").endswith("This is the answer.")


def test_the_scroll_bar_and_the_cell_move_each_other(played, calc):
    _, fit, path = played
    last = len(fit.steps)
    calc.open(path)
    assert calc.scroll_bar(SHEET) == [0, last, last]
    calc.scroll_bar(SHEET, 0)
    assert calc.text(SHEET, ITERATION) == "0"
    series = dict(calc.chart(SHEET, 0))
    assert (len(series["Not assigned yet"]), series["Cluster 1"]) == (120, [])
    calc.set(SHEET, ITERATION, 2)
    assert calc.scroll_bar(SHEET)[1] == 2


@pytest.mark.parametrize("typed", [-3, 999, 1.5, "word", ""])
def test_whatever_is_typed_no_error_shows(played, calc, typed):
    path = played[2]
    calc.open(path)
    calc.set(SHEET, ITERATION, typed)
    dimensions = openpyxl.load_workbook(path)[SHEET].column_dimensions.values()
    shown = min(each.min for each in dimensions if each.hidden) - 1
    assert all(None not in row[:shown] for row in calc.values(SHEET))


@pytest.mark.parametrize(("rows", "columns", "k"), [(50, 1, 3), (80, 4, 5), (200, 2, 35)])
def test_stored_values_are_what_the_formulas_give(tmp_path, calc, rows, columns, k):
    path = xk.kmeans(blobs(rows, columns, k), k).to_excel(tmp_path / "out.xlsx")
    calc.open(path)
    calc.recalculate()
    for stored, calculated in zip(cells(path, SHEET), calc.values(SHEET), strict=True):
        as_calc_gives = ["" if c is None else None if str(c) == "#N/A" else c for c in stored]
        assert as_calc_gives == pytest.approx(calculated)


def test_rows_and_frames_are_capped(tmp_path):
    values = np.vstack([blobs(20_000, 6, 1), [[90] * 6]])
    fit = xk.kmeans(values, start=values[-9:], scale="none")
    assert len(fit.steps) > MOST_STEPS
    grid = cells(fit.to_excel(tmp_path / "out.xlsx"), SHEET)
    assert grid[2][2] == MOST_STEPS
    rows = table_under(grid, "Rows at this iteration (a sample", 10**6, 2).astype(int)
    assert 0.9 * MOST_ROWS < len(rows) <= MOST_ROWS
    assert (rows[:, 1] == fit.labels[rows[:, 0] - 1]).all()
    assert set(rows[:, 1]) == set(range(1, 10))
