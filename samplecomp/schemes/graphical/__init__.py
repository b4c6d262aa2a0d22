"""Closed-form schemes for the classes of graphical models."""

from collections.abc import Callable
from functools import partial

from samplecomp.classes.graphical import GraphicalClass
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.scheme import Recipe, Scheme
from samplecomp.runtime.errors import InputError
from samplecomp.schemes.constructions.registry import Construction
from samplecomp.schemes.graphical.any_graph import MarginScheme, ProperScheme, UnlabelledScheme, ZerosScheme
from samplecomp.schemes.graphical.tables import PrintedTableScheme
from samplecomp.schemes.graphical.two_cliques import TwoCliqueScheme


def _for_any_graph(incomplete: Callable[[GraphicalClass], Scheme], concepts: GraphicalClass, labelled: bool) -> Scheme:
    return ZerosScheme(concepts, labelled=labelled) if concepts.model.is_complete else incomplete(concepts)


def _two_by_k(concepts: GraphicalClass) -> Scheme:
    if len(concepts.model.varying) != 2:
        raise InputError(f"{concepts.name} is not a model of two variables, such as ugm:2,5")
    return TwoCliqueScheme(concepts)


def _path(concepts: GraphicalClass) -> Scheme:
    if len(concepts.model.varying) != 3 or list(map(len, concepts.model.cliques)) != [2, 2]:
        raise InputError(f"{concepts.name} is not a path on three variables, such as ugm:2,3,4:0-1,1-2")
    return TwoCliqueScheme(concepts)


def _construction(name: str, summary: str, scheme_for: Callable[[GraphicalClass], Scheme]) -> Construction:
    def build(concepts: ConceptClass) -> Scheme:
        if not isinstance(concepts, GraphicalClass):
            raise InputError(f"{name} needs the class of a graphical model, given as ugm:... or as a UAI file")
        scheme = scheme_for(concepts)
        scheme.recipe = Recipe(name, {})
        return scheme

    return Construction(name, summary, build)


CONSTRUCTIONS: tuple[Construction, ...] = (
    _construction(
        "ugm-labelled",
        "Any graphical model: the support vectors of a margin separator. Stable, size VC.",
        partial(_for_any_graph, MarginScheme, labelled=True),
    ),
    _construction(
        "ugm-unlabelled",
        "Any graphical model: points without their labels. Stable, size VC.",
        partial(_for_any_graph, UnlabelledScheme, labelled=False),
    ),
    _construction(
        "ugm-proper",
        "Any graphical model: every predictor is a concept. Size VC.",
        partial(_for_any_graph, ProperScheme, labelled=True),
    ),
    _construction("ugm-2xk", "A bit and an independent variable (G3.3, repaired). Stable, size VC.", _two_by_k),
    _construction("ugm-path", "A path on three variables that ends in a bit (G3.5). Stable, size VC.", _path),
    _construction("ugm-two-cliques", "Two cliques, one with just a bit of its own (G3.6). Size VC.", TwoCliqueScheme),
    *(
        _construction(
            f"ugm-table-{number}",
            f"Two independent bits: Table {number} of the graphical-models paper. Size 3.",
            partial(PrintedTableScheme, number=number),
        )
        for number in (1, 2, 3)
    ),
)
