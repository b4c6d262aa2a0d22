"""How a derived scheme tells its decoder which binary examples were kept from the block of each kept example."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NoReturn

from samplecomp.core.concept_class import Example
from samplecomp.reductions.inflation import ByThreshold, Inflation
from samplecomp.runtime.errors import InputError


def lg(count: int) -> int:
    """The bits that tell `count` things apart."""
    return max(count - 1, 0).bit_length()


def index_bits(index: int, count: int) -> str:
    return bin(index + (1 << lg(count)))[3:]


def never_sent() -> NoReturn:
    raise InputError("this scheme never sends that message")


class BitReader:
    def __init__(self, bits: str) -> None:
        self.rest = bits

    def index(self, count: int) -> int:
        """Read what `index_bits` wrote."""
        width = lg(count)
        field, self.rest = self.rest[:width], self.rest[width:]
        index = int("0" + field, 2)
        return index if len(field) == width and index < count else never_sent()


class Code(ABC):
    """It spends at most `cost` bits per kept binary example."""

    labelled = True
    """Whether the decoder looks at the labels of the kept examples."""
    recompresses = False
    """Whether `read` gives a whole block, from which a stable binary scheme finds its message again."""

    def __init__(self, inflation: Inflation) -> None:
        self.inflation = inflation

    @property
    @abstractmethod
    def cost(self) -> int: ...

    @abstractmethod
    def write(self, example: Example, positions: Sequence[int]) -> str:
        """The bits for a kept example. The binary scheme kept these ascending `positions` of its block."""

    @abstractmethod
    def read(self, kept: Any, bits: BitReader) -> Sequence[Example]:
        """The binary examples for a kept example, or for a kept point if the code is not `labelled`."""


class Positions(Code):
    """Theorems 3.2, 4.2 and 5.3: each position, then a flag that says whether the same block has another."""

    @property
    def cost(self) -> int:
        return lg(self.inflation.width) + 1

    def write(self, example: Example, positions: Sequence[int]) -> str:
        return "1".join(self._record(example, position) for position in positions) + "0"

    def read(self, kept: Any, bits: BitReader) -> Sequence[Example]:
        examples = [self._example(kept, bits)]
        while bits.index(2):
            examples.append(self._example(kept, bits))
        return examples

    def _record(self, example: Example, position: int) -> str:
        return index_bits(position, self.inflation.width)

    def _example(self, kept: Any, bits: BitReader) -> Example:
        block, position = self.inflation.block(*kept), bits.index(self.inflation.width)
        return block[position] if position < len(block) else never_sent()


class PositionsAndOutcomes(Positions):
    """Theorem 4.9: the kept label is not the concept's, so each record carries its binary label too."""

    labelled = False

    @property
    def cost(self) -> int:
        return super().cost + 1

    def _record(self, example: Example, position: int) -> str:
        return super()._record(example, position) + str(self.inflation.block(*example)[position][1])

    def _example(self, kept: Any, bits: BitReader) -> Example:
        return kept * self.inflation.width + bits.index(self.inflation.width), bits.index(2)


class Marks(Code):
    """Theorems 3.5, 4.4 and 4.8: one bit per position of a short block, and none if blocks have one position."""

    @property
    def cost(self) -> int:
        return self.inflation.width if self.inflation.width > 1 else 0

    def write(self, example: Example, positions: Sequence[int]) -> str:
        return "".join("01"[position in positions] for position in range(self.cost))

    def read(self, kept: Any, bits: BitReader) -> Sequence[Example]:
        block = self.inflation.block(*kept)
        marked = [position for position in range(self.cost) if bits.index(2)] if self.cost else [0]
        return [block[position] for position in marked] if marked and marked[-1] < len(block) else never_sent()


class WholeBlocks(Code):
    """Theorems 3.7, 4.5, 4.7 and 5.4: no bits."""

    recompresses = True

    @property
    def cost(self) -> int:
        return 0

    def write(self, example: Example, positions: Sequence[int]) -> str:
        return ""

    def read(self, kept: Any, bits: BitReader) -> Sequence[Example]:
        return self.inflation.block(*kept)


class Levels(Code):
    """Theorem 4.9 with a stable scheme: the grid index of the concept's value, which gives the whole block."""

    labelled = False
    recompresses = True
    inflation: ByThreshold

    @property
    def cost(self) -> int:
        return lg(self.inflation.width)

    def write(self, example: Example, positions: Sequence[int]) -> str:
        return index_bits(self.inflation.level[example[1]], self.inflation.width)

    def read(self, kept: Any, bits: BitReader) -> Sequence[Example]:
        return self.inflation.block_at(kept, bits.index(self.inflation.width))
