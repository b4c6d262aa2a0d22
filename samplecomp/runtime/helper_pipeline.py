"""A quicker compile for the functions that only kernels call.

Numba would optimise each helper, turn it into machine code, and do both again in every caller up to the kernel. Only
the kernel's machine code ever runs, so a helper stays plain LLVM code until it is linked in there.
"""

# mypy: allow-untyped-calls

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LinkedOnly(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """Numba asks for it to write into the machine code, and there is none."""
        return SimpleNamespace(set_env=lambda name, environment: None)


class HelperPipeline(Compiler):
    def __init__(self, typing_context: Any, target_context: Any, _library: Any, *rest: Any) -> None:
        super().__init__(typing_context, target_context, _LinkedOnly(target_context.codegen(), "helper"), *rest)
