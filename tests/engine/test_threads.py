import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import xl_kmeans as xk
from tests.support.samples import blobs
from tests.support.shared import labelled_set, needs_shared


def answer(values, k, **settings):
    fit = xk.kmeans(values, k, **settings)
    return fit.labels.tobytes(), fit.centres.tobytes(), fit.sse


def answers_by_thread_count(monkeypatch, values, k, **settings):
    found = set()
    for threads in (1, 2, 5):
        monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
        found.add(answer(values, k, **settings))
    return found


@pytest.mark.parametrize(
    "settings",
    [{}, {"start": "random"}, {"metric": "manhattan", "start": "spread"}, {"metric": "cosine"}],
)
def test_the_number_of_threads_changes_no_digit(monkeypatch, settings):
    assert len(answers_by_thread_count(monkeypatch, blobs(30_000, 10, 8, 0.7), 8, **settings)) == 1


@needs_shared
def test_the_number_of_threads_changes_no_digit_of_s1(monkeypatch):
    assert len(answers_by_thread_count(monkeypatch, labelled_set("s1")[0], 15)) == 1


def test_a_fit_can_outlive_the_main_thread():
    script = (
        "import threading, numpy as np; from xl_kmeans import kmeans\n"
        "def work():\n  threading.main_thread().join()\n"
        "  print(kmeans(np.arange(6e4).reshape(-1, 2) ** 2, 3).k)\n"
        "threading.Thread(target=work).start()"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "3\n"


def test_fits_can_overlap():
    values = blobs(12_000, 6, 6, 1.0)
    with ThreadPoolExecutor(12) as pool:
        assert set(pool.map(lambda _: answer(values, 6), range(24), timeout=120)) == {
            answer(values, 6)
        }


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_fit():
    values = blobs(12_000, 6, 6, 1.0)
    expected = answer(values, 6)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(answer, (values, 6)).get(120) == expected
