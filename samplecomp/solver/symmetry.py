"""The automorphisms of a problem under its kind, and random small subgroups of them."""

import math
import random
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.isolated import isolated
from samplecomp.runtime.limits import checkpoint
from samplecomp.solver.group import Group

_MOST_EDGES = 400_000
_MOST_GENERATOR_ENTRIES = 20_000_000
_IN_PROCESS_WORK = 10**10
_MOST_NAMED_ORDER = 2000


def automorphisms(problem: Problem) -> list[Array]:
    """Generators, as permutations of the cells `x * radix + d`.

    Labels may be exchanged at a point, except where the kind reads meaning into them: their order under epsilon, and
    the tie rule of a majority.
    """
    n, radix, rows = problem.n_points, problem.radix, problem.rows
    cells = np.arange(n * radix)
    exists = problem.choices.ravel() >= 0
    shape = (problem.choices >= 0).sum(axis=1).tolist()
    if not problem.concepts.is_partial and 0 < n < 32 and math.prod(shape) < 2 * len(rows):
        missing = np.ones(shape, bool)  # The labellings that are no concepts have the same symmetries, and are fewer.
        missing[tuple(rows.T)] = False
        rows = np.argwhere(missing)
    # There can be a generator per cell, and igraph lists the image of every vertex under each.
    if rows.size > _MOST_EDGES or len(cells) * (len(cells) + n + len(rows)) > _MOST_GENERATOR_ENTRIES:
        return []
    rigid = problem.kind.tolerance or problem.kind.majority
    colours = np.where(exists, problem.choices.ravel() * bool(rigid), len(problem.concepts.labels) + cells % radix)
    row, x = np.nonzero(rows >= 0)
    edges = [np.column_stack([len(cells) + cells // radix, cells])]
    edges.append(np.column_stack([len(cells) + n + row, x * radix + rows[row, x]]))
    reaches = [(x * radix + d, z * radix + d) for x in range(n) for z in problem.neighbours[x] for d in range(radix)]
    edges.append(np.array([pair for pair in reaches if pair[0] != pair[1]], int).reshape(-1, 2))
    vertex_colours = [*(colours + 2).tolist(), *[0] * n, *[1] * len(rows)]
    search = partial(_graph_automorphisms, np.concatenate(edges), vertex_colours, len(cells))
    # igraph ignores the time limit. On a hard class, such as a Latin square, it refines the graph per triple of cells.
    quick = len(cells) ** 3 * sum(map(len, edges)) <= _IN_PROCESS_WORK
    return search() if quick else isolated(search)


def _graph_automorphisms(edges: Array, colours: list[int], n_cells: int) -> list[Array]:
    import igraph

    graph = igraph.Graph(len(colours), edges.tolist(), directed=True)
    return [np.array(generator[:n_cells], np.int32) for generator in graph.automorphism_group(color=colours)]


def _random_element(generators: list[Array], rng: random.Random) -> Array:
    """One step of product replacement, which also stirs `generators` in place."""
    for _ in range(10):
        i, j = rng.sample(range(len(generators)), 2)
        generators[i] = generators[i][generators[j]]
    return generators[i]


def _powers(element: Array) -> list[Array]:
    """The powers that generate the subgroups of its cyclic group, other than the trivial one."""
    powers, identity = [element], np.arange(len(element))
    while (powers[-1] != identity).any() and len(powers) < 5000:
        powers.append(element[powers[-1]])
    return [power for exponent, power in enumerate(powers[:-1], 1) if len(powers) % exponent == 0]


def random_subgroups(generators: list[Array], radix: int, rng: random.Random, least: int, most: int) -> Iterator[Group]:
    """Subgroups of order 2 to `most`, each grown by random elements towards an order of `least` or more."""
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
    cells = []
    for generator in generators:
        words = [str(image).strip() for image in generator]
        flips = np.array([word.startswith("~") for word in words])
        points = np.array([problem.concepts.column(word.removeprefix("~")) for word in words])
        shown = ",".join(words)
        if sorted(points.tolist()) != list(range(problem.n_points)):
            raise InputError(f"the symmetry {shown} must list each of the {problem.n_points} points once")
        if flips.any() and (len(problem.concepts.labels) != 2 or problem.kind.majority):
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
