"""Saving the outcome of a search, so that a saved result never gets worse."""

from pathlib import Path

from samplecomp.core.class_writer import class_to_json
from samplecomp.core.result import Result
from samplecomp.core.schema import to_document
from samplecomp.runtime.errors import InputError, OutOfTime, TooLargeError, VerificationError
from samplecomp.runtime.files import file_stamp, sparing_inputs, unused_name
from samplecomp.runtime.limits import within
from samplecomp.storage.document import from_document
from samplecomp.storage.results import open_result, save, verify


def save_improvement(
    result: Result, path: Path, replaceable: object, *, time_limit: float | None = None, keep_scheme: bool = False
) -> tuple[Result, Path]:
    """Save `result` with any better end that `path` holds for the same question. Returns what was saved, and where.

    Any other file is replaced only if its `file_stamp` is `replaceable`. Otherwise the result goes beside it. So it
    does if one file cannot hold the best of both, or if the saved ends cannot be checked within the limits.
    """
    while (stamp := file_stamp(path)) is not None:
        try:
            with within(time_limit):
                merged = _merged(result, path, keep_scheme)
            beside = merged is None and stamp != replaceable
        except (_BothNeeded, TooLargeError, OutOfTime, MemoryError):
            merged, beside = None, True
        if file_stamp(path) == stamp:  # Else another run saved while that one was being checked.
            result, path = merged or result, unused_name(path, "other") if beside else path
            break
    save(result, path)
    return result, path


class _BothNeeded(Exception):
    """Merging would drop the scheme that was asked for, or a tighter end that is not certified."""


def _merged(result: Result, path: Path, keep_scheme: bool) -> Result | None:
    """None unless the file holds a true result for the same class and kind."""
    try:
        with sparing_inputs():
            saved = open_result(path)
        if _question(saved) != _question(result) or (saved.scheme is not None and saved.scheme.agnostic):
            return None
        best = result.no_worse_than(saved)
        if best.scheme is result.scheme and best.evidence is result.evidence:
            return best
        # Written out and read again, both ends belong to one class object.
        checked = verify(from_document(to_document(best)))
    except TooLargeError:
        raise
    except (InputError, VerificationError):
        return None
    (lower, upper), (own_lower, own_upper) = best.interval, result.interval
    if lower < own_lower or upper > own_upper or (keep_scheme and best.scheme is not result.scheme):
        raise _BothNeeded
    return checked


def _question(result: Result) -> tuple[object, ...]:
    concepts = result.concepts
    return result.kind, {**class_to_json(concepts, annotated=False), "name": ""} if concepts.listable else concepts.spec
