"""Families given by a few whole numbers. Binary ones list their rows in lexicographic order."""

import itertools
import math

import numpy as np

from samplecomp.classes.building import binary_digits, capped_power, sorted_rows, whole
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.sizes import MOST_CONCEPTS, require_size
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint


def cube(n: int) -> ConceptClass:
    """Every labelling of n points."""
    n = whole(n, "the number of points", 1)
    require_size(capped_power(2, n), n, f"cube:{n}")
    return ConceptClass(binary_digits(np.arange(2**n), n), name=f"cube:{n}")


def warmuth() -> ConceptClass:
    """The rotations of 00101 and 00111: VC dimension 2, and no unlabelled scheme of size 2."""
    rotations = [np.roll(row, shift) for row in ([0, 0, 1, 0, 1], [0, 0, 1, 1, 1]) for shift in range(5)]
    return ConceptClass(sorted_rows(np.array(rotations)), name="warmuth")


def thresholds(n: int) -> ConceptClass:
    """The n + 1 sets {x : x >= t} on a line of n points.

    >>> thresholds(2).rows()
    [(0, 0), (0, 1), (1, 1)]
    """
    n = whole(n, "the number of points", 1)
    require_size(n + 1, n, f"thresholds:{n}")
    return ConceptClass(np.arange(n) >= np.arange(n, -1, -1)[:, None], name=f"thresholds:{n}")


def intervals(n: int, k: int = 1) -> ConceptClass:
    """The unions of at most k intervals on a line of n points, the empty one included."""
    n, k = whole(n, "the number of points", 1), whole(k, "the number of intervals")
    name = f"intervals:{n},{k}"
    # A union is its set of at most 2k places where the label changes, starting from 0.
    return ConceptClass(sorted_rows(np.bitwise_xor.accumulate(_small_sets(2 * k, n, name), axis=1)), name=name)


def at_most(d: int, n: int) -> ConceptClass:
    """The sets of at most d out of n points."""
    d, n = whole(d, "the size of the sets"), whole(n, "the number of points", 1)
    name = f"at-most:{d},{n}"
    return ConceptClass(sorted_rows(_small_sets(d, n, name)), name=name)


def singletons(n: int) -> ConceptClass:
    """The sets of exactly one out of n points."""
    n = whole(n, "the number of points", 1)
    require_size(n, n, f"singletons:{n}")
    return ConceptClass(np.eye(n, dtype=np.int8)[::-1], name=f"singletons:{n}")


def parities(d: int) -> ConceptClass:
    """The 2^d linear functions over GF(2), on the 2^d strings of d bits in counting order."""
    d = whole(d, "the number of variables", 1)
    require_size(capped_power(2, d), capped_power(2, d), f"parities:{d}")
    strings = np.arange(2**d, dtype=np.uint16)
    return ConceptClass(sorted_rows(np.bitwise_count(strings[:, None] & strings) & 1), name=f"parities:{d}")


def monomials(d: int) -> ConceptClass:
    """The conjunctions of literals, "false" included, on the 2^d strings of d bits in counting order."""
    d = whole(d, "the number of variables", 1)
    require_size(capped_power(3, d) + 1, capped_power(2, d), f"monomials:{d}")
    table: Array = np.ones((1, 1), np.int8)
    for _ in range(d):
        table = np.kron(table, np.array([[1, 0], [0, 1], [1, 1]], np.int8))
    return ConceptClass(sorted_rows(np.vstack([table, np.zeros_like(table[0])])), name=f"monomials:{d}")


def piecewise_thresholds(n: int, labels: int, pieces: int = 2) -> ConceptClass:
    """The functions from a line of n points to 0 .. labels - 1 with at most `pieces` constant pieces.

    Two pieces give Example 3.12 of the reductions paper.
    """
    n, labels = whole(n, "the number of points", 1), whole(labels, "the number of labels", 2)
    pieces = whole(pieces, "the number of pieces", 1)
    name = f"piecewise:{n},{labels},{pieces}"
    require_size(_count_choices(n - 1, pieces - 1, labels - 1) * labels, n, name, labels)
    blocks = []
    for cuts in range(min(pieces, n)):
        # A function is its first label and, at each cut, a nonzero step modulo the number of labels.
        steps = np.array(list(itertools.product(range(labels), *[range(1, labels)] * cuts)))
        values = (steps.cumsum(axis=1) % labels).astype(np.int32)
        piece = np.pad(_sets_of_size(cuts, n - 1), ((0, 0), (1, 0))).cumsum(axis=1, dtype=np.int8)
        blocks.append(values[:, piece].reshape(-1, n))
    return ConceptClass(np.vstack(blocks), range(labels), name=name)


def tree(depth: int) -> ConceptClass:
    """Example A.5 of the reductions paper: each path from the root labels 1 the nodes where it turns right.

    The points are the 2^(depth + 1) - 1 nodes of a perfect binary tree. Node x has children 2x + 1 and, on the right,
    2x + 2.
    """
    depth = whole(depth, "the depth")
    require_size(capped_power(2, depth), capped_power(2, depth + 1) - 1, f"tree:{depth}")
    turns = binary_digits(np.arange(2**depth), depth)
    table = np.zeros((2**depth, 2 ** (depth + 1) - 1), np.int8)
    nodes = np.zeros(len(table), int)
    for right in turns.T:
        table[np.arange(len(table)), nodes] = right
        nodes = 2 * nodes + 1 + right
    return ConceptClass(table, name=f"tree:{depth}")


def _count_choices(n: int, most: int, ways: int = 1) -> int:
    """The ways to pick at most `most` of n places and mark each in one of `ways` ways, until past the limit."""
    count = 0
    for size in range(min(most, n) + 1):
        count += math.comb(n, size) * ways**size
        if count > MOST_CONCEPTS:
            break
    return count


def _small_sets(most: int, n: int, name: str) -> Array:
    require_size(_count_choices(n, most), n, name)
    return np.vstack([_sets_of_size(size, n) for size in range(min(most, n) + 1)])


def _sets_of_size(size: int, n: int) -> Array:
    checkpoint()
    members = np.fromiter(itertools.chain.from_iterable(itertools.combinations(range(n), size)), np.intp)
    table = np.zeros((math.comb(n, size), n), np.int8)
    np.put_along_axis(table, members.reshape(len(table), size), 1, axis=1)
    return table
