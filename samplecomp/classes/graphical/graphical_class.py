"""The concept class that a graphical model induces."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from samplecomp.classes.graphical.distributions import Distributions, inducing
from samplecomp.classes.graphical.enumeration import can_list, list_concepts
from samplecomp.classes.graphical.model import Binomial, GraphicalModel, ValueCounts
from samplecomp.classes.graphical.separator import separable
from samplecomp.core.concept_class import ConceptClass, Example, Sample
from samplecomp.core.labels import to_label
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError, TooLargeError

MOST_POINTS = 2**20


class GraphicalClass(ConceptClass):
    """The concepts [P(x) >= Q(x)], for positive distributions P and Q of a graphical model.

    It takes a `GraphicalModel` or the arguments of one. A point is a column, a tuple of values, or a name such as
    `x012` (`x0_1_12` once a variable has over ten values). The concepts are listed only when `table` is read.

    >>> pair = GraphicalClass([2, 3])
    >>> pair.known_vc, pair.n_concepts, "110011" in pair
    (4, 45, False)
    """

    is_partial = False

    def __init__(self, value_counts: ValueCounts | GraphicalModel, graph: Any = (), *, name: str | None = None) -> None:
        model = value_counts if isinstance(value_counts, GraphicalModel) else GraphicalModel(value_counts, graph)
        if model.n_points > MOST_POINTS:
            raise TooLargeError(
                f"{name or model.spec:.80} has over {MOST_POINTS:,} points, the limit for a class; "
                "`samplecomp model` still gives its VC dimension"
            )
        self.model = model
        self.spec = model.spec
        self.rank = model.rank
        self.known_vc = model.vc
        self.listable = can_list(model)
        separator = "_" if max(model.value_counts) > 10 else ""
        written = [[str(value) for value in range(count)] for count in model.value_counts]
        names = ["x" + separator.join(values) for values in product(*written)]
        self._describe(model.n_points, (0, 1), names, None, name or model.spec)

    @cached_property
    def table(self) -> Array:
        if not self.listable:
            raise TooLargeError(f"{self.name} has too many concepts to list; its ugm- constructions need no list")
        table = list_concepts(self.model)
        table.flags.writeable = False
        return table

    @cached_property
    def _column_of(self) -> dict[str, int]:
        return {name: x for x, name in enumerate(self.point_names or ())}

    def column(self, point: Any) -> int:
        if isinstance(point, str) and point in self._column_of:
            return self._column_of[point]
        if isinstance(point, tuple | list):
            counts = self.model.value_counts
            if len(point) != len(counts) or any(v not in range(k) for v, k in zip(point, counts, strict=True)):
                raise InputError(f"{self.name} has no point {point!r:.60}: its value counts are {counts}")
            return sum(int(value) * stride for value, stride in zip(point, self.model.strides, strict=True))
        # The base class searches the names one by one, which a sample of column numbers need not pay for.
        return super().column(
            int(point) if isinstance(point, str) and point[:9].isdecimal() and not point[9:] else point
        )

    def shattered_set(self) -> tuple[int, ...]:
        """`known_vc` columns that the class shatters."""
        return tuple(self.model.basis()[: self.known_vc].tolist())

    def realizes(self, sample: Sample) -> bool:
        if any(label not in self.label_index for _, label in sample):
            return False
        return self._realizes(*as_arrays(sample))

    def _realizes(self, columns: Array, labels: Array) -> bool:
        if not labels.any():  # Every concept with a single 1 is in the class, and the one with none is not.
            return len(np.unique(columns)) < self.n_points
        return separable(self.model, columns, labels)

    def __contains__(self, concept: Iterable[object]) -> bool:
        """Whether a row of labels, such as "0110", is a concept."""
        return self._realizes(np.arange(self.n_points), self._row(concept))

    def _row(self, concept: Iterable[object]) -> Array:
        try:
            cells = list(concept)
            meant = {cell: to_label(cell) for cell in dict.fromkeys(cells)}
        except TypeError:
            raise InputError(f"a concept is a row of labels, and {concept!r:.60} is not") from None
        if len(cells) != self.n_points:
            raise InputError(f"a concept of {self.name} has {self.n_points} labels, not {len(cells)}")
        for label in meant.values():
            if label not in self.label_index:
                raise InputError(f"{self.name} has no label {label!s:.60}: its labels are 0 and 1")
        return np.array([meant[cell] for cell in cells], np.int64)

    def binomials(self) -> Iterator[Binomial]:
        return self.model.binomials()

    def distributions(self, concept: Iterable[object]) -> Distributions:
        """Rational P and Q in the model with P(x) >= Q(x) exactly where the concept is 1."""
        row = self._row(concept)
        if not self._realizes(np.arange(self.n_points), row):
            raise InputError(f"that row is not a concept of {self.name}, so no P and Q induce it")
        return inducing(self.model, row)

    def __repr__(self) -> str:
        return f"<GraphicalClass {self.name}: {self.n_points} points, VC dimension {self.known_vc}>"


def as_arrays(examples: Iterable[Example]) -> tuple[Array, Array]:
    """The columns and the 0/1 labels."""
    columns, labels = np.array(list(examples), np.int64).reshape(-1, 2).T
    return columns, labels
