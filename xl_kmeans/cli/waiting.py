"""Shows, on standard error, what a long run is doing."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from xl_kmeans.progress import watched_by

# A log gets lines only from a run that has lasted this many seconds, and no more often.
_PATIENCE = 3.0


@contextmanager
def showing_progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        with watched_by(_LogLines()):
            yield
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.fields[stage]}", markup=False), BarColumn()
    with Progress(
        *columns, TimeElapsedColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("", total=None, stage="Starting")

        def show(stage: str, fraction: float | None) -> None:
            bar.tasks[0].total = None if fraction is None else 1  # update() cannot unset it
            bar.update(task, completed=fraction or 0, stage=stage)

        with watched_by(show):
            yield


class _LogLines:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, stage: str, fraction: float | None) -> None:
        if time.monotonic() - self._last > _PATIENCE:
            self._last = time.monotonic()
            print(f"{stage}..." + (f" {fraction:.0%}" if fraction else ""), file=sys.stderr)
