"""The plan for one problem: bounds that are instant, then constructions, smaller classes and the roster's attacks."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from weakref import WeakValueDictionary

from samplecomp.backends.choice import Backend
from samplecomp.core.kind import CLASSICAL, Feature
from samplecomp.core.result import Result
from samplecomp.schemes.constructions.starting import starting_schemes
from samplecomp.solver.attack import Ceiling, Found, Steps, Target, with_finding
from samplecomp.solver.counting import counting_bound, density_bound
from samplecomp.solver.direct import backend_attack
from samplecomp.solver.matching import first_bounds, matching_attack
from samplecomp.solver.parts import merged_attack, product_attack, restriction_attack
from samplecomp.solver.peeling import peeling_attack
from samplecomp.solver.portfolio import Plan, Portfolio
from samplecomp.solver.roster import ATTACKS, TINY_SAMPLES, Aim, Attack, Timing
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.workspace import Workspace

_FAVOUR = 20
"""How much sooner an attack joins, and how much more work it gets, when the user or a worker's aim favours it."""
_SLOWDOWN_PER_SIZE = 4
_SLOWDOWN_WHEN_WIDE = 1.5
"""The lower end of a wide class is seldom its least size, so the sizes above it are nearly as urgent."""
_ABOVE_LOWER_END = Timing(share=1, ms=20, easy_runs=1, at_most_ms=100)
# Where the local search usually wins at once, the constructions wait for it. Elsewhere they give a first scheme.
_CONSTRUCTIONS_WAIT = Timing(share=1, ms=3, easy_runs=2)
# On a wide class peeling is the best start, and a construction is slow to list.
_PEELING_WHEN_WIDE = Timing(share=20)
_AFTER_PEELING = Timing(share=1, ms=400)
_PEELING = Timing(share=0.3, ms=20, easy_runs=4)
_PEELING_WHEN_TINY = Timing(share=0.3, ms=150)
_MOST_MESSAGES_FROM_ABOVE = 2_000_000


def narrow(
    work: Workspace, result: Result, backend: Backend | None = None, *, aim: Aim | None = None, whole: bool = True
) -> Iterator[Cost | Result]:
    """Ever better results, and the costs between them.

    `aim` favours the attacks on one end. The search of a part, which is not `whole`, takes no parts of its own.
    """
    for bound in (counting_bound, density_bound):
        if not result.settled and (evidence := bound(work, result.lower or 0)) is not None:
            yield (result := with_finding(result, evidence))
    if not result.settled and (work.traces is None or result.evidence is None):
        for evidence in first_bounds(work, result.lower or 0):
            yield (result := with_finding(result, evidence))

    def to_beat() -> int | None:
        """A table is better than a closed form of its size that is not verified."""
        known = portfolio.result
        return None if known.upper is None else known.upper + (not known.verified)

    general = _general_plans(work, result, to_beat, whole) if backend is None else [_construction_plan(work, to_beat)]
    attacks = [attack for attack in (*ATTACKS, *[RESTRICTIONS] * whole) if attack.applies(work)]
    planner = _Planner(work, attacks, aim) if backend is None else partial(_backend_plans, work, backend)
    portfolio: Portfolio = Portfolio(result, general, planner, _largest_searched_size(work))
    yield from portfolio.run()
    if not portfolio.result.settled and portfolio.refusal and backend is not None:
        raise portfolio.refusal


_narrow_part = partial(narrow, whole=False)

RESTRICTIONS = Attack(
    "restrictions",
    partial(restriction_attack, finding=_narrow_part, refuting=partial(_narrow_part, aim="refute")),
    aim="refute",
    supports=CLASSICAL & ~(Feature.ROBUST | Feature.STABLE),
    timing=Timing(share=0.5, ms=700, easy_runs=20),
    lowest_size_only=True,
)
"""It runs the whole portfolio on smaller classes, so it stands here and not in the roster."""


