"""Stability of a table in which some triggers are larger than what their rows keep.

The *tail* is the first such trigger and all after it. A sample with a trigger before the tail keeps all of it, so the
samples in between have the same first trigger. Any other sample S lies in the range of its message: it holds the kept
set K, and only examples that may occur with one of the triggers that send K. A sample between K and S is in that range
too, and has no trigger before the tail. So it sends the same message, unless two ranges share such a sample. If they
do, they also share the union of their kept sets.
"""

import numpy as np

from samplecomp.checking.kernels.ranges import completions, extensions
from samplecomp.core.example_index import ExampleIndex
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import unpack_words
from samplecomp.runtime.limits import checkpoint, require_memory


def shared_samples(
    index: ExampleIndex, triggers: Array, kept: Array, rows: Array, may_occur: Array, most_examples: int | None
) -> Array:
    """Samples in two ranges, as padded rows of example numbers. The scheme is stable if there are none.

    `kept` is `triggers` with -1 in place of each example that the trigger's row does not keep.
    """
    tail = int((kept != triggers).any(axis=1).argmax())
    sent = np.column_stack([rows[tail:], np.sort(kept[tail:], axis=1)])
    messages, message_of = np.unique(sent, axis=0, return_inverse=True)
    ranges = np.zeros((len(messages), may_occur.shape[1]), np.uint64)
    np.bitwise_or.at(ranges, message_of.ravel(), may_occur[tail:])
    unions = _shared_unions(messages[:, 1:], _flags(ranges, len(index), padding=True))
    if len(unions):
        width = unions.shape[1] - triggers.shape[1]
        head = np.pad(triggers[:tail], ((0, 0), (0, width)), constant_values=-1)
        # A union may also be excused by an earlier one inside it, which then has an excuse that holds for both.
        completing = _flags(completions(np.vstack([head, unions]), len(index))[tail:], len(index), padding=False)
        holds_earlier = np.take_along_axis(completing, unions, axis=1).any(axis=1)
        is_sample = extensions(index, unions, most_examples).any(axis=1)
        unions = unions[is_sample & ~holds_earlier]
    return unions


def _flags(words: Array, n_examples: int, padding: bool) -> Array:
    """A flag per example, and a last one for the -1 that pads a set."""
    return np.pad(unpack_words(words, n_examples), ((0, 0), (0, 1)), constant_values=padding)


def _shared_unions(kept: Array, allows: Array) -> Array:
    """For each two ranges that allow each other's kept sets, the union of those, ascending and padded with -1."""
    width = 2 * kept.shape[1]
    unions: list[list[int]] = []
    for message in range(len(kept)):
        checkpoint()
        require_memory(len(unions) * (100 + 8 * width + allows.shape[1]), "checking stability")
        allowed_here = allows[message, kept[:message]].all(axis=1)
        allowed_there = allows[:message, kept[message]].all(axis=1)
        for other in np.flatnonzero(allowed_here & allowed_there):
            union = sorted({*kept[message].tolist(), *kept[other].tolist()} - {-1})
            unions.append(union + [-1] * (width - len(union)))
    return np.array(unions, np.int32).reshape(len(unions), width)
