"""Saving the outcome of a search, so that a saved result never gets worse."""

from contextlib import suppress
from pathlib import Path

from samplecomp.core.class_document import class_to_json
from samplecomp.core.result import Result
from samplecomp.core.schema import to_document
from samplecomp.runtime.errors import InputError, VerificationError
from samplecomp.runtime.files import file_stamp, sparing_inputs, unused_name
from samplecomp.storage.document import from_document
from samplecomp.storage.results import open_result, save, verify


def save_improvement(result: Result, path: Path, replaceable: object) -> tuple[Result, Path]:
    """Save `result` with any better end that `path` holds for the same question. Returns what was saved, and where.

    Any other file is replaced only if its `file_stamp` is `replaceable`. Otherwise the result goes beside it.
    """
    while (stamp := file_stamp(path)) is not None:
        merged = _merged(result, path)
        if file_stamp(path) != stamp:  # Another run saved while that one was being checked.
            continue
        if merged is None and stamp != replaceable:
            path = unused_name(path, "other")
        result = merged or result
        break
    save(result, path)
    return result, path


def _merged(result: Result, path: Path) -> Result | None:
    """None unless the file holds a true result for the same class and kind."""
    with suppress(InputError, VerificationError), sparing_inputs():
        saved = open_result(path)
        if _question(saved) != _question(result) or (saved.scheme is not None and saved.scheme.agnostic):
            return None
        best = result.no_worse_than(saved)
        if best.scheme is result.scheme and best.evidence is result.evidence:
            return best
        # Written out and read again, both ends belong to one class object.
        return verify(from_document(to_document(best)))
    return None


def _question(result: Result) -> tuple[object, ...]:
    concepts = result.concepts
    return result.kind, {**class_to_json(concepts), "name": ""} if concepts.listable else concepts.spec
