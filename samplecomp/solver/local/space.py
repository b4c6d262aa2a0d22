"""How the local search finds the samples in a box, in the diagram of all samples.

A box has a row per point: whether a sample may lack the point, and the first and last digit that it may have there.
"""

from typing import NamedTuple

import numpy as np

from samplecomp.encodings.diagram import Diagram
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.jit import Kernel, hot

OPTIONAL, FIRST, LAST = 0, 1, 2
MASK_SHIFT = 32
NUMBER = (1 << MASK_SHIFT) - 1
UNNUMBERED, VOID = -1, -2
"""In `orbit`: a sample that has no orbit yet, and a path that is no sample."""
_NONE = np.empty(0, np.int32)
_MOST_STRINGS_PER_SAMPLE, _MOST_STRINGS = 8, 5_000_000


class Space(NamedTuple):
    """`gather` leaves a path for each sample in `paths`: its id, and above that the mask of the points that it needs.

    An id is a sample's number, or `orbit[number]` under symmetry, where `delegates` leads back.
    """

    reach: Array
    edges: Array
    orbit: Array
    delegates: Array
    nodes: Array
    paths: Array
    complete: bool


def listed_space(problem: Problem, diagram: Diagram, orbit: Array = _NONE, delegates: Array = _NONE) -> Space:
    room = 1 + (diagram.n_samples if problem.kind.tolerance else min(diagram.n_samples, 2**problem.n_points))
    reach = np.array([sum(1 << z for z in points) for points in problem.neighbours], np.int64) << MASK_SHIFT
    scratch = np.empty(2 * room, np.int32), np.empty(2 * room, np.int64)
    complete = diagram.n_samples == (problem.radix + 1) ** problem.n_points
    return Space(reach, diagram.edges, orbit, delegates, *scratch, complete)


def numbering(problem: Problem, diagram: Diagram) -> tuple[Diagram, Array | None]:
    """The diagram to search in, and which of its paths are no samples.

    In the complete diagram arithmetic replaces the walk, which pays unless the samples are a small part of it.
    """
    n_strings = (problem.radix + 1) ** problem.n_points
    if diagram.n_samples < n_strings <= min(_MOST_STRINGS, _MOST_STRINGS_PER_SAMPLE * diagram.n_samples):
        return Diagram.complete(problem.n_points, problem.radix), ~diagram.among_all()
    return diagram, None


@hot
def gather(space: Space, box: Array) -> int:
    """List the paths of the samples in the box, and return their number."""
    for x in range(len(box)):
        if not box[x, OPTIONAL] and box[x, FIRST] > box[x, LAST]:
            return 0
    count = _multiply_out(space, box) if space.complete else _walk(space, box)
    if not len(space.orbit):
        return count
    n_samples = np.uint64(0)
    for path in space.paths[:count]:
        orbit = space.orbit[path & NUMBER]
        space.paths[n_samples] = path & ~NUMBER | orbit
        n_samples += np.uint64(orbit != VOID)
    return int(np.int64(n_samples))


@hot
def _multiply_out(space: Space, box: Array) -> int:
    """In the complete diagram a digit always adds the same, so each further choice is a shifted copy of the paths."""
    edges, paths, count = space.edges, space.paths, 1
    paths[0] = 0
    for x in range(len(box)):
        if not box[x, OPTIONAL]:
            paths[0] = (paths[0] + edges[x, box[x, FIRST] + 1, 1]) | space.reach[x]
    for x in range(len(box) - 1, -1, -1):
        earlier, reach = paths[:count], space.reach[x]
        taken = 0 if box[x, OPTIONAL] else box[x, FIRST] + 1
        for option in range(max(box[x, FIRST], taken) + 1, box[x, LAST] + 2):
            copy, shift = paths[count:], edges[x, option, 1] - edges[x, taken, 1]
            for i in range(len(earlier)):
                copy[i] = (earlier[i] + shift) | reach
            count += len(earlier)
    return count


@hot
def _walk(space: Space, box: Array) -> int:
    """Walk the diagram a layer at a time, between the two halves of `paths` and `nodes`, ending in the first."""
    edges, nodes, paths = space.edges, space.nodes, space.paths
    half = len(paths) // 2
    count, here, there = 1, len(box) % 2 * half, (len(box) + 1) % 2 * half
    nodes[here], paths[here] = 0, 0
    for x in range(len(box)):
        alive = np.uint64(there)
        for choice in range(box[x, FIRST] - box[x, OPTIONAL], box[x, LAST] + 1):
            option, mask = (0, 0) if choice < box[x, FIRST] else (choice + 1, space.reach[x])
            for i in range(np.uint64(here), np.uint64(here + count)):
                node = np.uint32(nodes[i])
                child = edges[node, option, 0]
                nodes[alive] = child
                paths[alive] = (paths[i] + edges[node, option, 1]) | mask
                alive += np.uint64(child >= 0)
        count, here, there = int(np.int64(alive)) - there, there, here
    return count


@hot
def read_sample(space: Space, sample_id: int, digits: Array) -> None:
    _spell(space.edges, space.delegates[sample_id] if len(space.orbit) else sample_id, digits)


@hot
def _spell(edges: Array, number: int, digits: Array) -> None:
    node = 0
    for x in range(len(digits)):
        option = edges.shape[1] - 1
        while edges[node, option, 1] > number:
            option -= 1
        number -= edges[node, option, 1]
        node, digits[x] = edges[node, option, 0], option - 1


@Kernel
def number_orbits(edges: Array, moves: Array, digits: Array, orbit: Array, delegates: Array, span: Array) -> None:
    """Give an orbit to the samples numbered span[0] to span[1] - 1, where span[2] counts the orbits so far.

    `moves[g, z]` is the point that element g sends to z, and `digits[g, z, d + 1]` what its digit d becomes, plus 1.
    """
    sample = np.empty(moves.shape[1], np.int32)
    for number in range(span[0], span[1]):
        if orbit[number] != UNNUMBERED:
            continue
        _spell(edges, number, sample)
        for g in range(len(moves)):
            node, image = 0, 0
            for z in range(len(sample)):
                option = digits[g, z, sample[moves[g, z]] + 1]
                image += edges[node, option, 1]
                node = edges[node, option, 0]
            orbit[image] = span[2]
        delegates[span[2]] = number
        span[2] += 1
