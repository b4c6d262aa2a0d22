"""The report of `reduce`: what each theorem gives on a class, beside the class's own optimum."""

from dataclasses import dataclass, field, fields
from typing import Any

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.scheme import Scheme
from samplecomp.reductions.goal import Goal
from samplecomp.runtime.notebook import ShownInNotebooks

FORMAT = 1


@dataclass(frozen=True)
class ReductionRow:
    """One theorem with one kind of binary scheme: `binary_kind` is any, proper, majority or stable.

    `dimension` is the class's graph, pseudo or VC dimension, and `binary_vc` that of the inflated class; each is None
    if its search was cut short. The least binary size lies from `binary_lower` to `binary_upper`, and `scheme` is
    derived from a binary scheme of the upper size. In a majority row, that scheme needs at most `votes` votes.

    The `bound_` fields are the theorem's formula for that size. The `derived_` fields are the most that a message
    needs: points, bits, and both together. They are None, and `verified` is False, if the check passed a limit.
    """

    theorem: str
    binary_kind: str
    votes: int | None
    dimension_name: str
    dimension: int | None
    binary_points: int
    binary_vc: int | None
    binary_lower: int
    binary_upper: int
    binary_certified: bool
    derived_points: int | None
    derived_bits: int | None
    derived_size: int | None
    bound_points: int
    bound_bits: int
    verified: bool
    scheme: Scheme = field(repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name != "scheme"}


@dataclass(frozen=True)
class Optimum:
    """The least size of a scheme of `kind` lies from `lower` to `upper`, which is None while no scheme is known.

    Both are None if no size is enough. It is `certified` if the checker accepted both ends.
    """

    kind: Kind
    lower: int | None
    upper: int | None
    certified: bool

    def to_json(self) -> dict[str, Any]:
        return {"lower": self.lower, "upper": self.upper, "certified": self.certified, "kind": str(self.kind)}


@dataclass(frozen=True)
class Comparison(ShownInNotebooks):
    """`votes` is None unless the caller fixed them.

    The `direct` fields are the class's own least sizes: plain, with bits counted, and with repeats as well. They are
    None under an l_p loss without a largest sample, and if only some of the rows are agnostic.
    """

    concepts: ConceptClass
    goal: Goal
    votes: int | None
    rows: tuple[ReductionRow, ...]
    direct: Optimum | None
    direct_count_bits: Optimum | None
    direct_repeats: Optimum | None
    seconds: float

    @property
    def own_optima(self) -> list[Optimum]:
        return [
            optimum for optimum in (self.direct, self.direct_count_bits, self.direct_repeats) if optimum is not None
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "name": self.concepts.name,
            **self.goal.to_json(),
            "votes": self.votes,
            "rows": [row.to_json() for row in self.rows],
            "direct": self.direct and self.direct.to_json(),
            "direct_count_bits": self.direct_count_bits and self.direct_count_bits.to_json(),
            "direct_repeats": self.direct_repeats and self.direct_repeats.to_json(),
            "seconds": round(self.seconds, 3),
        }
