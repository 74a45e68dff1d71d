"""The demo's own VBA, run by Calc with no Python behind it."""

from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from tests.support.packages import cells
from xl_kmeans.excel.addin.sources import DEMO

SHEET, ITERATION = "Animation", "C3"
LAST = int(cells(DEMO, SHEET)[1][0])


@pytest.fixture
def demo(calc):
    calc.open(DEMO, True)
    calc.run_macro("KMeansPlayer.ChooseSpeed", 3)
    yield calc
    calc.close()


def test_it_opens_with_its_stored_results_on_show(demo):
    for sheet in ("Points", "Exam marks"):
        assert all(None not in row[:15] for row in demo.values(sheet))
    assert demo.text("Points", "E28") == "Cluster"
    assert demo.text("Points", "B21").startswith("These are stored results")
    assert [len(points) > 40 for name, points in demo.chart("Points", 0)[1:4]] == [True] * 3


def test_animate_shows_every_frame_in_order(demo):
    assert LAST >= 5
    seen = demo.values_during("KMeansDemo.DemoAnimate", SHEET, ITERATION, [])
    assert seen == list(range(LAST + 1))


def test_stop_halts_it_and_play_goes_on_from_there(demo):
    stop = [[3, "KMeansDemo.DemoStop"]]
    assert demo.values_during("KMeansDemo.DemoAnimate", SHEET, ITERATION, stop) == [0, 1, 2, 3]
    seen = demo.values_during("KMeansDemo.DemoPlay", SHEET, ITERATION, [])
    assert seen[0] >= 3 and seen[-1] == LAST


@pytest.mark.parametrize(
    ("macro", "sheet", "last"), [("First", "Start A", 4), ("Second", "Start B", 6)]
)
def test_the_marks_play_from_both_starts(demo, macro, sheet, last):
    seen = demo.values_during(f"KMeansDemo.Demo{macro}Start", sheet, ITERATION, [])
    assert seen == list(range(last + 1))


def test_each_step_paints_another_picture_and_back_undoes_it(demo, tmp_path):
    def picture_after(macro):
        demo.run_macro(f"KMeansDemo.{macro}")
        demo.draw_chart(SHEET, tmp_path / "frame.png")
        return np.array(Image.open(tmp_path / "frame.png").convert("RGB"))

    document = demo.ask(0, None, "desktop", []).CurrentComponent
    document.CurrentController.setActiveSheet(document.Sheets.getByName(SHEET))
    frames = [picture_after("DemoStep") for _ in range(5)]
    assert demo.text(SHEET, ITERATION) == "4"
    assert all((one != other).any(axis=2).sum() > 300 for one, other in pairwise(frames))
    assert (picture_after("DemoBack") == frames[3]).all()


@pytest.mark.parametrize("typed", ["word", -4, 99, ""])
def test_whatever_is_in_the_iteration_cell_it_plays_from_the_start(demo, typed):
    demo.set("Start A", ITERATION, typed)
    assert demo.values_during("KMeansDemo.DemoFirstStart", "Start A", ITERATION, []) == [
        0,
        1,
        2,
        3,
        4,
    ]
