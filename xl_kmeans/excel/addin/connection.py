"""Calls the server as the add-in's VBA does: through the xlwings DLL, and then over COM."""

import ctypes
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from xl_kmeans.excel.addin.launch import Launch

_START, _STOP = 1, -1


class StartError(Exception):
    """Python could not be started. The message is the DLL's own."""


class _Variant(ctypes.Structure):
    _fields_ = (("type", ctypes.c_uint64), ("value", ctypes.c_void_p), ("rest", ctypes.c_void_p))


class Connection:
    def __init__(self, server: Any) -> None:
        self._server = server

    def call(self, module: str, name: str, arguments: Sequence[Any]) -> Any:
        import pythoncom

        member = self._server.GetIDsOfNames(0, "CallUDF")
        passed = module, name, list(arguments), None, None
        return self._server.Invoke(member, 0, pythoncom.DISPATCH_METHOD, True, *passed)


@contextmanager
def connected(launch: Launch) -> Iterator[Connection]:
    """Start the server, and stop it afterwards."""
    assert sys.platform == "win32"
    import pythoncom

    dll = ctypes.WinDLL(str(launch.dll(8 * ctypes.sizeof(ctypes.c_void_p))))
    server, command = _Variant(), launch.command.encode("mbcs")
    with _unactivated():
        if dll.XLPyDLLActivateAuto(ctypes.byref(server), command, _START):
            raise StartError(ctypes.wstring_at(server.value))
    try:
        yield Connection(pythoncom.ObjectFromAddress(server.value, pythoncom.IID_IDispatch))
    finally:
        dll.XLPyDLLActivateAuto(ctypes.byref(_Variant()), command, _STOP)


@contextmanager
def _unactivated() -> Iterator[None]:
    """Take this environment's folders off PATH for a while, since Excel's PATH lacks them."""
    path = os.environ.get("PATH", "")
    folders = path.split(os.pathsep)
    os.environ["PATH"] = os.pathsep.join(
        f for f in folders if not Path(f).is_relative_to(sys.prefix)
    )
    try:
        yield
    finally:
        os.environ["PATH"] = path
