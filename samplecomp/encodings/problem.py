"""The one problem that every setting lowers to."""

import math
from fractions import Fraction
from functools import cached_property
from itertools import product

import numpy as np

from samplecomp.core.concept_class import ConceptClass, distinct_rows, first_occurrences
from samplecomp.core.kind import BY_EXAMPLE, Kind
from samplecomp.core.labels import Label, to_label
from samplecomp.core.question import Question
from samplecomp.encodings.slots import count_slots
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint, require_memory


class Problem(Question):
    """A question in digits.

    Digit d at point x stands for the label `choices[x, d]`. A sample is a digit per point, or -1 where it has no
    example, and so is a predictor. A predictor is right on the example (x, d) when its digit lies between
    `least[x, d]` and `most[x, d]` at every point of `neighbours[x]`.
    """

    def __init__(self, concepts: ConceptClass, kind: Kind) -> None:
        super().__init__(concepts, kind)
        self.require_within(BY_EXAMPLE, "the encoding")
        self.n_points, self.longest = concepts.n_points, kind.longest_sample(concepts.n_points)
        self.neighbours = concepts.perturbations or tuple((x,) for x in range(self.n_points))
        self.choices, self.rows = _digits(concepts)
        self.radix = self.choices.shape[1]
        self.maximal, self.origins = self.rows, np.arange(len(self.rows))
        if concepts.is_robust:
            self.origins = first_occurrences(concepts.example_table)
            self.maximal = concepts.example_table[self.origins].astype(np.int32)
        self.restricted = kind.proper or kind.majority is not None
        # A free predictor needs only the top of each label's window, so its digit d means that label plus epsilon.
        self.shift = Fraction(0) if self.restricted else kind.tolerance
        self.least, self.most = self._windows()

    def _windows(self) -> tuple[Array, Array]:
        least = np.empty((self.n_points, self.radix), np.int32)
        least[:] = np.arange(self.radix)
        most = least.copy()
        if self.kind.tolerance:
            first, last = self.labels_near([Fraction(label) - self.shift for label in self.concepts.labels])
            for x, choices in enumerate(self.choices):
                labels = choices[choices >= 0]
                least[x, : len(labels)] = np.searchsorted(labels, first[labels])
                most[x, : len(labels)] = np.searchsorted(labels, last[labels], side="right") - 1
        return least, most

    @cached_property
    def padded_neighbours(self) -> Array:
        """`neighbours` as an array, where a short row repeats its points."""
        widest = max(map(len, self.neighbours), default=1)
        return np.array([(points * widest)[:widest] for points in self.neighbours], np.int32).reshape(-1, widest)

    @cached_property
    def offered(self) -> Array:
        """Whether (x, d) is an example."""
        offered = np.zeros((self.n_points, self.radix + 1), bool)
        offered[np.arange(self.n_points), self.maximal] = True
        return offered[:, :-1]

    @cached_property
    def admissible(self) -> Array:
        """The predictors that a proper or majority scheme may use."""
        found, tallies = [self.rows], self.rows
        for voters in range(2, (self.kind.majority or 1) + 1):
            checkpoint()
            require_memory(len(tallies) * self.rows.nbytes * 30, f"listing the votes of {voters} rows")
            tallies = distinct_rows(
                (tallies[:, None] + self.rows).reshape(len(tallies) * len(self.rows), self.n_points)
            )
            found = [distinct_rows(np.concatenate([*found, (2 * tallies > voters).astype(np.int32)]))]
            if len(found[0]) == 2 ** int(np.ptp(self.rows, axis=0).sum()):
                break
        return found[0]

    @property
    def n_predictors(self) -> int:
        """The length of `predictors()`, to test before listing them."""
        return len(self.admissible) if self.restricted else math.prod((self.choices >= 0).sum(axis=1).tolist())

    def predictors(self) -> Array:
        """Every predictor that the kind allows."""
        if self.restricted:
            return self.admissible
        return np.array(list(product(*map(range, (self.choices >= 0).sum(axis=1)))), np.int32)

    def right_on(self, predictors: Array) -> Array:
        """`right[p, x, d]`: whether predictor p is right on the example (x, d)."""
        require_memory(3 * predictors.size * self.radix, "comparing the predictors with the labels")
        digits = self.concepts.where_constant(predictors)[:, :, None]
        return np.asarray((self.least <= digits) & (digits <= self.most))

    def slots(self, size: int) -> Array:
        """For each number of kept examples, how many messages with that kept set are worth having.

        One per concept already serves every sample. A stable labelled scheme sends the kept set's own message.
        """
        most = 1 if self.kind.stable and self.kind.labelled else self.concepts.n_concepts
        return np.array([min(count_slots(self.kind, kept, size), most) for kept in range(min(size, self.longest) + 1)])

    @property
    def largest_size(self) -> int:
        """If any size is enough, this one is."""
        if self.kind.count_bits:
            return self.longest + math.ceil(math.log2(len(self.rows)))
        return self.longest + len(self.rows) * self.kind.repeats

    def labels_of(self, digits: Array) -> Array:
        """The label indices of samples or predictors, keeping -1."""
        return np.where(digits < 0, -1, self.choices[np.arange(self.n_points), digits])

    @cached_property
    def values(self) -> tuple[tuple[Label, ...], Array]:
        """The values that a scheme's table names, and for each label index, then -1, the value predicted for it."""
        index = dict(self.concepts.label_index)
        shifted = [to_label(Fraction(y) + self.shift) if self.shift else y for y in self.concepts.labels]
        positions = [index.setdefault(value, len(index)) for value in shifted]
        return tuple(index), np.array([*positions, -1], np.int32)


def _digits(concepts: ConceptClass) -> tuple[Array, Array]:
    """The label of each digit at each point, padded with -1, and the table in digits."""
    table = concepts.table.astype(np.int32)
    if concepts.is_binary or concepts.is_robust:  # Across a perturbation set, a digit must mean one label.
        choices = np.empty((concepts.n_points, len(concepts.labels)), np.int32)
        choices[:] = np.arange(len(concepts.labels))
        return choices, table
    used = [np.unique(column[column >= 0]) for column in table.T]
    choices = np.full((concepts.n_points, max([1, *map(len, used)])), -1, np.int32)
    choices[:, 0] = 0
    for x, labels in enumerate(used):
        choices[x, : len(labels)] = labels
        table[:, x] = np.where(table[:, x] < 0, -1, np.searchsorted(labels, table[:, x]))
    return choices, table
