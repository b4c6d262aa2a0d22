"""The PACE and DIMACS formats: a line such as `p ds 4 3`, then an edge per line, on the vertices 1 to n."""

import re

from samplecomp.classes.building import from_sets
from samplecomp.classes.files.cells import content_lines
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.sizes import require_size
from samplecomp.runtime.errors import InputError

HYPERGRAPH_PROBLEMS = ("hs", "htd")
_PROBLEM = re.compile(r"p[ \t]+([a-z]{2,})((?:[ \t]+[0-9]{1,9}){2,})")
_OPENING = re.compile(r"(?:[ \t]*(?:[#%].*|c(?:[ \t].*)?)?\n)*+[ \t]*(p.*)")
_COMMENT = re.compile(r"\s*(c(\s|$)|%)")


def problem_line(text: str) -> tuple[str, list[int]] | None:
    """The problem's name and its counts, if the text opens with them."""
    opening = _OPENING.match(text)
    found = _PROBLEM.fullmatch(opening[1].strip()) if opening else None
    return (found[1], [int(count) for count in found[2].split()]) if found else None


def read_edges(text: str, name: str, *, hypergraph: bool) -> tuple[int, list[list[int]]]:
    """The number of vertices, and the vertices of each edge."""
    problem, counts = problem_line(text) or ("", [])
    if len(counts) != 2 or (problem in HYPERGRAPH_PROBLEMS) != hypergraph or problem == "cnf":
        kind, example = ("hypergraph", "hs") if hypergraph else ("graph", "ds")
        raise InputError(f"{name} is no PACE {kind}, which opens with a line such as `p {example} VERTICES EDGES`")
    lines = [(number, line.split()) for number, line in content_lines(text) if not _COMMENT.match(line)][1:]
    if len(lines) != counts[1]:
        raise InputError(f"{name} announces {counts[1]:,} edges, and has {len(lines):,}")
    edges = []
    for number, words in lines:
        ends = words[1:] if problem == "htd" or words[0] == "e" else words  # These lines open with a tag.
        valid = all(re.fullmatch("[0-9]{1,9}", end) and 1 <= int(end) <= counts[0] for end in ends)
        if not valid or not (hypergraph or len(ends) == 2):
            raise InputError(f"{name}, line {number}: expected an edge between vertices from 1 to {counts[0]}")
        edges.append([int(end) for end in ends])
    return counts[0], edges


def parse_hypergraph(text: str, name: str) -> ConceptClass:
    """Each edge is a concept, and each vertex a point."""
    n_vertices, edges = read_edges(text, name, hypergraph=True)
    require_size(len(edges), n_vertices, name)
    return from_sets(edges, range(1, n_vertices + 1), name)
