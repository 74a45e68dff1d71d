"""The process that bridge.sh starts. It stays warm, and ends with its spreadsheet or when idle."""

import gc
import logging
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from xl_kmeans.errors import InputError
from xl_kmeans.excel.bridge.remote import HostError, Remote
from xl_kmeans.excel.bridge.wire import END, Cells, packed, unpacked
from xl_kmeans.excel.hosted import evaluate, explanation

_IDLE_SECONDS = 1_800
_FIRST_PAUSE, _LONGEST_PAUSE = 0.0001, 0.04


class Exchange:
    """The messages to and from one spreadsheet. parent is its process id, or 0 if unknown."""

    def __init__(self, folder: Path, parent: int) -> None:
        self._folder, self._parent, self._depth = folder, parent, 0

    def serve(self) -> Any:
        """Answer the host's calls, until it sends the result of one of ours."""
        own = self._depth
        while True:
            depth, (kind, *rest) = self._receive()
            if kind == "fault":
                raise HostError(rest[0])
            if kind == "result":
                return rest[0]
            self._depth = depth
            try:
                reply = packed(["result", self._answer(*rest)])
            except Exception as fault:
                logging.getLogger(__name__).exception("%s failed", rest[:2])
                reply = packed(
                    ["fault", str(fault) if isinstance(fault, InputError) else repr(fault)]
                )
            self._send(reply)
            self._depth = own

    def ask(self, way: int, holder: Any, member: str, arguments: Iterable[Any]) -> Any:
        self._send(packed(["call", way, holder, member, list(arguments)]))
        return self.serve()

    def _answer(self, kind: str, name: str, *given: Any) -> Any:
        if kind.endswith("button"):
            return self._press(kind, name, *given)
        *values, addresses = given[0]
        places = addresses.split(";")
        if kind.startswith("calc"):
            from xl_kmeans.excel.bridge.calc_cells import as_arguments

            values, places = as_arguments(name, values)
        if kind.endswith("notes"):
            return explanation(name, values, places)
        rows = evaluate(name, values, places)
        return rows[0][0] if len(rows) == len(rows[0]) == 1 else Cells(rows)

    def _press(self, kind: str, action: str, answer: str, document: Any) -> str:
        # xlwings is slow to load, and only the buttons need it.
        import xlwings as xw

        from xl_kmeans.excel.bridge import calc_engine, excel_engine
        from xl_kmeans.excel.buttons import reply_to

        app = (calc_engine if kind == "calc button" else excel_engine).App(self, document)
        return reply_to(lambda: xw.App(impl=app).books.active, action, answer)

    def _send(self, message: bytes) -> None:
        part = self._folder / "part"
        part.write_bytes(message)
        part.replace(self._folder / f"to-host-{self._depth}")

    def _waiting(self) -> list[int]:
        """Return the depths that have a whole message, leaving out calls that are on hold."""
        names = (each.removeprefix("to-python-") for each in os.listdir(self._folder))
        depths = (int(each) for each in names if each.isdigit() and int(each) >= self._depth)
        return sorted(filter(self._is_whole, depths))

    def _is_whole(self, depth: int) -> bool:
        with (self._folder / f"to-python-{depth}").open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - len(END)))
            return file.read() == END

    def _receive(self) -> tuple[int, Any]:
        began = time.monotonic()
        while not (depths := self._waiting()):
            waited = time.monotonic() - began
            if waited > _IDLE_SECONDS or (waited > 0.5 and self._has_parent_ended()):
                raise SystemExit
            time.sleep(min(_LONGEST_PAUSE, max(_FIRST_PAUSE, waited / 20)))
        path = self._folder / f"to-python-{depths[0]}"
        data = path.read_bytes()
        path.unlink()
        return depths[0], unpacked(data, lambda handle: Remote(self, handle))

    def _has_parent_ended(self) -> bool:
        try:
            os.kill(self._parent, 0)
        except OSError:
            return True
        return False


def main(folder: Path, parent: int) -> None:
    os.closerange(3, 1_024)  # Calc cannot restart while we hold pipes that we inherited
    gc.freeze()
    logging.basicConfig(format="%(asctime)s %(message)s")
    # Result files go here too: it is private, is removed, and on a Mac is inside the sandbox.
    tempfile.tempdir = str(folder)
    try:
        Exchange(folder, parent).serve()
    except (SystemExit, FileNotFoundError):  # or an uninstall has removed the folder
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
