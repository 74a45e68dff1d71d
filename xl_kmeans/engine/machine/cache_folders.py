"""Where compiled kernels are kept, and whose files may be run."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from uuid import uuid4

from numba.core import config
from numba.misc.appdirs import user_cache_dir

_BESIDE_THE_SOURCE = Path(__file__).parents[1] / "__pycache__" / "kernels"
# More than the largest kernel takes, so that a disk that is all but full is passed over.
_TRIAL_BYTES = 1_000_000


def read_copies(name: str) -> Iterator[bytes]:
    """Yield each trusted file of this name, as far as the folder that a new one would go to."""
    for folder in _folders():
        with suppress(OSError):
            yield _read(folder / name)
        if _is_writable(folder):
            return


def writable_folder() -> Path | None:
    """Return the folder for newly compiled kernels, or None if they cannot be kept."""
    return next(filter(_is_writable, _folders()), None)


def write(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that other processes see all of it or none."""
    path.parent.mkdir(0o755, parents=True, exist_ok=True)
    _require_trust(path.parent.lstat())
    # Not tempfile, whose files only their owner can read: an administrator may compile for all.
    partial = path.with_name(f"{uuid4().hex}.tmp")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o644)) as file:
            file.write(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@cache
def _folders() -> list[Path]:
    """Return the folders that could hold kernels, in order of preference."""
    folders = [_BESIDE_THE_SOURCE, Path(user_cache_dir("xl-kmeans", appauthor=False))]
    if config.CACHE_DIR:
        folders.insert(0, Path(config.CACHE_DIR, "xl-kmeans").absolute())
    if sys.platform != "win32":
        folders.append(Path(os.environ.get("TMPDIR") or "/tmp", f"xl-kmeans-{os.geteuid()}"))
    # For a user with no home, "~" is left as it is, and would become a folder among their files.
    return [folder for folder in folders if folder.is_absolute()]


@cache
def _is_writable(folder: Path) -> bool:
    trial = folder / f"{uuid4().hex}.tmp"
    try:
        write(trial, bytes(_TRIAL_BYTES))
        trial.unlink()
    except OSError:
        return False
    return True


def _read(path: Path) -> bytes:
    _require_trust(path.parent.lstat())
    with path.open("rb") as file:
        # The open file is checked too, since its folder could have been exchanged just now.
        _require_trust(os.fstat(file.fileno()))
        return file.read()


def _require_trust(status: os.stat_result) -> None:
    """Refuse a file or a folder unless only this user, root or the engine's owner can change it.

    Each of those could as well change the source. Windows has no such modes: there the default
    folders have the rights of the installation and of the user's profile.
    """
    if sys.platform != "win32":
        owners = (os.geteuid(), 0, os.stat(__file__).st_uid)
        is_shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
        if status.st_uid not in owners or is_shared or stat.S_ISLNK(status.st_mode):
            raise PermissionError("Another user could have written it.")
