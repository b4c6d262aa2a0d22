"""Samples on the same points that exclude each other, and the messages open to them."""

import math

import numpy as np

from samplecomp.checking.definitions import exclude, offered, require, slots
from samplecomp.core.concept_class import ConceptClass, first_occurrences
from samplecomp.core.evidence import Clash
from samplecomp.core.kind import Kind
from samplecomp.runtime.bits import Array
from samplecomp.runtime.jit import Kernel
from samplecomp.runtime.limits import checkpoint

_STEPS_PER_CALL = 100_000_000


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
        columns, counts = np.ascontiguousarray(samples.T, np.int32), np.zeros(len(kept_sets), np.int64)
        pattern, last = np.zeros((len(counts), len(samples)), np.int32), np.full(len(counts), -1, np.int64)
        distinct, depth = np.ones(len(counts), np.int64), 0
        while depth >= 0:
            checkpoint()
            walk = _count_patterns.sized(sum(kept_sets) * len(samples))
            depth = int(walk(columns, len(concepts.labels), counts, pattern, last, distinct, depth))
        kept_sets = counts.tolist()
    return sum(count * slots(concepts, kind, kept, size) for kept, count in enumerate(kept_sets))


@Kernel
def _count_patterns(
    columns: Array, n_labels: int, counts: Array, pattern: Array, last: Array, distinct: Array, depth: int
) -> int:
    """Add to `counts[j]` the distinct labellings of each set of j columns, walking the sets depth first.

    At each depth, `last` is the column added last, and `pattern` numbers the samples' `distinct` labellings so far.
    Returns the depth to go on from after a slice of the walk, or -1 at its end.
    """
    width, n_samples = columns.shape
    number = np.empty(n_samples * n_labels, np.int32)
    counts[0] = 1
    steps = 0
    while depth >= 0 and steps < _STEPS_PER_CALL:
        if depth + 1 == len(counts) or last[depth] + 1 == width:
            depth -= 1
            continue
        last[depth] += 1
        number[: distinct[depth] * n_labels] = -1
        found = 0
        for sample in range(n_samples):
            key = pattern[depth, sample] * n_labels + columns[last[depth], sample]
            if number[key] < 0:
                number[key] = found
                found += 1
            pattern[depth + 1, sample] = number[key]
        depth += 1
        last[depth], distinct[depth] = last[depth - 1], found
        counts[depth] += found
        steps += n_samples
    return depth
