"""`reduce`: run the reductions on optimal binary schemes, and compare them with the class's own optimum."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from samplecomp.classes.dimensions import Dimension, graph_dimension, pseudo_dimension, vc_dimension
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.question import Question
from samplecomp.core.result import Result
from samplecomp.reductions.agnostic import Agnostic
from samplecomp.reductions.catalogue import measured, run_on_samples
from samplecomp.reductions.codes import lg
from samplecomp.reductions.comparison import Comparison, Optimum, ReductionRow
from samplecomp.reductions.goal import Goal, Number
from samplecomp.reductions.inflation import Inflation
from samplecomp.reductions.optima import Optima
from samplecomp.reductions.theorems import DEFAULT_VOTES, THEOREMS, Theorem, binary_kind, setting_of, theorem_named
from samplecomp.runtime import limits
from samplecomp.runtime.errors import InputError, OutOfTime, TooLargeError, VerificationError
from samplecomp.runtime.limits import within_share

_DIMENSIONS: dict[str, Callable[[ConceptClass], Dimension[Any]]] = {
    "graph": graph_dimension,
    "pseudo": pseudo_dimension,
    "vc": vc_dimension,
}
_DIMENSION_SHARE = 0.03
_SOLVING_SHARE = 0.7


class _Plan(NamedTuple):
    theorem: Theorem
    need: str
    goal: Goal
    inflation: Inflation
    kind: Kind


def reduce(
    concepts: ConceptClass,
    epsilon: Number | None = None,
    loss: Number = "sup",
    agnostic: bool = False,
    time_limit: float | None = limits.DEFAULT_TIME_LIMIT,
    *,
    theorems: Iterable[str] | None = None,
    votes: int = DEFAULT_VOTES,
    seed: int = 0,
    workers: int = 1,
    progress: Callable[[str], None] | None = None,
) -> Comparison:
    """One row for each theorem of the class's setting, or of `theorems`, and each kind of binary scheme that it takes.

    >>> report = reduce(ConceptClass.from_rows(["aa", "ab", "bc", "cc"]), theorems=["R3.7"])
    >>> report.rows[0].binary_upper, report.rows[0].derived_points, report.direct.upper
    (1, 1, 1)
    """
    began, goal = time.perf_counter(), Goal.of(epsilon, loss, agnostic)
    with limits.within(time_limit), limits.reporting(progress):
        chosen = _theorems_for(concepts, goal, theorems)
        plans = _plans(concepts, goal, [(theorem, need) for theorem in chosen for need in theorem.routes], votes)
        kind = Kind(epsilon=replace(goal, agnostic=False).step)
        rows, (plain, counted) = _run(concepts, plans, [kind, replace(kind, count_bits=True)], seed, workers)
    # Every verified row is itself a scheme for the class, and a scheme without bits is one with bits counted.
    usable = [row for row in rows if row.verified and row.scheme.kind.tolerance <= kind.tolerance]
    without_bits = _least(plain.upper, *(row.derived_points for row in usable if not row.derived_bits))
    with_bits = _least(counted.upper, without_bits, *(row.derived_size for row in usable))
    direct = Optimum(plain.kind, max(plain.lower or 0, counted.lower or 0), without_bits)
    direct_count_bits = Optimum(counted.kind, counted.lower or 0, with_bits)
    return Comparison(concepts, goal, votes, tuple(rows), direct, direct_count_bits, time.perf_counter() - began)


def compare(
    concepts: ConceptClass,
    theorem: str,
    binary: str | None = None,
    *,
    epsilon: Number | None = None,
    loss: Number = "sup",
    agnostic: bool = False,
    votes: int = DEFAULT_VOTES,
    seed: int = 0,
    time_limit: float | None = limits.DEFAULT_TIME_LIMIT,
) -> ReductionRow:
    """One row of `reduce`, with a single solve. `binary` is any, proper, majority or stable; by default the first.

    >>> compare(ConceptClass.from_rows(["aa", "ab", "bc", "cc"]), "R3.5", "majority").derived_bits
    0
    """
    chosen = theorem_named(theorem)
    need = binary or next(iter(chosen.routes))
    if need not in chosen.routes:
        raise InputError(f"{chosen.id} takes a binary scheme that is {' or '.join(chosen.routes)}, not {need!r:.60}")
    with limits.within(time_limit):
        plans = _plans(concepts, Goal.of(epsilon, loss, agnostic), [(chosen, need)], votes)
        return _run(concepts, plans, [], seed, 1)[0][0]


def _theorems_for(concepts: ConceptClass, goal: Goal, names: Iterable[str] | None) -> list[Theorem]:
    setting = setting_of(concepts, goal)
    if names is not None:
        chosen = map(theorem_named, [names] if isinstance(names, str) else names)
        return list({theorem.id: theorem for theorem in chosen}.values())
    # The paper has no agnostic robust theorem, but the wrapper of Theorem 3.13 serves there too.
    found = [theorem for theorem in THEOREMS.values() if theorem.setting == setting]
    return [theorem for theorem in found if theorem.agnostic == goal.agnostic or setting == "robust"]


def _plans(concepts: ConceptClass, goal: Goal, wanted: Sequence[tuple[Theorem, str]], votes: int) -> list[_Plan]:
    plans = []
    known: dict[object, ConceptClass] = {}
    for theorem, need in wanted:
        own = theorem.goal_for(concepts, goal)
        if need == "majority" and concepts.is_partial and len(wanted) > 1:
            continue
        inflation = theorem.inflation(concepts, own, need)
        # Theorems with the same inflated class share one object, and so their solves.
        binary = inflation.binary
        inflation.binary = known.setdefault((binary.labels, binary.n_points, binary.table.tobytes()), binary)
        plans.append(_Plan(theorem, need, own, inflation, binary_kind(need, votes)))
        Question(binary, plans[-1].kind)
    return plans


def _run(
    concepts: ConceptClass, plans: list[_Plan], direct: list[Kind], seed: int, workers: int
) -> tuple[list[ReductionRow], list[Result]]:
    @cache
    def dimension(name: str, of: ConceptClass) -> int | None:
        with within_share(_DIMENSION_SHARE):
            return _DIMENSIONS[name](of).value

    dimensions = [
        (dimension(plan.inflation.dimension, concepts), dimension("vc", binary) if binary.is_binary else None)
        for plan in plans
        for binary in [plan.inflation.binary]
    ]
    questions = [(concepts, kind) for kind in direct]
    with within_share(_SOLVING_SHARE):
        optima = Optima(questions, [(plan.inflation.binary, plan.kind) for plan in plans], seed, workers)
    rows = []
    for number, plan in enumerate(plans):
        with within_share(1 / (len(plans) - number)):
            rows.append(_row(plan, optima, *dimensions[number]))
    return rows, [optima.results[question] for question in questions]


def _row(plan: _Plan, optima: Optima, dimension: int | None, binary_vc: int | None) -> ReductionRow:
    theorem, need, goal, inflation, kind = plan
    may_drop = inflation.dimension == "pseudo"  # A grid has only some of the thresholds.
    if dimension is not None and binary_vc is not None and not dimension * (not may_drop) <= binary_vc <= dimension:
        raise VerificationError(f"{theorem.id}: inflation turned dimension {dimension} into {binary_vc}")
    binary = optima.scheme(inflation.binary, kind)
    derived, table = theorem.derived(need, inflation, binary, goal), None
    scheme = Agnostic(derived, goal) if goal.agnostic else derived
    # In agnostic regression a kept label is not the concept's, so a decoder that needs that label is sent it in bits.
    inner = scheme.inner if isinstance(scheme, Agnostic) else scheme
    label_bits = lg(len(derived.concepts.labels)) * (derived.kind.labelled and not inner.kind.labelled)
    limits.progress(f"verifying {theorem.id}")
    with suppress(OutOfTime, TooLargeError):
        table = run_on_samples(inner)
    points, bits, size = (None, None, None) if table is None else measured(table)
    return ReductionRow(
        theorem=theorem.id,
        binary_kind=need,
        dimension_name=inflation.dimension,
        dimension=dimension,
        binary_points=inflation.binary.n_points,
        binary_vc=binary_vc,
        binary_lower=optima.lower(inflation.binary, kind),
        binary_upper=binary.size,
        derived_points=points,
        derived_bits=bits,
        derived_size=size,
        bound_points=derived.most_points,
        bound_bits=derived.most_bits + derived.most_points * label_bits,
        verified=table is not None,
        scheme=scheme,
    )


def _least(*sizes: int | None) -> int | None:
    return min((size for size in sizes if size is not None), default=None)
