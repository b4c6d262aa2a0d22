"""The messages that keep the same examples differ in their order and their bits. A slot numbers them."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count, islice, permutations, product

import numpy as np

from samplecomp.core.kind import Kind
from samplecomp.runtime.bits import Array

Spelling = tuple[tuple[int, ...], str]
"""The kept examples in the order in which they are sent, by their places in the kept set, and a string of bits."""


def count_slots(kind: Kind, kept: int, size: int) -> int:
    """How many messages share one set of `kept` examples in a scheme of this size."""
    total = 0
    for length in range(kept, size + 1)[: None if kind.repeats else 1]:
        strings = 2 ** (size - length + 1) - 1 if kind.count_bits else 2**kind.bits
        total += strings * (_count_sequences(kept, length) if kind.ordered else 1)
    return total


@cache
def _count_sequences(kept: int, length: int) -> int:
    """The sequences of this length in which each of `kept` examples occurs, by inclusion and exclusion."""
    return int(sum((-1) ** (kept - used) * math.comb(kept, used) * used**length for used in range(kept + 1)))


def spell_slot(kind: Kind, kept: int, slot: int) -> Spelling:
    """What a slot stands for. The messages that count least towards the size come first.

    >>> [spell_slot(Kind(ordered=True, count_bits=True), 2, slot) for slot in range(3)]
    [((0, 1), ''), ((1, 0), ''), ((0, 1), '0')]
    >>> [spell_slot(Kind(repeats=True), 2, slot)[0] for slot in range(4)]
    [(0, 1), (1, 0), (0, 0, 1), (0, 1, 0)]
    """
    return _first_spellings(kind, kept, 1 << slot.bit_length())[slot]


@lru_cache(maxsize=256)
def _first_spellings(kind: Kind, kept: int, how_many: int) -> list[Spelling]:
    return list(islice(_spellings(kind, kept), how_many))


def _spellings(kind: Kind, kept: int) -> Iterator[Spelling]:
    repeats = kind.repeats and kept > 0
    for cost in count(kept) if kind.count_bits or repeats else [kept]:
        lengths = [kept] if not repeats else range(kept, cost + 1) if kind.count_bits else [cost]
        for length in lengths:
            for bits in product("01", repeat=cost - length if kind.count_bits else kind.bits):
                yield from ((order, "".join(bits)) for order in _orders(kind, kept, length))


def _orders(kind: Kind, kept: int, length: int) -> Iterator[tuple[int, ...]]:
    if length == kept:
        return islice(permutations(range(kept)), None if kind.ordered else 1)
    return (order for order in product(range(kept), repeat=length) if len(set(order)) == kept)


def spell_rows(kind: Kind, n_kept: Array, slots: Array) -> tuple[Array, list[str]]:
    """For many messages: a row of places in the kept set, padded with -1, and the bits."""
    base = int(n_kept.max(initial=0)) + 1
    codes, which = np.unique(slots * base + n_kept, return_inverse=True)
    spelled = [spell_slot(kind, code % base, code // base) for code in codes.tolist()]
    places = np.full((len(spelled), max((len(order) for order, _ in spelled), default=0)), -1)
    for row, (order, _) in zip(places, spelled, strict=True):
        row[: len(order)] = order
    return places[which], np.array([bits for _, bits in spelled], object)[which].tolist()


def at_places(kept: Array, places: Array) -> Array:
    """Each row's entries at that row's places, with -1 for -1."""
    return np.take_along_axis(np.column_stack([kept, np.full(len(kept), -1, kept.dtype)]), places, axis=1)
