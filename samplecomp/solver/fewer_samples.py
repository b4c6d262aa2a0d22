"""Fewer samples in a refutation, so that a reader can take them in."""

from contextlib import suppress
from dataclasses import replace

import msgspec

from samplecomp.backends.sat import Sat
from samplecomp.checking.bounds import part_of, verify_evidence
from samplecomp.checking.refutations import refuted_clauses
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.evidence import Part, Proof
from samplecomp.core.kind import Kind
from samplecomp.core.result import Interrupted, Result, require_result
from samplecomp.runtime.errors import OutOfTime
from samplecomp.runtime.limits import within
from samplecomp.solver.certify import proved

_MOST_SAMPLES = 1_000


def with_fewer_samples(result: Result, seconds: float = 3.0) -> Result:
    """`result` with a checked proof from as few of its samples as are found in about twice `seconds`."""
    require_result(result, "with_fewer_samples")
    concepts, evidence = result.concepts, result.evidence
    inner = evidence.inner if isinstance(evidence, Part) else evidence
    if not isinstance(inner, Proof) or len(inner.samples) > _MOST_SAMPLES:
        return result
    if isinstance(evidence, Part):
        concepts = part_of(concepts, result.kind, evidence.points, evidence.concepts)
    try:
        core = _core(concepts, result.kind, inner, seconds)
        with within(seconds):
            core = proved(concepts, result.kind, core)
            smaller = msgspec.structs.replace(evidence, inner=core) if isinstance(evidence, Part) else core
            verify_evidence(result.concepts, result.kind, smaller)
    except OutOfTime:
        return result
    except KeyboardInterrupt:
        raise Interrupted(result) from None
    return replace(result, evidence=smaller)


def _core(concepts: ConceptClass, kind: Kind, core: Proof, seconds: float) -> Proof:
    """Drop ever shorter runs of samples, large samples first, while the rest still cannot be served."""
    core = msgspec.structs.replace(core, samples=tuple(sorted(core.samples, key=lambda sample: -len(sample.points))))
    run = len(core.samples)
    with suppress(OutOfTime), within(seconds):
        while run := run // 2:
            start = 0
            while start < len(core.samples):
                fewer = msgspec.structs.replace(core, samples=core.samples[:start] + core.samples[start + run :])
                if Sat(refuted_clauses(concepts, kind, fewer)).solve():
                    start += run
                else:
                    core = fewer
    return core