def _general_plans(work: Workspace, result: Result, to_beat: Ceiling, whole: bool) -> list[Plan]:
    """The plans that are not tied to one size."""
    problem, kind = work.problem, work.problem.kind
    peels = problem.features in CLASSICAL and (kind.labelled or kind.bits or kind.count_bits)
    quick = kind.labelled and not kind.stable and work.n_samples > TINY_SAMPLES and not work.wide
    wait = _CONSTRUCTIONS_WAIT.delay(work) if quick else 0
    peels_first = work.wide and kind.labelled and not problem.restricted
    plans = [_construction_plan(work, to_beat, _AFTER_PEELING.delay(work) if peels_first else wait)]
    if peels_first and problem.concepts.spec:  # A graphical model's closed form is as small as any peeling.
        plans.append(Plan("closed forms", partial(_constructions, work, to_beat, listed=False)))
    if peels:
        timing = _PEELING_WHEN_WIDE if work.wide else _PEELING_WHEN_TINY if work.n_samples <= TINY_SAMPLES else _PEELING
        peel = partial(peeling_attack, work, to_beat, result.lower or 0)
        plans.append(Plan("peeling", peel, None, timing.delay(work), timing.share))
    if whole and problem.features in CLASSICAL:
        factors = partial(product_attack, work, _narrow_part, to_beat)
        # The merged class has the same least size, so little else is worth doing beside it.
        merged = partial(merged_attack, work, narrow)
        plans += [
            Plan("merged points", merged, delay=min(wait, 5_000) + 1, share=100 if work.wide else 8),
            Plan("factors", factors, delay=4 * wait + 20_000, share=0.3),
        ]
    return plans


def _construction_plan(work: Workspace, to_beat: Ceiling, delay: float = 0) -> Plan:
    return Plan("constructions", partial(_constructions, work, to_beat), delay=delay)


def _largest_searched_size(work: Workspace) -> int:
    sizes = range(min(work.problem.largest_size, 64) + 1)
    return bisect_right(sizes, _MOST_MESSAGES_FROM_ABOVE, key=work.most_messages) - 1


def _constructions(work: Workspace, to_beat: Ceiling, listed: bool = True) -> Steps:
    kind = work.problem.kind
    # The learners' trees of mistakes are peelings too, and the greedy one is the smallest.
    if kind.labelled and not kind.bits and not kind.count_bits and work.has_peeled:
        return
    for name, scheme in starting_schemes(work.problem.concepts, kind, to_beat, listed=listed):
        yield Found(scheme, name)


def _backend_plans(work: Workspace, backend: Backend, result: Result, size: int, rank: int) -> list[Plan]:
    if rank:
        return []
    target = Target(work, size)
    matching = Plan("matching", partial(matching_attack, target), size, share=float("inf"))
    return [matching, Plan(backend.name, partial(backend_attack, target, backend), size, delay=1.0)]


class _Planner:
    def __init__(self, work: Workspace, attacks: list[Attack], aim: Aim | None) -> None:
        self._work, self._attacks, self._aim = work, attacks, aim
        # A target holds large arrays, which should go with the last attack on its size.
        self._targets: WeakValueDictionary[int, Target] = WeakValueDictionary()

    def __call__(self, result: Result, size: int, rank: int) -> list[Plan]:
        """Sizes above the lower end only narrow an interval, unless that end is refuted, so they are less urgent."""
        work = self._work
        target = self._targets.setdefault(size, Target(work, size))
        slowdown = 1 if size == result.asked else (_SLOWDOWN_WHEN_WIDE if work.wide else _SLOWDOWN_PER_SIZE) ** rank
        plans = []
        for attack in self._attacks:
            if rank and attack.lowest_size_only:
                continue
            timing = attack.timing_for(work)
            delay, share = timing.delay(work), timing.share
            if attack.uses_groups and work.named_group is not None:
                delay, share = delay / _FAVOUR, share * _FAVOUR
            if rank:
                delay += _ABOVE_LOWER_END.delay(work)
            if self._aim == attack.aim:
                delay /= _FAVOUR
            elif self._aim is not None:
                share /= _FAVOUR
            plans.append(Plan(attack.name, partial(attack.run, target), size, delay * slowdown, share / slowdown))
        return plans
