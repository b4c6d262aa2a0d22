"""The operations of the CLASS language, and how each reads the text after its class."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from samplecomp.classes import operations, perturbations
from samplecomp.classes.arguments import columns_of, integer, items, split_arguments, unquoted
from samplecomp.classes.families.registry import graph_and_rest
from samplecomp.classes.files.reading import Reading
from samplecomp.classes.inflated import inflated
from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.errors import InputError


@dataclass(frozen=True)
class Operation:
    syntax: str
    meaning: str
    example: str
    apply: Callable[[ConceptClass, str, Reading], ConceptClass] | None
    """Takes the one class and the text after it. None for the product, which takes several classes."""

    @property
    def name(self) -> str:
        return self.syntax.partition("(")[0]


def _points(concepts: ConceptClass, text: str) -> list[int]:
    return columns_of(concepts, items(text, concepts.point_names or ()))


def _subclass(concepts: ConceptClass, text: str, _: Reading) -> ConceptClass:
    listed = items(re.sub(r"\s*=\s*", "=", text))
    rows = [integer(item) for item in listed if "=" not in item]
    examples = [item.rpartition("=") for item in listed if "=" in item]
    columns = columns_of(concepts, [unquoted(point) for point, _, _ in examples])
    where = [(x, unquoted(label)) for x, (_, _, label) in zip(columns, examples, strict=True)]
    return operations.subclass(concepts, rows or None, where=where)


def _robust(concepts: ConceptClass, text: str, reading: Reading) -> ConceptClass:
    if concepts.is_robust:
        raise InputError(f"{concepts.name} already has perturbation sets")
    space, _, arguments = text.partition(":")
    if space == "graph":
        graph, rest = graph_and_rest(arguments, reading)
        return perturbations.robust_on_graph(concepts, graph, integer(",".join(rest) or "1"))
    if space == "line":
        return perturbations.robust_on_line(concepts, integer(arguments or "1"))
    if space == "cube":
        return perturbations.robust_on_cube(concepts, integer(arguments or "1"))
    if space == "grid" and (grid := re.fullmatch(r"([0-9x]+)(?:,([0-9]+))?(?:,(\w+))?", arguments.replace(" ", ""))):
        shape = [integer(side) for side in grid[1].split("x")]
        return perturbations.robust_on_grid(concepts, shape, integer(grid[2] or "1"), grid[3] or "l1")
    raise InputError(f"expected line:R, cube:R, grid:AxB,R[,sup] or graph:GRAPH[,R], not {text!r:.60}")


def _inflate(concepts: ConceptClass, text: str, _: Reading) -> ConceptClass:
    theorem, *epsilon = map(unquoted, split_arguments(text))
    if len(epsilon) > 1:
        raise InputError(f"expected a theorem and at most one epsilon, not {text!r:.60}")
    return inflated(concepts, theorem, *epsilon)


_LISTED = [
    Operation(
        "restrict(CLASS, COLUMNS)",
        "Keep these points: names, column numbers or ranges",
        "restrict(warmuth, 0-3)",
        lambda concepts, text, _: operations.restrict(concepts, _points(concepts, text)),
    ),
    Operation(
        "subclass(CLASS, ROWS)",
        "Keep the concepts with these row numbers, or with these point=label examples",
        "subclass(warmuth, 0=1)",
        _subclass,
    ),
    Operation("product(CLASS, CLASS...)", "One concept of each, side by side", "product(warmuth, cube:2)", None),
    Operation(
        "power(CLASS, K)",
        "The product of K copies",
        "power(warmuth, 2)",
        lambda concepts, text, _: operations.power(concepts, integer(text)),
    ),
    Operation("dual(CLASS)", "Swap concepts and points", "dual(warmuth)", lambda given, *_: operations.dual(given)),
    Operation(
        "flip(CLASS[, COLUMNS])",
        "Swap the two labels at these points, by default at all",
        "flip(warmuth, 0 2)",
        lambda concepts, text, _: operations.flip(concepts, _points(concepts, text) if text else None),
    ),
    Operation(
        "permute(CLASS, COLUMNS)",
        "Put the points in this order",
        "permute(warmuth, 4-0)",
        lambda concepts, text, _: operations.permute(concepts, _points(concepts, text)),
    ),
    Operation(
        "robust(CLASS, SETS)",
        "Add perturbation sets of radius R: line:R, cube:R, grid:AxB,R[,sup] or graph:GRAPH[,R]",
        "robust(intervals:6, line:1)",
        _robust,
    ),
    Operation(
        "inflate(CLASS, THEOREM[, EPSILON])",
        "The binary class that a theorem of the reductions paper needs a scheme for",
        "inflate(piecewise:4,3, R3.2)",
        _inflate,
    ),
]
OPERATIONS = {operation.name: operation for operation in _LISTED}
