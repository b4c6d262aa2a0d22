"""Constructions of the reductions paper as printed, each run until it fails. None means that it did not."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import combinations

from samplecomp.classes.families.combinatorial import piecewise_thresholds, tree
from samplecomp.core.concept_class import ConceptClass, Example, Sample
from samplecomp.core.samples import all_samples
from samplecomp.core.scheme import Predictor
from samplecomp.reductions.checks.derived import loss
from samplecomp.reductions.checks.pools import described, written
from samplecomp.reductions.goal import Goal
from samplecomp.reductions.inflation import ByLabel, ByThreshold, Inflation


def _shortest_first(concepts: ConceptClass) -> list[Sample]:
    return sorted(all_samples(concepts), key=len)


def _collision(inflation: Inflation, has_field: Callable[[Example], bool]) -> str | None:
    """Two binary messages that the printed code writes alike: the owners, and a list of positions in blocks."""
    for sample in _shortest_first(inflation.concepts):
        inflated, seen = inflation.inflate(sample), dict[object, Sample]()
        for kept in (kept for size in range(len(inflated) + 1) for kept in combinations(inflated, size)):
            owners = frozenset(column // inflation.width for column, _ in kept)
            fields = tuple(example[0] % inflation.width for example in kept if has_field(example))
            if (other := seen.setdefault((owners, fields), kept)) != kept:
                one, two = (written([(inflation.binary.point_name(x), y) for x, y in each]) for each in (other, kept))
                return f"the binary messages {one} and {two} get the same code"
    return None


def label_code() -> str | None:
    return _collision(ByLabel(ConceptClass.from_rows(["0", "1"], point_names="a")), lambda example: not example[1])


def threshold_code() -> str | None:
    concepts = ConceptClass.from_rows([[0, 0], [1, 1]], point_names="ab")
    return _collision(ByThreshold(concepts, Fraction(1, 2)), lambda example: True)


def run_ends(pieces: int) -> str | None:
    """Example 3.12: keep the outermost positives of each label, and predict that label between them."""
    inflation = ByLabel(piecewise_thresholds(3, 2, pieces))
    for sample in _shortest_first(inflation.binary):
        for column, label in sample:
            same = [other for other, y in sample if y and other % inflation.width == column % inflation.width]
            if label != (bool(same) and same[0] <= column <= same[-1]):
                named = [(inflation.binary.point_name(x), y) for x, y in sample]
                return f"with {pieces} pieces it is wrong on {written(named)} at {inflation.binary.point_name(column)}"
    return None


def agnostic_regression() -> str | None:
    """The three errors of Theorem 4.9."""
    constants, sample = ConceptClass.from_rows(["0", "1"]), [(0, Fraction(1, 4))]
    relabelled = (0, _sup_minimiser(constants, sample)[0])
    two = ConceptClass.from_rows([[0, 1], ["3/4", "3/4"]])
    zeros, mean = [(0, 0), (1, 0)], Goal.of(0, 1)
    chosen, least = loss(_sup_minimiser(two, zeros), zeros, mean), min(loss(row, zeros, mean) for row in two.rows())
    value, squared, step = Fraction(3, 5), Goal.of("1/4", 2), Fraction(1, 2)
    excess = loss((math.ceil(value / step) * step,), zeros[:1], squared) - loss((value,), zeros[:1], squared)
    if relabelled in sample or chosen <= least or excess <= step**2:
        return None
    return (
        f"from {written(sample)} it keeps {written([relabelled])}; on {described(two)} its minimiser has l_1 loss "
        f"{chosen}, not {least}; on {{{value}}} step {step} loses {excess} in l_2, not {step**2}"
    )


def _sup_minimiser(concepts: ConceptClass, sample: Iterable[Example]) -> Predictor:
    return min(concepts.rows(), key=lambda row: loss(row, list(sample), Goal.of(0)))


def threshold_ends() -> str | None:
    """Example A.3: keep the rightmost 0 and the leftmost 1."""
    seen: dict[object, Predictor] = {}
    for row in ConceptClass.from_rows(["100", "110", "111"]).rows():
        kept = [(x, y) for x, y in enumerate(row) if (x == 0 if y else x == len(row) - 1)]
        if (other := seen.setdefault(tuple(kept), row)) != row:
            return f"the samples {''.join(map(str, other))} and {''.join(map(str, row))} both keep {written(kept)}"
    return None


def deepest_one() -> str | None:
    """Example A.5: keep the deepest 1, at node u, and predict the right turns of the path to u."""
    for sample in _shortest_first(tree(2)):
        node, turns = max((x for x, y in sample if y), default=0), set()
        while node:
            node, right = divmod(node - 1, 2)
            turns |= {node} if right else set()
        if wrong := [x for x, y in sample if y != (x in turns)]:
            return f"on the sample {written(sample)} it is wrong at node {wrong[0]}"
    return None


def unsampled_point() -> str | None:
    """Algorithm 2: from a kept point, move to a departure of the concept that the kept example leaves ambiguous."""
    concepts = ConceptClass.from_rows(["00", "11", "12"])
    reference, *others = rows = concepts.rows()
    for concept in others:
        for x, z in combinations(range(concepts.n_points), 2):
            ambiguous = len({row[z] for row in rows if row[x] == concept[x]}) > 1
            if ambiguous and concept[x] != reference[x] and concept[z] != reference[z]:
                return f"on {described(concepts)} and the sample {written([(x, concept[x])])} it keeps point {z}"
    return None
