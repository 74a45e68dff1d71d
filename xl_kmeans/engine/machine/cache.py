"""Keeps compiled kernels from one run to the next.

Numba's own cache runs whatever its files hold, and two processes that update its index at once
can leave an entry pointing at the other's code. Here each kernel has a file for each signature,
with a checksum, and there is no index.

This relies on private parts of Numba, which is why pyproject.toml caps its version.
"""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from xl_kmeans.engine.machine.cache_folders import read_copies, writable_folder, write

# Helpers from other files are compiled into a kernel, so a change anywhere makes it stale.
_SOURCE_STAMP = sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
).hexdigest()
_PYTHON = (sys.implementation.cache_tag, getattr(sys, "abiflags", ""))
_VERSIONS = (_PYTHON, numba.__version__, llvmlite.__version__)
_CHECKSUM_BYTES = sha256().digest_size


class KernelCache(NullCache):  # type: ignore[misc]
    """The cache of one kernel. Numba's dispatcher calls it before and after compiling."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the compiled kernel, or None if there is no intact copy."""
        name = self._file_name(signature, context.codegen())
        for content in read_copies(name):
            checksum, pickled = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == _checksum(name, pickled):
                # Numba would load all that compiling needs, SciPy included: half a second.
                rtsys.initialize(context)
                return CompileResult._rebuild(context, *pickle.loads(pickled))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Store a compiled kernel, in place of any damaged copy."""
        folder = writable_folder()
        # Dynamic globals are addresses, which hold in this process only.
        if folder is None or compiled.library.has_dynamic_globals:
            return
        name, pickled = self._file_name(signature, compiled.codegen), dumps(compiled._reduce())
        with suppress(OSError):  # a full disk costs the next run some time, but must not end this
            write(folder / name, _checksum(name, pickled) + pickled)

    def _file_name(self, signature: Any, codegen: Any) -> str:
        """Return a name that differs whenever the machine code could."""
        function, processor = self._function, codegen.magic_tuple()
        key = (function.__module__, str(signature), _SOURCE_STAMP, _VERSIONS, processor)
        return f"{function.__name__}-{sha256(repr(key).encode()).hexdigest()[:20]}.nbc"


def _checksum(name: str, pickled: bytes) -> bytes:
    """Return a digest that covers the name too, so that one file cannot pass for another."""
    return sha256(name.encode() + pickled).digest()
