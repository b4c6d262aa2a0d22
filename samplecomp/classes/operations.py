"""New classes from old ones. Points are given by column number or by name."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from samplecomp.classes.building import capped_power, own_names, revised, whole
from samplecomp.core.class_document import table_over
from samplecomp.core.concept_class import ConceptClass, SampleLike
from samplecomp.core.labels import label_order
from samplecomp.core.sizes import require_size
from samplecomp.runtime.errors import InputError

Points = Iterable[int | str]


def restrict(concepts: ConceptClass, points: Points) -> ConceptClass:
    """The class on these points, in this order. Unnamed points take their old column numbers as names.

    A robust class must keep all of U(x) with each x: without it, x would offer examples that it did not before.
    """
    columns = _distinct_columns(concepts, points)
    return _on_columns(concepts, columns, own_names(map(concepts.point_name, columns)), "restrict")


def permute(concepts: ConceptClass, order: Points) -> ConceptClass:
    """The class whose column i is the old point `order[i]`. Names and perturbation sets move along."""
    columns = _distinct_columns(concepts, order)
    if len(columns) != concepts.n_points:
        raise InputError(f"permute needs all {concepts.n_points} points of {concepts.name}, and got {len(columns)}")
    names = [concepts.point_name(x) for x in columns] if concepts.point_names else None
    return _on_columns(concepts, columns, names, "permute")


def subclass(concepts: ConceptClass, rows: Iterable[int] | None = None, *, where: SampleLike = ()) -> ConceptClass:
    """The concepts with these row numbers (all, by default) that offer every example in `where`."""
    chosen = np.arange(concepts.n_concepts)
    if rows is not None:
        numbers = [whole(row, "a row number") for row in rows]
        if max(numbers, default=0) >= concepts.n_concepts:
            raise InputError(f"{concepts.name} has no row {max(numbers)}: its rows are 0 to {concepts.n_concepts - 1}")
        chosen = chosen[numbers]
    chosen = chosen[concepts.consistent(concepts.examples(where))[chosen]]
    if not len(chosen):
        raise InputError(f"no concept of {concepts.name} is left in the subclass")
    names = concepts.concept_names and [concepts.concept_names[row] for row in chosen]
    return revised(concepts, concepts.table[chosen], concept_names=names, name=f"subclass({concepts.name})")


def flip(concepts: ConceptClass, points: Points | None = None) -> ConceptClass:
    """The binary class with its two labels swapped at these points (all, by default). `*` stays."""
    if len(concepts.labels) != 2:
        raise InputError(f"flip swaps two labels, and {concepts.name} has {len(concepts.labels)}")
    flipped = np.full(concepts.n_points, points is None)
    flipped[_distinct_columns(concepts, [] if points is None else points)] = True
    for x, nearby in enumerate(concepts.perturbations or ()):
        if (flipped[list(nearby)] != flipped[x]).any():
            raise InputError(f"flip must take all or none of the perturbation set of point {concepts.point_name(x)}")
    table = np.where(flipped & (concepts.table >= 0), 1 - concepts.table, concepts.table)
    return revised(concepts, table, shape=None, name=f"flip({concepts.name})")


def dual(concepts: ConceptClass) -> ConceptClass:
    """The transposed table: point i is the old row i, and equal columns become one concept. Names are swapped too."""
    if concepts.is_robust:
        raise InputError(f"{concepts.name} has no dual: its perturbation sets say nothing about concepts")
    name = f"dual({concepts.name})"
    require_size(concepts.n_points, concepts.n_concepts, name)
    names = concepts.concept_names
    # A number as a point's name would hide the column with that number.
    if names and (len(set(names)) < len(names) or any(not each or each.isdigit() for each in names)):
        names = None
    return ConceptClass(
        concepts.table.T, concepts.labels, point_names=names, name=name, concept_names=concepts.point_names
    )


def product(*factors: ConceptClass) -> ConceptClass:
    """One concept from each factor, side by side on disjoint points, over the union of their labels.

    If any factor names its points, point p of the second factor is called `2.p`. If any is robust, the others get
    U(x) = {x}. If all name their concepts, a concept is called `(a, b)`.
    """
    if not factors:
        raise InputError("a product needs at least one class")
    return _product(factors, f"product({', '.join(factor.name for factor in factors)})")


def power(concepts: ConceptClass, copies: int) -> ConceptClass:
    """The product of `copies` copies of the class."""
    copies = whole(copies, "the number of copies", 1)
    name = f"power({concepts.name}, {copies})"
    require_size(capped_power(concepts.n_concepts, copies), max(concepts.n_points, 1) * copies, name)
    return _product([concepts] * copies, name)


def _product(factors: Sequence[ConceptClass], name: str) -> ConceptClass:
    n_points = sum(factor.n_points for factor in factors)
    n_concepts = 1
    for factor in factors:
        n_concepts *= factor.n_concepts
        require_size(n_concepts, n_points, name)
    labels = sorted({label for factor in factors for label in factor.labels}, key=label_order)
    table = np.empty((n_concepts, n_points), np.int8 if len(labels) < 127 else np.int32)
    names: list[str] = []
    perturbations: list[list[int]] = []
    repeats = n_concepts
    for number, factor in enumerate(factors, 1):
        start, columns = len(names), range(factor.n_points)
        repeats //= factor.n_concepts
        rows = np.arange(n_concepts) // repeats % factor.n_concepts
        table[:, start : start + factor.n_points] = table_over(factor, labels).astype(table.dtype)[rows]
        names += [f"{number}.{factor.point_name(x)}" for x in columns]
        perturbations += [[start + z for z in nearby] for nearby in factor.perturbations or [(x,) for x in columns]]
    combined = itertools.product(*(factor.concept_names or () for factor in factors))
    return ConceptClass(
        table,
        labels,
        point_names=names if any(factor.point_names for factor in factors) else None,
        perturbations=perturbations if any(factor.is_robust for factor in factors) else None,
        name=name,
        concept_names=[f"({', '.join(parts)})" for parts in combined] or None,
    )


def _distinct_columns(concepts: ConceptClass, points: Points) -> list[int]:
    columns: dict[int, None] = {}
    for x in map(concepts.column, points):
        if x in columns:
            raise InputError(f"point {concepts.point_name(x)} of {concepts.name} is listed twice")
        columns[x] = None
    return list(columns)


def _on_columns(concepts: ConceptClass, columns: list[int], names: list[str] | None, operation: str) -> ConceptClass:
    perturbations = None
    if concepts.perturbations is not None:
        moved = {old: new for new, old in enumerate(columns)}
        for x in columns:
            if lost := [z for z in concepts.perturbations[x] if z not in moved]:
                raise InputError(
                    f"a restriction of {concepts.name} that keeps point {concepts.point_name(x)} must also keep "
                    f"{concepts.point_name(lost[0])}, which is in its perturbation set"
                )
        perturbations = [[moved[z] for z in concepts.perturbations[x]] for x in columns]
    name = f"{operation}({concepts.name})"
    table, places = concepts.table[:, columns], concepts.coordinates and [concepts.coordinates[x] for x in columns]
    return revised(concepts, table, point_names=names, perturbations=perturbations, coordinates=places, name=name)
