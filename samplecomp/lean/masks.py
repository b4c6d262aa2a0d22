"""Sets of examples as the Lean checkers hold them: bit `x * m + y` of a mask is the label index y at point x."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.evidence import SampleRef
from samplecomp.core.example_index import slices
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import members, pack
from samplecomp.runtime.limits import require_memory

_CELLS_PER_CHUNK = 1 << 22
_BYTES_PER_BIT = 2
"""A mask is also written out, a few times over, as text."""


def mask_of(examples: Iterable[int]) -> int:
    return sum(1 << example for example in examples)


def singles(mask: int) -> list[int]:
    """A mask for each example."""
    return [1 << example for example in members(mask)]


def moved(mask: int, image: Sequence[int]) -> int:
    return mask_of(image[example] for example in members(mask))


class Range(NamedTuple):
    """The samples that hold `kept` and lie inside `allows` may keep `kept`, which decodes to `predicts`."""

    kept: int
    allows: int
    predicts: int


class Layout(NamedTuple):
    """n points and m labels, and whether messages show their labels."""

    n: int
    m: int
    labelled: bool

    def masks(self, table: Array) -> list[int]:
        """A mask for each row of label indices. A -1 gives no example."""
        require_memory(len(table) * self.n * self.m * _BYTES_PER_BIT, "the data for Lean")
        found = []
        for some in slices(len(table), _CELLS_PER_CHUNK // (self.n * self.m + 1)):
            rows = table[some]
            found += pack((rows[:, :, None] == np.arange(self.m)).reshape(len(rows), self.n * self.m))
        return found

    def at(self, points: Iterable[int]) -> int:
        """All examples at these points."""
        return sum(((1 << self.m) - 1) << x * self.m for x in points)

    def shown(self, kept: int) -> int:
        """The message for these examples. Without labels, each is shown with the label 0."""
        return kept if self.labelled else mask_of(example - example % self.m for example in members(kept))

    def messages(self, sample: int, size: int) -> list[int]:
        """Those that a sample can form, in the order in which Lean lists them."""
        found = [0]
        for example in reversed(singles(self.shown(sample))):
            found += [message | example for message in found if message.bit_count() < size]
        return found


class Subject:
    """The class that evidence speaks of. Its points are the `columns` of the whole class, and masks go by those."""

    def __init__(self, concepts: ConceptClass, columns: Iterable[int], layout: Layout) -> None:
        self.concepts, self.columns, self.layout = concepts, list(columns), layout

    def masks(self, table: Array) -> list[int]:
        whole = np.full((len(table), self.layout.n), -1, table.dtype)
        whole[:, self.columns] = table
        return self.layout.masks(whole)

    def read(self, rows: Iterable[int], points: Iterable[int]) -> list[int]:
        """The samples of these concepts on these points."""
        window = self.layout.at(self.columns[x] for x in points)
        return [concept & window for concept in self.masks(self.concepts.table[list(rows)])]

    def samples(self, references: Iterable[SampleRef]) -> list[int]:
        return [self.read([reference.concept], reference.points)[0] for reference in references]
