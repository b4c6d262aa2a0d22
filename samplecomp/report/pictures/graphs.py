"""The one-inclusion graph of a class, and the graph of a graphical model."""

import math
from collections.abc import Iterable
from typing import Any

import networkx as nx
from matplotlib.figure import Figure

from samplecomp.classes.dimensions.one_inclusion import lines, one_inclusion_graph
from samplecomp.classes.graphical import GraphicalClass, GraphicalModel, load_model
from samplecomp.classes.load import load
from samplecomp.core.concept_class import ConceptClass, distinct_rows
from samplecomp.report.phrases import braced, counted, labellings, shortened
from samplecomp.report.pictures.lettering import legible, name_text
from samplecomp.report.pictures.networks import draw_network
from samplecomp.report.pictures.sheet import Sheet
from samplecomp.runtime.errors import InputError, TooLargeError

MOST_NODES = 300
MOST_EDGES = 3000
_MOST_NAMED_NODES = 40
_MOST_NAMED_EDGES = 60
_MOST_NODE_CHARACTERS = 24
_MOST_LISTED = 20


def plot_one_inclusion(
    concepts: ConceptClass | str, points: Iterable[Any] | None = None, *, title: str | None = None
) -> Figure:
    """The one-inclusion graph on `points` (all by default), oriented so that the largest outdegree is least."""
    concepts = load(concepts)
    columns = list(range(concepts.n_points) if points is None else dict.fromkeys(map(concepts.column, points)))
    _require_drawable(concepts, columns)
    graph = one_inclusion_graph(concepts, columns)
    words = dict(zip(graph, labellings(concepts, graph), strict=True))
    named = len(graph) <= _MOST_NAMED_NODES and max(map(len, words.values())) <= _MOST_NODE_CHARACTERS
    edges = graph.edges(data="point") if named and graph.number_of_edges() <= _MOST_NAMED_EDGES else ()
    edge_names = {(tail, head): name_text(concepts.point_name(x)) for tail, head, x in edges}
    sheet = _drawn(graph, {node: legible(word) for node, word in words.items()} if named else {}, edge_names)
    notes = [
        f"{counted(len(graph), 'labelling')}, {counted(graph.number_of_edges(), 'edge')}, "
        f"largest outdegree {graph.graph['outdegree']}."
    ]
    if len(columns) <= _MOST_LISTED and (points is not None or (named and concepts.point_names)):
        notes.append(f"Points: {', '.join(map(shortened, graph.graph['points']))}.")
    notes += ["An edge names the point at which its ends differ."] * bool(edge_names)
    if (concepts.example_table[:, columns] < 0).any():
        notes.append("Concepts without an example at each of these points are left out.")
    return sheet.finish(f"{shortened(concepts.name)}: one-inclusion graph" if title is None else title, notes)


def _require_drawable(concepts: ConceptClass, columns: list[int]) -> None:
    table = concepts.example_table[:, columns]
    table = distinct_rows(table[(table >= 0).all(axis=1)])
    advice = "choose fewer points (--point, or `points` in Python)"
    if not len(table):
        raise InputError(f"no concept of {concepts.name} has an example at each of these points; {advice}")
    what = f"the one-inclusion graph of {concepts.name}"
    _require_at_most(len(table), MOST_NODES, "node", what, f"; {advice}")
    _require_at_most(sum(math.comb(len(rows), 2) for _, rows in lines(table)), MOST_EDGES, "edge", what, f"; {advice}")


def _require_at_most(count: int, most: int, noun: str, what: str, advice: str = "") -> None:
    if count > most:
        raise TooLargeError(f"{what} has {counted(count, noun)}, and a picture may have {most:,}{advice}")


def plot_model(model: GraphicalModel | GraphicalClass | str, *, title: str | None = None) -> Figure:
    """The graph of a model, given as itself, its class, a `ugm:` string or a UAI file."""
    if isinstance(model, ConceptClass) and not isinstance(model, GraphicalClass):
        raise InputError(f"{model.name} is not the class of a graphical model")
    if not isinstance(model, GraphicalModel):
        model = model.model if isinstance(model, GraphicalClass) else load_model(str(model))
    _require_at_most(len(model.variables), MOST_NODES, "variable", "the model")
    _require_at_most(len(model.edges), MOST_EDGES, "edge", "the model")
    graph = nx.empty_graph(len(model.variables))
    graph.add_edges_from(model.edges)
    variables = [f"X{name}" if isinstance(name, int) else shortened(name) for name in model.variables]
    named = len(variables) <= _MOST_NAMED_NODES
    names = {v: legible(f"{variables[v]}: {count}") for v, count in enumerate(model.value_counts) if named}
    notes = ["Each variable is shown with its number of values."] * named
    if named and 0 < sum(map(len, model.cliques)) <= 2 * _MOST_LISTED:
        cliques = (braced(variables[v] for v in clique) for clique in model.cliques)
        notes.append(f"Maximal cliques: {', '.join(cliques)}.")
    facts = f"{counted(len(variables), 'variable')}, VC dimension {shortened(f'{model.vc:,}')}"
    return _drawn(graph, names, {}).finish(f"Graphical model: {facts}" if title is None else title, notes)


def _drawn(graph: Any, names: dict[Any, str], edge_names: dict[Any, str]) -> Sheet:
    sheet = Sheet()
    draw_network(sheet, graph, names, edge_names)
    return sheet
