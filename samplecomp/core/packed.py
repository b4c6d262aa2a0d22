"""Large arrays of integers as they stand in JSON."""

import math
import zlib
from typing import Any, Literal

import msgspec
import numpy as np

from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import VerificationError
from samplecomp.runtime.limits import require_memory

_QUICKEST = 1


class Packed(msgspec.Struct, forbid_unknown_fields=True):
    """Signed little-endian integers of `bytes_each` bytes, row by row, compressed with zlib, in base64."""

    shape: tuple[int, int]
    bytes_each: Literal[1, 2, 4]
    data: bytes

    def unpacked(self) -> Array:
        length = math.prod(self.shape) * self.bytes_each
        if min(self.shape) < 0 or max(self.shape) > 2**31:
            raise VerificationError("a packed array has an impossible shape")
        require_memory(2 * length + 8 * max(self.shape), "a packed array")
        unpacker = zlib.decompressobj()
        try:
            content = unpacker.decompress(self.data, length + 1)
        except zlib.error:
            raise VerificationError("a packed array is damaged") from None
        if len(content) != length or not unpacker.eof:
            raise VerificationError("a packed array is not as long as its shape says")
        return np.frombuffer(content, f"<i{self.bytes_each}").reshape(self.shape)


def packed_to_json(array: Array) -> Any:
    largest = int(array.max(initial=0))
    bytes_each: Literal[1, 2, 4] = 1 if largest < 2**7 else 2 if largest < 2**15 else 4
    data = zlib.compress(array.astype(f"<i{bytes_each}").tobytes(), _QUICKEST)
    return msgspec.to_builtins(Packed(array.shape, bytes_each, data))
