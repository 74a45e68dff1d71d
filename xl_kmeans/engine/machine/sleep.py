"""Lets a kernel give its core to other threads, with no return to Python."""

import ctypes
import sys

from llvmlite.binding import add_symbol
from numba import types

from xl_kmeans.engine.machine.compiled import helper

# Kernels call it by name: an address would not hold in the process that loads them from the cache.
_SYMBOL = "xl_kmeans_sleep"

if sys.platform == "win32":
    # The shortest Sleep can take 16 ms, which is many iterations. This only lets others go first.
    _function, _ARGUMENTS = ctypes.windll.kernel32.SwitchToThread, ()
else:
    _function, _ARGUMENTS = ctypes.CDLL(None).usleep, (50,)  # microseconds

add_symbol(_SYMBOL, ctypes.cast(_function, ctypes.c_void_p).value)
_sleep = types.ExternalFunction(_SYMBOL, types.intc(*(types.uintc for _ in _ARGUMENTS)))


@helper
def sleep_briefly() -> None:
    _sleep(*_ARGUMENTS)
