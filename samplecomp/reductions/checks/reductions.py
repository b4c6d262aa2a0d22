"""Sections 3 to 5 of the reductions paper."""

from collections.abc import Callable
from fractions import Fraction
from itertools import islice

from samplecomp.checking.definitions import require
from samplecomp.classes.dimensions import graph_dimension, pseudo_dimension, vc_dimension
from samplecomp.classes.families.combinatorial import piecewise_thresholds
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.reductions.catalogue import run_on_samples
from samplecomp.reductions.checks import pools, printed
from samplecomp.reductions.checks.derived import Formula, check_reduction, on, solved
from samplecomp.reductions.checks.statement import Expected, Finding, Statement
from samplecomp.reductions.goal import Goal
from samplecomp.reductions.inflation import ByLabel, ByThreshold
from samplecomp.reductions.theorems import derive
from samplecomp.schemes.constructions.piecewise import RunEnds, RunStarts

# Seven goals, so that they meet each of the binary schemes in turn.
_ACCURACIES = [("1/4", "sup"), ("2/5", "sup"), ("0", "sup"), ("1/3", "1"), ("1/9", "2"), ("1/4", "2"), ("1/2", "sup")]
_REALIZABLE = [Goal.of(epsilon, loss) for epsilon, loss in _ACCURACIES]
_AGNOSTIC = [Goal.of(epsilon, loss, agnostic=True) for epsilon, loss in _ACCURACIES]
_AGNOSTIC_NOTE = "proved for all samples through the inner scheme; the minimiser is tested on random ones"


_BITS: dict[str, Formula] = {
    **dict.fromkeys(["R3.2", "R4.2", "R5.3"], lambda need, lg, k, b: k * (lg + 1) + b),
    **dict.fromkeys(["R3.5", "R4.8"], lambda need, lg, k, b: b),
    **dict.fromkeys(["R3.7", "R4.5", "R4.7", "R5.4"], lambda need, lg, k, b: 0),
    "R3.13": lambda need, lg, k, b: {"any": k * (lg + 1) + b, "stable": 0}.get(need, b),
    "R4.4": lambda need, lg, k, b: 2 * k + b,
    "R4.9": lambda need, lg, k, b: k * lg if need == "stable" else k * (lg + 2) + b,
}


def _reduction(
    name: str, counterexample: Callable[[], str | None] = lambda: None, note: str = ""
) -> Callable[[int, int], Finding]:
    pool = {"3": pools.multiclass, "4": pools.real_valued, "5": pools.robust}[name[1]]
    goals = _AGNOSTIC if name == "R4.9" else _REALIZABLE if name[1] == "4" else [Goal()]

    def check(depth: int, seed: int) -> Finding:
        count = check_reduction(name, pool(depth, seed), _BITS[name], goals, seed=seed)
        return Finding(count, counterexample=counterexample(), note=note)

    return check


def _graph_identity(depth: int, seed: int) -> Finding:
    classes = [*pools.multiclass(depth, seed), *pools.partial(depth, seed)]
    for concepts in classes:
        with on(concepts):
            require(vc_dimension(ByLabel(concepts).binary).value == graph_dimension(concepts).value, "they differ")
    return Finding(len(classes))


def _pseudo_identity(depth: int, seed: int) -> Finding:
    classes = list(pools.real_valued(depth, seed))
    for concepts in classes:
        exact, coarse = (vc_dimension(ByThreshold(concepts, Fraction(step, 5)).binary).lower for step in (0, 2))
        with on(concepts):
            require(coarse <= exact == pseudo_dimension(concepts).value, "they differ")
    return Finding(len(classes), note="on a coarser grid the VC dimension may be lower")


def _finite_labels(depth: int, seed: int) -> Finding:
    count = check_reduction("R3.7", islice(pools.multiclass(depth, seed), 0, None, 4), _BITS["R3.7"])
    return Finding(count, note="with finitely many points and labels it is R3.7")


