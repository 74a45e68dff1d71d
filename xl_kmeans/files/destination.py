"""Where a result goes, and how it gets there without anything being lost or half written."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import reduce
from itertools import count
from operator import and_
from pathlib import Path
from typing import IO

from xl_kmeans.errors import InputError

_OPEN_FILES = "/proc/self/fd"


@dataclass(frozen=True)
class Destination:
    path: Path
    overwrite: bool = False
    may_rename: bool = False
    """If the name is taken, use the next free one."""
    sources: tuple[Path, ...] = ()
    """The user's own files. None is ever replaced, and the result is no more readable than any."""

    def check(self, suffix: str) -> None:
        """Refuse a destination that cannot be written, before any work is done."""
        path = self.path
        try:
            if not self.may_rename and path.exists() and any(map(path.samefile, self.sources)):
                raise InputError(
                    f"{path.name} is the input, which is never changed. Choose another name."
                )
            if path.is_dir() and not self.may_rename:
                raise InputError(f"{path} is a folder. Give the name of the file to write.")
            if path.suffix.lower() != suffix:
                raise InputError(
                    f"The name of the output must end in {suffix}, unlike {path.name}."
                )
            if not path.parent.is_dir():
                raise InputError(
                    f"There is no folder called {path.parent} to write {path.name} in."
                )
            if not os.access(path.parent, os.W_OK):
                raise InputError(
                    f"The folder {path.parent.absolute()} is read-only. Give an output in another "
                    "folder, with -o (output= in Python)."
                )
            if path.exists() and not self.may_rename:
                self._check_replaceable()
        except OSError as error:
            raise self._cannot_write(error) from None

    def first_free(self) -> Path:
        return next(name for name in self._names() if not name.exists())

    def write(self, save: Callable[[IO[bytes]], None]) -> Path:
        """Save to a temporary file beside the result, and give it its name once it is whole."""
        temporary = self.path.with_name(f".xl-kmeans-{secrets.token_hex(6)}.tmp")
        try:
            mode = reduce(and_, (each.stat().st_mode for each in self.sources), 0o666) | 0o600
            with _unseen_until_whole(temporary, mode) as file:
                save(file)
                file.flush()
                os.fsync(file.fileno())
            return self._publish(temporary)
        except OSError as error:
            raise self._cannot_write(error) from None
        finally:
            with suppress(OSError):
                temporary.unlink()

    def _publish(self, temporary: Path) -> Path:
        if self.overwrite and not self.may_rename:
            self._check_replaceable()
            try:
                return temporary.replace(self.path)
            except PermissionError:
                raise self._is_open() from None
        for name in self._names():
            if _claim(temporary, name):
                return name
        raise self._exists()

    def _names(self) -> Iterator[Path]:
        yield self.path
        if self.may_rename:
            yield from (self.path.with_stem(f"{self.path.stem}_{number}") for number in count(2))

    def _check_replaceable(self) -> None:
        name = self.path.name
        # Only Windows refuses to replace an open file. Elsewhere these lock files are the sign.
        for lock in (f"~${name}", f".~lock.{name}#"):
            if self.path.with_name(lock).exists():
                raise self._is_open(f" If it is closed already, delete the leftover file {lock}.")
        if not self.overwrite:
            raise self._exists()

    def _exists(self) -> InputError:
        return InputError(
            f"{self.path} already exists. Choose another name, or replace it with --force "
            "(overwrite=True in Python)."
        )

    def _is_open(self, advice: str = "") -> InputError:
        return InputError(
            f"{self.path.name} is open in Excel or another program. Close it, or choose another "
            f"name.{advice}"
        )

    def _cannot_write(self, error: OSError) -> InputError:
        return InputError(f"{self.path} could not be written: {error.strerror or error}.")


@contextmanager
def _unseen_until_whole(path: Path, mode: int) -> Iterator[IO[bytes]]:
    """Open a new file. On Linux it has no name until it is whole, so a kill leaves nothing."""
    descriptor = None
    with suppress(AttributeError, OSError):  # other systems, and some file systems, lack this
        if os.path.isdir(_OPEN_FILES):
            descriptor = os.open(path.parent, getattr(os, "O_TMPFILE") | os.O_WRONLY, mode)  # noqa: B009
    if descriptor is None:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
        return
    with open(descriptor, "wb") as file:
        yield file
        # Only a call that is given a descriptor follows the link to the open file.
        os.link(f"{_OPEN_FILES}/{descriptor}", path, src_dir_fd=descriptor, follow_symlinks=True)


def _claim(temporary: Path, name: Path) -> bool:
    """Give the file a name unless that is taken, even by another run at this very moment."""
    try:
        os.link(temporary, name)
    except FileExistsError:
        return False
    except OSError:
        # Memory sticks and some network drives have no links. Reserve the name instead.
        try:
            name.touch(exist_ok=False)
        except FileExistsError:
            return False
        temporary.replace(name)
    return True
