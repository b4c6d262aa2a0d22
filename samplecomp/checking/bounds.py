"""The verifier of lower-bound evidence."""

import math
import zlib
from itertools import product
from typing import assert_never

import numpy as np

from samplecomp.checking.clashes import clashing_samples, count_messages, read_samples
from samplecomp.checking.definitions import accepts, admissible, offered, on_whole_neighbourhood, require
from samplecomp.checking.drat import proof_fault
from samplecomp.checking.reference import Message, Sample, messages_within, reference_clauses
from samplecomp.checking.weight_table import check_weight_table
from samplecomp.core.concept_class import ConceptClass, first_occurrences
from samplecomp.core.evidence import (
    Counting,
    Density,
    Evidence,
    Part,
    Proof,
    Refutation,
    StableRefutation,
    Unchecked,
    Weights,
    WeightTable,
)
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label, to_label
from samplecomp.core.question import Question
from samplecomp.core.result import rules_out_every_size
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import TooLargeError, VerificationError
from samplecomp.runtime.limits import checkpoint, memory_limit, require_memory

_MOST_PROOF_EXPANSION = 50  # CaDiCaL's proofs expand about fourfold.
_ALWAYS_UNPACKED_BYTES = 1 << 20


def verify_evidence(concepts: ConceptClass, kind: Kind, evidence: Evidence) -> None:
    """Raise `VerificationError` unless `evidence` shows that no scheme of size `evidence.refutes` exists."""
    supported = Question(concepts, kind).features in evidence.supports
    require(supported, f"{evidence.__struct_config__.tag} evidence does not apply to this class or kind")
    require(evidence.refutes >= 0, "the evidence is about a negative size")
    match evidence:
        case Counting():
            samples = clashing_samples(concepts, kind, evidence.clash)
            messages = count_messages(concepts, kind, samples, evidence.refutes)
            require(messages <= evidence.messages, f"the samples can form {messages} messages, not {evidence.messages}")
            require(len(samples) > evidence.messages, f"{len(samples)} samples may do with that many messages")
        case Density():
            _check_density(concepts, kind, evidence)
        case Weights():
            _check_weights(concepts, kind, evidence)
        case WeightTable():
            check_weight_table(concepts, kind, evidence)
        case Refutation() | StableRefutation():
            fault = proof_fault(refuted_clauses(concepts, kind, evidence), proof_text(evidence))
            require(fault is None, f"the DRAT proof does not hold: {fault}")
        case Part():
            part = part_of(concepts, kind, evidence.points, evidence.concepts)
            at_every_size = rules_out_every_size(part, kind, evidence.inner)
            require(at_every_size or evidence.refutes <= evidence.inner.refutes, "the part refutes a smaller size only")
            verify_evidence(part, kind, evidence.inner)
        case Unchecked():
            raise VerificationError(f"the lower bound rests on the bare word of {evidence.source}")
        case _:
            assert_never(evidence)


def part_of(concepts: ConceptClass, kind: Kind, points: tuple[int, ...], rows: tuple[int, ...]) -> ConceptClass:
    """These rows on these points, once it is checked that they need no larger a scheme than the whole class."""
    read_samples(concepts, np.zeros_like(concepts.table), rows, points)
    columns = concepts.table[:, list(points)]
    neighbours = None
    if concepts.perturbations is not None:
        require(all(set(concepts.perturbations[x]) <= set(points) for x in points), "the part cuts a perturbation set")
        neighbours = [[points.index(z) for z in concepts.perturbations[x]] for x in points]
    names = [concepts.point_name(x) for x in points]
    part = ConceptClass(columns[list(rows)], concepts.labels, point_names=names, perturbations=neighbours)
    if kind.proper or kind.majority:
        require(part.n_concepts == len(first_occurrences(columns)), "the part drops rows that a predictor may use")
    return part


