"""Formulas share fits, in bounded memory."""

import tracemalloc

import pytest
from cachetools import LRUCache

from tests.support.samples import HEADER, blobs, customers
from xl_kmeans.excel import udfs
from xl_kmeans.functions import fits


@pytest.fixture
def solved(monkeypatch):
    """Grows by one for each fit."""
    calls, solve = [], fits._run
    fits.forget_fits()
    monkeypatch.setattr(fits, "_run", lambda *given: calls.append(1) or solve(*given))
    return calls


def test_one_fit_serves_every_function_however_the_settings_are_spelled(solved):
    for name in ("ASSIGN", "CENTROIDS", "DISTANCE", "SUMMARY", "STEPS", "NOTES"):
        getattr(udfs, f"KMEANS_{name}")([HEADER, *customers()], 3)
    udfs.KMEANS_PREDICT([[20, 3e4]], [HEADER, *customers()], 3.0, "Auto", "", "seed=0")
    assert len(solved) == 1


@pytest.mark.parametrize(
    "change",
    [
        {"data": [[1.0], [2.0], [9.000000000000002]]},
        {"data": [[True], [2.0], [9.0]]},
        {"data": [[1.0, 2.0, 9.0]]},
        {"k": 1},
        {"options": "seed=1"},
        {"options": "header=true"},
        {"addresses": "A1:A9"},
    ],
)
def test_any_change_gets_a_fit_of_its_own(solved, change):
    first = {"data": [[1.0], [2.0], [9.0]], "k": 2}
    udfs.KMEANS_ASSIGN(**first)
    udfs.KMEANS_ASSIGN(**first | change)
    assert len(solved) == 2


def test_changing_a_result_does_not_change_the_next():
    table = [HEADER, *customers()]
    for function in (udfs.KMEANS_ASSIGN, udfs.KMEANS_CENTROIDS):
        expected = str(function(table, 3))
        function(table, 3)[0][0] = "spoilt"
        assert str(function(table, 3)) == expected


@pytest.mark.parametrize("text", [None, "a long remark " * 20])
def test_the_memory_that_is_kept_stays_under_the_limit(solved, monkeypatch, text):
    limit = 4 * 2**20
    monkeypatch.setattr(fits, "_fits", LRUCache(limit, fits._fits.getsizeof))

    def fill(seed):
        rows = [[*row, text and f"{text}{row}"] for row in blobs(2_000, 5, 3, seed=seed).tolist()]
        for function in (udfs.KMEANS_DISTANCE, udfs.KMEANS_SUMMARY, udfs.KMEANS_STEPS):
            function(rows, 3)

    fill(99)
    tracemalloc.start()
    for seed in range(12):
        fill(seed)
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert limit / 4 < kept < limit
    assert len(solved) == 13
