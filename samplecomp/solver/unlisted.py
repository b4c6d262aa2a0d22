"""Bounds for a graphical model whose concepts are too many to list. Both rest on theorems, so neither is certified."""

import math
from bisect import bisect_left
from collections.abc import Iterator

from samplecomp.classes.graphical import GraphicalClass
from samplecomp.core.evidence import Unchecked
from samplecomp.core.result import Result
from samplecomp.encodings.slots import count_slots
from samplecomp.runtime.limits import checkpoint
from samplecomp.schemes.constructions.starting import starting_schemes
from samplecomp.solver.attack import Found, with_finding


def narrow_unlisted(result: Result) -> Iterator[Result]:
    concepts, kind = result.concepts, result.kind
    assert isinstance(concepts, GraphicalClass)
    for name, scheme in starting_schemes(concepts, kind):
        yield (result := with_finding(result, Found(scheme, name)))
    vc = concepts.known_vc
    if 2 * kind.tolerance >= 1:
        return

    def too_small(size: int) -> bool:
        messages = 0
        for kept in range(min(size, vc) + 1):
            checkpoint()
            messages += math.comb(vc, kept) * (2**kept if kind.labelled else 1) * count_slots(kind, kept, size)
        return bool(messages < 2**vc)

    if (least := bisect_left(range(vc + 1), True, key=lambda size: not too_small(size))) > 0:
        yield with_finding(result, Unchecked(least - 1, f"counting on a shattered set of {vc:,} points"))
