"""Closed-form schemes by recipe: built again from a saved result, and measured."""

from samplecomp.checking.by_samples import tabulate_by_samples
from samplecomp.checking.tables import verify_table
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.scheme import Recipe, Scheme
from samplecomp.core.table import TableScheme
from samplecomp.reductions.agnostic import Agnostic
from samplecomp.reductions.engine import has_few_samples
from samplecomp.reductions.goal import Goal
from samplecomp.reductions.saved import Parameters, build_construction, recipe_with
from samplecomp.reductions.theorems import THEOREMS, derive, inflate
from samplecomp.schemes.tabulate import tabulate

_AGNOSTIC = "agnostic"


def make_agnostic(scheme: Scheme, goal: Goal) -> Agnostic:
    agnostic = Agnostic(scheme, goal)
    agnostic.recipe = recipe_with(scheme, _AGNOSTIC, goal)
    return agnostic


def rebuild(concepts: ConceptClass, recipe: Recipe) -> Scheme:
    if recipe.name != _AGNOSTIC and recipe.name not in THEOREMS:
        return build_construction(concepts, recipe)
    saved = Parameters.of(recipe)
    goal = Goal.of(saved.epsilon, saved.loss, saved.agnostic or recipe.name == _AGNOSTIC)
    if recipe.name == _AGNOSTIC:
        return make_agnostic(saved.scheme_for(concepts), goal)
    binary = saved.scheme_for(inflate(concepts, recipe.name, **goal.to_json()).binary)
    return derive(concepts, recipe.name, binary, **goal.to_json())


def run_on_samples(scheme: Scheme) -> TableScheme:
    """The table of a scheme that was right as a black box on every sample, and that the verifier accepts too."""
    table = tabulate_by_samples(scheme)
    verify_table(table)
    return table


def derived_table_checked(scheme: Scheme) -> TableScheme:
    """The table of a derived scheme, once the verifier accepts it.

    With few samples this checks `scheme` too. With more it vouches only for the table, which must then take its place.
    """
    if has_few_samples(scheme.concepts):
        return run_on_samples(scheme)
    table = tabulate(scheme)
    verify_table(table)
    return table


def measured(table: TableScheme) -> tuple[int, int, int]:
    """The most points that a message keeps, the most bits that one sends, and the most of both together."""
    costs = list(zip((table.kept_points >= 0).sum(axis=1).tolist(), map(len, table.bits), strict=True))
    return max(points for points, _ in costs), max(bits for _, bits in costs), max(map(sum, costs))
