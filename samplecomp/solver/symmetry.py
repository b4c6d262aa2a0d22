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
_LONGEST_CYCLE = 5000
_TRIES = 40


def automorphisms(problem: Problem, attached: Attachment | None = None) -> list[Array]:
    """Generators of the symmetries, each a permutation of the cells `x * radix + d` (digit d at point x).

    They move labels only if the kind treats all labels alike. Otherwise they move points alone.
    """
    symmetry = symmetry_of(problem.kind)
    if symmetry == Symmetry.NONE:
        return []
    labels = np.zeros_like(problem.choices) if symmetry == Symmetry.LABELS else problem.choices
    padding = len(problem.concepts.labels) + np.arange(problem.radix)  # For the digits that stand for no label.
    colours = np.where(problem.choices >= 0, labels, padding)
    return cell_automorphisms(_telling_rows(problem), colours, problem.neighbours, attached)


def _telling_rows(problem: Problem) -> Array:
    """The rows, or the labellings that are none of them if those are fewer. Both have the same symmetries."""
    shape = (problem.choices >= 0).sum(axis=1).tolist()
    if problem.concepts.is_partial or not 0 < problem.n_points < 32 or math.prod(shape) >= 2 * len(problem.rows):
        return problem.rows
    missing = np.ones(shape, bool)
    missing[tuple(problem.rows.T)] = False
    return np.ascontiguousarray(np.argwhere(missing))


def _random_element(generators: list[Array], rng: random.Random) -> Array:
    """A nearly uniform element, by product replacement: it multiplies random pairs of `generators`, in place."""
    for _ in range(10):
        i, j = rng.sample(range(len(generators)), 2)
        generators[i] = generators[i][generators[j]]
    return generators[i]


def _cycle(element: Array) -> list[Array]:
    """The identity, `element`, its square and so on."""
    powers = [np.arange(len(element), dtype=np.int32)]
    while (power := element[powers[-1]]).tobytes() != powers[0].tobytes() and len(powers) < _LONGEST_CYCLE:
        powers.append(power)
    return powers


def _powers(element: Array) -> list[Array]:
    """One generator for each nontrivial subgroup of the cyclic group that `element` generates."""
    powers = _cycle(element.astype(np.int32))
    return [power for exponent, power in enumerate(powers[1:], 1) if len(powers) % exponent == 0]


def _multiplier(element: Array, radix: int, rng: random.Random) -> Array:
    """The permutation that takes i steps along each cycle of `element` to a * i steps, for a random unit a.

    With `element` it generates a small group, such as x + 1 with 2x modulo 17, which two random elements never do.
    """
    powers = _cycle(element)
    unit = rng.choice([a for a in range(1, len(powers) + 1) if math.gcd(a, len(powers)) == 1])
    multiplier = np.full(len(element), -1, np.int32)
    for start in np.arange(len(element)).reshape(-1, radix):
        if multiplier[start[0]] < 0:
            for steps, power in enumerate(powers):
                multiplier[power[start]] = powers[steps * unit % len(powers)][start]
    return multiplier


def _partners(problem: Problem, rows: Array, element: Array, rng: random.Random) -> Iterator[Array]:
    """Symmetries that are likely to generate a small group with `element`: a multiplier, and the flip of all labels."""
    flip = np.arange(len(element), dtype=np.int32).reshape(-1, problem.radix)[:, ::-1].ravel()
    may_flip = problem.radix == 2 and symmetry_of(problem.kind) >= Symmetry.REVERSAL
    for partner in [*[flip] * may_flip, _multiplier(element, problem.radix, rng)]:
        if _preserves(problem, rows, Group(partner[None], problem.radix)):
            yield partner


def random_subgroups(
    problem: Problem, generators: list[Array], rng: random.Random, least: int, most: int
) -> Iterator[Group]:
    """Yield random subgroups with 2 to `most` elements.

    Each draws a wanted order between `least` and `most`, and gains generators until it has that order or the tries run
    out. The stream ends after repeated failures to find any subgroup that is small enough.
    """
    stirred = [generators[i % len(generators)] for i in range(max(10, 2 * len(generators)))]
    for _ in range(10 * len(generators)):
        _random_element(stirred, rng)
    failures, rows = 0, _telling_rows(problem)
    while True:
        chosen: list[Array] = []
        best, wanted = None, math.exp(rng.uniform(math.log(max(least, 1)), math.log(most)))
        partners: Iterator[Array] = iter(())
        for _ in range(_TRIES):
            checkpoint()
            partner = next(partners, None)
            powers = _powers(_random_element(stirred, rng)) if partner is None else [partner]
            candidate = [*chosen, rng.choice(powers)] if powers else chosen
            group = Group.generated(candidate, problem.radix, most) if powers else None
            if group is not None and len(group) > len(best or ()):
                chosen, best = candidate, group
                if len(best) >= wanted:
                    break
                if len(chosen) == 1:
                    partners = _partners(problem, rows, chosen[0], rng)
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
        if not _preserves(problem, problem.rows, Group(cells[-1][None], problem.radix)):
            raise InputError(f"the symmetry {shown} does not map {problem.concepts.name} to itself")
    group = Group.generated(cells, problem.radix, _MOST_NAMED_ORDER)
    if group is None:
        raise InputError(f"the named group has over {_MOST_NAMED_ORDER} elements; name a subgroup")
    return group


def _preserves(problem: Problem, rows: Array, element: Group) -> bool:
    """Whether the one element maps the rows, the labels at each point and the perturbation sets to themselves."""
    images, points, digits = element.apply(np.zeros(len(rows), int), rows), *element.points, *element.digits
    is_label = problem.choices.ravel() >= 0
    return (
        set(map(bytes, images)) == set(map(bytes, rows))
        and bool((is_label[element.cells[0]] == is_label).all())
        and bool((problem.choices[points] == problem.choices).all())
        and all(
            sorted(points[list(near)]) == list(problem.neighbours[points[x]])
            and (digits[list(near)] == digits[x]).all()
            for x, near in enumerate(problem.neighbours)
        )
    )
