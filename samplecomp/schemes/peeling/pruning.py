"""Which peeled sets a scheme can do without. Greed peels every free set, and most of those help no later one."""

import numpy as np

from samplecomp.runtime.bits import Array, lowest_bit
from samplecomp.runtime.jit import Kernel, hot
from samplecomp.schemes.peeling.kernels import Sets, conflicts_with


@hot
def _list_subsets(sets: Sets, t: int, subsets: Array) -> int:
    """Largest first. Each subset may still drop the examples before the last one that it dropped."""
    subsets[0, 0], subsets[0, 1] = t, sets.facets.shape[1]
    head, count = 0, 1
    while head < count:
        for place in range(subsets[head, 1]):
            if sets.facets[subsets[head, 0], place] >= 0:
                subsets[count, 0], subsets[count, 1] = sets.facets[subsets[head, 0], place], place
                count += 1
        head += 1
    return count


@hot
def _serve_where_possible(ranges: Array, number: int, unwanted: Array, conflicts: Array) -> None:
    """An example that conflicts with nothing in the range can join it, and then need not be kept out."""
    for word in range(len(unwanted) if len(conflicts) else 0):
        examples = unwanted[word]
        while examples:
            place = lowest_bit(examples)
            examples &= examples - np.uint64(1)
            if not conflicts_with(conflicts, 64 * word + place, ranges, number):
                ranges[number, word] |= np.uint64(1) << np.uint64(place)
                unwanted[word] ^= np.uint64(1) << np.uint64(place)


@Kernel
def needed_sets(sets: Sets, order: Array, ranges: Array, conflicts: Array, n_facets: int) -> Array:
    """Walk back from the empty set. Each set that stays asks for the earlier ones that keep examples out of its range.

    `peeled[u]` has the examples e for which u + e is peeled before the current set, and `asked[u]` those asked for.
    With `conflicts`, ranges are widened where a free predictor allows it.
    """
    peeled, asked = np.zeros((n_facets, ranges.shape[1]), np.uint64), np.zeros((n_facets, ranges.shape[1]), np.uint64)
    unwanted = np.zeros(ranges.shape[1], np.uint64)
    needed, subsets = np.zeros(len(order), np.bool_), np.zeros((1 << sets.members.shape[1], 2), np.int64)
    for t in order:
        for place in range(sets.members.shape[1]):
            example = sets.members[t, place]
            if example >= 0:
                peeled[sets.facets[t, place], example >> 6] |= np.uint64(1) << np.uint64(example & 63)
    needed[-1] = True
    for number in range(len(order) - 1, -1, -1):
        t = order[number]
        for place in range(sets.members.shape[1]):
            example = sets.members[t, place]
            if example >= 0:
                facet, bit = sets.facets[t, place], np.uint64(1) << np.uint64(example & 63)
                peeled[facet, example >> 6] &= ~bit
                if asked[facet, example >> 6] & bit:
                    needed[number] = True
        if not needed[number]:
            continue
        count = _list_subsets(sets, t, subsets)
        first = int(t >= n_facets)
        for word in range(len(unwanted)):
            unwanted[word] = sets.extensions[t, word] & ~ranges[number, word]
            for i in range(first, count):
                unwanted[word] &= ~(asked[subsets[i, 0], word] & peeled[subsets[i, 0], word])
        _serve_where_possible(ranges, number, unwanted, conflicts)
        for i in range(count - 1, first - 1, -1):
            for word in range(len(unwanted)):
                asked[subsets[i, 0], word] |= unwanted[word] & peeled[subsets[i, 0], word]
                unwanted[word] &= ~peeled[subsets[i, 0], word]
    return needed
