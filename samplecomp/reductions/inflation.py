"""Inflation: each example of a class becomes a block of examples of a binary class."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from samplecomp.core.concept_class import ConceptClass, Example, Sample
from samplecomp.core.labels import UNDEFINED, Label, to_label
from samplecomp.core.scheme import Predictor
from samplecomp.reductions.goal import require_unit_labels
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import require_memory

MOST_BINARY_POINTS = 20_000


class Inflation(ABC):
    """`binary` is the inflated class, and no block has over `width` examples.

    `dimension` names the dimension of `concepts` that bounds the VC dimension of `binary`.
    """

    concepts: ConceptClass
    binary: ConceptClass
    width: int
    dimension: str

    @abstractmethod
    def block(self, x: int, label: Label) -> Sequence[Example]:
        """The binary examples that the example (x, label) stands for."""

    @abstractmethod
    def read_out(self, predictor: Predictor) -> Predictor:
        """The predictor that a binary predictor stands for."""

    def inflate(self, sample: Sample) -> Sample:
        """The union of the blocks of a sample, in column order."""
        return tuple(sorted({example for x, label in sample for example in self.block(x, label)}))


class _ByTests(Inflation):
    """Column `x * len(values) + i` holds the outcome of a test of c(x) against `values[i]`."""

    def __init__(self, concepts: ConceptClass, values: Sequence[Label], test: str, outcomes: Array) -> None:
        self.concepts, self.values, self.width = concepts, values, len(values)
        n_points = concepts.n_points * len(values)
        require_memory(4 * n_points * concepts.n_concepts, "the inflated class")
        undefined = np.full((1, len(values)), -1, np.int8)
        table = np.vstack([outcomes, undefined])[concepts.table].reshape(concepts.n_concepts, n_points)
        names = [f"{concepts.point_name(x)}{test}{value}" for x in range(concepts.n_points) for value in values]
        distinct = names if len(set(names)) == len(names) else None
        self.binary = ConceptClass(table, point_names=distinct, name=f"inflated({concepts.name})")
        self._outcomes = outcomes

    def block(self, x: int, label: Label) -> Sequence[Example]:
        return list(enumerate(self._outcomes[self.concepts.label_index[label]].tolist(), x * len(self.values)))

    def read_out(self, predictor: Predictor) -> Predictor:
        """The first value whose test passes. Away from the sample none may, and then it is the last."""
        step = len(self.values)
        blocks = (predictor[start : start + step] for start in range(0, len(predictor), step))
        return tuple(self.values[block.index(1) if 1 in block else -1] for block in blocks)


class ByLabel(_ByTests):
    """Equation 2: the tests c(x) = y. The VC dimension of `binary` is the graph dimension.

    >>> ByLabel(ConceptClass.from_rows(["ab", "cc"])).binary.rows()
    [(1, 0, 0, 0, 1, 0), (0, 0, 1, 0, 0, 1)]
    """

    dimension = "graph"

    def __init__(self, concepts: ConceptClass) -> None:
        _require_few(concepts, len(concepts.labels))
        super().__init__(concepts, concepts.labels, "=", np.eye(len(concepts.labels), dtype=np.int8))


class PositiveOnly(ByLabel):
    """Theorem 3.5: only the test that passes. It needs predictors that pass at most one test per point."""

    def __init__(self, concepts: ConceptClass) -> None:
        super().__init__(concepts)
        self.width = 1

    def block(self, x: int, label: Label) -> Sequence[Example]:
        return [(x * len(self.values) + self.concepts.label_index[label], 1)]


class ByThreshold(_ByTests):
    """Section 4: the tests c(x) <= t, for t a multiple of `step` or 1. At step 0, t runs over the class's labels.

    The VC dimension of `binary` is at most the pseudo-dimension, and equal to it when the labels are on the grid.

    >>> ByThreshold(ConceptClass.from_rows([[0], [0.5]]), Fraction(2, 5)).binary.rows()
    [(1, 1, 1, 1), (0, 0, 1, 1)]
    """

    dimension = "pseudo"

    def __init__(self, concepts: ConceptClass, step: Fraction) -> None:
        _require_few(concepts, math.ceil(1 / step) + 1 if step else len(concepts.labels))
        grid = concepts.labels
        if step:
            require_unit_labels(concepts)
            grid = (*(to_label(i * step) for i in range(math.ceil(1 / step))), 1)
        self.level = {label: bisect_left(grid, label) for label in concepts.labels}
        """For each label, the index of the least grid value that is no smaller."""
        outcomes = np.arange(len(grid)) >= np.array(list(self.level.values()))[:, None]
        super().__init__(concepts, grid, "<=", outcomes.astype(np.int8))

    def block_at(self, x: int, level: int) -> Sequence[Example]:
        """The block of the labels that round up to the grid value with this index."""
        return [(x * len(self.values) + i, int(i >= level)) for i in range(len(self.values))]


class BoundaryOnly(ByThreshold):
    """Theorem 4.4: the first test that passes, and the one before. It needs predictors that are monotone in t."""

    def __init__(self, concepts: ConceptClass, step: Fraction) -> None:
        super().__init__(concepts, step)
        self.width = 2

    def block(self, x: int, label: Label) -> Sequence[Example]:
        column = x * len(self.values) + self.level[label]
        return [(column, 1), (column - 1, 0)] if self.level[label] else [(column, 1)]


class Midpoint(ByThreshold):
    """The case that Theorem 4.2 lacks: when 2^-p <= epsilon, predicting 1/2 needs no example at all."""

    def block(self, x: int, label: Label) -> Sequence[Example]:
        return []

    def read_out(self, predictor: Predictor) -> Predictor:
        return (Fraction(1, 2),) * self.concepts.n_points


class ByPerturbation(Inflation):
    """Section 5: an example stands for its label on all of U(x), and `binary` is the same table without the sets."""

    dimension = "vc"

    def __init__(self, concepts: ConceptClass) -> None:
        self.concepts = concepts
        self.binary = ConceptClass(
            concepts.table, concepts.labels, point_names=concepts.point_names, name=f"table({concepts.name})"
        )
        self._sets = concepts.perturbations or [(x,) for x in range(concepts.n_points)]
        self.width = max(map(len, self._sets), default=1)

    def block(self, x: int, label: Label) -> Sequence[Example]:
        return [(z, label) for z in self._sets[x]]

    def read_out(self, predictor: Predictor) -> Predictor:
        return tuple(self.concepts.labels[0] if label == UNDEFINED else label for label in predictor)


class ValuesAsLabels(ByPerturbation):
    """Theorem 4.8 reduces to a multiclass scheme, so `binary` is the class's own table and a block is its example."""

    dimension = "graph"


def _require_few(concepts: ConceptClass, per_point: int) -> None:
    if max(concepts.n_points, 1) * per_point > MOST_BINARY_POINTS:
        raise TooLargeError(f"inflating {concepts.name} would give over {MOST_BINARY_POINTS:,} points, the limit")
