"""From a failing sample to a minimal one. Every part of a sample is a sample, so it stays within the question."""

from collections.abc import Iterator
from itertools import chain, combinations, islice

from samplecomp.checking.by_samples import Run
from samplecomp.core.concept_class import Sample
from samplecomp.core.scheme import Scheme
from samplecomp.runtime.errors import VerificationError
from samplecomp.runtime.limits import checkpoint, until_stopped

_MOST_PARTS = 1 << 12


def shrunk(scheme: Scheme, fault: VerificationError) -> VerificationError:
    """The fault of a part of `fault.sample` that has no failing part among `_parts`, or the least so far in time."""
    with until_stopped():
        while True:
            run = Run(scheme)  # A run is of no use after a fault.
            faults = (_fault(run, part) for part in _parts(tuple(fault.sample or ())))
            if (smaller := next(filter(None, faults), None)) is None:
                break
            fault = smaller
    return fault


def _parts(sample: Sample) -> Iterator[Sample]:
    """The sample without ever shorter stretches, down to single examples. Then its shortest parts, or all of them.

    The second is needed since a scheme may fail on a part, and be right on all that lies between.
    """
    gap = len(sample)
    while gap := gap // 2:
        for start in range(0, len(sample), gap):
            yield sample[:start] + sample[start + gap :]
    yield from islice(chain.from_iterable(combinations(sample, length) for length in range(len(sample))), _MOST_PARTS)


def _fault(run: Run, sample: Sample) -> VerificationError | None:
    checkpoint()
    kind = run.scheme.kind
    if kind.loss and not sample:
        return None
    try:
        message = run.send(sample)
        run.check_new_rows()
        if kind.stable:
            run.check_drops(sample, message, run.unkept(sample, message))
    except VerificationError as fault:
        return fault
    return None
