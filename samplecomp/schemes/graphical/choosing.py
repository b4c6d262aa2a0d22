"""The scheme that each graphical construction uses for a model, once its premises are checked."""

from collections.abc import Callable
from functools import partial

from samplecomp.classes.graphical import GraphicalClass
from samplecomp.core.scheme import Scheme
from samplecomp.runtime.errors import InputError
from samplecomp.schemes.graphical.any_graph import MarginScheme, ProperScheme, UnlabelledScheme, ZerosScheme
from samplecomp.schemes.graphical.two_cliques import TwoCliqueScheme


def _for_any_graph(incomplete: Callable[[GraphicalClass], Scheme], concepts: GraphicalClass, labelled: bool) -> Scheme:
    return ZerosScheme(concepts, labelled=labelled) if concepts.model.is_complete else incomplete(concepts)


def two_by_k(concepts: GraphicalClass) -> Scheme:
    if len(concepts.model.varying) != 2:
        raise InputError(f"{concepts.name} is not a model of two variables, such as ugm:2,5")
    return TwoCliqueScheme(concepts)


def path(concepts: GraphicalClass) -> Scheme:
    if len(concepts.model.varying) != 3 or list(map(len, concepts.model.cliques)) != [2, 2]:
        raise InputError(f"{concepts.name} is not a path on three variables, such as ugm:2,3,4:0-1,1-2")
    return TwoCliqueScheme(concepts)


labelled = partial(_for_any_graph, MarginScheme, labelled=True)
unlabelled = partial(_for_any_graph, UnlabelledScheme, labelled=False)
proper = partial(_for_any_graph, ProperScheme, labelled=True)
