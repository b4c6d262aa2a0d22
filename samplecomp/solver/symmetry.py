"""The automorphisms of a problem under its kind, and random small subgroups of them."""

import math
import random
from collections.abc import Iterator, Sequence

import numpy as np

from samplecomp.classes.symmetry.graph import Attachment, cell_automorphisms
from samplecomp.classes.symmetry.relabellings import Symmetry, symmetry_of
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.limits import checkpoint
from samplecomp.solver.group import Group

_MOST_NAMED_ORDER = 2000


def automorphisms(problem: Problem, attached: Attachment | None = None) -> list[Array]:
    """Generators of the symmetries, each a permutation of the cells `x * radix + d` (digit d at point x).

    They move labels only if the kind treats all labels alike. Otherwise they move points alone.
    """
    n, rows, symmetry = problem.n_points, problem.rows, symmetry_of(problem.kind)
    if symmetry == Symmetry.NONE:
        return []
    shape = (problem.choices >= 0).sum(axis=1).tolist()
    if not problem.concepts.is_partial and 0 < n < 32 and math.prod(shape) < 2 * len(rows):
        missing = np.ones(shape, bool)  # The labellings that are no concepts have the same symmetries, and are fewer.
        missing[tuple(rows.T)] = False
        rows = np.argwhere(missing)
    labels = np.zeros_like(problem.choices) if symmetry == Symmetry.LABELS else problem.choices
    padding = len(problem.concepts.labels) + np.arange(problem.radix)  # For the digits that stand for no label.
    return cell_automorphisms(rows, np.where(problem.choices >= 0, labels, padding), problem.neighbours, attached)


def _random_element(generators: list[Array], rng: random.Random) -> Array:
    """A nearly uniform element, by product replacement: it multiplies random pairs of `generators`, in place."""
    for _ in range(10):
        i, j = rng.sample(range(len(generators)), 2)
        generators[i] = generators[i][generators[j]]
    return generators[i]


def _powers(element: Array) -> list[Array]:
    """One generator for each nontrivial subgroup of the cyclic group that `element` generates."""
    powers, identity = [element], np.arange(len(element))
    while (powers[-1] != identity).any() and len(powers) < 5000:
        powers.append(element[powers[-1]])
    return [power for exponent, power in enumerate(powers[:-1], 1) if len(powers) % exponent == 0]


def random_subgroups(generators: list[Array], radix: int, rng: random.Random, least: int, most: int) -> Iterator[Group]:
    """Yield random subgroups with 2 to `most` elements.

    Each draws a wanted order between `least` and `most`, and gains random generators until it has that order or the
    tries run out. The stream ends after repeated failures to find any subgroup that is small enough.
    """
    stirred = [generators[i % len(generators)] for i in range(max(10, 2 * len(generators)))]
    for _ in range(10 * len(generators)):
        _random_element(stirred, rng)
    failures = 0
    while True:
        chosen: list[Array] = []
        best, wanted = None, math.exp(rng.uniform(math.log(max(least, 1)), math.log(most)))
        for _ in range(40):
            checkpoint()
            powers = _powers(_random_element(stirred, rng))
            candidate = [*chosen, rng.choice(powers)] if powers else chosen
            group = Group.generated(candidate, radix, most) if powers else None
            if group is not None and len(group) > len(best or ()):
                chosen, best = candidate, group
                if len(best) >= wanted:
                    break
        if best is None and (failures := failures + 1) > 20:
            return
        if best is not None:
            yield best


def named_group(problem: Problem, generators: Sequence[Sequence[int | str]]) -> Group:
    """The group that a user names. A generator lists each point's image, with `~` before it to flip a binary label."""
    if symmetry_of(problem.kind) == Symmetry.NONE:
        raise InputError(f"a symmetry cannot be imposed on schemes that are {problem.kind}")
    cells = []
    for generator in generators:
        words = [str(image).strip() for image in generator]
        flips = np.array([word.startswith("~") for word in words])
        points = np.array([problem.concepts.column(word.removeprefix("~")) for word in words])
        shown = ",".join(words)
        if sorted(points.tolist()) != list(range(problem.n_points)):
            raise InputError(f"the symmetry {shown} must list each of the {problem.n_points} points once")
        if flips.any() and (len(problem.concepts.labels) != 2 or symmetry_of(problem.kind) < Symmetry.REVERSAL):
            raise InputError(f"the symmetry {shown} flips labels, which needs two labels and no majority")
        digits = np.arange(problem.radix) ^ flips[:, None]
        cells.append((points[:, None] * problem.radix + digits).ravel())
        if not _preserves(problem, Group(cells[-1][None], problem.radix)):
            raise InputError(f"the symmetry {shown} does not map {problem.concepts.name} to itself")
    group = Group.generated(cells, problem.radix, _MOST_NAMED_ORDER)
    if group is None:
        raise InputError(f"the named group has over {_MOST_NAMED_ORDER} elements; name a subgroup")
    return group


def _preserves(problem: Problem, element: Group) -> bool:
    """Whether the one element maps the rows, the labels at each point and the perturbation sets to themselves."""
    images, points, digits = (
        element.apply(np.zeros(len(problem.rows), int), problem.rows),
        *element.points,
        *element.digits,
    )
    return (
        set(map(bytes, images)) == set(map(bytes, problem.rows))
        and bool((problem.choices[points] == problem.choices).all())
        and all(
            sorted(points[list(near)]) == list(problem.neighbours[points[x]])
            and (digits[list(near)] == digits[x]).all()
            for x, near in enumerate(problem.neighbours)
        )
    )
