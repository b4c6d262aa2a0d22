"""Each reduction theorem as a choice of inflation and code, and the kind of binary scheme that it needs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from samplecomp.checking.given import given_scheme
from samplecomp.classes.inflated import EXACT, SETTINGS, known_theorem, require_setting, theorem_id
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import CLASSICAL, Kind
from samplecomp.core.question import Setting
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.reductions import codes
from samplecomp.reductions.agnostic import Agnostic, require_agnostic
from samplecomp.reductions.engine import Derived
from samplecomp.reductions.goal import Goal, Number
from samplecomp.reductions.inflation import (
    BoundaryOnly,
    ByLabel,
    ByPerturbation,
    ByThreshold,
    Inflation,
    Midpoint,
    PositiveOnly,
    ValuesAsLabels,
)
from samplecomp.reductions.saved import recipe_with
from samplecomp.runtime.errors import InputError

NEEDS = ("any", "proper", "majority", "stable")
DEFAULT_VOTES = 3


@dataclass(frozen=True)
class Theorem:
    """`routes` maps each kind of binary scheme that it takes to an inflation and a code, the most general first."""

    id: str
    summary: str
    routes: dict[str, tuple[Callable[[ConceptClass, Goal], Inflation], type[codes.Code]]]
    agnostic: bool = False

    @property
    def setting(self) -> Setting:
        return SETTINGS[self.id]

    @property
    def exact(self) -> bool:
        return self.id in EXACT

    def goal_for(self, concepts: ConceptClass, goal: Goal) -> Goal:
        """`goal`, with what the theorem implies. It is an error if the theorem is about another setting."""
        goal = replace(goal, agnostic=goal.agnostic or self.agnostic)
        if self.agnostic:
            goal = Goal.of(**goal.to_json())
        if self.exact and goal.epsilon is None:
            goal = replace(goal, epsilon=Fraction(0))
        require_setting(concepts, self.id, Kind(epsilon=goal.epsilon))
        if goal.agnostic:
            require_agnostic(concepts, goal)
        return goal

    def route(self, need: str | None) -> str:
        """`need` if the theorem takes that kind of binary scheme. By default, the first that it takes."""
        if need and need not in self.routes:
            raise InputError(f"{self.id} takes a binary scheme that is {' or '.join(self.routes)}, not {need!r:.60}")
        return need or next(iter(self.routes))

    def inflation(self, concepts: ConceptClass, goal: Goal, need: str | None = None) -> Inflation:
        return self.routes[self.route(need)][0](concepts, goal)

    def need_met_by(self, kind: Kind) -> str:
        """The route that makes the most of a binary scheme of this kind."""
        if kind.features not in CLASSICAL:
            raise InputError(f"{self.id} does not take a binary scheme that is {kind}")
        met = {"any": True, "proper": kind.proper, "majority": bool(kind.majority), "stable": kind.stable}
        for need in reversed(self.routes):
            if met[need] and kind.epsilon is None:
                return need
        wanted = " or ".join(self.routes) if kind.epsilon is None else "exact, without an epsilon"
        raise InputError(f"{self.id} needs a binary scheme that is {wanted}, and this one is {kind}")

    def derived(self, need: str, inflation: Inflation, binary: Scheme, goal: Goal) -> Derived:
        """The scheme for realizable samples. An agnostic goal still needs its wrapper."""
        self.require_scheme_for(inflation, binary)
        return Derived(self.routes[need][1](inflation), binary, Fraction(0) if self.exact else goal.step)

    def require_scheme_for(self, inflation: Inflation, binary: Scheme) -> None:
        if not _same_class(binary.concepts, inflation.binary):
            raise InputError(
                f"{self.id} needs a scheme for {inflation.binary.name}, on {inflation.binary.n_points} points, "
                f"and this one is for another class: {binary.concepts.name}"
            )


def binary_kind(need: str, votes: int = DEFAULT_VOTES) -> Kind:
    """The kind to solve for: labelled and without bits."""
    return Kind(proper=need == "proper", majority=votes if need == "majority" else None, stable=need == "stable")


def _same_class(one: ConceptClass, other: ConceptClass) -> bool:
    if (one.n_points, one.labels, one.perturbations) != (other.n_points, other.labels, other.perturbations):
        return False
    return one is other or set(map(bytes, one.table)) == set(map(bytes, other.table))


def _plain(inflation: Callable[[ConceptClass], Inflation]) -> Callable[[ConceptClass, Goal], Inflation]:
    return lambda concepts, goal: inflation(concepts)


def _on_grid(inflation: type[ByThreshold]) -> Callable[[ConceptClass, Goal], Inflation]:
    return lambda concepts, goal: inflation(concepts, Fraction(goal.step or 0))


def _grid_or_midpoint(concepts: ConceptClass, goal: Goal) -> Inflation:
    coarse = goal.power is not None and 2 * (goal.step or 0) >= 1
    return _on_grid(Midpoint if coarse else ByThreshold)(concepts, goal)


_R32 = {"any": (_plain(ByLabel), codes.Positions)}
_R35 = dict.fromkeys(("proper", "majority"), (_plain(PositiveOnly), codes.Marks))
_R37 = {"stable": (_plain(ByLabel), codes.WholeBlocks)}
_GRID, _SETS = _on_grid(ByThreshold), _plain(ByPerturbation)

THEOREMS = {
    theorem.id: theorem
    for theorem in (
        Theorem("R3.2", "Multiclass, from any binary scheme.", {**_R32}),
        Theorem("R3.5", "Multiclass, from a proper or majority scheme. No further bits.", {**_R35}),
        Theorem("R3.7", "Multiclass, from a stable scheme (also R3.9, R3.11). Stable.", {**_R37}),
        Theorem("R3.13", "Agnostic multiclass, by R3.2, R3.5 or R3.7.", {**_R32, **_R35, **_R37}, True),
        Theorem("R4.2", "Regression, from any binary scheme.", {"any": (_grid_or_midpoint, codes.Positions)}),
        Theorem(
            "R4.4",
            "Regression, from a proper or majority scheme. Two bits per example.",
            dict.fromkeys(("proper", "majority"), (_on_grid(BoundaryOnly), codes.Marks)),
        ),
        Theorem("R4.5", "Regression, from a stable scheme. Stable.", {"stable": (_GRID, codes.WholeBlocks)}),
        Theorem("R4.7", "Exact regression, by R3.7 on the values. Stable.", {**_R37}),
        Theorem("R4.8", "Exact regression, from a multiclass scheme.", {"any": (_plain(ValuesAsLabels), codes.Marks)}),
        Theorem(
            "R4.9",
            "Agnostic regression, from any binary scheme or a stable one.",
            {"any": (_GRID, codes.PositionsAndOutcomes), "stable": (_GRID, codes.Levels)},
            agnostic=True,
        ),
        Theorem("R5.3", "Robust, from any binary scheme.", {"any": (_SETS, codes.Positions)}),
        Theorem("R5.4", "Robust, from a stable scheme. Stable.", {"stable": (_SETS, codes.WholeBlocks)}),
    )
}


def find_theorem(name: str) -> Theorem | None:
    return THEOREMS.get(theorem_id(name))


def theorem_named(name: str) -> Theorem:
    if not isinstance(name, str):
        raise InputError(f"a theorem is a name such as R3.2, not {type(name).__name__}; its scheme goes in binary=")
    return THEOREMS[known_theorem(name)]


def inflate(
    concepts: ConceptClass, theorem: str, *, epsilon: Number | None = None, loss: Number = "sup", agnostic: bool = False
) -> Inflation:
    """The inflation that a theorem uses. Its `binary` is the class that needs a scheme, and `inflate` maps samples."""
    chosen = theorem_named(theorem)
    return chosen.inflation(concepts, chosen.goal_for(concepts, Goal.of(epsilon, loss, agnostic)))


def derive(
    concepts: ConceptClass,
    theorem: str,
    binary: Scheme | Result,
    *,
    epsilon: Number | None = None,
    loss: Number = "sup",
    agnostic: bool = False,
) -> Scheme:
    """The scheme that a theorem makes of `binary`, a scheme for the inflated class. Neither is verified here."""
    chosen = theorem_named(theorem)
    goal = chosen.goal_for(concepts, Goal.of(epsilon, loss, agnostic))
    binary = given_scheme(binary, "derive")
    need = chosen.need_met_by(binary.kind)
    derived = chosen.derived(need, chosen.inflation(concepts, goal, need), binary, goal)
    scheme = Agnostic(derived, goal) if goal.agnostic else derived
    scheme.recipe = recipe_with(binary, chosen.id, goal)
    return scheme
