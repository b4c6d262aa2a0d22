"""Ranges on given points, in exact arithmetic. Points may coincide or lie on one line."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from samplecomp.classes.building import sorted_rows, whole
from samplecomp.classes.families.seeded import generator
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.labels import to_number
from samplecomp.core.sizes import require_size
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.limits import checkpoint

Coordinates = Iterable[Iterable[object]]

_MOST_POINTS = 400
_MOST_DIMENSIONS = 64
_MOST_INTERSECTIONS = 30_000_000
_MOST_COORDINATE_BITS = 4096
_RANDOM_SIDE = 10**6


def halfplanes(points: Coordinates, point_names: Sequence[str] | None = None) -> ConceptClass:
    """The subsets of points in the plane that a line cuts off.

    >>> halfplanes([(0, 0), (1, 1), (2, 2)]).n_concepts
    6
    """
    exact = _exact(points, "halfplanes")
    if len(exact[0]) != 2:
        raise InputError(f"halfplanes need 2 coordinates for each point, not {len(exact[0])}")
    x, y = (_integers(axis) for axis in zip(*exact, strict=True))
    plane = np.array([x, y], np.int64 if max(map(abs, x + y)) < 2**29 else object)
    rows = [np.zeros((1, len(x)), bool), np.ones((1, len(x)), bool)]
    # Turn a separating line until it touches both sides. It then runs from a point inside to a point outside, the
    # set lies to its left, and on the line itself the set ends at the point inside.
    for inside in range(len(x)):
        dx, dy = plane - plane[:, [inside]]
        for outside in np.flatnonzero((dx != 0) | (dy != 0)):
            checkpoint()
            side = dx[outside] * dy - dy[outside] * dx
            row, on_line = side > 0, side == 0
            row[on_line] = dx[outside] * dx[on_line] + dy[outside] * dy[on_line] <= 0
            rows.append(row[None])
    return ConceptClass(
        sorted_rows(np.vstack(rows)), point_names=point_names, name="halfplanes", coordinates=exact, shape="halfplanes"
    )


def rectangles(points: Coordinates, point_names: Sequence[str] | None = None) -> ConceptClass:
    """The subsets of points, in any dimension, that an axis-parallel box cuts out, the empty one included."""
    exact = _exact(points, "rectangles")
    n = len(exact)
    boxes, intersections = {0, 2**n - 1}, 0
    for axis in zip(*exact, strict=True):
        up_to = [sum(1 << x for x in range(n) if axis[x] <= end) for end in set(axis)]
        for sides in (up_to, [2**n - 1 - below for below in [0, *up_to]]):
            intersections += len(boxes) * len(sides)
            if intersections > _MOST_INTERSECTIONS:
                raise TooLargeError(f"rectangles on these {n} points are too many to list")
            before = list(boxes)
            for side in sides:
                checkpoint()
                boxes.update([box & side for box in before])
                require_size(len(boxes), n, f"rectangles on {n} points")
    packed = np.frombuffer(b"".join(box.to_bytes(n // 8 + 1, "little") for box in boxes), np.uint8)
    table = np.unpackbits(packed.reshape(len(boxes), -1), axis=1, count=n, bitorder="little")
    return ConceptClass(
        sorted_rows(table), point_names=point_names, name="rectangles", coordinates=exact, shape="rectangles"
    )


def random_points(n: int, dimension: int = 2, *, seed: int = 0) -> list[list[int]]:
    """n points with uniform integer coordinates below a million."""
    n, dimension = whole(n, "the number of points", 1), whole(dimension, "the dimension", 1)
    require_few_points(n, dimension)
    points: list[list[int]] = generator(seed).randint(_RANDOM_SIDE, size=(n, dimension), dtype=np.int64).tolist()
    return points


def require_few_points(n: int, dimension: int) -> None:
    if n > _MOST_POINTS or dimension > _MOST_DIMENSIONS:
        raise TooLargeError(
            f"a geometric class may have at most {_MOST_POINTS} points in {_MOST_DIMENSIONS} dimensions"
        )


def _exact(points: Coordinates, name: str) -> list[list[Fraction]]:
    try:
        written = [list(point) for point in points]
    except TypeError:
        raise InputError(f"{name}: each point must be a row of coordinates") from None
    if not written or not written[0]:
        raise InputError(f"{name} need at least one point with coordinates")
    require_few_points(len(written), len(written[0]))
    for number, point in enumerate(written, 1):
        if len(point) != len(written[0]):
            raise InputError(f"{name}: point {number} has {len(point)} coordinates, and point 1 has {len(written[0])}")
    return [[to_number(value, "a coordinate") for value in point] for point in written]


def _integers(axis: Sequence[Fraction]) -> list[int]:
    """Stretching an axis changes no halfplane's points."""
    scale = math.lcm(*(value.denominator for value in axis))
    if scale.bit_length() > _MOST_COORDINATE_BITS:
        raise TooLargeError(f"the coordinates' common denominator has over {_MOST_COORDINATE_BITS} bits")
    return [int(value * scale) for value in axis]
