"""Which ways to rename points and labels leave a quantity unchanged."""

from collections.abc import Iterable
from enum import IntEnum
from itertools import permutations

from samplecomp.core.kind import BY_EXAMPLE, WEIGHED, Feature, Kind


class Symmetry(IntEnum):
    """What leaves a quantity unchanged. Each level includes those before it."""

    NONE = 0
    POINTS = 1
    """Permuting the points."""
    REVERSAL = 2
    """Reversing the order of evenly spaced labels at one point. Any two labels are evenly spaced."""
    LABELS = 3
    """Permuting the labels at one point."""


_SUPPORTS = {
    Symmetry.POINTS: BY_EXAMPLE | WEIGHED,
    # A majority breaks ties by label, and a grid need not be symmetric about the labels.
    Symmetry.REVERSAL: (BY_EXAMPLE | WEIGHED) & ~(Feature.MAJORITY | Feature.GRID),
    Symmetry.LABELS: BY_EXAMPLE & ~(Feature.MAJORITY | Feature.TOLERANCE),  # A tolerance reads distances into labels.
}


def symmetry_of(kind: Kind) -> Symmetry:
    """The relabellings that keep the least size of this kind.

    >>> symmetry_of(Kind(epsilon="1/4")).name
    'REVERSAL'
    """
    return max((level for level, supported in _SUPPORTS.items() if kind.features in supported), default=Symmetry.NONE)


def renamings(symmetry: Symmetry, n_labels: int) -> Iterable[tuple[int, ...]]:
    """The permutations that one point's labels may undergo, the identity first. For evenly spaced labels."""
    identity = tuple(range(n_labels))
    if symmetry == Symmetry.LABELS:
        return permutations(identity)
    return [identity, identity[::-1]] if symmetry == Symmetry.REVERSAL else [identity]
