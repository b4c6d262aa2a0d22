"""The certificate for a lower end."""

import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, assert_never

import numpy as np

from samplecomp.checking.bounds import part_of
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.evidence import (
    Counting,
    Density,
    Evidence,
    LossRefutation,
    Part,
    Refutation,
    StableRefutation,
    Unchecked,
    Weights,
    WeightTable,
)
from samplecomp.core.kind import Kind
from samplecomp.lean.certificate import Certificate, text_of
from samplecomp.lean.masks import Layout, Subject
from samplecomp.lean.refutation import refutation_certificate
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.limits import require_memory

_BYTES_PER_SAMPLE = 1_000


class Lower(NamedTuple):
    """The certificate refutes `size`. If there is a `part`, it is about the class with those concepts."""

    size: int
    certificate: Certificate
    part: list[int] | None


def lower_certificate(concepts: ConceptClass, kind: Kind, evidence: Evidence, layout: Layout, is_cube: bool) -> Lower:
    size = min(evidence.refutes, layout.n)
    subject, is_part = Subject(concepts, range(layout.n), layout), False
    if isinstance(evidence, Part):
        subject = Subject(part_of(concepts, kind, evidence.points, evidence.concepts), evidence.points, layout)
        evidence, is_part = evidence.inner, True
    match evidence:
        case Counting() | Density():
            samples = subject.read(evidence.clash.concepts, evidence.clash.points)
            certificate = _weighted(evidence, samples, [1] * len(samples), layout, size)
        case Weights():
            certificate = _weighted(evidence, subject.samples(evidence.samples), evidence.weights, layout, size)
        case WeightTable():
            shape = (layout.m + 1,) * len(subject.columns)
            weights = np.frombuffer(zlib.decompress(evidence.weights), "<u2").reshape(shape)
            require_memory(int(np.count_nonzero(weights)) * _BYTES_PER_SAMPLE, "the weights for Lean")
            samples = subject.masks(np.argwhere(weights) - 1)
            certificate = _weighted(evidence, samples, weights[weights > 0].tolist(), layout, size)
        case Refutation() | StableRefutation():
            if is_cube and kind.proper:  # Lean holds no list of the cube's concepts, and lets a part do without.
                kind, is_part = replace(kind, proper=False), True
            certificate = refutation_certificate(subject, kind, evidence, size)
        case Unchecked():
            raise InputError(f"it rests on the bare word of {evidence.source}")
        case LossRefutation():
            raise InputError("Lean has no checker for a loss")
        case _:
            assert_never(evidence)
    return Lower(size, certificate, subject.masks(subject.concepts.table) if is_part else None)


def _weighted(
    evidence: Counting | Density | Weights | WeightTable,
    samples: list[int],
    weights: Iterable[int],
    layout: Layout,
    size: int,
) -> Certificate:
    lines = [(sample, layout.shown(sample), weight) for sample, weight in zip(samples, weights, strict=True)]
    data = f"readTriples Weighted.mk {text_of(lines)}"
    width = max(map(int.bit_count, samples))
    work = len(samples) * layout.n * layout.m
    if isinstance(evidence, Density):
        work = work * layout.n + layout.n * len(samples) ** 2 // 8
        return Certificate("Density", "density_sound", "List Weighted", data, work)
    n_messages = len(layout.messages(max(samples, key=int.bit_count), size))
    work += len(samples) * n_messages * layout.n // 8
    if isinstance(evidence, Counting):
        return Certificate("Weights", "counting_sound", "List Weighted", data, work)
    work += len(samples) * n_messages * layout.m ** min(width, 30) // 8
    return Certificate("Weights", "weights_sound", "List Weighted", data, work)
