"""Graphs by name, in graph6, or from an edge list."""

import re
from pathlib import Path
from typing import Any

from samplecomp.classes.building import capped_power, in_order
from samplecomp.classes.families.graphs import require_few_vertices
from samplecomp.classes.files.cell_labels import is_word
from samplecomp.classes.files.cells import Cells, content_lines, split_cells
from samplecomp.classes.files.reading import Reading, is_file, read_text
from samplecomp.core.labels import to_label
from samplecomp.runtime.errors import InputError, TooLargeError

GRAPH_SUFFIXES = (".g6", ".graph6", ".edges", ".edgelist")
_MOST_EDGES = 200_000
_NAMED = {
    "petersen": "petersen_graph",
    "tetrahedron": "tetrahedral_graph",
    "octahedron": "octahedral_graph",
    "dodecahedron": "dodecahedral_graph",
    "icosahedron": "icosahedral_graph",
    "heawood": "heawood_graph",
    "desargues": "desargues_graph",
    "pappus": "pappus_graph",
    "frucht": "frucht_graph",
    "chvatal": "chvatal_graph",
    "karate": "karate_club_graph",
}
_SIZED = ("path", "cycle", "complete", "star", "wheel", "hypercube")
GRAPH_NAMES = (*_NAMED, *(f"{name}-N" for name in _SIZED), "grid-AxB", "bipartite-AxB")
_GRAPH6 = re.compile(r"(?:>>graph6<<)?([?-~]+)")
_ENDS = {"source", "target", "from", "to", "src", "dst", "start", "end", "node1", "node2", "vertex1", "vertex2"}


def load_graph(source: str, reading: Reading | None = None) -> Any:
    """The networkx graph with this name, in this file, or written as `g6=` and its graph6 string."""
    import networkx

    if source.lower() in _NAMED:
        return getattr(networkx, _NAMED[source.lower()])()
    if is_file(source):
        return _read_graph(source, reading or Reading())
    if source.startswith("g6="):
        return _from_graph6(source[3:], source)
    if sized := re.fullmatch(r"([a-z]+)-([0-9]{1,9})(?:x([0-9]{1,9}))?", source.lower()):
        name, n = sized[1], int(sized[2])
        if name in _SIZED and not sized[3]:
            require_few_vertices(capped_power(2, n) if name == "hypercube" else n)
            _require_few_edges(n * (n - 1) // 2 if name == "complete" else 0)
            return _numbered(getattr(networkx, f"{name}_graph")(n))
        if name in ("grid", "bipartite") and sized[3]:
            m = int(sized[3])
            require_few_vertices(max(n * m, n, m) if name == "grid" else n + m)
            _require_few_edges(n * m)
            return _numbered((networkx.grid_2d_graph if name == "grid" else networkx.complete_bipartite_graph)(n, m))
    raise InputError(f"{source!r:.80} is no graph file, nor g6=STRING, nor one of {', '.join(GRAPH_NAMES)}")


def _numbered(graph: Any) -> Any:
    import networkx

    return networkx.convert_node_labels_to_integers(graph)


def _require_few_edges(count: int) -> None:
    if count > _MOST_EDGES:
        raise TooLargeError(f"a graph may have at most {_MOST_EDGES:,} edges")


def _read_graph(path: str, reading: Reading) -> Any:
    text = read_text(path, reading)
    lines = [line.strip() for _, line in content_lines(text)]
    _require_few_edges(len(lines))
    if Path(path).suffix.lower() in (".g6", ".graph6") or (lines and all(map(_GRAPH6.fullmatch, lines))):
        if len(lines) != 1:
            raise InputError(f"{path} has {len(lines)} lines; a graph6 file must hold exactly one graph")
        return _from_graph6(lines[0], path)
    # networkx.write_edgelist ends each line with the edge's attributes.
    return _from_edges(split_cells(re.sub(r" \{[^{}\n]*\}(?= *$)", "", text, flags=re.MULTILINE), path), reading)


def _from_graph6(text: str, name: str) -> Any:
    import networkx

    if not (code := _GRAPH6.fullmatch(text)):
        raise InputError(f"{name:.80}: this is not graph6, which has only the characters ? to ~")
    require_few_vertices(int((12 * len(code[1])) ** 0.5) - 1)
    _require_few_edges(sum((character - 63).bit_count() for character in code[1][4:].encode()))
    try:
        return networkx.from_graph6_bytes(code[1].encode())
    except (networkx.NetworkXError, IndexError):
        raise InputError(f"{name:.80}: this graph6 string has the wrong length for its number of vertices") from None


def _from_edges(cells: Cells, reading: Reading) -> Any:
    """Two vertices make an edge, and one alone is a vertex."""
    import networkx

    cells = _without_title(cells).without_index()
    if _has_header(cells, reading.header):
        cells = cells.below(1)
    for i, row in enumerate(cells.rows):
        if len(row) > 2 or not row[0]:
            raise InputError(f"{cells.place(i)}: expected the two ends of an edge, without a weight, or one vertex")
    written = [cell for cell in cells.distinct if cell]
    require_few_vertices(len(written))
    numbers = {cell: label for cell in written if not is_word(cell) and type(label := to_label(cell)) is int}
    if len(written) > len(numbers) > len(written) / 2:
        stray = next(cell for cell in written if cell not in numbers)
        raise InputError(f"{cells.place_of(stray)}: the vertices are whole numbers, except for {stray!r:.60}")
    edges = [[str(numbers.get(cell, cell)) for cell in row if cell] for row in cells.rows]
    graph = networkx.Graph()
    graph.add_nodes_from(in_order({vertex for ends in edges for vertex in ends}))
    graph.add_edges_from(ends for ends in edges if len(ends) == 2)
    return graph


def _without_title(cells: Cells) -> Cells:
    """Where vertices are words, a line of two words is an edge, and a single word could be a vertex."""
    table = cells.without_title()
    if not any(map(is_word, table.rows[-1])):
        return table
    titles = [" ".join(filter(None, row)).split() for row in cells.rows[: len(cells.rows) - len(table.rows)]]
    if any(len(words) == 2 for words in titles):
        return cells
    if any(len(words) == 1 for words in titles):
        raise InputError(f"{cells.place(0)} could be a title or a vertex; start a title with #, or list a vertex last")
    return table


def _has_header(cells: Cells, stated: bool | None) -> bool:
    if stated is not None:
        return stated
    first = [cell for cell in cells.rows[0] if cell]
    others = {cell for row in cells.rows[1:] for cell in row if cell}
    if not others or not others.isdisjoint(first) or not all(map(is_word, first)):
        return False
    if not any(map(is_word, others)) or _ENDS.issuperset(re.sub(r"[ _]", "", cell.lower()) for cell in first):
        return True
    raise InputError(f"{cells.place(0)} could be a header or an edge; pass --header or --no-header")
