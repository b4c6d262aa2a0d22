"""Inflation: each example of a class becomes a block of examples of a binary class."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction

from samplecomp.classes.inflated import Tests, bare_table, by_tests, label_tests, threshold_tests
from samplecomp.core.concept_class import ConceptClass, Example, Sample
from samplecomp.core.labels import UNDEFINED, Label
from samplecomp.core.scheme import Predictor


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

    def __init__(self, concepts: ConceptClass, tests: Tests) -> None:
        _, self.values, self._outcomes = tests
        self.concepts, self.binary, self.width = concepts, by_tests(concepts, *tests), len(self.values)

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
        super().__init__(concepts, label_tests(concepts))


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
        super().__init__(concepts, threshold_tests(concepts, step))
        self.level = dict(zip(concepts.labels, self._outcomes.argmax(axis=1).tolist(), strict=True))
        """For each label, the index of the least grid value that is no smaller."""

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
        self.concepts, self.binary = concepts, bare_table(concepts)
        self._sets = concepts.perturbations or [(x,) for x in range(concepts.n_points)]
        self.width = max(map(len, self._sets), default=1)

    def block(self, x: int, label: Label) -> Sequence[Example]:
        return [(z, label) for z in self._sets[x]]

    def read_out(self, predictor: Predictor) -> Predictor:
        return tuple(self.concepts.labels[0] if label == UNDEFINED else label for label in predictor)


class ValuesAsLabels(ByPerturbation):
    """Theorem 4.8 reduces to a multiclass scheme, so `binary` is the class's own table and a block is its example."""

    dimension = "graph"
