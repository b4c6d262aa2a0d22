"""How to tell that a file holds a graph, and in which format."""

import re

from samplecomp.classes.files.pace import HYPERGRAPH_PROBLEMS, problem_line

CODE_SUFFIXES = (".g6", ".graph6", ".s6", ".sparse6")
GRAPH_SUFFIXES = (*CODE_SUFFIXES, ".edges", ".edgelist", ".graphml", ".mtx", ".gr")
_OPENINGS = {
    ".mtx": re.compile(r"\s*%%?MatrixMarket", re.IGNORECASE),
    ".graphml": re.compile(r"\s*(<[?!][^>]*>\s*)*<graphml"),
    ".g6": re.compile(r"\s*(>>(graph|sparse)6<<|:[?-~]+\s*\Z)"),
    ".edges": re.compile(r"% *(sym|asym|bip) "),
}


def graph_format_by_opening(text: str) -> str | None:
    if (problem := problem_line(text)) and problem[0] not in HYPERGRAPH_PROBLEMS:
        return ".gr"
    return next((suffix for suffix, opening in _OPENINGS.items() if opening.match(text)), None)
