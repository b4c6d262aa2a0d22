"""Triggers for a table that has none, and too many samples for Lean to mark them all."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from samplecomp.lean.masks import singles
from samplecomp.runtime.bitsets import members
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import checkpoint

_MOST_TRIGGERS = 1_000_000


class Range(NamedTuple):
    """The samples that hold `kept` and lie inside `allows` may keep `kept`, which decodes to `predicts`."""

    kept: int
    allows: int
    predicts: int


def triggers_for(ranges: list[Range], concepts: list[int]) -> list[tuple[int, int]]:
    """Triggers in their order, each with the number of its range. The ranges must leave no sample out.

    A set takes the range that fails on the fewest further examples. With each of those, it is served first.
    """
    triggers: list[tuple[int, int]] = []
    completing: dict[int, int] = {}

    def completions(examples: int) -> int:
        """The examples that would complete an earlier trigger. Each prefix of a key of `completing` is a key too."""
        parts = [0]
        for example in singles(examples):
            parts += [part | example for part in parts if part | example in completing]
        return reduce(or_, (completing.get(part, 0) for part in parts))

    def rule_out(trigger: int) -> None:
        for example in singles(trigger):
            part = 0
            for other in singles(trigger ^ example):
                part |= other
                completing.setdefault(part, 0)
            completing[part] = completing.get(part, 0) | example

    def serve(examples: int, around: list[int], usable: list[int]) -> None:
        checkpoint()
        if len(triggers) > _MOST_TRIGGERS:
            raise TooLargeError(f"the scheme would need over {_MOST_TRIGGERS:,} triggers")
        may_occur = reduce(or_, around) & ~completions(examples)
        formed = (number for number in usable if not ranges[number].kept & ~examples)
        chosen = min(formed, key=lambda number: (may_occur & ~ranges[number].allows).bit_count())
        for example in members(may_occur & ~ranges[chosen].allows):
            if not completions(examples) >> example & 1:
                serve(
                    examples | 1 << example,
                    [concept for concept in around if concept >> example & 1],
                    [number for number in usable if ranges[number].allows >> example & 1],
                )
        triggers.append((examples, chosen))
        rule_out(examples)

    serve(0, concepts, list(range(len(ranges))))
    return triggers
