"""The counting bound: samples on the same points need a message each, and they can form only so many.

A set of points is a bit mask, and `traces[points]` is the number of samples on exactly those points. `slots[kept]` is
the number of messages that share one set of `kept` examples, and is 0 past its end.
"""

import math

import numpy as np

from samplecomp.core.kind import CLASSICAL, Feature, Kind
from samplecomp.encodings.slots import count_slots
from samplecomp.runtime.bits import Array, popcount
from samplecomp.runtime.jit import Kernel, hot
from samplecomp.runtime.limits import checkpoint

COUNTABLE = CLASSICAL & ~Feature.TOLERANCE
"""Where the bound holds for any class. With a tolerance, one predictor can serve two samples on the same points."""


@hot
def _messages_keeping(slots: int, samples: int, labelled: bool) -> int:
    """How many messages keep one set of points, which has this many samples."""
    return slots * (samples if labelled else 1)


@hot
def _count_into(messages: Array, traces: Array, slots: Array, labelled: bool) -> None:
    for points in range(len(traces)):
        kept = popcount(points)
        messages[points] = _messages_keeping(slots[kept], traces[points], labelled) if kept < len(slots) else 0
    # Sum over subsets, a point at a time: each set that holds the point gains the count of that set without it.
    bit = 1
    while bit < len(messages):
        for points in range(len(messages)):
            if points & bit:
                messages[points] += messages[points ^ bit]
        bit *= 2


@Kernel
def count_messages(traces: Array, slots: Array, labelled: bool) -> Array:
    """For each set of points, how many messages keep only points of it."""
    messages = np.zeros(len(traces), np.int64)
    _count_into(messages, traces, slots, labelled)
    return messages


@Kernel
def counting_bounds(traces: Array, slots: Array, labelled: bool) -> Array:
    """The least size that counting allows each of many classes. `traces` has a row per class, `slots` one per size."""
    bounds = np.zeros(len(traces), np.int32)
    messages = np.zeros(traces.shape[1], np.int64)
    for index in range(len(traces)):
        for size in range(len(slots)):
            _count_into(messages, traces[index], slots[size], labelled)
            short = False
            for points in range(len(messages)):
                short |= messages[points] < traces[index, points]
            if not short:
                break
            bounds[index] = size + 1
    return bounds


def messages_on_shattered(kind: Kind, n_points: int, size: int) -> int:
    """The count for a shattered set of binary points. Its subsets of one size are alike, so it may be huge.

    >>> messages_on_shattered(Kind(), 3, 1)
    7
    """
    messages = 0
    for kept in range(min(size, n_points) + 1):
        checkpoint()
        slots = count_slots(kind, kept, size)
        messages += math.comb(n_points, kept) * _messages_keeping(slots, 2**kept, kind.labelled)
    return messages
