"""Samples on the same points that exclude each other, and the messages open to them."""

import math

import numpy as np

from samplecomp.checking.definitions import exclude, offered, require, slots
from samplecomp.checking.kernels.patterns import count_labellings
from samplecomp.core.concept_class import ConceptClass, first_occurrences
from samplecomp.core.evidence import Clash
from samplecomp.core.kind import Kind
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint


def read_samples(concepts: ConceptClass, examples: Array, rows: tuple[int, ...], points: tuple[int, ...]) -> Array:
    """The label indices that these concepts offer on these points."""
    require(rows and 0 <= min(rows) <= max(rows) < len(examples), "the evidence names a concept outside the class")
    require(all(0 <= x < concepts.n_points for x in points), "the evidence names a point outside the class")
    require(list(points) == sorted(set(points)), "the evidence repeats a point, or lists points out of order")
    samples: Array = examples[list(rows)][:, list(points)]
    require((samples >= 0).all(), "the evidence uses an example that its concept does not offer")
    return samples


def clashing_samples(concepts: ConceptClass, kind: Kind, clash: Clash) -> Array:
    """The samples of a clash, once it is checked that no predictor is right on two."""
    samples = read_samples(concepts, offered(concepts), clash.concepts, clash.points)
    fault = "one predictor is right on two samples that the evidence says exclude each other"
    require(len(first_occurrences(samples)) == len(samples), fault)
    if kind.tolerance:
        apart = np.eye(len(samples), dtype=bool)
        for column in samples.T:
            checkpoint()
            labels, position = np.unique(column, return_inverse=True)
            far = np.array([[exclude(concepts, kind, (0, a), (0, b)) for a in labels] for b in labels])
            apart |= far[np.ix_(position, position)]
        require(apart.all(), fault)
    return samples


def count_messages(concepts: ConceptClass, kind: Kind, samples: Array, size: int) -> int:
    """How many messages of a scheme of this size lie inside one of the samples; exact if not above their number."""
    width = samples.shape[1]
    kept_sets = [math.comb(width, kept) for kept in range(min(size, width) + 1)]
    # Each kept set is a message, so past this there are too many, and no need to walk them all.
    if kind.labelled and sum(kept_sets) <= len(samples):
        kept_sets = count_labellings(samples, len(concepts.labels), min(size, width))
    return sum(count * slots(concepts, kind, kept, size) for kept, count in enumerate(kept_sets))
