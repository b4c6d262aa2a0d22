"""The check of weights on listed samples: together they weigh more than all the messages can serve."""

import math
from itertools import product

import numpy as np

from samplecomp.checking.clashes import read_samples
from samplecomp.checking.definitions import accepts, admissible, offered, on_whole_neighbourhood, require
from samplecomp.checking.reference import Message, Sample, messages_within
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.evidence import (
    Weights,
)
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label, to_label
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint, require_memory


def check_weights(concepts: ConceptClass, kind: Kind, evidence: Weights) -> None:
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
