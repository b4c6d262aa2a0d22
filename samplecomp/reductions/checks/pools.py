"""The classes that the checks of the reductions paper run on: every tiny one, then seeded random ones."""

import random
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product

import numpy as np

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.labels import UNDEFINED, Label

_RANDOM_PER_DEPTH = 20
_UNEVEN = (0, Fraction(1, 3), Fraction(3, 4), 1)


def described(concepts: ConceptClass) -> str:
    rows = ", ".join((" " * any(len(str(y)) > 1 for y in row)).join(map(str, row)) for row in concepts.rows())
    sets = f" with U = {list(map(list, concepts.perturbations))}" if concepts.perturbations else ""
    return f"{{{rows}}}{sets}"


def written(sample: Sequence[tuple[object, object]]) -> str:
    return "{" + ", ".join(f"({x}, {label})" for x, label in sample) + "}"


def every_class(n_points: int, labels: Sequence[Label]) -> Iterator[ConceptClass]:
    rows = list(product(range(len(labels)), repeat=n_points))
    for count in range(1, len(rows) + 1):
        for chosen in combinations(rows, count):
            yield ConceptClass(np.array(chosen), labels)


def _random(depth: int, seed: int, labels: Callable[[random.Random], Sequence[Label]]) -> Iterator[ConceptClass]:
    rng = random.Random(seed)
    for _ in range(_RANDOM_PER_DEPTH * depth**2):
        n_points, choices = rng.randint(3, min(3 + depth, 6)), labels(rng)
        yield ConceptClass.from_rows(rng.choices(choices, k=n_points) for _ in range(rng.randint(2, 6 + 2 * depth)))


def binary(depth: int, seed: int) -> Iterator[ConceptClass]:
    for n_points in range(1, 3 + (depth > 1)):
        yield from every_class(n_points, (0, 1))
    yield from _random(depth, seed, lambda rng: (0, 1))


def partial(depth: int, seed: int) -> Iterator[ConceptClass]:
    yield from every_class(2, (0, 1))
    yield from _random(depth, seed, lambda rng: (0, 1, *[UNDEFINED] * rng.randint(1, 2)))


def multiclass(depth: int, seed: int) -> Iterator[ConceptClass]:
    """At depth 1, the classes on two points with three labels come only up to a renaming of each point's labels."""
    yield from every_class(1, (0, 1, 2))
    yield from every_class(2, (0, 1))
    yield from (each for each in every_class(2, (0, 1, 2)) if depth > 1 or _is_sorted(each))
    yield from _random(depth, seed, lambda rng: range(rng.randint(3, 4)))


def _is_sorted(concepts: ConceptClass) -> bool:
    """Renaming labels can sort them by how often they occur."""
    return all((np.diff(np.bincount(column, minlength=3)) <= 0).all() for column in concepts.table.T)


def real_valued(depth: int, seed: int) -> Iterator[ConceptClass]:
    yield from every_class(1, _UNEVEN)
    yield from every_class(2, (0, 1) if depth == 1 else (0, Fraction(1, 2), 1))
    yield from _random(depth, seed, lambda rng: [Fraction(i, 10) for i in rng.sample(range(11), 4)])


def robust(depth: int, seed: int) -> Iterator[ConceptClass]:
    for concepts in every_class(2, (0, 1)):
        for sets in product([[0], [0, 1]], [[1], [0, 1]]):
            yield ConceptClass(concepts.table, perturbations=sets)
    rng = random.Random(seed)
    for concepts in _random(depth, seed, lambda rng: (0, 1, 1)):
        points = range(concepts.n_points)
        yield ConceptClass(concepts.table, perturbations=[[x, *rng.sample(points, rng.randint(0, 2))] for x in points])
