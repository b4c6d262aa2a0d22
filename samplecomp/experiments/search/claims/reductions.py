"""The sizes on either side of a reduction, as quantities."""

from fractions import Fraction

from samplecomp.classes.symmetry.relabellings import Symmetry
from samplecomp.core.concept_class import ConceptClass
from samplecomp.experiments.search.claims.intervals import COUNT, Interval
from samplecomp.experiments.search.claims.quantities import Quantity
from samplecomp.reductions.goal import Goal
from samplecomp.reductions.reduce import compare
from samplecomp.reductions.theorems import DEFAULT_VOTES, binary_kind, theorem_named
from samplecomp.solver.solve import solve

SIDES = ("binary", "derived", "derived_points", "derived_bits")


def reduction(side: str, theorem_name: str, need: str | None, epsilon: Fraction | None) -> Quantity:
    """`binary` is the least size for the inflated class. The others are measured on the scheme derived from it.

    A derived scheme depends on which optimal binary scheme was found, so no symmetry is assumed of its sizes.
    """
    theorem = theorem_named(theorem_name)
    name = f"{side}({theorem.id}{f', {need}' if need else ''})"
    route = theorem.route(need)

    def binary(concepts: ConceptClass, _: int | None) -> Interval:
        inflation = theorem.inflation(concepts, theorem.goal_for(concepts, Goal.of(epsilon)), route)
        return solve(inflation.binary, binary_kind(route), time_limit=None).interval

    def derived(concepts: ConceptClass, _: int | None) -> Interval:
        row = compare(concepts, theorem.id, route, epsilon=epsilon, votes=DEFAULT_VOTES, time_limit=None)
        value = getattr(row, "derived_size" if side == "derived" else side)
        return COUNT if value is None or row.binary_lower < row.binary_upper else (value, value)

    if side != "binary":
        return Quantity(name, derived, Symmetry.NONE, growing=False, cost=6)
    # Renaming the labels at a point only renames points of a class that is inflated by label.
    by_label = theorem.setting == "multiclass" and route in ("any", "stable")
    return Quantity(name, binary, Symmetry.LABELS if by_label else Symmetry.POINTS, growing=False, cost=5)
