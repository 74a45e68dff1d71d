"""The private folder from which Calc, or Excel for Mac, starts Python."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from xl_kmeans.excel.addin import hosts
from xl_kmeans.excel.addin.hosts import LABELS, ROWS, Finding
from xl_kmeans.excel.addin.sources import WORKBOOK
from xl_kmeans.excel.addin.vba_text import constants_module
from xl_kmeans.excel.bridge.wire import END, Cells, packed

INSTALL_AGAIN = "Close the spreadsheet, and run xl-kmeans addin install."
_MOST_SECONDS = 120


class BridgeHome:
    def __init__(self, folder: Path, knows_parent: bool) -> None:
        # Where the spreadsheet is the script's parent process, Python can end along with it.
        self.folder, self.script, self._knows_parent = folder, folder / "bridge.sh", knows_parent

    @property
    def module(self) -> str:
        return constants_module({"HomeFolder": str(self.folder)})

    def install(self) -> None:
        hosts.warm_up([sys.executable, "-E", "-P"])
        self.uninstall()
        hosts.make_folder(self.folder)
        self.folder.chmod(0o700)
        self.script.write_bytes(self._script_content())

    def uninstall(self) -> None:
        """Remove the folder, which also ends any Python that is running from it."""
        shutil.rmtree(self.folder, ignore_errors=True)

    def examine(self) -> Iterator[Finding]:
        if not self.script.is_file():
            yield Finding(
                "failed", f"The script that starts Python is gone: {self.script}", INSTALL_AGAIN
            )
            return
        if self.script.read_bytes() != self._script_content():
            yield Finding(
                "warning",
                "The add-in starts a different Python, or is from another version.",
                INSTALL_AGAIN,
            )
        if self.folder.stat().st_mode & 0o077:
            yield Finding("failed", f"Other users can read {self.folder}.", INSTALL_AGAIN)
        began, reply = time.perf_counter(), self._trial()
        seconds = time.perf_counter() - began
        if reply == packed(["result", Cells(list(map(list, LABELS)))]):
            yield Finding("ok", f"KMEANS_ASSIGN answered through the bridge in {seconds:.1f} s.")
        else:
            log = (self.folder / "server.log").read_text(errors="replace")
            cure = f"{INSTALL_AGAIN} {hosts.NOT_IMPORTABLE}"
            yield Finding("failed", f"Python gave no answer. {hosts.last_line(log)}", cure)

    def _trial(self) -> bytes | None:
        """Make one call as the VBA would, and return the reply, or None if there is none."""
        folder = self.folder / "exchange" / str(os.getpid())

        def run(action: str) -> None:
            subprocess.run(["/bin/sh", self.script, action, folder.name], check=False)

        try:
            run("wait")
            call = ["call", "formula", "KMEANS_ASSIGN", [ROWS, 2.0, ""]]
            (folder / "to-python-1").write_bytes(packed(call) + END)
            end = time.monotonic() + _MOST_SECONDS
            while time.monotonic() < end and not any(
                (folder / name).exists() for name in ("to-host-1", "ended")
            ):
                run("wait")
            return (folder / "to-host-1").read_bytes()
        except OSError:
            return None
        finally:
            run("stop")

    def _script_content(self) -> bytes:
        text = (WORKBOOK / "bridge" / "bridge.sh").read_text("ascii")
        words = {"home": shlex.quote(str(self.folder)), "python": shlex.quote(sys.executable)}
        return os.fsencode(text.format(**words, parent="$PPID" if self._knows_parent else "0"))
