"""Spaces that are a given sequence of classes."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain, combinations_with_replacement, permutations
from pathlib import Path
from typing import Any

from samplecomp.classes.families.graphs import balls, neighbourhoods
from samplecomp.classes.files.graphs import load_graph
from samplecomp.classes.files.json_format import parse_json
from samplecomp.classes.graphical import GraphicalClass
from samplecomp.classes.load import load
from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.failures import naming
from samplecomp.runtime.files import PathLike
from samplecomp.runtime.limits import checkpoint

GRAPH_CLASSES: dict[str, Callable[[Any], ConceptClass]] = {"balls": balls, "neighbourhoods": neighbourhoods}
MOST_GRAPHICAL_POINTS = 16
_MOST_LINE_CHARACTERS = 16 << 20


def graphical_classes(most_points: int | None, *, distinct: bool) -> Iterator[ConceptClass]:
    """Every model whose variables have two or more values each, up to renaming them, by number of points.

    Two neighbours that share all their other neighbours act as one variable with more values, so the model has the
    class of another, with its points in another order. `distinct` leaves such models out.
    """
    if most_points is None:
        raise InputError("the graphical space needs a number of points")
    if most_points > MOST_GRAPHICAL_POINTS:
        raise TooLargeError(f"the graphical space goes up to {MOST_GRAPHICAL_POINTS} points")
    for n_points in range(2, most_points + 1):
        for n_variables in range(1, n_points.bit_length()):
            for counts in combinations_with_replacement(range(2, n_points + 1), n_variables):
                if math.prod(counts) == n_points:
                    graphs = (edges for edges in _graphs_on(counts) if not (distinct and _has_twins(edges)))
                    yield from (GraphicalClass(counts, edges) for edges in graphs)


def _has_twins(edges: list[tuple[int, ...]]) -> bool:
    near = {v: {u for edge in edges if v in edge for u in edge} for v in chain(*edges)}
    return any(near[u] == near[v] for u, v in edges)


def _graphs_on(counts: tuple[int, ...]) -> Iterator[list[tuple[int, ...]]]:
    pairs = [(u, v) for v in range(len(counts)) for u in range(v)]
    orders = [order for order in permutations(range(len(counts))) if tuple(counts[u] for u in order) == counts]
    for mask in range(1 << len(pairs)):
        edges: list[tuple[int, ...]] = sorted(pair for i, pair in enumerate(pairs) if mask >> i & 1)
        if all(edges <= sorted(tuple(sorted(order[u] for u in edge)) for edge in edges) for order in orders):
            yield edges


def given_classes(source: PathLike | Iterable[Any], graph_class: str | None) -> Iterator[ConceptClass]:
    """The classes in an iterable or on the lines of a file (`-` is standard input). With `graph_class`, of graphs."""
    for place, item in _items(source):
        checkpoint()
        with naming(place):
            yield _class_of(item, place) if graph_class is None else _graph_class(item, graph_class)


def _items(source: PathLike | Iterable[Any]) -> Iterator[tuple[str, Any]]:
    if isinstance(source, Iterable) and not isinstance(source, str):
        yield from ((f"item {number}", item) for number, item in enumerate(source, 1))
        return
    try:
        with nullcontext(sys.stdin) if source == "-" else Path(source).open(encoding="utf-8-sig") as stream:
            for number, line in enumerate(iter(lambda: stream.readline(_MOST_LINE_CHARACTERS), ""), 1):
                if line.strip() and not line.startswith("#"):
                    yield f"{source}, line {number}", line.strip()
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {source}: {getattr(error, 'strerror', None) or error}") from None


def _class_of(item: Any, place: str) -> ConceptClass:
    return parse_json(item, place) if isinstance(item, str) and item.startswith("{") else load(item)


def _graph_class(item: Any, graph_class: str) -> ConceptClass:
    concepts = GRAPH_CLASSES[graph_class](load_graph(f"g6={item}") if isinstance(item, str) else item)
    if isinstance(item, str):
        concepts.name = f"{graph_class} of g6={item}"
    return concepts