def _piecewise(depth: int, seed: int) -> Finding:
    require(printed.run_ends(2) is None, "the printed scheme fails on two pieces")
    shapes = [(n, labels, pieces) for n in range(1, 4 + min(depth, 3)) for labels in (2, 3) for pieces in (1, 2, 3)]
    shapes = [shape for shape in shapes if shape[0] * shape[1] <= 6 + 3 * min(depth, 3)]
    for n_points, labels, pieces in shapes:
        concepts = piecewise_thresholds(n_points, labels, pieces)
        with on(concepts):
            binary = RunEnds(ByLabel(concepts).binary)
            for scheme, most in [(binary, 2), (derive(concepts, "R3.7", binary), 2), (RunStarts(concepts), 1)]:
                table = run_on_samples(scheme)
                require(table.kind.stable and table.size <= most * pieces, f"a scheme needs {table.size} examples")
    return Finding(len(shapes), counterexample=printed.run_ends(3))


def _no_perturbation() -> str | None:
    concepts = ConceptClass.from_rows(["0", "1"], perturbations=[[0]])
    least = solved(concepts, Kind(count_bits=True)).lower
    return f"the bound is 0 at M = 1, and {pools.described(concepts)} needs size {least}" if least else None


_HOLDS, _FAILS, _INFINITE = Expected.HOLDS, Expected.FAILS_AS_PRINTED, Expected.INFINITE

STATEMENTS = (
    Statement("R3.1", "the inflated class has the graph dimension as its VC dimension", _HOLDS, _graph_identity),
    Statement(
        "R3.2",
        "any binary scheme gives a multiclass one, with log |Y| bits per example",
        _FAILS,
        _reduction("R3.2", printed.label_code),
    ),
    Statement("R3.5", "a proper or majority scheme needs no further bits", _HOLDS, _reduction("R3.5")),
    Statement("R3.7", "a stable scheme gives a stable multiclass one", _HOLDS, _reduction("R3.7")),
    Statement("R3.9", "the same for infinitized schemes", _INFINITE, _finite_labels, ("R3.8",)),
    Statement("R3.11", "the same for inflated schemes", _INFINITE, _finite_labels, ("R3.10",)),
    Statement("R3.12", "piecewise thresholds need two examples per piece", _FAILS, _piecewise),
    Statement(
        "R3.13",
        "agnostic multiclass schemes have the same size",
        _HOLDS,
        _reduction("R3.13", note=_AGNOSTIC_NOTE),
    ),
    Statement("R4.1", "the threshold class has the pseudo-dimension as its VC dimension", _HOLDS, _pseudo_identity),
    Statement(
        "R4.2",
        "any binary scheme gives one for regression, with log(1/epsilon) bits per example",
        _FAILS,
        _reduction("R4.2", printed.threshold_code),
    ),
    Statement("R4.4", "a proper or majority scheme needs two bits per example", _HOLDS, _reduction("R4.4")),
    Statement("R4.5", "a stable scheme gives a stable one for regression", _HOLDS, _reduction("R4.5")),
    Statement("R4.7", "a stable scheme for the values as labels is exact", _HOLDS, _reduction("R4.7")),
    Statement(
        "R4.8",
        "a multiclass scheme gives an exact one for regression",
        _HOLDS,
        _reduction("R4.8", note="for its constant 4, see RC.1"),
    ),
    Statement(
        "R4.9",
        "any binary scheme gives an agnostic one for regression",
        _FAILS,
        _reduction("R4.9", printed.agnostic_regression, _AGNOSTIC_NOTE),
    ),
    Statement(
        "R5.3",
        "any binary scheme gives a robust one, with log M bits per example",
        _FAILS,
        _reduction("R5.3", _no_perturbation),
    ),
    Statement("R5.4", "a stable scheme gives a stable robust one", _HOLDS, _reduction("R5.4")),
)
