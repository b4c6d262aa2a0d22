"""Run the reductions on the smallest binary schemes found, and compare them with the class's own least size."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from samplecomp.checking.given import given_scheme
from samplecomp.classes.dimensions import Dimension, graph_dimension, pseudo_dimension, vc_dimension
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.reductions.agnostic import Agnostic
from samplecomp.reductions.catalogue import derived_table_checked, make_agnostic, measured
from samplecomp.reductions.codes import lg
from samplecomp.reductions.comparison import Comparison, ReductionRow
from samplecomp.reductions.engine import has_few_samples
from samplecomp.reductions.goal import Goal, Number
from samplecomp.reductions.optima import Asked, Optima
from samplecomp.reductions.plans import Plan, Route, plans_for, with_given_scheme
from samplecomp.reductions.saved import recipe_with
from samplecomp.reductions.theorems import theorem_named
from samplecomp.runtime import limits
from samplecomp.runtime.errors import InputError, VerificationError
from samplecomp.runtime.limits import until_stopped, within_share

_DIMENSIONS: dict[str, Callable[[ConceptClass], Dimension[Any]]] = {
    "graph": graph_dimension,
    "pseudo": pseudo_dimension,
    "vc": vc_dimension,
}
_DIMENSION_SHARE = 0.03
_OWN_KINDS = (Kind(), Kind(count_bits=True), Kind(count_bits=True, repeats=True))
"""The last is the most generous reading of the paper's Definition 2.1."""
_SOLVING_SHARE = 0.75
_ROW_SHARE = 0.5
_MORE_VOTES_SHARE = 0.3
_MORE_VOTES = (5, 7, 9)
_MOST_PANELS = 200_000


class Reductions:
    """One run of `reduce`. `optima` has what is known of each class, and `derived` each row's scheme by its name.

    `direct` holds the questions about the class itself. A `given` binary scheme takes the place of the smallest found.
    """

    def __init__(
        self,
        concepts: ConceptClass,
        goal: Goal,
        routes: Sequence[Route],
        votes: int | None,
        seed: int,
        workers: int = 1,
        with_direct: bool = True,
        max_sample: int | None = None,
        grid: int | None = None,
        given: Scheme | None = None,
    ) -> None:
        self.concepts, self._votes, self._seed = concepts, votes, seed
        self.plans = plans_for(concepts, goal, routes, votes)
        if given is not None:
            self.plans = [with_given_scheme(plan, given) for plan in self.plans]
        agnostic = [plan.goal.agnostic for plan in self.plans]
        self._goal = replace(goal, agnostic=True) if agnostic and all(agnostic) else goal
        self.direct: list[Asked] = []
        if with_direct and self._goal.agnostic == any(agnostic):
            self.direct = [(concepts, kind) for kind in _own_kinds(self._goal, max_sample, grid)]
        binary = [(plan.inflation.binary, kind) for plan in self.plans for kind in (*plan.kinds, plan.weakest)]
        self.optima = Optima([*binary, *self.direct], seed, workers)
        for table in (plan.given for plan in self.plans if plan.given is not None):
            self.optima.learn(Result(table.concepts, table.kind, table, None, "the given scheme", True, seed=seed))
        self.derived: dict[str, Result] = {}

    def run(self) -> Comparison:
        began, dimension = time.perf_counter(), cache(_dimension)
        dimensions = [_dimensions(plan, dimension) for plan in self.plans]
        with within_share(_SOLVING_SHARE):
            self.optima.narrow()
        for plan in self.plans:
            with within_share(_MORE_VOTES_SHARE):
                self._try_more_votes(plan)
        rows = []
        for number, plan in enumerate(self.plans):
            # Most rows need a moment, so a slow one may take more than its part.
            with within_share(1 if number == len(self.plans) - 1 else _ROW_SHARE):
                rows.append(self._row(plan, *dimensions[number]))
        # The derived schemes are now starts for the class itself, which gets the time that is left.
        self.optima.narrow(self.direct)
        plain, counted, repeating = [self.optima.least(*question) for question in self.direct] or (None, None, None)
        seconds = time.perf_counter() - began
        return Comparison(self.concepts, self._goal, self._votes, tuple(rows), plain, counted, repeating, seconds)

    def _try_more_votes(self, plan: Plan) -> None:
        """More votes are worth a search where fewer are known to need more than a free predictor does."""
        optima, binary = self.optima, plan.inflation.binary
        for votes in _MORE_VOTES if plan.weakest not in plan.kinds else ():
            free = optima.least(binary, plan.weakest).upper
            if free is None or (optima.least(binary, plan.kinds[-1]).lower or 0) <= free:
                return
            if math.comb(binary.n_concepts + votes - 1, votes) > _MOST_PANELS:
                return
            plan.kinds.append(Kind(majority=votes))
            optima.ask(binary, plan.kinds[-1])
            optima.narrow([(binary, plan.kinds[-1])])

    def _row(self, plan: Plan, dimension: int | None, binary_vc: int | None) -> ReductionRow:
        theorem, goal, inflation = plan.theorem, plan.goal, plan.inflation
        # Of the smallest schemes, this is one with the fewest votes.
        found = (self.optima.scheme(inflation.binary, kind) for kind in plan.kinds)
        binary = plan.given or min(found, key=lambda each: each.size)
        below, above = (self.optima.least(inflation.binary, kind) for kind in (plan.weakest, binary.kind))
        derived = theorem.derived(plan.need, inflation, binary, goal)
        scheme: Scheme = Agnostic(derived, goal) if goal.agnostic else derived
        # In agnostic regression a kept label is not the concept's, so a decoder that needs that is sent it in bits.
        inner = scheme.inner if isinstance(scheme, Agnostic) else scheme
        label_bits = lg(len(self.concepts.labels)) * (derived.kind.labelled and not inner.kind.labelled)
        limits.progress(f"verifying {theorem.id}")
        table, saved = None, scheme
        with until_stopped():
            table = derived_table_checked(inner)
            saved = make_agnostic(table, goal) if goal.agnostic else table
            scheme = scheme if has_few_samples(self.concepts) else saved
        if table is None:
            saved.recipe = recipe_with(binary, theorem.id, goal)
        method = goal.described(f"{theorem.id} from a {binary.kind} scheme of size {binary.size}")
        result = Result(self.concepts, saved.kind, saved, None, method, table is not None, seed=self._seed)
        self.derived[plan.name] = result
        if self.direct and result.verified and not goal.agnostic:
            self.optima.learn(result)
        points, bits, size = (None, None, None) if table is None else measured(table)
        return ReductionRow(
            theorem=theorem.id,
            binary_kind=plan.need,
            votes=int(binary.kind.most_votes) if plan.need == "majority" else None,
            dimension_name=inflation.dimension,
            dimension=dimension,
            binary_points=inflation.binary.n_points,
            binary_vc=binary_vc,
            binary_lower=below.lower or 0,
            binary_upper=binary.size,
            binary_certified=below.certified and above.certified,
            derived_points=points,
            derived_bits=bits,
            derived_size=size,
            bound_points=derived.most_points,
            bound_bits=derived.most_bits + derived.most_points * label_bits,
            verified=result.verified,
            scheme=scheme,
        )


