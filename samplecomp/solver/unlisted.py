"""Bounds for a graphical model whose concepts are too many to list. Both rest on theorems, so neither is certified."""

from bisect import bisect_left
from collections.abc import Iterator

from samplecomp.classes.graphical import GraphicalClass
from samplecomp.core.evidence import Unchecked
from samplecomp.core.kind import Feature
from samplecomp.core.result import Result
from samplecomp.schemes.constructions.starting import starting_schemes
from samplecomp.schemes.counting import COUNTABLE, messages_on_shattered
from samplecomp.solver.attack import Found, with_finding

_COUNTED = COUNTABLE | Feature.TOLERANCE | Feature.SHORT_SAMPLES | Feature.AGNOSTIC
"""Repeats are left out, since counting the sequences of a huge shattered set is slow."""


def narrow_unlisted(result: Result) -> Iterator[Result]:
    concepts, kind = result.concepts, result.kind
    assert isinstance(concepts, GraphicalClass)
    for name, scheme in starting_schemes(concepts, kind):
        yield (result := with_finding(result, Found(scheme, name)))
    # Part of a shattered set is shattered, and an agnostic scheme serves the realizable samples too.
    vc = kind.longest_sample(concepts.known_vc)
    # Under a tolerance below 1/2, no prediction is right on both 0 and 1.
    if kind.features not in _COUNTED or 2 * kind.tolerance >= 1:
        return
    least = bisect_left(range(vc + 1), True, key=lambda size: messages_on_shattered(kind, vc, size) >= 2**vc)
    if least > 0:
        yield with_finding(result, Unchecked(least - 1, f"counting on a shattered set of {vc:,} points"))
