"""CaDiCaL with a proof, which python-sat has the C library write to a temporary file."""

import ctypes
import sys
import tempfile

import pysolvers
from pysat.solvers import Cadical300

from samplecomp.runtime.errors import InputError

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
_libc = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)


class ProvingCadical(Cadical300):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(with_proof=True)

    def delete(self) -> None:
        """Every way of dropping a solver ends here.

        python-sat closes the file but not its C stream. At exit, what the stream still held would be written to
        whichever file had taken over the descriptor.
        """
        if self.cadical and self.prfp:
            pysolvers.flushpr(self.prfp)
        super().delete()

    def require_whole_proof(self) -> None:
        """CaDiCaL carries on after a failed write, and only the stream's error flag remembers it."""
        pysolvers.flushpr(self.prfp)
        if _libc.ferror(ctypes.c_void_p(_capsule_pointer(self.prfp, None))):
            raise InputError(
                f"cannot write the proof: the temporary folder {tempfile.gettempdir()} is full; "
                "free some space, or set TMPDIR to another folder"
            )
