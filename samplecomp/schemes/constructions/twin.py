"""The twin class of Theorem 5.6, and its one-inclusion predictor."""

import numpy as np

from samplecomp.classes.dimensions.one_inclusion import one_inclusion_graph
from samplecomp.core.concept_class import ConceptClass, Sample, SampleLike
from samplecomp.core.kind import Kind
from samplecomp.core.scheme import Predictor, Recipe
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.limits import checkpoint
from samplecomp.schemes.constructions.mistake_driven import MistakeDriven
from samplecomp.schemes.constructions.version_spaces import VersionSpaces


def twin_class(partial: ConceptClass) -> ConceptClass:
    """The robust class without `*` whose samples are those of a partial binary class, on twice the points.

    Point x gets the twin x + n, and each may be perturbed into the other. A label goes to both; `*` becomes 0 and 1.

    >>> twin_class(ConceptClass.from_rows(["1*", "00"])).rows()
    [(1, 0, 1, 1), (0, 0, 0, 0)]
    """
    if len(partial.labels) != 2 or partial.is_robust:
        raise InputError(f"a twin class needs two labels and no perturbation sets, unlike {partial.name}")
    table, n_points = partial.table, partial.n_points
    names, mark = list(partial.point_names or ()), "'"
    while set(names) & {name + mark for name in names}:
        mark += "'"
    return ConceptClass(
        np.hstack([np.maximum(table, 0), np.abs(table)]),
        partial.labels,
        point_names=[*names, *(name + mark for name in names)] if names else None,
        perturbations=[(x, x + n_points) for x in range(n_points)] * 2,
        name=f"twin({partial.name})",
    )


def one_inclusion_predictor(twins: ConceptClass, sample: SampleLike) -> Predictor:
    """Definition D.5 on a twin class. Both twins get the same label.

    If the partial class has VC dimension 1, then leaving out one pair of a sample at a time gives at most one mistake.
    """
    _require_twins(twins)
    return tuple(twins.labels[label] for label in _predict(twins, twins.sample(sample)))


def twin_scheme(concepts: ConceptClass) -> MistakeDriven:
    """Keep the one-inclusion predictor's mistakes. The scheme is for the twin class of `concepts`, unless it is one.

    By Theorem 5.6 no bound in terms of the VC dimension exists, so the size is bounded by the number of pairs only.
    """
    twins = concepts if concepts.is_robust else twin_class(concepts)
    _require_twins(twins)

    def learner(offers: VersionSpaces, kept: Array, spaces: Array) -> Array:
        samples = (tuple((int(offers.points[e]), twins.labels[offers.labels[e]]) for e in row) for row in kept)
        return np.array([_predict(twins, sample) for sample in samples])

    return MistakeDriven(twins, Kind(stable=True), learner, twins.n_points // 2, Recipe("twin", {}))


def _require_twins(twins: ConceptClass) -> None:
    half = twins.n_points // 2
    if len(twins.labels) != 2 or twins.perturbations != tuple((x, x + half) for x in range(half)) * 2:
        raise InputError(f"{twins.name} is not a twin class: two labels, and 2n points perturbed in pairs x, x + n")


def _predict(twins: ConceptClass, sample: Sample) -> list[int]:
    half = twins.n_points // 2
    known = {x % half: label for x, label in sample}
    offered = twins.example_table[twins.consistent(sample), :half]
    zeros, ones = (offered == 0).any(axis=0), (offered == 1).any(axis=0)
    predicted = ones.astype(int)
    for x in np.flatnonzero(zeros & ones).tolist():
        checkpoint()
        # Sorted points give one orientation, whichever of them is being predicted.
        points = sorted([*known, x])
        with_zero, with_one = (tuple(known.get(z, label) for z in points) for label in twins.labels)
        predicted[x] = one_inclusion_graph(twins, points).has_edge(with_zero, with_one)
    return list(predicted.tolist()) * 2
