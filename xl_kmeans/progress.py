"""Lets any layer say what it is doing without knowing who, if anyone, is watching."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("progress listener", default=None)


def announce(stage: str, fraction: float | None = None) -> None:
    """Report the current stage, and how much of it is done where that is known."""
    listener = _listener.get()
    if listener is not None:
        listener(stage, fraction)


@contextmanager
def watched_by(listener: Listener) -> Iterator[None]:
    """Send each announcement within the block to a listener."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def silenced() -> AbstractContextManager[None]:
    """Hide the announcements of inner steps, for work that announces its own progress."""
    return watched_by(lambda _stage, _fraction: None)
