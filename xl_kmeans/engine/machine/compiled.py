"""How the engine's loops are compiled."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from xl_kmeans.engine.machine.cache import KernelCache
from xl_kmeans.engine.machine.cache_folders import writable_folder

Floats = NDArray[np.float64]
# Unsigned, which spares every look-up a test for a negative index.
Indices = NDArray[np.uint32]

# Inside a kernel these are casts, which choose a machine type. To a reader they give an integer.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a loop that Python calls. It releases the GIL and is cached on disk."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a piece of a kernel. It cannot allocate, so it skips reference counting."""
    compiler = numba.njit(
        error_model="numpy", _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )
    return cast(Function, compiler(function))


def inlined(function: Function) -> Function:
    """Compile a helper into each caller, so that its lanes stay in registers."""
    compiler = numba.njit(
        error_model="numpy",
        _nrt=False,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        forceinline=True,
    )
    return cast(Function, compiler(function))


@helper
def copy_table(source: Floats, target: Floats) -> None:
    # A slice assignment would take seconds longer to compile.
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


def _notice() -> str:
    if writable_folder() is None:
        return (
            "Compiling the engine. Every run will do this, because there is nowhere to keep it: "
            "set NUMBA_CACHE_DIR to a folder that only you can write to."
        )
    return "Compiling the engine for this computer (once only)..."


class _CompileNotice(event.Listener):
    """Says once why the first run pauses. Loading a cached kernel raises no such event."""

    shown = False

    def on_start(self, started: Any) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("xl_kmeans.")
        if ours and not self.shown and sys.stderr is not None:
            self.shown = True
            print(_notice(), file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
