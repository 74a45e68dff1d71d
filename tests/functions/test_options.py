"""Settings typed as text mean what they say, or are refused."""

import pytest

import xl_kmeans as xk
from tests.support.formulas import ARGUMENTS
from tests.support.marks import MARKS
from tests.support.samples import HEADER, customers
from xl_kmeans.catalogue import BUTTONS
from xl_kmeans.excel import udfs
from xl_kmeans.excel.addin.wrappers import _name_in_vba
from xl_kmeans.excel.dialogue import _settings_in
from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.functions.arguments import Argument
from xl_kmeans.settings.options import parse_options

TABLE = [HEADER, *customers()]
COLUMN = [[mark] for mark in MARKS]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("outliers=A+, margin=2", [("outliers", "A+"), ("margin", "2")]),
        ("margin=2 outliers=A+, U", [("margin", "2"), ("outliers", "A+, U")]),
        ("seed=1, max-iter=5", [("seed", "1"), ("max_iter", "5")]),
        ("columns=Age, a=b", [("columns", "Age, a=b")]),
    ],
)
def test_a_setting_may_follow_a_comma(text, pairs):
    assert parse_options(text) == pairs


def test_a_name_with_a_hyphen_may_follow_a_buttons_first_answer():
    assert _settings_in("3x3; final-radius=1", None, *BUTTONS["som"]) == [
        ("shape", "3x3"),
        ("final_radius", "1"),
    ]


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("CUTOFFS", (COLUMN, "ABC", "outliers=A+; outliers=Z"), "outliers is given twice"),
        ("CUTOFFS", (COLUMN, "ABC", "grades=PF"), "grades is given twice"),
        ("CUTOFFS", (COLUMN, "ABC", "outliers=A+, margn=2"), 'called "margn". Did you mean margin'),
        ("FUZZY", (TABLE, 3, 2, "show=indices; show=map"), "show is given twice"),
        ("TUNE", (TABLE, "k=2:3; k=4:5"), "k is given twice"),
        ("TUNE", (TABLE, "header=yes; header=no"), "header is given twice"),
        ("CHOOSE_K", (TABLE, None, None, None, "k=3"), "Give k_max"),
    ],
)
def test_no_setting_is_silently_dropped(name, arguments, cause):
    with pytest.raises(xk.InputError, match=cause):
        FUNCTIONS[f"KMEANS_{name}"].evaluate(list(map(Argument, arguments)))


def test_the_grades_may_be_among_the_settings():
    assert udfs.KMEANS_CUTOFFS(COLUMN, None, "grades=PF") == udfs.KMEANS_CUTOFFS(COLUMN, "PF")


@pytest.mark.parametrize(
    ("sides", "shape"),
    [((None, 6), (4, 6)), ((3, None), (3, 3)), ((2, 3), (2, 3)), ((None, None), (4, 4))],
)
def test_the_sides_of_a_map(sides, shape):
    hits = udfs.KMEANS_SOM(TABLE, *sides, "show=map")
    assert (len(hits), len(hits[0])) == shape


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_ends_with_options_that_can_ask_for_its_notes(name):
    assert FUNCTIONS[name].parameters[-1].name == "options"
    function, (*own, options, addresses) = getattr(udfs, name), ARGUMENTS[name]
    result = function(*own, options, addresses)
    notes = function(*own, f"{options}; show=notes", addresses)
    assert len(result) > 1 and (notes != result or name == "KMEANS_NOTES")
    assert all(isinstance(line, str) for [line] in notes) and notes[-1][0].endswith(".")
    assert "colour" in function(*own, "colour=red; show=notes", addresses)[0][0]


def test_a_parameter_may_have_a_name_that_vba_reserves():
    assert list(map(_name_in_vba, ["scale", "type", "data"])) == ["scaling", "the_type", "data"]


def test_a_sweep_needs_a_shape():
    with pytest.raises(xk.InputError, match="shape must have from 1"):
        xk.tune(TABLE, shape=())
