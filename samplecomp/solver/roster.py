"""The attacks on one size: what each supports, when it joins, and what share of the work it gets.

An attack joins when the others have spent about what it needs to get going, so an easy problem never pays for it. To
tune one, change its `Timing` and run the speed suites of docs/speed.md.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from samplecomp.core.evidence import WeightTable
from samplecomp.core.kind import BY_EXAMPLE, RESTRICTED, Feature
from samplecomp.runtime.lazy import Deferred
from samplecomp.solver.attack import Steps, Target
from samplecomp.solver.workspace import Workspace

Aim = Literal["find", "refute"]

TINY_SAMPLES = 250
"""SAT settles a problem with this few samples sooner than numba loads, so there the kernels wait. At size 1 it
does so for a small problem too."""
_TINY_WAIT_MS = 150
_SMALL_SAMPLES = 1_000
_UNSTABLE = BY_EXAMPLE & ~Feature.STABLE


class Timing(NamedTuple):
    """Join after `ms`, plus `easy_runs` times what the local search needs on an easy problem with as many samples."""

    share: float
    ms: float = 0
    easy_runs: float = 0
    at_most_ms: float = float("inf")

    def delay(self, work: Workspace) -> float:
        return min(1000 * self.ms + self.easy_runs * work.easy_run, 1000 * self.at_most_ms)


class Attack(NamedTuple):
    """`wide`, `small` and `tiny` replace the timing by the number of samples. `needs` limits the problem's size."""

    name: str
    run: Callable[[Target], Steps]
    aim: Aim
    supports: Feature
    timing: Timing
    wide: Timing | None = None
    small: Timing | None = None
    tiny: Timing | None = None
    needs: Callable[[Workspace], bool] = lambda work: True
    lowest_size_only: bool = False
    uses_groups: bool = False

    def applies(self, work: Workspace) -> bool:
        return work.problem.features in self.supports and self.needs(work)

    def timing_for(self, work: Workspace, size: int) -> Timing:
        if self.wide and work.wide:
            return self.wide
        if self.tiny and work.n_samples <= (_SMALL_SAMPLES if size <= 1 else TINY_SAMPLES):
            return self.tiny
        return self.small if self.small and work.n_samples <= _SMALL_SAMPLES else self.timing


def _counted(work: Workspace) -> bool:
    """Whether the counting bound has run on every set of points, which leaves little for a matching to add."""
    return work.traces is not None and not work.problem.kind.tolerance


def _may_be_impossible(work: Workspace) -> bool:
    """A labelled sample can keep everything, and a binary one with a free predictor can keep its ones."""
    problem = work.problem
    return not problem.kind.labelled and (problem.restricted or Feature.MULTICLASS in problem.features)


def _stable(work: Workspace) -> bool:
    return work.problem.kind.stable


