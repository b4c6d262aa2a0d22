"""Several solves that share one time limit, and what they learn from each other."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.evidence import Unchecked
from samplecomp.core.kind import Kind
from samplecomp.core.result import Interrupted, Result, Unfinished
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import TableScheme
from samplecomp.reductions.comparison import Optimum
from samplecomp.runtime import limits
from samplecomp.runtime.errors import VerificationError
from samplecomp.runtime.limits import until_stopped, within_share
from samplecomp.schemes.constructions.learners import mistake_halving, proper_halving
from samplecomp.schemes.constructions.recast import recast
from samplecomp.schemes.convert import as_kind, gives
from samplecomp.solver.attack import Found, with_finding
from samplecomp.solver.solve import resume

Asked = tuple[ConceptClass, Kind]
_FIRST_PASS_SHARE = 0.25
_WIDEST_GAP = 4
"""A question's share of the time grows with the gap between its ends, up to this gap."""


class Optima:
    """A result for each question. A scheme counts for every weaker kind, and a lower bound for every stronger one."""

    def __init__(self, questions: Iterable[Asked], seed: int, workers: int = 1) -> None:
        self.results: dict[Asked, Result] = {}
        self._unasked: list[Result] = []
        self._searched: set[Asked] = set()
        self._seed, self._workers = seed, workers
        for question in questions:
            self.ask(*question)

    def ask(self, concepts: ConceptClass, kind: Kind) -> None:
        self.results.setdefault((concepts, kind), Result(concepts, kind, seed=self._seed))

    def learn(self, result: Result) -> None:
        """Take in a result that has been checked, whether or not its question was asked."""
        question = result.concepts, result.kind
        if question in self.results:
            self.results[question] = result.no_worse_than(self.results[question])
        else:
            self._unasked.append(result)

    def narrow(self, questions: Iterable[Asked] | None = None) -> None:
        """A short first pass settles the easy questions, and the others share what is left of the time limit."""
        asked = list(self.results if questions is None else questions)
        if len(asked) > 1:
            new = [question for question in asked if question not in self._searched]
            with within_share(_FIRST_PASS_SHARE):
                self._search_each(sorted(new, key=_first_pass_order))
        # Now the likelier to be settled go first, and leave their spare time to the others.
        self._search_each(sorted(asked, key=lambda each: (self._gap(each), each[0].n_points, -each[1].most_votes)))

    def _search_each(self, questions: list[Asked]) -> None:
        for done, question in enumerate(questions):
            gaps = list(map(self._gap, questions[done:]))
            if gaps[0]:
                with until_stopped(), within_share(gaps[0] / sum(gaps)):
                    self._search(question)

    def _gap(self, question: Asked) -> int:
        least = self.least(*question)
        if least.lower is None:
            return 0
        return _WIDEST_GAP if least.upper is None else min(least.upper - least.lower, _WIDEST_GAP)

    def _search(self, question: Asked) -> None:
        limits.checkpoint()  # A solve that starts too late still takes a moment, and those moments would add up.
        self.share(question)
        start = checked_part(self.results[question])
        seed = None if question in self._searched or start.seconds else self._seed
        self._searched.add(question)
        try:
            self.learn(resume(start, time_limit=None, seed=seed, workers=self._workers))
        except (Interrupted, Unfinished) as stop:
            self.learn(stop.result)
            raise

    def share(self, question: Asked) -> None:
        """Give this question's result the better ends of the others, as far as the checker accepts them for it."""
        concepts, kind = question
        result = self.results[question]
        for other in self._stronger(concepts, kind)[:1]:
            assert other.scheme is not None
            if result.upper is None or (other.scheme.size, not other.verified) < (result.upper, not result.verified):
                found = Found(_as_kind(other.scheme, kind), other.method)
                self.results[question] = result = with_finding(result, found)
        for other in self._weaker(concepts, kind):
            if other.evidence is not None and not isinstance(other.evidence, Unchecked):
                with suppress(VerificationError):  # A proof is about the formula of one kind. A count carries over.
                    self.results[question] = result = with_finding(result, other.evidence)

    def _about(self, concepts: ConceptClass) -> list[Result]:
        return [result for result in (*self.results.values(), *self._unasked) if result.concepts is concepts]

    def _stronger(self, concepts: ConceptClass, kind: Kind) -> list[Result]:
        """The results whose schemes serve for this kind, the best first."""
        found = [result for result in self._about(concepts) if result.scheme is not None and _gives(result.kind, kind)]
        return sorted(found, key=lambda result: (result.upper, not result.verified, result.kind != kind))

    def _weaker(self, concepts: ConceptClass, kind: Kind) -> list[Result]:
        """The results whose lower bounds hold for this kind, the best first."""
        found = [result for result in self._about(concepts) if _gives(kind, result.kind)]
        return sorted(found, key=lambda result: (-(result.lower or 0), isinstance(result.evidence, Unchecked)))

    def least(self, concepts: ConceptClass, kind: Kind) -> Optimum:
        below, *_ = self._weaker(concepts, kind)
        above = next(iter(self._stronger(concepts, kind)), None)
        certified = not isinstance(below.evidence, Unchecked) and (above is None or above.verified)
        return Optimum(kind, below.lower, None if above is None else above.upper, certified)

    def scheme(self, concepts: ConceptClass, kind: Kind) -> Scheme:
        """The smallest scheme found, or else a halving scheme, as exactly `kind`. `least` then counts it."""
        with limits.overtime(float("inf")):  # Either way this takes one pass over a table.
            for result in self._stronger(concepts, kind):
                assert result.scheme is not None
                return _as_kind(result.scheme, kind)
            halving = recast((proper_halving if kind.proper or kind.majority else mistake_halving)(concepts), kind)
        self.learn(Result(concepts, kind, halving, method="halving", seed=self._seed))
        return halving


def checked_part(result: Result) -> Result:
    """`result` without a closed form that was too large to check. Trying again is slow, and building it anew is not."""
    return result if result.verified else replace(result, scheme=None)


def _gives(source: Kind, target: Kind) -> bool:
    """Under a loss, each kind is searched on its own."""
    return source == target or gives(source, target)


def _as_kind(scheme: Scheme, kind: Kind) -> Scheme:
    return (as_kind(scheme, kind) if isinstance(scheme, TableScheme) else None) or recast(scheme, kind)


def _first_pass_order(question: Asked) -> tuple[int, bool, float]:
    """Narrow classes are quick, and the schemes of a stronger kind are starts for the weaker ones."""
    concepts, kind = question
    return concepts.n_points, not kind.stable, kind.most_votes
