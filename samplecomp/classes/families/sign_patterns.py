"""The strict sign patterns in the span of some integer rows, in Python's unbounded integers.

A pattern is a mask whose bit x is set where the function is positive at column x. The columns are taken in order.
Column x splits a pattern of the earlier columns just if some function with that pattern vanishes at x. Those functions
form a span of one rank less, and tilting each of them both ways gives both halves. So the work follows the number of
patterns, and degenerate columns need no special care.
"""

from collections.abc import Iterator
from itertools import compress

from samplecomp.runtime.limits import checkpoint

Rows = list[list[int]]


def independent_rows(rows: Rows) -> Iterator[list[int]]:
    """A basis of the span, from among the rows."""
    reduced, divisor = rows, 1
    for row in rows:
        checkpoint()
        first, *reduced = reduced
        if any(first):
            yield row
            x = next(x for x, value in enumerate(first) if value)
            reduced, divisor = _vanishing_at(x, first, reduced, divisor), first[x]


def sign_patterns(rows: Rows) -> list[int]:
    """The rows must be independent, and no column may be all 0.

    >>> sorted(f"{mask:03b}" for mask in sign_patterns([[1, 1, 1], [0, 1, 2]]))
    ['000', '001', '011', '100', '110', '111']
    """
    bits = [1 << x for x in range(len(rows[0]))]
    halves = _patterns(rows, len(bits), 1, bits)
    return [*halves, *(mask ^ sum(bits) for mask in halves)]


def _patterns(rows: Rows, count: int, divisor: int, bits: list[int]) -> list[int]:
    """For each opposite pair of patterns on the first `count` columns, one whole pattern that extends one of the two.

    The bits of columns that are all 0 stay clear.
    """
    checkpoint()
    support = _support(rows, bits)
    earlier = (1 << count) - 1 & support
    if len(rows) == 1 or earlier.bit_count() < 2:
        return [_first_signs(rows, bits)]
    found = _turning(rows, earlier, bits) if len(rows) == 2 else _splitting(rows, earlier, support, divisor, bits)
    lowest = earlier & -earlier
    return list({(mask if mask & lowest else ~mask) & earlier: mask for mask in found}.values())


def _splitting(rows: Rows, earlier: int, support: int, divisor: int, bits: list[int]) -> Iterator[int]:
    yield _first_signs(rows, bits)
    for x, bit in enumerate(bits[: earlier.bit_length()]):
        if not bit & earlier or not earlier & bit - 1:
            continue
        pivot = next(row for row in rows if row[x])
        through = _vanishing_at(x, pivot, [row for row in rows if row is not pivot], divisor)
        parallel = support & ~_support(through, bits)
        if parallel & bit - 1:  # An earlier column has made the same split.
            continue
        tilt = _positive(pivot, bits) & parallel
        for mask in _patterns(through, x, pivot[x], bits):
            yield mask | tilt
            yield mask | tilt ^ parallel


def _turning(rows: Rows, earlier: int, bits: list[int]) -> Iterator[int]:
    """At rank 2 the columns are vectors in the plane. A line that turns half a circle passes them by slope."""
    xs, ys = rows
    # Different slopes differ by at least 1 / max(x)^2, so this many binary places tell them apart.
    places = 2 * max(map(abs, xs)).bit_length()
    by_slope: dict[int, int] = {}
    for x, y, bit in zip(xs, ys, bits, strict=True):
        if x:
            slope = (y << places) // x
            by_slope[slope] = by_slope.get(slope, 0) | bit
    # The function y - slope * x, from a slope below all others. Its signs on the y axis never change.
    mask = _first_signs(rows, bits)
    yield mask
    for slope in sorted(by_slope):
        mask ^= by_slope[slope]
        if by_slope[slope] & earlier:
            yield mask


def _vanishing_at(x: int, pivot: list[int], rows: Rows, divisor: int) -> Rows:
    """Bareiss's elimination. Dividing by the previous pivot is exact, and keeps the numbers small."""
    scale = pivot[x]
    return [[(scale * a - row[x] * b) // divisor for a, b in zip(row, pivot, strict=True)] for row in rows]


def _first_signs(rows: Rows, bits: list[int]) -> int:
    """The pattern of the first row, plus far less of the second, and so on."""
    mask = decided = 0
    for row in rows:
        mask |= _positive(row, bits) & ~decided
        decided |= sum(compress(bits, row))
    return mask


def _positive(row: list[int], bits: list[int]) -> int:
    return sum([bit for bit, value in zip(bits, row, strict=True) if value > 0])


def _support(rows: Rows, bits: list[int]) -> int:
    return sum(compress(bits, map(any, zip(*rows, strict=True))))
