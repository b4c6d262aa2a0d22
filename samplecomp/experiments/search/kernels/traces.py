"""Samples counted for many classes at once. A class is a row of flags, one for each possible concept."""

import numpy as np

from samplecomp.runtime.bits import Array
from samplecomp.runtime.jit import Kernel


@Kernel
def count_traces(members: Array, samples: Array, n_samples: int) -> Array:
    """For each class and set of points, its number of samples. `samples[row, points]` numbers them, or is -1."""
    traces = np.zeros((members.shape[0], samples.shape[1]), np.int32)
    last_seen = np.full(n_samples, -1, np.int32)
    for index in range(members.shape[0]):
        for row in range(members.shape[1]):
            if members[index, row]:
                for points in range(samples.shape[1]):
                    sample = samples[row, points]
                    if sample >= 0:
                        traces[index, points] += last_seen[sample] != index
                        last_seen[sample] = index
    return traces
