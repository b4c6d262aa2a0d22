"""The messages that keep the same examples differ in their order and their bits. A slot numbers them."""

import math

from samplecomp.core.kind import Kind


def count_slots(kind: Kind, kept: int, size: int) -> int:
    """How many messages share one set of `kept` examples in a scheme of this size."""
    if kept > size:
        return 0
    strings: int = 2 ** (size - kept + 1) - 1 if kind.count_bits else 2**kind.bits
    return strings * (math.factorial(kept) if kind.ordered else 1)


def spell_slot(kind: Kind, kept: int, slot: int) -> tuple[list[int], str]:
    """The order of the kept examples and the bit string that a slot stands for. Short strings come first.

    >>> [spell_slot(Kind(ordered=True, count_bits=True), 2, slot) for slot in range(3)]
    [([0, 1], ''), ([1, 0], ''), ([0, 1], '0')]
    """
    string, rank = divmod(slot, math.factorial(kept) if kind.ordered else 1)
    unplaced, order = list(range(kept)), []
    for remaining in reversed(range(kept)):
        position, rank = divmod(rank, math.factorial(remaining))
        order.append(unplaced.pop(position))
    # A leading 1, which is cut off again, gives the string its length.
    leading_one = 1 if kind.count_bits else 1 << kind.bits
    return order, f"{leading_one + string:b}"[1:]
