"""Small files that would cost the checker far more than they are worth."""

import tracemalloc
import zlib

import pytest

from samplecomp import ConceptClass, Kind, OutOfTime, TooLargeError, load
from samplecomp.checking import reference
from samplecomp.checking.bounds import verify_evidence
from samplecomp.core.evidence import Refutation, SampleRef
from samplecomp.runtime import limits

TWO_SAMPLES = (SampleRef(0, (0,)), SampleRef(1, (0,)))


def many_labels(count):
    return ConceptClass.from_rows([[label, label] for label in range(count)])


def test_a_proof_that_expands_too_far_is_refused_unexpanded():
    evidence = Refutation(1, TWO_SAMPLES, (), (), zlib.compress(b"d 1 0\n" * 10_000_000))
    square = load("cube:2")
    tracemalloc.start()
    try:
        with pytest.raises(TooLargeError, match="expands past the limit"):
            verify_evidence(square, Kind(), evidence)
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()


def test_the_time_limit_stops_the_comparison_of_examples(monkeypatch):
    compared = []
    monkeypatch.setattr(reference, "exclude", lambda *pair: compared.append(pair))
    concepts = many_labels(300)
    with pytest.raises(OutOfTime), limits.overtime(0):
        reference.reference_clauses(concepts, Kind(labelled=False), Refutation(0, TWO_SAMPLES, (), (), b""))
    assert len(compared) < 600


@pytest.mark.parametrize(("kind", "labels"), [(Kind(labelled=False), 600), (Kind(proper=True), 300)])
def test_the_memory_limit_holds_within_one_message(kind, labels, monkeypatch):
    monkeypatch.setattr(limits, "memory_limit", lambda: 64 << 20)
    with pytest.raises(TooLargeError, match="the reference encoding"):
        reference.reference_clauses(many_labels(labels), kind, Refutation(0, TWO_SAMPLES, (), (), b""))
