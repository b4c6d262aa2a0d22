"""The rows of `reduce` before anything is solved: each is a theorem and a kind of binary scheme."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from samplecomp.checking.schemes import verified_table
from samplecomp.classes.inflated import setting_of
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.question import Question
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import TableScheme
from samplecomp.reductions.goal import Goal
from samplecomp.reductions.inflation import Inflation
from samplecomp.reductions.theorems import DEFAULT_VOTES, THEOREMS, Theorem, binary_kind, theorem_named

Route = tuple[Theorem, str]
"""A theorem, and the kind of binary scheme that it is given: any, proper, majority or stable."""


class Plan(NamedTuple):
    """The row may use a binary scheme of any of `kinds`, and a lower bound for the kind `weakest` holds for it.

    The two differ in a majority row with any number of votes. Then no bound for one number holds for all.
    """

    theorem: Theorem
    need: str
    goal: Goal
    inflation: Inflation
    kinds: list[Kind]
    weakest: Kind
    given: TableScheme | None = None
    """A verified binary scheme that the row must use."""

    @property
    def name(self) -> str:
        return f"{self.theorem.id}-{self.need}"


def routes_for(concepts: ConceptClass, goal: Goal, names: Iterable[str] | None) -> list[Route]:
    """Each route of these theorems, by default of all that apply. A class with `*` has no majority votes."""
    routes = [(theorem, need) for theorem in _theorems_for(concepts, goal, names) for need in theorem.routes]
    return [(theorem, need) for theorem, need in routes if need != "majority" or not concepts.is_partial]


def _theorems_for(concepts: ConceptClass, goal: Goal, names: Iterable[str] | None) -> list[Theorem]:
    setting = setting_of(concepts, Kind(epsilon=goal.epsilon))
    if names is not None:
        chosen = map(theorem_named, [names] if isinstance(names, str) else names)
        return list({theorem.id: theorem for theorem in chosen}.values())
    # The paper has no agnostic robust theorem, but the wrapper of Theorem 3.13 serves there too.
    found = [theorem for theorem in THEOREMS.values() if theorem.setting == setting]
    return [theorem for theorem in found if theorem.agnostic == goal.agnostic or setting == "robust"]


def plans_for(concepts: ConceptClass, goal: Goal, routes: Sequence[Route], votes: int | None) -> list[Plan]:
    plans = []
    known: dict[object, ConceptClass] = {}
    for theorem, need in routes:
        own = theorem.goal_for(concepts, goal)
        inflation = theorem.inflation(concepts, own, need)
        # Theorems with the same inflated class share one object, and so their solves.
        binary = inflation.binary
        inflation.binary = known.setdefault((binary.labels, binary.n_points, binary.table.tobytes()), binary)
        kind = binary_kind(need, DEFAULT_VOTES if votes is None else votes)
        Question(binary, kind)
        if need == "majority" and votes is None:
            plans.append(Plan(theorem, need, own, inflation, [Kind(proper=True), kind], Kind()))
        else:
            plans.append(Plan(theorem, need, own, inflation, [kind], kind))
    return plans


def with_given_scheme(plan: Plan, scheme: Scheme) -> Plan:
    """The plan that uses this binary scheme, once it is verified, and seeks a lower bound for its own kind."""
    plan.theorem.require_scheme_for(plan.inflation, scheme)
    table = replace(verified_table(scheme), concepts=plan.inflation.binary)
    return plan._replace(kinds=[table.kind], weakest=table.kind, given=table)
