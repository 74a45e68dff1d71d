"""An ordinary user with a home of their own, a screen, and the add-in installed in Calc."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOW_TO_GET_IT = (
    "A window needs, on Debian and Ubuntu: apt-get install xvfb xdotool libreoffice-calc "
    "python3-uno"
)
SIZE = 1400, 900

_NOBODY = 65534


def is_set_up():
    return sys.platform == "linux" and all(
        map(shutil.which, ("Xvfb", "xdotool", "/usr/bin/python3"))
    )


class User:
    def __init__(self, home, display):
        self.home, self.display = home, display
        self.python = home / "env \u00e9" / "bin" / "python"

    @property
    def launch(self):
        """Arguments for subprocess."""
        variables = {"HOME": str(self.home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        variables |= {"DISPLAY": self.display, "SAL_USE_VCLPLUGIN": "gen"}
        who = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        return {"env": variables, "cwd": self.home, **who}

    def run(self, *command):
        return subprocess.run(
            list(map(str, command)), capture_output=True, text=True, timeout=280, **self.launch
        )

    def command(self, *arguments):
        return self.run(self.python, "-m", "xl_kmeans", *arguments)

    def owns(self, path):
        if os.geteuid() == 0:
            subprocess.run(["chown", "-hR", f"{_NOBODY}:{_NOBODY}", path], check=True)
        return path

    def xdotool(self, *arguments):
        return self.run("xdotool", *arguments).stdout

    def click(self, x, y):
        self.xdotool("mousemove", x, y, "click", 1)

    def press(self, button):
        """On the K-means toolbar, which Calc puts first."""
        self.click(
            {"Cluster": 25, "Animate": 78, "Back": 124, "Step": 160, "Stop": 195}[button], 31
        )

    def dialog(self):
        """The window of one of ours, if it is on show."""
        return self.xdotool("search", "--onlyvisible", "--name", "^xl-kmeans$").strip()

    def answer(self, *keys, text=None):
        """With no window manager, a dialog must be given the focus."""
        window = until(self.dialog)
        time.sleep(0.3)
        self.xdotool("windowfocus", "--sync", window)
        if text:
            self.xdotool("key", "ctrl+a", "type", text)
        self.xdotool("key", *keys)
        until(lambda: self.dialog() != window)

    def screen(self):
        from PIL import ImageGrab

        return ImageGrab.grab(xdisplay=self.display)


def until(condition, seconds=60):
    """Its first true result."""
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "it did not happen in time"
        time.sleep(0.05)
    return result


@contextmanager
def ordinary_user():
    """With this project installed from a wheel, into the system's Python, which anyone may run."""
    reader, writer = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(writer),
        "-screen",
        "0",
        "{}x{}x24".format(*SIZE),
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with (
        tempfile.TemporaryDirectory(prefix="Zo\u00eb's home ", ignore_cleanup_errors=True) as home,
        subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as screen,
    ):
        try:
            user = User(Path(home), ":" + os.read(reader, 9).decode().strip())
            uv = [sys.executable, "-m", "uv", "--quiet"]
            for step in (
                ["venv", "--python", "/usr/bin/python3", user.python.parents[1]],
                ["build", "--wheel", "--out-dir", home, ROOT],
            ):
                subprocess.run([*uv, *step], check=True)
            [wheel] = user.home.glob("*.whl")
            subprocess.run(
                [*uv, "pip", "install", "--link-mode", "copy", "--python", user.python, wheel],
                check=True,
            )
            user.owns(user.home)
            yield user
        finally:
            screen.terminate()
