"""Several solves that share one time limit, and what they learn from each other."""

from collections.abc import Iterable
from contextlib import suppress

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import TableScheme
from samplecomp.runtime import limits
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import until_stopped, within_share
from samplecomp.schemes.constructions.learners import mistake_halving, proper_halving
from samplecomp.schemes.constructions.merging import Merging, lift_scheme, merge_equivalent_points
from samplecomp.schemes.constructions.recast import recast
from samplecomp.schemes.convert import as_kind, gives
from samplecomp.solver.solve import resume, solve

Asked = tuple[ConceptClass, Kind]
_FIRST_PASS_SHARE = 0.25
_GRACE_SECONDS = 0.25


class Optima:
    """A short first pass settles the easy questions, and the others share what is left of the time limit.

    An inflated class is full of constant and repeated columns, so it is solved without them.
    """

    def __init__(self, direct: Iterable[Asked], inflated: Iterable[Asked], seed: int, workers: int = 1) -> None:
        self._mergings: dict[Asked, Merging | None] = dict.fromkeys([*direct, *(inflated := list(inflated))])
        with until_stopped():
            self._mergings.update((question, merge_equivalent_points(*question)) for question in inflated)
        self.results = {
            (concepts, kind): Result(concepts if merging is None else merging.reduced, kind, seed=seed)
            for (concepts, kind), merging in self._mergings.items()
        }
        several = len(self.results) > 1
        # A solve that starts too late still takes a moment for a first scheme, and those moments would add up.
        with until_stopped(), within_share(_FIRST_PASS_SHARE if several else 1):
            for done, (question, empty) in enumerate(self.results.items()):
                limits.checkpoint()
                with suppress(TooLargeError), within_share(1 / (len(self.results) - done)):
                    self.results[question] = solve(
                        empty.concepts, empty.kind, time_limit=None, seed=seed, workers=workers
                    )
        unsettled = [question for question, result in self.results.items() if several and result.status == "bounded"]
        for done, question in enumerate(unsettled):
            with until_stopped(), within_share(1 / (len(unsettled) - done)):
                limits.checkpoint()
                self.results[question] = resume(self.results[question], time_limit=None, workers=workers)

    def lower(self, concepts: ConceptClass, kind: Kind) -> int:
        """The best lower bound, from this kind or a weaker one."""
        weaker = (result for (of, other), result in self.results.items() if of is concepts and gives(kind, other))
        return max(result.lower or 0 for result in weaker)

    def scheme(self, concepts: ConceptClass, kind: Kind) -> Scheme:
        """The smallest scheme found of this kind or a stronger one, or else a halving scheme, as exactly `kind`."""
        found = [
            (result.scheme, self._mergings[of, other])
            for (of, other), result in self.results.items()
            if of is concepts and gives(other, kind) and result.scheme is not None
        ]
        with limits.overtime(max(limits.seconds_left(), _GRACE_SECONDS)):
            for scheme, merging in sorted(found, key=lambda item: (item[0].size, item[0].kind != kind)):
                with until_stopped():
                    if isinstance(scheme, TableScheme):
                        table = scheme if merging is None else lift_scheme(merging, scheme)
                        return as_kind(table, kind) or recast(table, kind)
                    if merging is None:
                        return recast(scheme, kind)
        with limits.overtime(float("inf")):  # Setting up a halving scheme takes one pass over the table.
            return recast((proper_halving if kind.proper or kind.majority else mistake_halving)(concepts), kind)
