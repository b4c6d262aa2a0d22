"""Named families of classes. Each is a plain function; `registry` gives them their CLASS syntax."""

from samplecomp.classes.families.combinatorial import (
    at_most,
    cube,
    intervals,
    monomials,
    parities,
    piecewise_thresholds,
    singletons,
    thresholds,
    tree,
    warmuth,
)
from samplecomp.classes.families.geometric import discs, halfplanes, halfspaces, random_points, rectangles, squares
from samplecomp.classes.families.graphs import balls, neighbourhoods
from samplecomp.classes.families.seeded import random_class, random_maximal, random_real

__all__ = [
    "at_most",
    "balls",
    "cube",
    "discs",
    "halfplanes",
    "halfspaces",
    "intervals",
    "monomials",
    "neighbourhoods",
    "parities",
    "piecewise_thresholds",
    "random_class",
    "random_maximal",
    "random_points",
    "random_real",
    "rectangles",
    "singletons",
    "squares",
    "thresholds",
    "tree",
    "warmuth",
]
