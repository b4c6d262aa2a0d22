"""Classes whose points are the vertices of a graph, in the graph's own order."""

from typing import Any

import numpy as np

from samplecomp.classes.building import own_names, sorted_rows, whole
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.sizes import require_size
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.limits import checkpoint

MOST_VERTICES = 2000


def balls(graph: Any, radius: int | None = None) -> ConceptClass:
    """The balls of a networkx graph: of one radius, or of every radius from 0. Each edge has length 1."""
    hops = distances(graph)
    if radius is not None:
        return _on_vertices(graph, hops <= min(whole(radius, "the radius"), len(hops)), "balls")
    reach = np.where(np.isfinite(hops), hops, 0).max(axis=1).astype(int)
    require_size(int((reach + 1).sum()), len(hops), "the list of balls")
    table = np.vstack([row <= np.arange(far + 1)[:, None] for row, far in zip(hops, reach, strict=True)])
    return _on_vertices(graph, table, "balls")


def neighbourhoods(graph: Any, *, closed: bool = True) -> ConceptClass:
    """Each vertex's neighbours, and the vertex itself if `closed`. In a directed graph, its successors."""
    table = _adjacency(graph)
    return _on_vertices(graph, table | np.eye(len(table), dtype=bool) if closed else table, "neighbourhoods")


def distances(graph: Any) -> Array:
    """The number of edges from each vertex to each other: infinite where there is no path."""
    import networkx

    if _order(graph) > 100:  # Only then is scipy worth its import.
        from scipy.sparse.csgraph import shortest_path

        return np.asarray(shortest_path(networkx.to_scipy_sparse_array(graph, weight=None), unweighted=True))
    return np.asarray(networkx.floyd_warshall_numpy(graph, weight=None))


def require_few_vertices(n: int) -> None:
    if n > MOST_VERTICES:
        raise TooLargeError(f"a graph may have at most {MOST_VERTICES:,} vertices")


def _order(graph: Any) -> int:
    import networkx

    if not isinstance(graph, networkx.Graph) or not len(graph):
        raise InputError(f"expected a networkx graph with at least one vertex, not {graph!s:.60}")
    require_few_vertices(len(graph))
    checkpoint()
    return len(graph)


def _adjacency(graph: Any) -> Array:
    import networkx

    _order(graph)
    return np.asarray(networkx.to_numpy_array(graph, weight=None) > 0)


def _on_vertices(graph: Any, table: Array, name: str) -> ConceptClass:
    return ConceptClass(sorted_rows(table), point_names=own_names(graph), name=name)
