import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numba
import numpy as np
import pytest

import xl_kmeans as xk
from tests.support.desktop import until
from tests.support.samples import blobs
from tests.support.shared import labelled_set, needs_shared
from xl_kmeans import threads
from xl_kmeans.engine.machine import workers


def answer(values, k, **settings):
    fit = xk.kmeans(values, k, **settings)
    return fit.labels.tobytes(), fit.centres.tobytes(), fit.sse


def answers_by_thread_count(use_threads, values, k, **settings):
    found = set()
    for count in (1, 2, 5):
        use_threads(count)
        found.add(answer(values, k, **settings))
    return found


@pytest.mark.parametrize(
    "settings",
    [{}, {"start": "random"}, {"metric": "manhattan", "start": "spread"}, {"metric": "cosine"}],
)
def test_the_number_of_threads_changes_no_digit(use_threads, settings):
    assert len(answers_by_thread_count(use_threads, blobs(30_000, 10, 8, 0.7), 8, **settings)) == 1


@needs_shared
def test_the_number_of_threads_changes_no_digit_of_s1(use_threads):
    assert len(answers_by_thread_count(use_threads, labelled_set("s1")[0], 15)) == 1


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


@pytest.fixture
def computer(monkeypatch, tmp_path):
    """A function that makes up a Linux computer, from its cores and its control groups' files."""

    def make_up(cores, own_groups="", files=()):
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
        for name, text in {"own": own_groups, **dict(files)}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    monkeypatch.delenv("NUMBA_NUM_THREADS", raising=False)
    monkeypatch.setattr(threads, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(threads, "_CGROUPS", tmp_path)
    threads._cpu_quota.cache_clear()
    yield make_up
    threads._cpu_quota.cache_clear()


@pytest.mark.parametrize(
    ("asked", "expected"), [("16", 4), ("4", 4), ("3", 3), ("1", 1), ("0", 1), ("", 4), ("all", 4)]
)
def test_there_are_never_more_threads_than_cores(computer, monkeypatch, asked, expected):
    computer(cores=4)
    monkeypatch.setenv("NUMBA_NUM_THREADS", asked)
    assert threads.thread_limit() == expected


def test_a_change_of_affinity_is_noticed(computer):
    for cores in 8, 2:
        computer(cores)
        assert threads.thread_limit() == cores


def version_1(quota):
    return {"cpu/cpu.cfs_quota_us": f"{quota}\n", "cpu/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("own_groups", "files", "expected"),
    [
        ("0::/", {"cpu.max": "200000 100000\n"}, 2),
        ("0::/", {"cpu.max": "250000 100000\n"}, 3),
        ("0::/", {"cpu.max": "10000 100000\n"}, 1),
        ("0::/", {"cpu.max": "6400000 100000\n"}, 16),
        ("0::/", {"cpu.max": "max 100000\n"}, 16),
        ("0::/", {"cpu.max": ""}, 16),
        ("0::/pod/box", {"pod/cpu.max": "3000 1000", "pod/box/cpu.max": "5000 1000"}, 3),
        ("0::/ours", {"theirs/cpu.max": "1000 1000"}, 16),
        ("5:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n0::/", version_1(400_000), 4),
        ("3:cpu:/", version_1(-1), 16),
        ("nonsense", {}, 16),
    ],
)
def test_a_containers_quota_limits_the_threads(computer, own_groups, files, expected):
    computer(16, own_groups, files)
    assert threads.thread_limit() == expected


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_thread_sleeps_while_another_is_held_up():
    counters = np.zeros((workers._FIRST_CHUNK + 1, 8), np.int64)
    wait = numba.njit(nogil=True)(lambda counters: workers.await_chunks(counters, 0))
    wait(counters)
    counters[workers._UNFINISHED, 0] = 1
    waiter = threading.Thread(target=wait, args=(counters,))
    waiter.start()

    def sleeps():
        status = Path(f"/proc/self/task/{waiter.native_id}/status").read_text()
        return int(status.partition("\nvoluntary_ctxt_switches:")[2].split()[0])

    try:
        until(lambda: sleeps() > 100, seconds=20)
    finally:
        counters[workers._UNFINISHED, 0] = 0
        waiter.join()
