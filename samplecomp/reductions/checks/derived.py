"""The check that all reductions share: derive a scheme, run it on every sample, and compare with the formula."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import cycle

from samplecomp.checking.by_samples import tabulate_by_samples
from samplecomp.checking.definitions import require
from samplecomp.core.concept_class import ConceptClass, Example
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label
from samplecomp.core.result import Result
from samplecomp.core.scheme import Predictor, Recipe, Scheme
from samplecomp.reductions.agnostic import Agnostic
from samplecomp.reductions.catalogue import measured, run_on_samples
from samplecomp.reductions.checks.pools import described, written
from samplecomp.reductions.codes import lg
from samplecomp.reductions.goal import Goal
from samplecomp.reductions.saved import build_construction
from samplecomp.reductions.theorems import THEOREMS, binary_kind
from samplecomp.runtime.errors import InputError, VerificationError
from samplecomp.solver.solve import solve

Formula = Callable[[str, int, int, int], int]
"""The most bits, from the kind of binary scheme, the bits of a position in a block, and that scheme's k and b."""

_SOLVED = "solved"
_SOURCES = {
    "any": ("littlestone", "halving", "boosting", "row-number", _SOLVED),
    "proper": ("proper-halving", "row-number", _SOLVED),
    "majority": ("boosting", _SOLVED),
    "stable": ("littlestone", "halving", "proper-halving", "closure", _SOLVED),
}
_MOST_SOLVED_POINTS = 6
_MULTISETS = 10


@contextmanager
def on(concepts: ConceptClass, context: str = "") -> Iterator[None]:
    """Name the class in a failure."""
    try:
        yield
    except (VerificationError, InputError) as error:
        raise VerificationError(f"on the class {described(concepts)}{context}: {error}") from None


def solved(concepts: ConceptClass, kind: Kind) -> Result:
    """On classes this small, SAT alone settles the question before the local search has loaded."""
    return solve(concepts, kind, backend="sat", time_limit=None)


def check_reduction(
    name: str, classes: Iterable[ConceptClass], formula: Formula, goals: Sequence[Goal] = (Goal(),), *, seed: int = 0
) -> int:
    """The number of classes. Each takes the next goal, and the next binary scheme of each kind that is allowed."""
    theorem, rng, count = THEOREMS[name], random.Random(seed), 0
    sources = {need: cycle(_SOURCES[need]) for need in theorem.routes}
    for concepts, goal in zip(classes, cycle(goals)):
        goal, count = theorem.goal_for(concepts, goal), count + 1
        for need in theorem.routes:
            source = next(sources[need])
            with on(concepts, f" ({goal}; binary scheme {source})"):
                inflation = theorem.inflation(concepts, goal, need)
                binary = _binary_scheme(inflation.binary, need, source)
                derived = theorem.derived(need, inflation, binary, goal)
                points, bits, _ = measured(run_on_samples(derived))
                most_bits = formula(need, _block_bits(concepts, goal), binary.size, _bits_of(binary))
                require(points <= binary.size, f"it keeps {points} examples, and the formula allows {binary.size}")
                require(bits <= most_bits, f"it sends {bits} bits, and the formula allows {most_bits}")
                require(derived.kind.tolerance <= (goal.step or 0), f"it is only right within {derived.kind.tolerance}")
                if tuple(theorem.routes) == ("stable",):
                    require(derived.kind.stable, "it does not claim to be stable")
                if goal.agnostic:
                    _try_multisets(Agnostic(derived, goal), rng)
    return count


def _block_bits(concepts: ConceptClass, goal: Goal) -> int:
    """lg M, lg g or lg |Y|, from the theorem's statement rather than from the inflation."""
    if concepts.perturbations:
        return lg(max(map(len, concepts.perturbations)))
    return lg(math.ceil(1 / goal.step) + 1 if goal.step else len(concepts.labels))


def _bits_of(binary: Scheme) -> int:
    return binary.size if binary.kind.count_bits else binary.kind.bits


def _binary_scheme(inflated: ConceptClass, need: str, source: str) -> Scheme:
    if source == _SOLVED and inflated.n_points <= _MOST_SOLVED_POINTS:
        scheme = solved(inflated, binary_kind(need)).scheme
        assert scheme is not None
        return scheme
    if source == _SOLVED or (source == "boosting" and not inflated.is_binary):
        source = _SOURCES[need][0]
    scheme = build_construction(inflated, Recipe(source, {}))
    # Boosting claims far more than it uses, and against that claim no formula could fail.
    return tabulate_by_samples(scheme) if source == "boosting" and inflated.n_points <= 4 else scheme


def loss(predictor: Predictor, sample: Sequence[Example], goal: Goal) -> Fraction:
    """The empirical loss, from the definition."""
    if goal.epsilon is None:
        return Fraction(sum(predictor[x] != label for x, label in sample), len(sample))
    errors = [abs(Fraction(predictor[x]) - Fraction(label)) for x, label in sample]
    return max(errors) if goal.power is None else Fraction(sum(e ** int(goal.power) for e in errors), len(sample))


def _try_multisets(scheme: Agnostic, rng: random.Random) -> None:
    """A test of the minimiser, on which the proof for all agnostic samples rests."""
    concepts, goal = scheme.concepts, scheme.goal
    labels: Sequence[Label] = concepts.labels if goal.epsilon is None else [Fraction(i, 7) for i in range(8)]
    for _ in range(_MULTISETS):
        distinct = [(rng.randrange(concepts.n_points), rng.choice(labels)) for _ in range(rng.randint(1, 5))]
        sample = rng.choices(distinct, k=rng.randint(1, 12))
        message = scheme.compress(sample)
        excess = loss(scheme.reconstruct(message), sample, goal) - min(loss(c, sample, goal) for c in concepts.rows())
        require(excess <= (goal.epsilon or 0), f"on {written(sample)} its loss exceeds the least by {excess}")
        require(not scheme.kind.labelled or set(message.kept) <= set(sample), f"it keeps more than {written(sample)}")
