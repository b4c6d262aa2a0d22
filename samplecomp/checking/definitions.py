"""The definitions, restated straight from the class's table, so that a fault in the search cannot hide in the check.

A sample is a set of examples that one concept offers. A scheme gives each message a predictor, so that every sample can
form a message whose predictor is right on all of the sample.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, islice

import numpy as np

from samplecomp.core.concept_class import ConceptClass, distinct_rows
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import VerificationError
from samplecomp.runtime.limits import checkpoint, require_memory

Example = tuple[int, int]
"""A column and a label index."""
_SEATS_AT_ONCE = 100_000


def require(holds: object, fault: str) -> None:
    if not holds:
        raise VerificationError(fault)


def fault_on(concepts: ConceptClass, sample: Sequence[tuple[int, Label]], before: str, after: str = "") -> Exception:
    written = ", ".join(f"({concepts.point_name(x)}, {label})" for x, label in sample)
    return VerificationError(f"{before} the sample {{{written}}}{after}", sample)


def is_right(concepts: ConceptClass, kind: Kind, predictor: Sequence[Label], x: int, label: Label) -> bool:
    """A predictor is right on an example if it says its label, within the tolerance, on all of U(x).

    `on_whole_neighbourhood` and `accepts` together say the same for whole arrays.
    """
    neighbourhood = concepts.perturbations[x] if concepts.perturbations else (x,)
    return all(close(predictor[z], label, kind.tolerance) for z in neighbourhood)


def on_whole_neighbourhood(concepts: ConceptClass, predictors: Array) -> Array:
    """`predictors`, with -1 at each x where one is not constant on U(x)."""
    if concepts.perturbations is None:
        return predictors
    constant = [
        (predictors[:, points] == predictors[:, [x]]).all(axis=1) for x, points in enumerate(concepts.perturbations)
    ]
    return np.where(np.array(constant, bool).T.reshape(predictors.shape), predictors, -1)


def offered(concepts: ConceptClass) -> Array:
    """For each concept and point, the label index of its example there, or -1."""
    return on_whole_neighbourhood(concepts, concepts.table)


def close(a: Label, b: Label, tolerance: Fraction) -> bool:
    if a == b or isinstance(a, str) or isinstance(b, str):
        return a == b
    return -tolerance <= a - b <= tolerance


def accepts(concepts: ConceptClass, kind: Kind, values: tuple[Label, ...]) -> Array:
    """`accepts[v, y]`: whether predicting value v is right on label y. Both end with an entry for -1, never right."""
    require_memory((len(values) + 1) * (len(concepts.labels) + 1), "comparing the labels")
    right = np.eye(len(values) + 1, len(concepts.labels) + 1, dtype=bool)
    right[-1] = right[:, -1] = False
    if tolerance := kind.tolerance:
        for v, value in enumerate(values):
            checkpoint()
            right[v, :-1] = [close(value, label, tolerance) for label in concepts.labels]
    return right


def exclude(concepts: ConceptClass, kind: Kind, first: Example, second: Example) -> bool:
    """Whether no predictor is right on both examples."""
    (x, a), (z, b) = first, second
    if a == b:
        return False
    if concepts.perturbations is not None:
        return not set(concepts.perturbations[x]).isdisjoint(concepts.perturbations[z])
    return x == z and not close(concepts.labels[a], concepts.labels[b], 2 * kind.tolerance)


def slots(concepts: ConceptClass, kind: Kind, kept: int, size: int) -> int:
    """How many useful messages one set of `kept` examples has.

    With one per concept, a kept set already serves every sample around it. A stable labelled scheme uses only one:
    the message of the kept set itself.
    """
    if kept > size:
        return 0
    if kind.stable and kind.labelled:
        return 1
    total = 0
    for length in range(kept, size + 1 if kind.repeats and kept else kept + 1):
        strings = sum(2**bits for bits in range(min(size - length, 64) + 1)) if kind.count_bits else 2**kind.bits
        total += strings * (_sequences(kept, length) if kind.ordered else 1)
        if total >= concepts.n_concepts:
            return concepts.n_concepts
    return total


def _sequences(kept: int, length: int) -> int:
    """How many sequences of this length use each of `kept` examples: all, less those that miss one, and so on."""
    if length == kept:
        return math.factorial(kept)
    return int(sum((-1) ** missed * math.comb(kept, missed) * (kept - missed) ** length for missed in range(kept + 1)))


def votes(concepts: ConceptClass, voters: int) -> Array:
    """Every majority vote of exactly `voters` rows, with ties to the first label."""
    require_memory(
        math.comb(concepts.n_concepts + voters - 1, voters) * (100 + 8 * voters + 9 * concepts.n_points), "the votes"
    )
    panels, found = combinations_with_replacement(range(concepts.n_concepts), voters), []
    while batch := list(islice(panels, 1 + _SEATS_AT_ONCE // voters)):
        checkpoint()
        ones = sum(concepts.table[seat].astype(np.int32) for seat in np.array(batch).T)
        found.append(distinct_rows(np.array(2 * ones > voters, np.int8)))
    return distinct_rows(np.concatenate(found))


def admissible(concepts: ConceptClass, kind: Kind) -> Array | None:
    """The predictors that the kind allows, or None if it allows all."""
    if kind.majority:
        return distinct_rows(np.concatenate([votes(concepts, voters) for voters in range(1, kind.majority + 1)]))
    return concepts.table if kind.proper else None
