"""Turns whatever goes wrong with a file into one plain message."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from python_calamine import PasswordError

from xl_kmeans.errors import InputError


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report any failure in the block as a fault of the file, so wrap only its parsing."""
    try:
        with path.open("rb") as file:
            is_empty = not file.read(1)
    except FileNotFoundError:
        raise InputError(f"There is no file called {path}.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if is_empty:
        raise InputError(f"{path.name} is empty.")
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except PasswordError:
        raise InputError(
            f"{path.name} is protected by a password. Save a copy without one, and use that."
        ) from None
    except BaseException as error:  # a panic in calamine is not an Exception
        raise InputError(
            f"{path.name} is damaged, or is not the kind of file that its name says. Open it in "
            "a spreadsheet and save it again."
        ) from error
