"""One measurement to take: a class, a kind, a method, a seed and the limits."""

import hashlib
import pickle
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from samplecomp.classes import operations
from samplecomp.classes.families.seeded import generator
from samplecomp.classes.graphical import GraphicalClass
from samplecomp.classes.symmetry.relabellings import Symmetry, symmetry_of
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind

_ABSOLUTE_FOLDER = re.compile(r"(?<![\w.])/(?:[^/,()\n]+/)+")


def without_folders(text: str) -> str:
    """Records get published, so they must not show where a file was.

    >>> without_folders("product(/data/my classes/a.txt, b/c.txt)")
    'product(a.txt, b/c.txt)'
    """
    return _ABSOLUTE_FOLDER.sub("", text)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Subject:
    """A class, frozen as it was loaded, so that no run profits from what an earlier one worked out about it."""

    digest: str
    n_points: int
    setting: str
    pickled: bytes

    @classmethod
    def of(cls, concepts: ConceptClass) -> Self:
        pickled = pickle.dumps(concepts, protocol=5)  # Older protocols make arrays writeable, a new type to numba.
        table = concepts.spec if isinstance(concepts, GraphicalClass) else concepts.table.tobytes()
        digest = _digest(table, concepts.n_points, concepts.labels, concepts.perturbations, concepts.point_names)
        traits = {"robust": concepts.is_robust, "partial": concepts.is_partial, "multiclass": not concepts.is_binary}
        setting = " ".join(trait for trait, present in traits.items() if present) or "binary"
        return cls(digest, concepts.n_points, setting, pickled)


@dataclass(frozen=True)
class Case:
    name: str
    note: str
    subject: Subject
    kind: Kind
    method: str
    seed: int
    time_limit: float
    memory_mb: int
    repeats: int
    shuffle: bool

    @property
    def key(self) -> str:
        """A digest of what the measurement depends on. The name and the note are not part of it."""
        limits = (self.time_limit, self.memory_mb, self.repeats)
        return _digest(self.subject.digest, str(self.kind), self.method, self.seed, self.shuffle, limits)

    def fresh_class(self) -> ConceptClass:
        concepts: ConceptClass = pickle.loads(self.subject.pickled)
        if self.shuffle and symmetry_of(self.kind) >= Symmetry.POINTS:
            concepts = self._shuffled(concepts)
        concepts.name = self.name
        return concepts

    def _shuffled(self, concepts: ConceptClass) -> ConceptClass:
        """The bare table with its points permuted, and flipped where that cannot change the least size."""
        random, n = generator(self.seed), concepts.n_points
        concepts = operations.permute(concepts, random.permutation(n).tolist())
        if len(concepts.labels) != 2 or concepts.is_robust or symmetry_of(self.kind) < Symmetry.REVERSAL:
            return concepts
        return operations.flip(concepts, np.flatnonzero(random.randint(2, size=n)).tolist())
