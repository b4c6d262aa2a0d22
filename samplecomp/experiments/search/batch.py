"""Verdicts on many classes at once: each question goes to a whole group, which then splits by the answers."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from samplecomp.core.evidence import Unchecked
from samplecomp.core.result import Result
from samplecomp.experiments.search.claims.claim import Claim, Query
from samplecomp.experiments.search.claims.intervals import Interval
from samplecomp.experiments.search.claims.judging import Case
from samplecomp.experiments.search.claims.quantities import POINTS, Quantity
from samplecomp.experiments.search.kernels.growth import are_maximal
from samplecomp.experiments.search.memory import NO, OPEN, YES, Fact, memory_of
from samplecomp.experiments.search.spaces.universe import Universe, labellings
from samplecomp.runtime.bits import Array

Part = tuple[dict[Quantity, Interval], Array]
"""What is known of some classes, and their positions in the batch."""

_LIKE_VC = ("vc", "graph", "natarajan", "ds", "pseudo")


@dataclass
class BatchJudge:
    """`facts` are the answers of earlier batches, or None to reuse none. `learn` is called with each new fact."""

    claim: Claim
    universe: Universe
    seconds: float | None
    facts: Sequence[Fact] | None
    learn: Callable[[Fact], None]

    def parts(self, members: Array) -> Iterator[Part]:
        """Split the classes into parts on which the claim has no more to ask."""
        n = self.universe.n_points
        if len(members):
            yield from self._split(members, ({POINTS: (n, n)}, np.arange(len(members))), frozenset())

    def _split(self, members: Array, part: Part, asked: frozenset[Query]) -> Iterator[Part]:
        known, positions = part
        query = self.claim.next_query(known)
        if query is None or query in asked:
            yield part
            return
        quantity = query.quantity
        meaning: Callable[[int], Interval]
        if quantity.kind is not None and quantity not in known:
            codes, meaning = self.universe.size_bounds(members[positions], quantity.kind), lambda low: (low, math.inf)
        else:
            asked |= {query}
            codes, meaning = self._answers(members[positions], query, known)
        for code in np.unique(codes).tolist():
            yield from self._split(members, ({**known, quantity: meaning(code)}, positions[codes == code]), asked)

    def _answers(
        self, members: Array, query: Query, known: dict[Quantity, Interval]
    ) -> tuple[Array, Callable[[int], Interval]]:
        quantity, threshold = query
        if (values := _counted(self.universe, members, quantity.name)) is not None:
            return values, lambda value: (int(value), int(value))
        if quantity.kind is not None and threshold is not None and quantity.growing and self.facts is not None:
            low, high = known[quantity]
            # A "no" refutes the threshold, and so every size if a message could already keep the whole sample.
            refuted = Result(self.universe.concepts(members[0]), quantity.kind, evidence=Unchecked(threshold, "memory"))
            above, _ = refuted.interval
            memory = memory_of(self.universe, quantity.kind, threshold)
            memory.take(self.facts)
            meanings = {YES: (low, threshold), NO: (above, high), OPEN: (low, high)}
            return memory.decide(members, self.seconds, self.learn), meanings.__getitem__
        answers: dict[Interval, int] = {}
        cases = (Case(self.universe.concepts(member), dict(known)) for member in members)
        codes = [answers.setdefault(case.ask(query, self.seconds), len(answers)) for case in cases]
        return np.array(codes), list(answers).__getitem__


def _counted(universe: Universe, members: Array, name: str) -> Array | None:
    """The values of a quantity that follows from counts alone."""
    values: Array | None = None
    if name == "concepts":
        values = members.sum(axis=1)
    elif universe.has_vc and name in _LIKE_VC:
        values = universe.vc(members)
    elif universe.has_vc and not universe.partial and name == "ample":
        values = (universe.shattered_sizes(members) >= 0).sum(axis=1) == members.sum(axis=1)
    elif universe.has_vc and not universe.partial and name == "maximum":
        sauer = np.cumsum([math.comb(universe.n_points, d) for d in range(universe.n_points + 1)])
        values = sauer[universe.vc(members)] == members.sum(axis=1)
    return values


def maximal(universe: Universe, members: Array) -> Array:
    """For each class, whether every further concept raises its VC dimension."""
    dimensions, flags = universe.vc(members), np.zeros(len(members), bool)
    for d in np.unique(dimensions).tolist():
        cells, some = labellings(universe.plain, d + 1), members[dimensions == d]
        flags[dimensions == d] = are_maximal.sized(len(some) * (cells.size + universe.n_rows))(cells, 2 << d, some)
    return flags
