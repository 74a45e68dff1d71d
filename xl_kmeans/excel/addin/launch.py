"""How the add-in starts Python: one command and one DLL, both fixed when it is built."""

import sys
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

from xl_kmeans.errors import InputError

# -E and -P: neither an environment variable nor Excel's current folder can add to the import path.
# The DLL replaces $(CLSID) with the id under which it will look for the server.
_FLAGS, _SERVER = "-E -P", "-m xl_kmeans.excel.server $(CLSID)"


@dataclass(frozen=True)
class Launch:
    command: str
    dll_folder: str
    xlwings_version: str

    @classmethod
    def of_this_python(cls) -> "Launch":
        python = Path(sys.executable)
        windowless = python.with_name("pythonw.exe")
        python = windowless if windowless.exists() else python
        version = distribution("xlwings").version
        return cls(
            f'"{_in_code_page(python)}" {_FLAGS} {_SERVER}', str(_dll_folder(version)), version
        )

    @property
    def python(self) -> Path:
        return Path(self.command.split('"')[1])

    @property
    def console_command(self) -> list[str]:
        """The same Python and flags, but with a console, so that its output can be read."""
        console = self.python.with_name("python.exe")
        return [str(console if console.exists() else self.python), *_FLAGS.split()]

    def dll(self, bits: int) -> Path:
        return Path(self.dll_folder, f"xlwings{bits}-{self.xlwings_version}.dll")


def _dll_folder(version: str) -> Path:
    """Return the folder of xlwings' DLLs: the one that its installer recorded, or the prefix."""
    installed, name = distribution("xlwings"), f"xlwings64-{version}.dll"
    recorded = [Path(str(each.locate())) for each in installed.files or () if each.name == name]
    found = [path for path in (*recorded, Path(sys.prefix, name)) if path.exists()]
    return found[0].resolve().parent if found else Path(sys.prefix)


def _in_code_page(path: Path) -> str:
    """Return a spelling of the path that the DLL takes: in the system's code page, with no $(."""
    if sys.platform != "win32":
        return str(path)
    import win32api

    for spelling in (str(path), str(Path(win32api.GetShortPathName(str(path.parent)), path.name))):
        if "$(" not in spelling and spelling.encode("mbcs", "replace").decode("mbcs") == spelling:
            return spelling
    raise InputError(
        f"Excel cannot start {path}, because of a character in its path. Make a virtual "
        "environment in a folder with a plain name, such as C:\\kmeans, and install there."
    )