ATTACKS = (
    Attack(
        "matching",
        Deferred("solver.matching:matching_attack"),
        aim="refute",
        supports=BY_EXAMPLE,
        needs=_counted,
        timing=Timing(share=0.25, ms=10, easy_runs=3),
        tiny=Timing(share=0.25, ms=_TINY_WAIT_MS),
        lowest_size_only=True,
    ),
    Attack(
        "matching in place of counting",
        Deferred("solver.matching:matching_attack"),
        aim="refute",
        supports=BY_EXAMPLE,
        needs=lambda work: not _counted(work),
        timing=Timing(share=8),
        wide=Timing(share=8, ms=50),
        tiny=Timing(share=8, ms=_TINY_WAIT_MS),
        lowest_size_only=True,
    ),
    Attack(
        "SAT",
        Deferred("solver.cdcl:cdcl_attack"),
        aim="refute",
        supports=_UNSTABLE,
        timing=Timing(share=0.3, ms=50, easy_runs=4),
        wide=Timing(share=0.7, ms=200),
        small=Timing(share=1, ms=3, easy_runs=4),
        tiny=Timing(share=1),
    ),
    Attack(
        "SAT on kept examples",
        Deferred("solver.stable.cdcl:kept_attack"),
        aim="refute",
        supports=BY_EXAMPLE,
        needs=_stable,
        timing=Timing(share=1),
    ),
    Attack(
        "exact cover",
        Deferred("solver.stable.cover:cover_attack"),
        aim="find",
        supports=BY_EXAMPLE,
        needs=_stable,
        timing=Timing(share=2, ms=20),
        small=Timing(share=0.5, ms=_TINY_WAIT_MS),
    ),
    Attack(
        "crowded restrictions",
        Deferred("solver.stable.restrictions:crowded_restrictions_attack"),
        aim="refute",
        supports=BY_EXAMPLE & ~Feature.ROBUST,
        needs=_stable,
        timing=Timing(share=1, ms=100),
        small=Timing(share=0.5, ms=300),
        lowest_size_only=True,
    ),
    Attack(
        "short samples",
        Deferred("solver.short_samples:short_samples_attack"),
        aim="refute",
        supports=BY_EXAMPLE & ~(Feature.COUNTED_BITS | Feature.REPEATS),
        needs=_may_be_impossible,
        timing=Timing(share=0.2, ms=5),
        lowest_size_only=True,
    ),
    Attack(
        "local search",
        Deferred("solver.local.attacks:local_attack"),
        aim="find",
        supports=_UNSTABLE,
        timing=Timing(share=1),
        wide=Timing(share=0.7, ms=100),
        tiny=Timing(share=0.1, ms=_TINY_WAIT_MS),
    ),
    Attack(
        "local search on ranges",
        Deferred("solver.local.ranges:range_attack"),
        aim="find",
        supports=_UNSTABLE & ~RESTRICTED,
        needs=lambda work: work.wide,
        timing=Timing(share=2),
    ),
    Attack(
        "local search, concept by concept",
        Deferred("solver.local.by_concept:concept_attack"),
        aim="find",
        supports=_UNSTABLE,
        needs=lambda work: work.wide and work.problem.restricted,
        timing=Timing(share=3),
    ),
    Attack(
        "local search, concept by concept, with any predictors",
        Deferred("solver.local.by_concept:concept_attack"),
        aim="find",
        supports=_UNSTABLE & ~RESTRICTED,
        needs=lambda work: work.wide,
        timing=Timing(share=1, ms=300),
    ),
    Attack(
        "peeling in a random order",
        Deferred("solver.peeling:unlabelled_peeling_attack"),
        aim="find",
        supports=BY_EXAMPLE,
        needs=lambda work: not work.problem.kind.labelled,
        timing=Timing(share=4),
        wide=Timing(share=8),
        small=Timing(share=1, ms=1),
        tiny=Timing(share=0.3, ms=_TINY_WAIT_MS),
    ),
    Attack(
        "local search under symmetry",
        Deferred("solver.invariant:invariant_local_attack"),
        aim="find",
        supports=_UNSTABLE & ~(RESTRICTED | Feature.TOLERANCE),
        needs=lambda work: work.diagram is not None,
        timing=Timing(share=1, ms=10, easy_runs=2, at_most_ms=300),
        wide=Timing(share=4, ms=100),
        small=Timing(share=0.3, ms=160),
        uses_groups=True,
    ),
    Attack(
        "SAT under symmetry",
        Deferred("solver.invariant:invariant_cdcl_attack"),
        aim="find",
        supports=_UNSTABLE,
        timing=Timing(share=0.2, ms=500, easy_runs=10),
        uses_groups=True,
    ),
    Attack(
        "weight table",
        Deferred("solver.weighing.descent:weight_table_attack"),
        aim="refute",
        supports=WeightTable.supports,
        needs=lambda work: work.n_samples > _SMALL_SAMPLES and not _stable(work),
        timing=Timing(share=3, ms=3, easy_runs=1),
        lowest_size_only=True,
    ),
    Attack(
        "fractional bound",
        Deferred("solver.fractional:fractional_attack"),
        aim="refute",
        supports=BY_EXAMPLE,
        timing=Timing(share=0.1, ms=500, easy_runs=10),
        wide=Timing(share=0.1, ms=1000),
    ),
    Attack(
        "SAT with symmetry breaking",
        Deferred("solver.cdcl:symmetry_breaking_attack"),
        aim="refute",
        supports=BY_EXAMPLE,
        needs=lambda work: not _stable(work),
        timing=Timing(share=0.2, ms=1000, easy_runs=20),
        wide=Timing(share=0.2, ms=2000),
        small=Timing(share=3, ms=300),
        lowest_size_only=True,
    ),
)
