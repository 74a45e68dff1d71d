import pytest

from xl_kmeans import threads


@pytest.fixture
def use_threads(monkeypatch):
    """A function that sets the number of threads, however few cores this computer has."""
    monkeypatch.delenv("NUMBA_NUM_THREADS", raising=False)

    def use(count):
        monkeypatch.setattr(threads, "usable_cores", lambda: count)
        assert threads.thread_limit() == count

    return use
