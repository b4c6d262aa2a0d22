"""Numba's disk cache, changed so that a damaged or unwritable one only costs a recompile.

Numba has no public way to do this, so pyproject.toml caps its version.
"""

# mypy: allow-untyped-calls

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.core.serialize import dumps


class _Checksummed(CompileResultCacheImpl):
    """Damaged machine code would load, and then crash or give wrong answers. zlib adds a checksum and checks it."""

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(dumps(super().reduce(compiled)), 0)

    def rebuild(self, context: Any, stored: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(stored)))


class KernelCache(FunctionCache):
    _impl_class = _Checksummed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # Numba's own method would first import all that it can compile, which takes a fifth of a second.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()  # A fresh index lets the new code be saved.
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # Saving reads the index too, which may be both damaged and unwritable.
            super().save_overload(signature, compiled)