def _own_kinds(goal: Goal, max_sample: int | None, grid: int | None) -> list[Kind]:
    """The questions about the class itself. There are none under an l_p loss that `solve` cannot take."""
    if goal.power is not None and max_sample is None and grid is None:
        return []
    if goal.power is not None and goal.power.denominator > 1:
        raise InputError("the class's own least size needs a whole number p, so leave out max-sample and grid")
    loss = None if goal.power is None else int(goal.power)
    asked = {"epsilon": goal.epsilon, "loss": loss, "agnostic": goal.agnostic, "max_sample": max_sample, "grid": grid}
    return [replace(kind, **asked) for kind in _OWN_KINDS]  # type: ignore[arg-type]


def compare(
    concepts: ConceptClass,
    theorem: str,
    binary: Scheme | Result | str | None = None,
    *,
    epsilon: Number | None = None,
    loss: Number = "sup",
    agnostic: bool = False,
    votes: int | None = None,
    seed: int = 0,
    time_limit: float | None = limits.DEFAULT_TIME_LIMIT,
) -> ReductionRow:
    """One row of `reduce`, with only its own solves. `binary` is any, proper, majority or stable; by default the first.

    `binary` may also be a scheme for the inflated class. It is verified, and the row is derived from it.

    >>> compare(ConceptClass.from_rows(["aa", "ab", "bc", "cc"]), "R3.5", "majority").derived_bits
    0
    """
    if isinstance(concepts, Scheme | Result):
        raise InputError("compare takes a class and a theorem; a scheme for the inflated class goes in binary=")
    chosen = theorem_named(theorem)
    if isinstance(binary, str | None):
        given, need = None, chosen.route(binary)
    else:
        given = given_scheme(binary, "compare(binary=)")
        need = chosen.need_met_by(given.kind)
    with limits.within(time_limit):
        goal = Goal.of(epsilon, loss, agnostic)
        return Reductions(concepts, goal, [(chosen, need)], votes, seed, with_direct=False, given=given).run().rows[0]


def _dimension(name: str, concepts: ConceptClass) -> int | None:
    with within_share(_DIMENSION_SHARE):
        return _DIMENSIONS[name](concepts).value


def _dimensions(plan: Plan, dimension: Callable[[str, ConceptClass], int | None]) -> tuple[int | None, int | None]:
    """The dimension that the theorem is stated in, and the VC dimension of the inflated class."""
    inflation = plan.inflation
    own = dimension(inflation.dimension, inflation.concepts)
    binary_vc = dimension("vc", inflation.binary) if inflation.binary.is_binary else None
    may_drop = inflation.dimension == "pseudo"  # A grid has only some of the thresholds.
    if own is not None and binary_vc is not None and not own * (not may_drop) <= binary_vc <= own:
        raise VerificationError(f"{plan.theorem.id}: inflation turned dimension {own} into {binary_vc}")
    return own, binary_vc