def refuted_clauses(concepts: ConceptClass, kind: Kind, refutation: Proof) -> list[list[int]]:
    if isinstance(refutation, Refutation):
        return reference_clauses(concepts, kind, refutation)
    from samplecomp.checking.kept import KeptEncoding

    return KeptEncoding(concepts, kind, refutation).clauses


def proof_text(refutation: Proof) -> str:
    unpacker = zlib.decompressobj()
    most = _ALWAYS_UNPACKED_BYTES + min(_MOST_PROOF_EXPANSION * len(refutation.proof), memory_limit() // 16)
    try:
        text = unpacker.decompress(refutation.proof, most + 1).decode("ascii")
    except (zlib.error, UnicodeDecodeError):
        raise VerificationError("the stored proof is damaged") from None
    if len(text) > most:
        raise TooLargeError(
            f"the stored proof of {len(refutation.proof):,} bytes expands past the limit of {most:,} bytes"
        )
    require(unpacker.eof, "the stored proof is cut short")
    return text


def _check_density(concepts: ConceptClass, kind: Kind, evidence: Density) -> None:
    """Samples that agree off x and do not keep x share one message, so at most one of them does not keep it."""
    require(kind.stable, "a density bound holds for stable schemes only")
    samples = clashing_samples(concepts, kind, evidence.clash)
    forced = sum(len(samples) - len(first_occurrences(np.delete(samples, x, 1))) for x in range(samples.shape[1]))
    require(forced >= evidence.forced, f"the samples must keep {forced} examples, not {evidence.forced}")
    require(evidence.forced > evidence.refutes * len(samples), "the samples may well keep that many examples")


def _check_weights(concepts: ConceptClass, kind: Kind, evidence: Weights) -> None:
    weights = evidence.weights
    require(len(weights) == len(evidence.samples) > 0, "the evidence needs one weight per sample")
    require(min(weights) >= 0 and sum(weights) < 2**62, "a weight is negative or too large")
    examples = offered(concepts)
    samples = [
        tuple(zip(ref.points, read_samples(concepts, examples, (ref.concept,), ref.points)[0].tolist(), strict=True))
        for ref in evidence.samples
    ]
    serves = _who_serves(concepts, kind, samples)
    senders: dict[Message, list[int]] = {}
    for number, sample in enumerate(samples):
        checkpoint()
        for message in messages_within(concepts, kind, sample, evidence.refutes):
            senders.setdefault(message, []).append(number)
    servable, weight_of = 0, np.array(weights, np.int64)
    for numbers in senders.values():
        checkpoint()
        servable += int((weight_of[numbers] @ serves[numbers]).max())
    require(servable == evidence.servable, f"the messages can serve weight {servable}, not {evidence.servable}")
    require(sum(weights) > servable, f"the messages may serve all of the weight {sum(weights)}")


def _who_serves(concepts: ConceptClass, kind: Kind, samples: list[Sample]) -> Array:
    """For each sample and each predictor worth trying, whether the predictor is right on the sample."""
    values: tuple[Label, ...] = concepts.labels
    predictors = admissible(concepts, kind)
    if predictors is None:
        if tolerance := kind.tolerance:  # Raising a value to the top of its lowest window keeps it in the others.
            values += tuple(to_label(label + tolerance) for label in concepts.labels if not isinstance(label, str))
        wanted: list[set[int]] = [set() for _ in range(concepts.n_points)]
        for x, y in set().union(*samples):
            for z in concepts.perturbations[x] if concepts.perturbations else (x,):
                wanted[z].add(y + len(values) - len(concepts.labels))
        choices = [sorted(labels) or [0] for labels in wanted]
        require_memory(math.prod(map(len, choices)) * (9 * len(samples) + 24 * len(choices)), "checking the weights")
        predictors = np.array(list(product(*choices)), np.int32)
    right, robust = accepts(concepts, kind, values), on_whole_neighbourhood(concepts, predictors)
    serves = np.ones((len(samples), len(predictors)), bool)
    for number, sample in enumerate(samples):
        checkpoint()
        for x, y in sample:
            serves[number] &= right[robust[:, x], y]
    return serves
