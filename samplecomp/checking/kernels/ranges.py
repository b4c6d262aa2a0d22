"""For many small sets of examples at once: which further examples a sample may hold.

A set is a row of example numbers, ascending and padded with -1. Each answer is a row of words with a bit per example.
"""

import numpy as np

from samplecomp.core.example_index import ExampleIndex, slices
from samplecomp.runtime.bits import Array, lowest_bit
from samplecomp.runtime.bitsets import pack_words
from samplecomp.runtime.jit import Kernel, hot
from samplecomp.runtime.limits import require_memory

_STEPS_PER_CALL = 30_000_000


def extensions(index: ExampleIndex, sets: Array, most_examples: int | None = None) -> Array:
    """For each set T, the examples e such that T + e is a sample, of at most `most_examples` if that is given.

    It is quickest if the rows of the index are sorted.
    """
    n_words = -(-len(index) // 64)
    require_memory(len(sets) * n_words * 8, "the extensions of the kept sets")
    found, by_block = np.zeros((len(sets), n_words), np.uint64), np.ascontiguousarray(index.spaces.T)
    in_block = pack_words(by_block != 0)
    run = _extend.sized(len(sets) * by_block.size * 3)
    for some in slices(len(sets), 10 * _STEPS_PER_CALL // (by_block.size + 1)):
        run(index.spaces, by_block, in_block, index.everyone, sets[some], found[some])
    if most_examples is not None:
        lengths = (sets >= 0).sum(axis=1)
        found[lengths > most_examples] = 0
        found[lengths == most_examples] &= _as_words(sets[lengths == most_examples], n_words)
    return found


def _as_words(sets: Array, n_words: int) -> Array:
    words = np.zeros((len(sets), n_words), np.uint64)
    for examples in sets.T:
        bits = (examples >= 0).astype(np.uint64) << (examples & 63).astype(np.uint64)
        words[np.arange(len(sets)), examples >> 6] |= bits
    return words


@Kernel
def _extend(spaces: Array, by_block: Array, in_block: Array, everyone: Array, sets: Array, found: Array) -> None:
    """The rows come in blocks of 64. Of the examples that occur `in_block`, only those not found yet are looked at."""
    consistent = np.empty_like(everyone)
    for number in range(len(sets)):
        for block in range(len(consistent)):
            consistent[block] = everyone[block]
        for place in range(sets.shape[1]):
            if sets[number, place] >= 0:
                member = np.uint32(sets[number, place])
                for block in range(len(consistent)):
                    consistent[block] &= spaces[member, block]
        for block in range(len(consistent)):
            rows = consistent[block]
            for word in range(found.shape[1] if rows else 0):
                candidates, offered = in_block[block, word] & ~found[number, word], np.uint64(0)
                while candidates:
                    place = lowest_bit(candidates)
                    candidates &= candidates - np.uint64(1)
                    offered |= np.uint64(by_block[block, np.uint32(64 * word + place)] & rows != 0) << np.uint64(place)
                found[number, word] |= offered


def completions(sets: Array, n_examples: int) -> Array:
    """For each set T, the examples e such that some earlier set holds e, and has all its other examples in T."""
    n_words, room = -(-n_examples // 64), 64 + len(sets) // 2
    while True:
        require_memory((room + len(sets)) * (8 * n_words + 40), "the order of the kept sets")
        found, completing = np.zeros((len(sets), n_words), np.uint64), np.zeros((room, n_words), np.uint64)
        edges, inside, n_nodes = np.full((2 * room + 1, 2), -1, np.int64), np.zeros(room, np.int64), 1
        run = _complete.sized(sets.size * 4 ** min(sets.shape[1], 5))
        for some in slices(len(sets), _STEPS_PER_CALL // (n_words + 20 << min(sets.shape[1], 12))):
            if n_nodes:
                n_nodes = run(sets[some], found[some], edges, completing, inside, n_nodes)
        if n_nodes:
            return found
        room *= 4


@hot
def _edge(edges: Array, node: int, example: int) -> int:
    """The place in the hash table of the trie's edge from `node` along `example`, or the free place for it."""
    key = (int(node) << 26) + int(example)
    place = (int(node) * 1_000_003 + int(example) * 7_919) % len(edges)
    while edges[place, 0] != key and edges[place, 1] >= 0:
        place = (place + 1) % len(edges)
    edges[place, 0] = key
    return place


@Kernel
def _complete(sets: Array, found: Array, edges: Array, completing: Array, inside: Array, n_nodes: int) -> int:
    """A trie holds each earlier set less one example, and `completing` has that example at its node.

    Returns the number of nodes, or 0 if there is no room for more.
    """
    for number in range(len(sets)):
        members, n_inside = sets[number], 1
        for example in members:
            for place in range(n_inside if example >= 0 else 0):
                child = edges[_edge(edges, inside[place], example), 1]
                if child >= 0:
                    inside[n_inside] = child
                    n_inside += 1
        for node in inside[:n_inside]:
            for word in range(found.shape[1]):
                found[number, word] |= completing[node, word]
        for left_out in members:
            if left_out < 0:
                break
            node = 0
            for example in members:
                if example >= 0 and example != left_out:
                    place = _edge(edges, node, example)
                    if edges[place, 1] < 0:
                        if n_nodes == len(completing):
                            return 0
                        edges[place, 1] = n_nodes
                        n_nodes += 1
                    node = edges[place, 1]
            completing[node, left_out >> 6] |= np.uint64(1) << np.uint64(left_out & 63)
    return n_nodes
