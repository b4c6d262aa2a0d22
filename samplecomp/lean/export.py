"""A result as a folder in which `lake build` proves it."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from samplecomp.checking.results import verify_result
from samplecomp.core.kind import Feature, Kind
from samplecomp.core.question import Question
from samplecomp.core.result import Result, require_result
from samplecomp.lean.classes import stated_class
from samplecomp.lean.lower import lower_certificate
from samplecomp.lean.masks import Layout
from samplecomp.lean.sources import project_files
from samplecomp.lean.theorem import Theorem
from samplecomp.lean.upper import upper_certificate
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.files import PathLike, require_writable
from samplecomp.runtime.limits import progress, within
from samplecomp.schemes.tabulate import tabulate
from samplecomp.storage.results import open_result

_COVERED = Feature.MULTICLASS | Feature.PARTIAL | Feature.UNLABELLED | Feature.PROPER | Feature.STABLE


class LeanProject(NamedTuple):
    """`claim` is the theorem in words. `left_out` says which end of the result it lacks, and why.

    Unless it is checked `by_kernel` alone, it also rests on Lean's compiler.
    """

    folder: Path
    claim: str
    by_kernel: bool
    left_out: tuple[str, ...]


def export_lean(
    result: Result | PathLike, folder: PathLike, *, kernel: bool = False, time_limit: float | None = None
) -> LeanProject:
    """Verify a result, and write a Lean 4 project that proves it. The folder must be new or empty.

    A small result is checked by Lean's kernel alone. With `kernel`, so is a large one, whatever that takes.
    """
    folder = Path(folder)
    _require_unused(folder)
    with within(time_limit):
        result = open_result(result) if isinstance(result, str | os.PathLike) else result
        require_result(result, "export_lean")
        _require_covered(result)
        theorem, left_out = _theorem(verify_result(result), kernel)
        if kernel and math.isinf(theorem.work):
            raise InputError("Lean's kernel alone cannot check so wide a scheme, or a class with so long a table")
        files = project_files(theorem)
    _write(folder, files)
    return LeanProject(folder, theorem.claim.words, theorem.by_kernel, left_out)


def _require_covered(result: Result) -> None:
    concepts, kind = result.concepts, result.kind
    if kind != Kind(labelled=kind.labelled, proper=kind.proper, stable=kind.stable):
        raise InputError(f"the Lean definitions cover labelled, unlabelled, proper and stable schemes, but not: {kind}")
    if not concepts.listable:
        raise InputError(f"{concepts.name} has too many concepts to list for Lean")
    Question(concepts, kind).require_within(_COVERED, "the export to Lean")
    if not concepts.n_points:
        raise InputError(f"{concepts.name} has no points, so there is nothing to prove")


def _theorem(result: Result, kernel: bool) -> tuple[Theorem, tuple[str, ...]]:
    concepts, kind = result.concepts, result.kind
    layout = Layout(concepts.n_points, len(concepts.labels), kind.labelled)
    stated = stated_class(concepts, layout)
    upper, lower, left_out = None, None, []

    @contextmanager
    def attempting(end: str) -> Iterator[None]:
        progress(f"writing the {end} end for Lean")
        try:
            yield
        except InputError as error:
            left_out.append(f"the {end} end is left out: {error}")

    if result.scheme is not None:
        with attempting("upper"):
            if not result.verified:
                raise InputError("the scheme is too large to check on every sample")
            upper = upper_certificate(tabulate(result.scheme), layout, stated.masks)
    if result.evidence is not None:
        with attempting("lower"):
            lower = lower_certificate(concepts, kind, result.evidence, layout, is_cube=stated.masks is None)
    if upper is None and lower is None:
        raise InputError("nothing is left for Lean to prove: " + ("; ".join(left_out) or "the result has neither end"))
    return Theorem(concepts, kind, stated, result.upper, upper, lower, kernel), tuple(left_out)


def _require_unused(folder: Path) -> None:
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"cannot write {folder}: it exists and is not an empty folder; choose another name")
        require_writable(folder / "lakefile.toml" if folder.exists() else folder)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror or error}") from None


def _write(folder: Path, files: dict[str, str]) -> None:
    """No file is replaced, even one that appeared meanwhile. After a failure, all that was written goes again."""
    written: list[Path] = []
    try:
        (folder / "SampleComp").mkdir(parents=True)
        for name, text in files.items():
            with (folder / name).open("xb") as stream:
                written.append(folder / name)
                stream.write(text.encode())
    except OSError as error:
        with suppress(OSError):
            for path in written:
                path.unlink()
            (folder / "SampleComp").rmdir()
        raise InputError(f"cannot write {folder}: {error.strerror or error}") from None
