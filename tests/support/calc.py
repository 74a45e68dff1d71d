"""A real LibreOffice Calc, for tests and scripts."""

import json
import os
import shutil
import subprocess
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from xl_kmeans.excel.bridge.remote import HostError, Remote

HOW_TO_GET_IT = (
    "LibreOffice is not installed. Get it from libreoffice.org, or on Debian and Ubuntu with: "
    "apt-get install libreoffice-calc python3-uno"
)
FILTERS = {".xlsx": "Calc MS Excel 2007 XML", ".xls": "MS Excel 97", ".ods": "calc8"}

_USUAL_PLACES = (
    "soffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
# A dialog in Calc would otherwise hang the caller for ever.
_TIMEOUT = 90


def find_calc():
    """soffice and a Python that can import uno, or None."""
    soffice = next(filter(None, map(shutil.which, _USUAL_PLACES)), None)
    if soffice is None:
        return None
    program = Path(soffice).resolve().parent
    pythons = program / "python", program.parent / "Resources" / "python", "/usr/bin/python3"
    for python in filter(None, map(shutil.which, pythons)):
        if subprocess.run([python, "-c", "import uno"], capture_output=True).returncode == 0:
            return soffice, python
    return None


def _sent(value):
    return value.absolute().as_uri() if isinstance(value, Path) else value._handle


class Calc:
    """Any other method is one of calc_server.Server's."""

    def __init__(self, server):
        self._server = server
        self._waiter = ThreadPoolExecutor(1)

    def __getattr__(self, method):
        def call(*arguments):
            print(
                json.dumps([method, arguments], default=_sent), file=self._server.stdin, flush=True
            )
            line = self._waiter.submit(self._server.stdout.readline).result(_TIMEOUT)
            reply = json.loads(
                line, object_hook=lambda each: Remote(self, each) if "handle" in each else each
            )
            if "error" in reply:
                raise HostError(f"Calc failed in {method}: {reply['error']}")
            return reply["result"]

        return call

    def convert(self, source, target):
        self.open(source)
        self.save(target, FILTERS[target.suffix])
        return target


@contextmanager
def running_calc(soffice, python, user=None):
    """Headless, with a new profile; or in a window, as a user and with that user's own profile."""
    pipe = uuid.uuid4().hex
    # LibreOffice's embedded Python breaks if it finds another one first on the path.
    environment = os.environ | ({"PATH": "/usr/bin:/bin"} if os.name == "posix" else {})
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = ["--headless", "--norestore", f"--accept=pipe,name={pipe};urp;"]
        command = [soffice, f"-env:UserInstallation={Path(profile).as_uri()}", *options]
        launch = {"env": environment}
        if user:
            command, launch = [soffice, "--nologo", *options[1:]], user.launch
        office = subprocess.Popen(
            command, stderr=subprocess.DEVNULL, start_new_session=True, **launch
        )
        script = Path(__file__).with_name("calc_server.py")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(
            [python, "-I", "-c", script.read_text(), pipe], **launch, **pipes
        ) as server:
            try:
                yield Calc(server)
            finally:
                server.stdin.close()
                with suppress(subprocess.TimeoutExpired):
                    office.wait(15)
                server.kill()
                if office.poll() is None:
                    os.killpg(office.pid, 9)
