"""Whether some subset of a set of points lies in no span, by splitting into cases.

A case is all the subsets that hold the points `inside` and lack the points `outside`. If one span holds the whole case,
it is done. If no span holds its smallest subset, that is the answer. Otherwise it is split in two on one more point.
"""

import numpy as np

from samplecomp.runtime.bits import Array, lowest_bit, popcount
from samplecomp.runtime.bitsets import pack_words, unpack_words
from samplecomp.runtime.jit import Kernel, hot
from samplecomp.runtime.limits import checkpoint

_STEPS_PER_CALL = 2_000_000
_ALL_COVERED, _ESCAPED = -1, -2


def uncovered_subset(keeps: Array, allows: Array, n_first: int) -> list[bool] | None:
    """Span i holds the subsets with every point of `keeps[i]`, and only points of `allows[i]`.

    Any choice of the points to split on gives the same answer, but in very different times. So two searches take turns:
    one splits by the first `n_first` spans for as long as it can, and the other by whichever span is nearest.
    """
    n_spans, n_points = keeps.shape
    needed, forbidden = pack_words(keeps).view(np.int64), pack_words(~allows).view(np.int64)
    inside, outside = np.zeros((2, 2, n_points + 2, needed.shape[1]), np.int64)
    spans, n_open, tops = np.tile(np.arange(n_spans), (2, 1)), np.full((2, n_points + 2), n_spans), [0, 0]
    while True:
        for i, n_preferred in enumerate((n_first, 0)):
            checkpoint()
            tops[i] = _split_cases(needed, forbidden, inside[i], outside[i], spans[i], n_open[i], tops[i], n_preferred)
            if tops[i] < 0:
                return unpack_words(inside[i, 0], n_points).tolist() if tops[i] == _ESCAPED else None


@hot
def _choose_point(
    needed: Array, forbidden: Array, inside: Array, outside: Array, spans: Array, n_preferred: int
) -> tuple[int, int]:
    """The point to split this case on, or else its outcome; and how many spans meet it, now at the front of `spans`."""
    n_open, best, point = 0, 1 << 62, _ESCAPED
    for place in range(len(spans)):
        span = spans[place]
        conflicts, lacking, undecided, first = 0, 0, 0, 0
        for word in range(len(inside) - 1, -1, -1):
            conflicts |= (needed[span, word] & outside[word]) | (forbidden[span, word] & inside[word])
            missing = needed[span, word] & ~inside[word]
            free = missing | (forbidden[span, word] & ~outside[word])
            lacking |= missing
            if free:
                undecided += popcount(free)
                first = 64 * word + lowest_bit(free)
        if conflicts:
            continue
        if undecided == 0:
            return _ALL_COVERED, 0
        spans[place], spans[n_open] = spans[n_open], span
        n_open += 1
        # With one undecided point, the span holds one half of the case, so that split is free.
        rank = int(span >= n_preferred) << 61 | undecided << 32 | span
        if rank < best and (undecided == 1 or not lacking):
            best, point = rank, first
    return point, n_open


@Kernel
def _split_cases(
    needed: Array,
    forbidden: Array,
    inside: Array,
    outside: Array,
    spans: Array,
    n_open: Array,
    top: int,
    n_preferred: int,
) -> int:
    """Work for a while on the stack of cases, and return its new top. An uncovered subset is left in `inside[0]`."""
    steps = 0
    while top >= 0 and steps < _STEPS_PER_CALL:
        steps += n_open[top] + 1
        point, count = _choose_point(needed, forbidden, inside[top], outside[top], spans[: n_open[top]], n_preferred)
        if point == _ESCAPED:
            for word in range(inside.shape[1]):
                inside[0, word] = inside[top, word]
            return _ESCAPED
        if point == _ALL_COVERED:
            top -= 1
            continue
        for word in range(inside.shape[1]):
            inside[top + 1, word], outside[top + 1, word] = inside[top, word], outside[top, word]
        outside[top, point >> 6] |= 1 << (point & 63)
        inside[top + 1, point >> 6] |= 1 << (point & 63)
        n_open[top] = n_open[top + 1] = count
        top += 1
    return top
