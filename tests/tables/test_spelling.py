import datetime as dt
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_kmeans as xk
from xl_kmeans.tables.build import as_table
from xl_kmeans.tables.cells import Kind
from xl_kmeans.tables.spelling import USUAL, read_text


def numbers(*cells):
    return as_table([["x"], *([cell] for cell in cells)]).numbers.ravel().tolist()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" 12 ", 12),
        ("+1.5", 1.5),
        ("1e3", 1000),
        (".5", 0.5),
        ("1,5", 1.5),
        ("0,123", 0.123),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\xa0234,5", 1234.5),
        ("1'234", 1234),
        ("1,234,567", 1234567),
        ("12,34,567", 1234567),
        ("$1,200.00", 1200),
        ("-€5", -5),
        ("5,50 €", 5.5),
        ("12.5%", 0.125),
        ("(30)", -30),
        (" $-   ", 0),
        ("30-", -30),
        ("'-396.10", -396.1),
        ("'+5%", 0.05),
        ("'-$1,200.50", -1200.5),
        ("'12.5", 12.5),
        ("\u22124", -4),
        ("\uff11\uff12", 12),
    ],
)
def test_numbers_written_as_text(text, value):
    assert numbers(text) == [value]


@pytest.mark.parametrize(
    "text",
    [
        "1-2",
        "1.2.3",
        "12 kg",
        "1_000",
        "2024-01-05",
        "05.01.2024",
        "(5",
        "--5",
        "1 2",
        "$",
        "10²",
        "0x10",
        "'24",
        "'00123",
        "'-x",
    ],
)
def test_other_text_is_never_a_number(text):
    assert np.isnan(numbers(1, text, 2)[1])


def test_a_column_shows_its_decimal_mark():
    assert numbers("1,234", "2.5") == [1234, 2.5]
    assert numbers("1,234", "2,5") == [1.234, 2.5]
    assert numbers("1.234", "2,5") == [1234, 2.5]
    assert numbers("1.234", "2.345") == [1.234, 2.345]


@pytest.mark.parametrize("cells", [("1,234", "950"), ("1.234", "950"), ("1,234", "2.5", "2,5")])
def test_an_ambiguous_number_is_not_guessed(cells):
    with pytest.raises(xk.InputError, match=r'"1[.,]234" in row 1 .* decimal mark or a thousands'):
        xk.kmeans(list(cells), 1)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_reads_back_exactly(value):
    assert numbers(repr(value), "0.5")[0] == value


WORDS = (
    "na N/A n.a. NaN None missing TRUE false inf Infinity US$ A$ R$ usd EUR kr. zł Kč Jan May Zoë"
)
PIECES = [
    *WORDS.split(),
    "12",
    "2024",
    "750",
    "31-",
    "2/",
    *"1\u0661-/.,:Te%()x \xa0\u200b\ufeff\n\u2212",
]


def test_the_quick_look_at_words_and_dates_agrees_with_the_close_one():
    random, seen = np.random.default_rng(0), Counter()
    texts = ("".join(random.choice(PIECES, random.integers(1, 6))) for _ in range(20_000))
    for text in [*texts, "Jan 5, 2024", "May\xa05 2024", "2024-01-31", "1/2/24 10:30", "USD 5"]:
        for kind, pattern in USUAL.items():
            if pattern.fullmatch(text):
                assert read_text(text).kind == kind, text
                seen[kind] += 1
    assert seen.keys() == USUAL.keys()


def kind(text):
    return as_table([["x"], [text]], True).kinds(0)[0]


@pytest.mark.parametrize(
    "text",
    [
        *("750-67-8428", "123-45-6789", "101-11-2020", "555-12-34", "0171/23/4567", "01-23-4567"),
        *("20-45-67", "06.12.3456", "10.2.3", "2024-13-01", "2023-02-29", "31/04/2024"),
        *("45 Jan 2024", "Feb 30, 2024"),
    ],
)
def test_what_no_calendar_has_is_not_a_date(text):
    assert kind(text) == read_text(text).kind == Kind.TEXT


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%d", "%d/%m/%Y", "%m-%d-%y %H:%M", "%d.%m.%Y", "%d %b %y", "%B %d, %Y"]
)
def test_every_day_of_a_leap_year_is_a_date(spelling):
    days = [(dt.datetime(2024, 1, 1) + dt.timedelta(at)).strftime(spelling) for at in range(366)]
    assert {*as_table({"When": days}).kinds(0), *(read_text(d).kind for d in days)} == {Kind.DATE}
