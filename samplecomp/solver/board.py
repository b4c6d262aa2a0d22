"""What the attacks on one problem share."""

import random
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from samplecomp.core.concept_class import first_occurrences
from samplecomp.core.evidence import Clash, Evidence, SampleRef
from samplecomp.core.scheme import Scheme
from samplecomp.encodings.diagram import Diagram
from samplecomp.encodings.messages import Messages
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.solver.group import Group
from samplecomp.solver.symmetry import automorphisms

MOST_SEARCHED_POINTS = 64
_MOST_COUNTED_POINTS = 22


class Found(NamedTuple):
    scheme: Scheme
    method: str


Attack = Iterator[float | Found | Evidence]
"""Yields what it finds, unverified, and after each short slice its cost.

A cost is an estimate in microseconds from counted steps, never from a clock, so a seed fixes the whole run.
"""


class Board:
    def __init__(self, problem: Problem, seed: int, named_group: Group | None = None) -> None:
        self.problem, self.seed, self.named_group = problem, seed, named_group
        self.hardest: dict[int, Callable[[int], Array]] = {}
        """By size: a source of the samples that the local search has found hardest so far."""
        self._messages: dict[int, Messages] = {}

    def rng(self, purpose: str) -> random.Random:
        return random.Random(f"{self.seed} {purpose}")

    @cached_property
    def diagram(self) -> Diagram | None:
        return Diagram.of(self.problem.maximal, self.problem.radix) if self.problem.n_points < 32 else None

    @cached_property
    def traces(self) -> Array | None:
        """For each set of points, as a bit mask, its number of samples. None if there are too many sets."""
        if self.problem.n_points > _MOST_COUNTED_POINTS or self.diagram is None:
            return None
        return self.diagram.traces()

    @cached_property
    def automorphisms(self) -> list[Array]:
        return automorphisms(self.problem)

    def messages(self, size: int) -> Messages:
        if size not in self._messages:
            problem = self.problem
            self._messages[size] = Messages(problem.maximal, problem.radix, problem.kind.labelled, problem.slots(size))
        return self._messages[size]

    def rows_on(self, points: list[int]) -> Array:
        """One maximal sample for each distinct sample whose domain is exactly `points`."""
        columns = self.problem.maximal[:, points]
        defined = np.flatnonzero((columns >= 0).all(axis=1))
        return np.array(defined[first_occurrences(columns[defined])])

    def clash(self, points: list[int], rows: Array) -> Clash:
        return Clash(tuple(points), tuple(self.problem.origins[rows].tolist()))

    def references(self, samples: Array) -> tuple[SampleRef, ...]:
        """The samples as evidence writes them."""
        references = []
        for sample in samples:
            points = np.flatnonzero(sample >= 0)
            row = (self.problem.maximal[:, points] == sample[points]).all(axis=1).argmax()
            references.append(SampleRef(int(self.problem.origins[row]), tuple(points.tolist())))
        return tuple(references)
