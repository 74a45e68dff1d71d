"""Mostly on tiny kernels. Declaring one again stands for a later run, since it starts empty."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pytest

import xl_kmeans
from xl_kmeans.engine.machine import cache, cache_folders
from xl_kmeans.engine.machine.compiled import kernel

NOBODY = 65534
IS_ROOT = sys.platform != "win32" and os.geteuid() == 0
needs_modes = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")


def double(value):
    return 2 * value


def triple(value):
    return 3 * value


def is_loaded(function=double, value=7):
    """Run a kernel afresh, check its answer, and say whether it came from the cache."""
    compiled = kernel(function)
    assert repr(compiled(value)) == repr(function(value))
    return bool(compiled.stats.cache_hits)


@pytest.fixture
def folders(tmp_path, monkeypatch):
    both = [tmp_path / "first", tmp_path / "second"]
    monkeypatch.setattr(cache_folders, "_folders", lambda: both)
    return both


@pytest.fixture
def stored(folders):
    assert not is_loaded()
    [path] = folders[0].iterdir()
    return path


def flipped(content, seed):
    changed, chance = bytearray(content), random.Random(seed)
    changed[chance.randrange(len(changed))] ^= 1 << chance.randrange(8)
    return changed


DAMAGE = {
    "empty": lambda content: b"",
    "half": lambda content: content[: len(content) // 2],
    "one byte short": lambda content: content[:-1],
    "zeroed": lambda content: bytes(len(content)),
    "lengthened": lambda content: content + b"\0",
    **{f"one bit flipped, seed {seed}": partial(flipped, seed=seed) for seed in range(5)},
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_never_unpickled_and_is_compiled_once(stored, damage, monkeypatch):
    stored.write_bytes(DAMAGE[damage](stored.read_bytes()))
    with monkeypatch.context() as patch:
        patch.setattr(cache, "pickle", None)
        assert not is_loaded()
    assert is_loaded()


@pytest.mark.parametrize("other", [(triple, 7), (double, 0.5)])
def test_swapped_files_are_compiled_once(stored, other):
    assert not is_loaded(*other)
    [second] = set(stored.parent.iterdir()) - {stored}
    contents = stored.read_bytes(), second.read_bytes()
    second.write_bytes(contents[0])
    stored.write_bytes(contents[1])
    assert [is_loaded(), is_loaded(*other)] == [False, False]
    assert [is_loaded(), is_loaded(*other)] == [True, True]


@pytest.mark.parametrize("part", ["_SOURCE_STAMP", "_VERSIONS"])
def test_another_engine_or_numba_has_files_of_its_own(stored, part, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(cache, part, "another")
        assert not is_loaded()
    assert is_loaded()


def test_a_deleted_folder_is_made_again(stored):
    shutil.rmtree(stored.parent)
    assert [is_loaded(), is_loaded()] == [False, True]


def test_a_writable_folder_hides_the_later_ones(stored, folders):
    folders.reverse()
    assert [is_loaded(), is_loaded()] == [False, True]


@needs_modes
@pytest.mark.parametrize("mode", [0o777, 0o775, 0o1777])
def test_a_folder_that_others_can_write_to_is_passed_over(stored, folders, mode):
    stored.parent.chmod(mode)
    cache_folders._is_writable.cache_clear()
    assert [is_loaded(), is_loaded()] == [False, True]
    assert (folders[1] / stored.name).is_file()


@needs_modes
def test_a_file_that_others_can_write_to_is_replaced(stored):
    stored.chmod(0o666)
    assert [is_loaded(), is_loaded()] == [False, True]


@pytest.mark.skipif(not IS_ROOT, reason="needs root, to give a folder away")
def test_another_users_folder_is_passed_over(stored):
    os.chown(stored.parent, 54321, -1)
    cache_folders._is_writable.cache_clear()
    assert [is_loaded(), is_loaded()] == [False, True]


@needs_modes
def test_a_generous_umask_does_not_spoil_the_cache(folders):
    before = os.umask(0)
    try:
        assert [is_loaded(), is_loaded()] == [False, True]
    finally:
        os.umask(before)


SMALL_RUN = "from xl_kmeans.engine.randomness import *; print(uniforms(new_stream(0), 3).tolist())"


def test_processes_can_compile_at_once(tmp_path):
    def start():
        return subprocess.Popen(
            [sys.executable, "-c", SMALL_RUN],
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    together = [process.communicate() for process in [start(), start()]]
    answer, messages = start().communicate()
    assert answer and not messages
    assert [printed for printed, _ in together] == [answer, answer]
    assert not list(tmp_path.rglob("*.tmp"))


class Install:
    """A copy of the package, and an ordinary user who can write nowhere near it."""

    def __init__(self, root):
        self.root, self.home, self.temporary = root, root / "home", root / "tmp"
        package, ignored = Path(xl_kmeans.__file__).parent, shutil.ignore_patterns("__pycache__")
        shutil.copytree(package, root / "xl_kmeans", ignore=ignored)
        self.home.mkdir()
        self.temporary.mkdir()

    def lock(self, but=None):
        for folder, _, _ in os.walk(self.root):
            os.chmod(folder, 0o555)
        if but is not None:
            but.chmod(0o1777)

    def run(self, as_owner=False):
        """Return what a small kernel's run says on stderr."""
        done = subprocess.run(
            [sys.executable, "-B", "-c", SMALL_RUN],
            cwd=self.root,
            env={"HOME": str(self.home), "TMPDIR": str(self.temporary)},
            user=NOBODY if IS_ROOT and not as_owner else None,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stderr


@pytest.fixture
def install():
    # No other user can enter pytest's own folder.
    with tempfile.TemporaryDirectory() as root:
        yield Install(Path(root))


@needs_modes
@pytest.mark.parametrize("place", ["home", "temporary"])
def test_a_read_only_install_compiles_once(install, place):
    install.lock(but=getattr(install, place))
    assert "once only" in install.run()
    assert install.run() == ""


@needs_modes
def test_a_read_only_cache_is_used_and_when_damaged_is_compiled_elsewhere(install):
    install.run(as_owner=True)
    install.lock(but=install.home)
    assert install.run() == ""
    next(install.root.rglob("*.nbc")).write_bytes(b"damaged")
    assert "once only" in install.run()
    assert install.run() == ""


@needs_modes
def test_with_nowhere_to_write_the_notice_says_so(install):
    install.lock()
    notice = install.run()
    assert "Every run" in notice and "NUMBA_CACHE_DIR" in notice and "once" not in notice
