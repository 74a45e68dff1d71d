import datetime as dt

import numpy as np
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.shared import SHARED, needs_shared

RANDOM = np.random.default_rng(0)
MEASURES = {"a": RANDOM.random(24), "b": RANDOM.random(24)}
WHOLE = RANDOM.integers(1, 9, 24)


def used(extra, base=MEASURES, **settings):
    return xk.kmeans(pd.DataFrame(base | extra), 1, **settings).columns


@pytest.mark.parametrize(
    "name",
    [
        "CustomerID",
        "CUSTOMERID",
        "customer_id",
        "ID",
        "Zip",
        "ZIP code",
        "Region",
        "Sales region",
        "Channel",
        "label",
        "Cluster",
        "year",
        "Order No.",
        "Invoice number",
        "#",
        "Product code",
    ],
)
def test_a_header_marks_whole_numbers_as_codes(name):
    assert used({name: WHOLE}) == ["a", "b"]
    assert used({name: WHOLE + 0.5}) == ["a", "b", name]
    assert used({name: WHOLE}, columns=["a", name]) == ["a", name]


@pytest.mark.parametrize(
    "name",
    [
        "No. of visits",
        "Years employed",
        "Paid",
        "Visits per year",
        "Sales last year",
        "Class size",
        "Lines of code",
        "Number of orders",
        "Price index",
        "Spend by channel",
        "Width",
    ],
)
def test_other_headers_are_measures(name):
    assert used({name: WHOLE}) == ["a", "b", name]


@pytest.mark.parametrize(
    "values",
    [
        RANDOM.permutation(24) + 5,
        [7] * 24,
        [True, False] * 12,
        [dt.date(2024, 1, day + 1) for day in range(24)],
        list("xy") * 12,
        pd.Categorical(WHOLE),
        [f"{n:03}" for n in WHOLE],
        [None] * 24,
        [1.5, 2.5] + [None] * 22,
    ],
    ids=[
        "counter",
        "constant",
        "boolean",
        "date",
        "text",
        "categorical",
        "padded",
        "empty",
        "sparse",
    ],
)
def test_columns_that_are_not_distances_are_named_in_the_notes(values):
    fit = xk.kmeans(pd.DataFrame(MEASURES | {"other": values}), 2)
    assert fit.columns == ["a", "b"]
    assert "other (" in fit.notes[0]
    assert fit.labels.all()


def test_a_counter_needs_twenty_rows_and_two_measures_beside_it():
    assert used({"n": range(24)}, {"a": MEASURES["a"]}) == ["a", "n"]
    assert used({"n": range(19)}, {name: v[:19] for name, v in MEASURES.items()}) == ["a", "b", "n"]


@pytest.mark.parametrize("values", [WHOLE, range(24), [3] * 24])
def test_the_only_number_column_is_never_dropped(values):
    assert used({"year": values}, {"name": list("xy") * 12}) == ["year"]


def test_codes_alone_are_refused_with_the_cure():
    with pytest.raises(xk.InputError, match=r"no numbers to cluster.*columns setting"):
        used({"ID": WHOLE}, {"Zip": WHOLE})


@pytest.mark.parametrize(
    ("columns", "names"),
    [("B:C", ["y", "a"]), ("X, c", ["x", "a"]), (["A"], ["a"]), ("p, q", ["p, q"])],
)
def test_columns_by_name_or_letter(columns, names):
    assert xk.kmeans([["x", "y", "a", "p, q"], [1, 2, 3, 4]], 1, columns=columns).columns == names


AMOUNTS = ["Fresh", "Milk", "Grocery", "Frozen", "Detergents_Paper", "Delicassen"]


@needs_shared
@pytest.mark.parametrize(
    ("name", "columns", "left_out"),
    [
        ("mall_customers", ["Age", "Annual_Income", "Spending_Score"], 0),
        ("wholesale_customers", AMOUNTS, 0),
        ("wholesale_customers_messy", AMOUNTS, 0),
        ("penguins", ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"], 2),
        ("s1", ["x", "y"], 0),
    ],
)
def test_public_tables(name, columns, left_out):
    fit = xk.kmeans(xk.read_table(SHARED / "data" / f"{name}.csv"), 3)
    assert (fit.columns, (fit.labels == 0).sum()) == (columns, left_out)
