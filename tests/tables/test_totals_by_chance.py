"""Ordinary tables lose no row, and the same tables with totals lose just those."""

import csv
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.ordinary_tables import ordinary_table, total_of
from tests.support.samples import write_book
from xl_kmeans.excel import udfs
from xl_kmeans.functions.arguments import Argument
from xl_kmeans.tables.build import as_table

TABLES, PARTS = 10_000, 5


def as_array(header, rows):
    words = sum(not title.startswith("Measure") for title in header)
    return as_table(np.array([row[words:] for row in rows]))


READERS = [
    lambda header, rows: as_table([header, *rows]),
    lambda header, rows: as_table(pd.DataFrame(rows, columns=header)),
    lambda header, rows: Argument([header, *rows]).block().read()[0],
]


def gone(table):
    return [] if table.not_data is None else np.flatnonzero(table.not_data).tolist()


@pytest.mark.parametrize("part", range(PARTS))
def test_no_row_is_lost_in_any_order(part):
    """Each table meets each order. The interfaces, which share the search, take turns."""
    for seed in range(part, TABLES, PARTS):
        header, rows = ordinary_table(seed)
        first = header.index("Measure a")
        rising = sorted(rows, key=lambda row: row[first])
        for turn, order in enumerate((rows, rising, rising[::-1]), seed // 6):
            table = [*READERS, as_array][turn % 4](header, order)
            assert (len(table), gone(table)) == (len(rows), []), seed


def with_subtotals(header, rows, labels):
    north, south = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    totals = [total_of(header, *each) for each in zip((north, south, rows), labels, strict=True)]
    return [*north, totals[0], *south, *totals[1:]], [len(north), len(rows) + 1, len(rows) + 2]


@pytest.mark.parametrize("part", range(PARTS))
def test_labelled_totals_go_and_nothing_else(part):
    for seed in range(part, TABLES, PARTS):
        header, rows = ordinary_table(seed)
        if header[0].startswith("Measure"):
            continue  # it has no place for a label
        total = total_of(header, rows, "Total")
        cells, totals = [
            ([*rows, total], [len(rows)]),
            ([total, *rows], [0]),
            with_subtotals(header, rows, ("North total", "South total", "Total")),
        ][seed // 6 % 3]
        assert gone(READERS[seed // 18 % 3](header, cells)) == totals, seed


def test_autosum_goes_unless_chance_could_have_made_it_and_is_then_named():
    outcomes = Counter()
    for seed in range(TABLES):
        header, rows = ordinary_table(seed)
        total = total_of(header, rows)
        table = READERS[seed // 6 % 3](header, [*rows, total])
        assert gone(table) in ([], [len(rows)]), seed
        outcomes[bool(gone(table))] += 1
        if not gone(table):
            assert any(note.startswith("Kept row") for note in table.notes), seed
            assert len(rows) < 30 or len(header) - total.count(None) < 4, seed
    assert outcomes[True] > 0.95 * TABLES


def test_files_and_scoring_agree(tmp_path):
    for seed in range(60):
        header, rows = ordinary_table(seed)
        label = "Total" if header[0] == "Name" else None
        for cells in (rows, [*rows, total_of(header, rows, label)])[: 2 if label else 1]:
            with (tmp_path / "a.csv").open("w", newline="") as file:
                csv.writer(file).writerows([header, *cells])
            paths = tmp_path / "a.csv", write_book(tmp_path / "a.xlsx", {"D": [header, *cells]})
            assert [len(xk.read_table(path)) for path in paths] == [len(rows)] * 2, seed


def test_a_batch_of_answers_is_scored_whole():
    random, header = np.random.default_rng(0), [f"Item {letter}" for letter in "ABCDEFGHIJ"]
    model = udfs.KMEANS_MODEL([header, *random.integers(-2, 3, (60, 10)).tolist()], 3)
    for _ in range(100):
        scored = udfs.KMEANS_SCORE([header, *random.integers(-2, 3, (30, 10)).tolist()], model)
        assert all(row[0] in (1, 2, 3) for row in scored[1:])
