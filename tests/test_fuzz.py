"""The parsers that we wrote give a result or an InputError, whatever they are given."""

import shutil
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xl_kmeans as xk
from tests.support.packages import parts, rewrite
from tests.support.samples import HEADER, customer_book, customers
from tests.support.shared import needs_shared, public_workbooks
from xl_kmeans.catalogue import BUTTONS
from xl_kmeans.excel.dialogue import _settings_in
from xl_kmeans.settings.options import split_reading
from xl_kmeans.tables.spelling import read_text


def texts_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.characters(), max_size=10).map("".join)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    def add(book):
        sheet = book.worksheets()[0]
        sheet.add_table("A1:D31", {"name": "T", "columns": [{"header": name} for name in HEADER]})
        sheet.write_dynamic_array_formula("F1:F31", "=KMEANS_ASSIGN(People,3)")
        sheet.write_formula("G2", "=F2*2", book.add_format({"num_format": "0.0%"}), 5)
        sheet.write_formula("I1", "=KMEANS_CENTROIDS(T[#All],2)")
        sheet.merge_range("N1:O1", "note")
        sheet.set_row(4, None, None, {"hidden": True})
        sheet.set_column("I:J", 9, book.add_format({"bold": True}))
        book.define_name("People", "=Data!$A$1:$D$31")

    return customer_book(tmp_path_factory.mktemp("fuzz") / "a.xlsx", add)


@settings(max_examples=300)
@given(
    texts_of("A", "D", "XFE", "1", "31", "0", "9999999", ":", "$", "!", "'", "Data", "T", "=", " ")
)
def test_ranges(book, text):
    with suppress(xk.InputError):
        assert len(xk.read_table(book, range=text).names) > 0


@settings(max_examples=500)
@given(
    texts_of(
        *("k", "columns", "start", "weights", "tol", "seed", "header", "decimal", "scale", "Age"),
        *("Region", "B:D", "3", "1e999", "nan", "-1", "log", *"===;;,, \n\"'"),
    )
)
def test_options(text):
    with suppress(xk.InputError):
        _, given = split_reading(_settings_in(text, None, *BUTTONS["cluster"]))
        assert xk.kmeans([HEADER, *customers()], given.pop("k", 2), **given).k > 0


@settings(max_examples=500)
@given(texts_of(*"0123456789,,..-+()%$ e'", "\u00a0", "\u0663", "EUR"))
def test_numbers_as_text(text):
    reading = read_text(text)
    assert (reading.number == reading.number) == (reading.kind == 1)


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [
                *(b.encode() for b in ["1.5", "20", "a", ",", ",", ";", '"', '"', "-", "sep=;"]),
                b"\n",
                b"\n",
                b"\r",
                b"\t",
            ]
        )
        | st.binary(max_size=2),
        max_size=40,
    )
)
def test_text_files(book, pieces):
    path = book.with_suffix(".csv")
    path.write_bytes(b"".join(pieces))
    with suppress(xk.InputError):
        assert xk.kmeans(xk.read_table(path), 1).k == 1


@settings(max_examples=250)
@given(st.data())
def test_package_edits(book, data):
    content = parts(book)
    name = data.draw(
        st.sampled_from([n for n in sorted(content) if "theme" not in n and "doc" not in n])
    )
    pieces = content[name].split(b'"')
    at = data.draw(st.integers(0, len(pieces) - 1))
    pieces[at] = data.draw(
        st.sampled_from([b"", b"0", b"-1", b"99999999999", b"A1", b"B9:A2", b"x", b"../..", b">"])
    )
    damaged = shutil.copy(book, book.with_name("damaged.xlsx"))
    rewrite(damaged, {name: b'"'.join(pieces)})
    output = book.with_name("out.xlsx")
    with suppress(xk.InputError):
        assert parts(xk.cluster_workbook(damaged, 2, output, overwrite=True).output)
    with suppress(xk.InputError):
        assert parts(xk.calculate(damaged, output, overwrite=True).output)


@needs_shared
def test_every_public_workbook_gives_a_result_or_a_plain_message(tmp_path):
    results = 0
    for path in public_workbooks():
        try:
            results += xk.cluster_workbook(shutil.copy(path, tmp_path), 2).output.exists()
        except xk.InputError as fault:
            assert "damaged" not in str(fault), path.name
    assert results >= 10
