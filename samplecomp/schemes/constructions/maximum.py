"""An unlabelled scheme of size VC for maximum classes, with or without corners.

A representation map gives each concept its own set of at most VC points, so that any two concepts differ somewhere on
the union of their sets. Every sample then has exactly one consistent concept whose set it contains. So the scheme is
proper and stable too. Concepts and sets of points are integers here, with bit x for point x.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from samplecomp.classes.dimensions.structure import is_maximum
from samplecomp.core.concept_class import ConceptClass, Sample
from samplecomp.core.kind import Kind
from samplecomp.core.scheme import Message, Predictor, Recipe
from samplecomp.core.table import ListingScheme, Served, TableScheme
from samplecomp.runtime.bitsets import members, pack, unpack
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.limits import checkpoint


class Representation(ListingScheme):
    """Sends the set of the one concept that agrees with the sample and whose set lies inside it."""

    def __init__(self, concepts: ConceptClass) -> None:
        if not is_maximum(concepts):
            raise InputError(f"{concepts.name} is not a maximum class")
        self.concepts, self.recipe = concepts, Recipe("maximum", {})
        self.kind = Kind(labelled=False, proper=True, stable=True)
        rows = pack(concepts.table > 0)
        sets = _representation_map(set(rows), concepts.n_points)
        self._sets = [sets[row] for row in rows]
        self._row_of = {points: row for row, points in enumerate(self._sets)}
        self.size = max(map(int.bit_count, self._sets))

    def encode(self, sample: Sample) -> Message:
        unsampled = ~sum(1 << x for x, _ in sample)
        candidates = (self._sets[row] for row in np.flatnonzero(self.concepts.consistent(sample)).tolist())
        return Message(tuple(members(next(points for points in candidates if not points & unsampled))))

    def decode(self, message: Message) -> Predictor:
        row = self._row_of.get(sum(1 << x for x in set(message.kept)))
        if row is None:
            raise InputError("this scheme never sends that message")
        return tuple(self.concepts.labels[label] for label in self.concepts.table[row].tolist())

    def list_messages(self, most_rows: int, stable: bool) -> TableScheme:
        n_rows = len(self._sets)
        if n_rows > most_rows:
            raise TooLargeError(f"the scheme has {n_rows:,} messages, over the limit of {most_rows:,}")
        padded = [[*members(points), *[-1] * (self.size - points.bit_count())] for points in self._sets]
        kept, predicts = np.array(padded, np.int32), self.concepts.table.astype(np.int32)
        served = Served(np.arange(n_rows), predicts) if stable else None
        kind = replace(self.kind, stable=stable)
        return TableScheme(self.concepts, kind, kept, None, [""] * n_rows, predicts, self.concepts.labels, served)


def _representation_map(concepts: set[int], n_points: int) -> dict[int, int]:
    """For a maximum class on the points below `n_points`.

    Dropping the last point x leaves a maximum class, and inside it the reduction: the concepts that had both labels at
    x, a maximum class of one dimension less. Its map comes by recursion and is extended to the rest. Of the two
    concepts over a concept of the reduction, the one with a 1 at x adds x to its set.
    """
    if len(concepts) == 1:
        return dict.fromkeys(concepts, 0)
    bit = 1 << (n_points - 1)
    reduction = _reduction(concepts, bit)
    sets = _representation_map(reduction, n_points - 1)
    if 2 * len(reduction) < len(concepts):
        dimension = max(map(int.bit_count, sets.values())) + 1
        sets |= _sources({concept & ~bit for concept in concepts}, reduction, n_points - 1, dimension)
    return {
        concept: sets[concept & ~bit] | (concept & bit if concept & ~bit in reduction else 0) for concept in concepts
    }


def _reduction(concepts: set[int], bit: int) -> set[int]:
    checkpoint()
    return {concept for concept in concepts if not concept & bit and concept | bit in concepts}


def _sources(concepts: set[int], inner: set[int], n_points: int, dimension: int) -> dict[int, int]:
    """The sets of the concepts outside `inner`, a maximum subclass of one dimension less.

    Each set of `dimension` points carries one cube of concepts, and `inner` misses one labelling of that set. The set
    goes to the corner of the cube with that labelling.
    """
    ones = pack(np.array([unpack(concept, n_points) for concept in inner]).T)
    sets = {}
    for points, corner in _cubes(concepts, 0, n_points, dimension):
        labellings = [(corner, (1 << len(inner)) - 1)]
        for x in members(points):
            labellings = [
                pair
                for source, rows in labellings
                for pair in ((source, rows & ~ones[x]), (source | 1 << x, rows & ones[x]))
            ]
        sets[next(source for source, rows in labellings if not rows)] = points
    return sets


def _cubes(corners: set[int], points: int, below: int, missing: int) -> Iterator[tuple[int, int]]:
    """Each way to add `missing` points under `below` to `points`, with the least corner of the cube that they carry."""
    if not missing:
        yield points, min(corners)
        return
    for x in range(missing - 1, below):
        yield from _cubes(_reduction(corners, 1 << x), points | 1 << x, x, missing - 1)
