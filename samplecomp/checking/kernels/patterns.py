"""How many distinct labellings some samples have on their small sets of points."""

import math

import numpy as np

from samplecomp.runtime.bits import Array
from samplecomp.runtime.jit import Kernel
from samplecomp.runtime.limits import checkpoint

_STEPS_PER_CALL = 100_000_000


def count_labellings(samples: Array, n_labels: int, most: int) -> list[int]:
    """Entry j is the sum, over all sets of j columns, of the number of distinct rows of `samples` on those columns."""
    columns, counts = np.ascontiguousarray(samples.T, np.int32), np.zeros(most + 1, np.int64)
    pattern, last = np.zeros((most + 1, len(samples)), np.int32), np.full(most + 1, -1, np.int64)
    distinct, depth = np.ones(most + 1, np.int64), 0
    steps = sum(math.comb(len(columns), kept) for kept in range(most + 1)) * len(samples)
    while depth >= 0:
        checkpoint()
        depth = int(_count_patterns.sized(steps)(columns, n_labels, counts, pattern, last, distinct, depth))
    return list(counts.tolist())


@Kernel
def _count_patterns(
    columns: Array, n_labels: int, counts: Array, pattern: Array, last: Array, distinct: Array, depth: int
) -> int:
    """Add to `counts[j]` the distinct labellings of each set of j columns, walking the sets depth first.

    At each depth, `last` is the column added last, and `pattern` numbers the samples' `distinct` labellings so far.
    Returns the depth to go on from after a slice of the walk, or -1 at its end.
    """
    width, n_samples = columns.shape
    number = np.empty(n_samples * n_labels, np.int32)
    counts[0] = 1
    steps = 0
    while depth >= 0 and steps < _STEPS_PER_CALL:
        if depth + 1 == len(counts) or last[depth] + 1 == width:
            depth -= 1
            continue
        last[depth] += 1
        number[: distinct[depth] * n_labels] = -1
        found = 0
        for sample in range(n_samples):
            key = pattern[depth, sample] * n_labels + columns[last[depth], sample]
            if number[key] < 0:
                number[key] = found
                found += 1
            pattern[depth + 1, sample] = number[key]
        depth += 1
        last[depth], distinct[depth] = last[depth - 1], found
        counts[depth] += found
        steps += n_samples
    return depth
