"""An Animation sheet as version 1 was first saved, which must go on working."""

import shutil
from pathlib import Path

import pytest
from pyopenvba import ExcelFile

from tests.support.packages import rewrite
from xl_kmeans.excel import macros
from xl_kmeans.excel.addin.sources import modules_in, put_modules

STORED = Path(__file__).parents[1] / "stored" / "animation_version_1.xlsx"
SIZES = [[12, 4, 24], [11, 6, 23], [11, 6, 23]]


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copy(STORED, tmp_path))


def test_it_runs_again_along_the_same_path(app, stored):
    fit = macros.run_again(app.books.open(stored).sheets["Animation"])
    assert [step.sizes.tolist() for step in fit.steps] == SIZES
    assert (fit.sse, fit.settings.scale) == (pytest.approx(2.3679268348921068), "minmax")
    assert (fit.sheets[2].name, fit.notes) == ("Animation 2", [])


def test_the_vba_player_plays_it(calc, stored):
    path = stored.rename(stored.with_suffix(".xlsm"))
    plain, with_macros = (
        b"openxmlformats-officedocument.spreadsheetml.sheet",
        b"ms-excel.sheet.macroEnabled",
    )
    rewrite(path, {"[Content_Types].xml": lambda xml: xml.replace(plain, with_macros)})
    with ExcelFile(path) as book:
        book.add_vba_project()
        put_modules(book, modules_in("shared/KMeansPlayer.bas", "shared/KMeansScreen.bas"))
        book.save()
    calc.open(path, True)
    document = calc.ask(0, None, "desktop", []).CurrentComponent
    document.CurrentController.setActiveSheet(document.Sheets.getByName("Animation"))
    calc.run_macro("KMeansPlayer.ChooseSpeed", 3)
    assert calc.values_during("KMeansPlayer.PlayAnimation", "Animation", "C3", []) == [0, 1, 2, 3]
    calc.close()
