"""Every construction, by name."""

import inspect
from collections.abc import Mapping
from typing import Any

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Feature, Kind
from samplecomp.core.question import Question
from samplecomp.core.scheme import Scheme
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.lazy import Deferred
from samplecomp.schemes import graphical
from samplecomp.schemes.constructions.recast import recast
from samplecomp.schemes.constructions.registry import Construction

_NOT_ROBUST = Feature.MULTICLASS | Feature.PARTIAL
_ANY = _NOT_ROBUST | Feature.ROBUST

_OF_TABLES = (
    Construction(
        "peeling",
        "Peels kept sets that one predictor serves. Stable, usually of size VC.",
        Deferred("schemes.peeling.construction:peeling"),
        _ANY,
    ),
    Construction(
        "halving",
        "One pass that keeps the plurality's mistakes. Stable, size log2 |C|.",
        Deferred("schemes.constructions.one_pass:one_pass_halving"),
        _NOT_ROBUST,
    ),
    Construction(
        "mistake-halving",
        "Halving for robust classes too. Stable, size log2 |C|.",
        Deferred("schemes.constructions.learners:mistake_halving"),
        _ANY,
    ),
    Construction(
        "proper-halving",
        "Halving that predicts a row, in any setting. Proper, stable.",
        Deferred("schemes.constructions.learners:proper_halving"),
        _ANY,
    ),
    Construction(
        "closure",
        "Binary classes: keeps examples of one label only. Unlabelled, stable.",
        Deferred("schemes.constructions.learners:closure"),
        Feature.PARTIAL | Feature.ROBUST,
    ),
    Construction(
        "row-number",
        "Keeps nothing, and sends a concept's number in bits. Proper.",
        Deferred("schemes.constructions.row_number:RowNumber"),
        _ANY,
    ),
    Construction(
        "littlestone",
        "Algorithm 1 (RA.2). Stable, size the Littlestone dimension.",
        Deferred("schemes.constructions.learners:littlestone"),
        _ANY,
    ),
    Construction(
        "one-pass-littlestone",
        "Algorithm 1 without labels on a binary class.",
        Deferred("schemes.constructions.learners:one_pass_littlestone"),
        _NOT_ROBUST,
    ),
    Construction(
        "dimension-one",
        "Graph dimension 1: Algorithm 2 (RB.1, repaired). Stable, size 1.",
        Deferred("schemes.constructions.dimension_one:dimension_one"),
        Feature.MULTICLASS,
    ),
    Construction(
        "thresholds",
        "A chain of concepts (RA.3, repaired). Stable, size 1.",
        Deferred("schemes.constructions.dimension_one:thresholds"),
    ),
    Construction(
        "tree-paths",
        "The paths from the root of a tree (RA.5, repaired). Stable, size 1.",
        Deferred("schemes.constructions.dimension_one:tree_paths"),
    ),
    Construction(
        "piecewise",
        "Piecewise constant concepts. Stable, one example per piece.",
        Deferred("schemes.constructions.piecewise:RunStarts"),
        Feature.MULTICLASS,
    ),
    Construction(
        "inflated-piecewise",
        "Their inflated class (R3.12, repaired). Stable, two per piece.",
        Deferred("schemes.constructions.piecewise:RunEnds"),
    ),
    Construction(
        "maximum",
        "Maximum classes: a representation map. Unlabelled, proper, size VC.",
        Deferred("schemes.constructions.maximum:Representation"),
    ),
    Construction(
        "boosting",
        "Binary classes: a majority vote of concepts, with bits that name the voters.",
        Deferred("schemes.constructions.boosting:Boosting"),
    ),
    Construction(
        "twin",
        "The twin class of a partial class (R5.6), with its one-inclusion predictor.",
        Deferred("schemes.constructions.twin:twin_scheme"),
        Feature.PARTIAL | Feature.ROBUST,
    ),
)


def _taking_a_kind(construction: Construction) -> Construction:
    """Every construction also takes `kind`: a weaker kind for its scheme, or the fields of one."""

    def build(concepts: ConceptClass, kind: Kind | Mapping[str, Any] | None = None, **parameters: Any) -> Scheme:
        try:
            inspect.signature(construction.build).bind(concepts, **parameters)
            wanted = Kind(**kind) if isinstance(kind, Mapping) else kind
        except TypeError as error:
            raise InputError(f"the construction {construction.name}: {error}") from None
        if not isinstance(wanted, Kind | None):
            raise InputError(f"the construction {construction.name}: kind must be a Kind, not {kind!r:.60}")
        for flag in ("labelled", "count_bits", "proper"):
            if not isinstance(parameters.get(flag), bool | None):
                raise InputError(f"the construction {construction.name}: {flag} must be True or False")
        Question(concepts).require_within(construction.supports, f"the construction {construction.name}")
        scheme = construction.build(concepts, **parameters)
        return scheme if wanted is None else recast(scheme, wanted)

    return construction._replace(build=build)


CONSTRUCTIONS = {each.name: _taking_a_kind(each) for each in (*_OF_TABLES, *graphical.CONSTRUCTIONS)}
