"""Sets of rows as Python integers: bit c stands for row c."""

from collections.abc import Iterator

import numpy as np

from samplecomp.runtime.bits import Array, lowest_bit

Column = dict[int, int]
"""For each label index that a point takes, in ascending order, the rows that take it."""


def pack(flags: Array) -> list[int]:
    """One integer per row of a Boolean matrix."""
    packed = np.packbits(flags, axis=1, bitorder="little")
    data, width = packed.tobytes(), packed.shape[1]
    return [int.from_bytes(data[i * width : (i + 1) * width], "little") for i in range(len(flags))]


def unpack(rows: int, n_rows: int) -> Array:
    """One flag per row."""
    packed = np.frombuffer(rows.to_bytes((n_rows + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=n_rows, bitorder="little").view(bool)


def pack_words(flags: Array) -> Array:
    """Each row of a Boolean matrix as 64-bit words."""
    packed = np.zeros((len(flags), (flags.shape[1] + 63) // 64 * 8), np.uint8)
    packed[:, : (flags.shape[1] + 7) // 8] = np.packbits(flags, axis=1, bitorder="little")
    return packed.view(np.uint64)


def unpack_words(words: Array, count: int) -> Array:
    """The flags that `pack_words` packed."""
    return np.unpackbits(words.view(np.uint8), axis=-1, count=count, bitorder="little").view(bool)


def members(bits: int) -> Iterator[int]:
    """The positions of the ones, ascending."""
    while bits:
        yield lowest_bit(bits)
        bits &= bits - 1


def floor_log2(count: int) -> int:
    return count.bit_length() - 1


def agreements(columns: list[Column], table: Array, row: int) -> list[int]:
    """For each point, the rows that agree with `row` there. For a table without `*`."""
    return [column[label] for column, label in zip(columns, table[row].tolist(), strict=True)]
