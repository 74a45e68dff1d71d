"""How the engine's loops are compiled and cached."""

import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# Unsigned, which spares every look-up a test for a negative index.
Indices = NDArray[np.uint32]

# Inside a kernel these are casts, which choose a machine type. To a reader they give an integer.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba notices a change to a kernel's own file, but not to the helpers compiled into it.
# Naming each cache entry after all of the engine's source keeps stale machine code out.
_SOURCE_STAMP = zlib.crc32(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
)


class _Cache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba's own would first load all that compiling needs, SciPy included: half a second."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """A full disk costs the next run some time, but must not end this one."""
        with suppress(OSError):
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile a loop that Python calls. It releases the GIL and is cached on disk."""
    function.__qualname__ += f"_{_SOURCE_STAMP:08x}"
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # no folder can be written to, so it is compiled in every run
        compiled._cache = _Cache(function)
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


class _CompileNotice(event.Listener):
    """Says once why the first run pauses. Loading a cached kernel raises no such event."""

    shown = False

    def on_start(self, started: Any) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("xl_kmeans.")
        if ours and not self.shown and sys.stderr is not None:
            self.shown = True
            print("Compiling the engine for this computer (once only)...", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
