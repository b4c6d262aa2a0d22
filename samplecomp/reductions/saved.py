"""The recipe of a scheme that is built on another. It holds that other scheme whole, so nothing is solved again."""

from typing import Any

import msgspec

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.schema import WrittenKind, WrittenRow, kind_to_json, table_from_json, table_to_json
from samplecomp.core.scheme import Recipe, Scheme
from samplecomp.core.table import TableScheme
from samplecomp.reductions.goal import Goal
from samplecomp.runtime.errors import InputError
from samplecomp.schemes.constructions.catalogue import CONSTRUCTIONS


class _Scheme(msgspec.Struct, forbid_unknown_fields=True):
    kind: WrittenKind
    table: list[WrittenRow] | None = None
    name: str = ""
    parameters: dict[str, Any] = {}


class Parameters(msgspec.Struct, forbid_unknown_fields=True):
    epsilon: str | None
    loss: str
    agnostic: bool
    scheme: _Scheme

    @staticmethod
    def of(recipe: Recipe) -> "Parameters":
        try:
            return msgspec.convert(recipe.parameters, Parameters)
        except msgspec.ValidationError as error:
            raise InputError(f"the parameters of {recipe.name}: {error!s:.200}") from None

    def scheme_for(self, concepts: ConceptClass) -> Scheme:
        kind, saved = self.scheme.kind.read(), self.scheme
        if saved.table is not None:
            return table_from_json(concepts, kind, saved.table)
        return build_construction(concepts, Recipe(saved.name, {**saved.parameters, "kind": kind}))


def build_construction(concepts: ConceptClass, recipe: Recipe) -> Scheme:
    if recipe.name not in CONSTRUCTIONS:
        raise InputError(f"there is no construction {recipe.name!r:.60}; `samplecomp constructions` lists them")
    return CONSTRUCTIONS[recipe.name].build(concepts, **recipe.parameters)


def recipe_with(scheme: Scheme, name: str, goal: Goal) -> Recipe | None:
    """None unless `scheme` is a table or a named construction: a user's own code cannot be saved."""
    saved: dict[str, Any] = {"kind": kind_to_json(scheme.kind)}
    if isinstance(scheme, TableScheme):
        saved["table"] = table_to_json(scheme)
    elif scheme.recipe is not None and scheme.recipe.name in CONSTRUCTIONS:
        saved |= scheme.recipe._asdict()
    else:
        return None
    return Recipe(name, {**goal.to_json(), "scheme": saved})
