"""What a scheme may send and predict."""

import math
from dataclasses import dataclass
from fractions import Fraction

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.labels import to_number
from samplecomp.runtime.errors import InputError, TooLargeError

MOST_BITS = 4096
MOST_VOTES = 10_000


@dataclass(frozen=True)
class Kind:
    """A kind of scheme; docs/definitions.md defines each field.

    `epsilon` makes the setting regression under the sup loss. It is stored as an exact rational, so 0.1 means 1/10.

    >>> print(Kind(labelled=False, proper=True, bits=1))
    proper unlabelled with 1 bit
    """

    labelled: bool = True
    proper: bool = False
    majority: int | None = None
    stable: bool = False
    bits: int = 0
    count_bits: bool = False
    ordered: bool = False
    epsilon: Fraction | float | str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.bits, int) or self.bits < 0:
            raise InputError(f"bits must be a whole number, 0 or more, not {self.bits}")
        if self.bits > MOST_BITS:
            raise TooLargeError(f"{self.bits} bits is over the limit of {MOST_BITS}")
        if self.majority is not None and (not isinstance(self.majority, int) or self.majority < 1):
            raise InputError(f"a majority needs a whole number of votes, 1 or more, not {self.majority}")
        if (self.majority or 0) > MOST_VOTES:
            raise TooLargeError(f"{self.majority} votes is over the limit of {MOST_VOTES:,}")
        if self.bits and self.count_bits:
            raise InputError("bits and count-bits do not combine: bits are either free or counted")
        if self.proper and self.majority:
            raise InputError("proper and majority do not combine: proper is a majority of one vote")
        if self.epsilon is not None:
            object.__setattr__(self, "epsilon", to_number(self.epsilon, "epsilon"))
            if self.tolerance < 0:
                raise InputError(f"epsilon must be 0 or more, not {self.epsilon}")
            if self.majority:
                raise InputError("majority votes are for binary classes, so they do not combine with epsilon")

    @property
    def tolerance(self) -> Fraction:
        """`epsilon`, or 0 outside regression."""
        return Fraction(self.epsilon or 0)

    def require_applicable(self, concepts: ConceptClass) -> None:
        """Refuse a kind that means nothing for this class."""
        if self.majority and (not concepts.is_binary or concepts.is_partial):
            raise InputError(f"majority votes need a binary class without *, which {concepts.name} is not")
        if self.epsilon is not None and not concepts.is_numeric:
            raise InputError(f"epsilon needs numeric labels, and {concepts.name} has {concepts.labels[-1]!r:.60}")
        if self.epsilon is not None and concepts.is_robust:
            raise InputError(f"{concepts.name} has perturbation sets, which do not combine with epsilon")

    def slots(self, kept: int, size: int) -> int:
        """How many messages share one set of `kept` examples in a scheme of this size."""
        if kept > size:
            return 0
        strings: int = 2 ** (size - kept + 1) - 1 if self.count_bits else 2**self.bits
        return strings * (math.factorial(kept) if self.ordered else 1)

    def __str__(self) -> str:
        words = [
            self.stable and "stable",
            self.proper and "proper",
            self.majority and f"majority-of-{self.majority}",
            self.ordered and "ordered",
            "labelled" if self.labelled else "unlabelled",
            self.bits and f"with {self.bits} bit{'s' * (self.bits > 1)}",
            self.count_bits and "with bits counted",
            self.epsilon is not None and f"at epsilon {self.epsilon}",
        ]
        return " ".join(word for word in words if isinstance(word, str))
