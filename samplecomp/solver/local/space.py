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
_LOW = 0xFFFFFFFF
_NONE = np.empty(0, np.int32)


class Space(NamedTuple):
    """`gather` leaves sample ids in `ids`, and in `masks` the points at which each needs the predictor's help.

    An id is a sample's number, or `orbit[number]` under symmetry, where `delegates` leads back.
    """

    reach: Array
    edges: Array
    orbit: Array
    delegates: Array
    nodes: Array
    paths: Array
    ids: Array
    masks: Array


def _reach(problem: Problem) -> Array:
    return np.array([sum(1 << z for z in points) for points in problem.neighbours], np.uint64).view(np.int64)


def listed_space(problem: Problem, diagram: Diagram, orbit: Array = _NONE, delegates: Array = _NONE) -> Space:
    room = 1 + (diagram.n_samples if problem.kind.tolerance else min(diagram.n_samples, 2**problem.n_points))
    scratch = np.empty((2, room), np.int32), np.empty((2, room), np.int64), np.empty(room, np.int32)
    return Space(_reach(problem), diagram.edges, orbit, delegates, *scratch, np.empty(room, np.int64))


@hot
def gather(space: Space, box: Array) -> int:
    """Walk the diagram a layer at a time. A path holds the sample's number so far, and above it the mask."""
    for x in range(len(box)):
        if not box[x, OPTIONAL] and box[x, FIRST] > box[x, LAST]:
            return 0
    edges, nodes, paths = space.edges, space.nodes, space.paths
    nodes[0, 0], paths[0, 0] = 0, 0
    count, side = 1, 0
    for x in range(len(box)):
        alive = np.uint64(0)
        for choice in range(box[x, FIRST] - box[x, OPTIONAL], box[x, LAST] + 1):
            option, mask = (0, 0) if choice < box[x, FIRST] else (choice + 1, space.reach[x] << 32)
            for i in range(count):
                node = np.uint32(nodes[side, i])
                child = edges[node, option, 0]
                nodes[1 - side, alive] = child
                paths[1 - side, alive] = (paths[side, i] + edges[node, option, 1]) | mask
                alive += np.uint64(child >= 0)
        count, side = int(np.int64(alive)), 1 - side
    for i in range(count):
        space.ids[i], space.masks[i] = paths[side, i] & _LOW, paths[side, i] >> 32
    for i in range(count if len(space.orbit) else 0):
        space.ids[i] = space.orbit[space.ids[i]]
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
        if orbit[number] >= 0:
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
