"""Statistical flags and guarding apostrophes, in every interface."""

import numpy as np
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.samples import HEADER, customer_labels, customers
from tests.tables.test_every_interface import through_each
from xl_kmeans.tables.build import as_table

SPELLINGS = {
    "flags": lambda at, value: f"{value} " + ["", "p", "b", "ep", "", "d", "(e)"][at % 7],
    "one flag": lambda at, value: f"{value} p" if at % 4 else str(value),
    "guards": lambda at, value: f"'+{value}" if at % 2 else str(value),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_interface_reads_the_numbers(tmp_path, name):
    spell = SPELLINGS[name]
    rows = [[*row[:3], spell(at, row[3])] for at, row in enumerate(customers())]
    assert through_each([HEADER, *rows], tmp_path) == [customer_labels()] * 3
    for data in ([HEADER, *rows], pd.DataFrame(rows, columns=HEADER).astype(str)):
        assert as_table(data).numbers[:, 3].tolist() == [row[3] for row in customers()]


def column(*texts):
    return as_table({"x": list(texts)}).numbers.ravel()


def test_a_colon_is_a_gap_however_many_there_are():
    texts = [": ", ": c", ":", ": @C", "..", "1.5 b", "900 p"]
    np.testing.assert_array_equal(column(*texts), [np.nan] * 5 + [1.5, 900])
    table = as_table({"x": texts, "y": ["1", "2", "3", *texts[:2], "4", "5"]})
    assert xk.kmeans(table, 2, columns="x").sizes.tolist() == [1, 1]


def test_a_year_or_a_country_that_is_flagged_throughout():
    rows = [
        ["geo", "2022", "2023"],
        ["XA", "4 e", "5 ep"],
        ["XB", "80", "85 p"],
        ["XC", "9", "8 p"],
    ]
    assert as_table(rows).numbers[:, 1:].tolist() == [[4, 5], [80, 85], [9, 8]]


def test_a_flagged_number_has_its_columns_decimal_mark():
    assert column("1.234 e", "2,5 e").tolist() == [1234, 2.5]
    assert column("1.234 e", "2.345").tolist() == [1.234, 2.345]
    with pytest.raises(xk.InputError, match="decimal mark or a thousands"):
        xk.kmeans(["1,234 e", "950"], 1)


@pytest.mark.parametrize("text", ["10 m", "5 k", "7a", "7b", "12 B", "9 bn", "8 pcs", "6 h", "7 a"])
def test_a_unit_is_no_flag_even_in_a_statistical_table(text):
    assert np.isnan(column("8", text, "11", ":", "9 p")[1])


@pytest.mark.parametrize(
    "texts",
    [
        ("900 m", "1.2 b", "1.5", ":"),
        ("950000", "1.2 b", "870000"),
        ("1.20", "45 p", "3.50"),
        ("7 a", "7 b", "8", "7 e"),
        ("30 s", "2 d", "45 s"),
    ],
)
def test_a_flags_letter_that_may_be_a_unit_leaves_its_cell_as_text(texts):
    assert np.isnan(column(*texts)).tolist() == [not text[-1].isdigit() for text in texts]


@pytest.mark.parametrize("top", [[], [["Retention", "2024"]]])
def test_names_that_look_flagged_are_still_a_header(top):
    header = ["Name", "7 d", "14 d", "30 d"]
    table = as_table([*top, header, ["u", 9, 14, 31], ["v", 5, 19, 22], ["w", 7, 11, 33]])
    assert ([name[-3:] for name in table.names[2:]], len(table)) == (["4 d", "0 d"], 3)


def test_a_flagged_first_value_is_no_header():
    assert as_table(["11 p", "12", "13"]).numbers.ravel().tolist() == [11, 12, 13]
    assert as_table([["a", "1.5 p"], ["b", "2"], ["c", "3"]]).numbers[:, 1].tolist() == [1.5, 2, 3]
