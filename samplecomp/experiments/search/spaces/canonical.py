"""A fingerprint that isomorphic classes share."""

import hashlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.labels import Label
from samplecomp.experiments.search.claims.quantities import Symmetry


def fingerprint(concepts: ConceptClass, symmetry: Symmetry) -> str:
    """A hash of the canonical form of a coloured graph on the concepts, the examples, the points and the labels."""
    if symmetry == Symmetry.REVERSAL and not _evenly_spaced(concepts.labels):
        symmetry = Symmetry.POINTS
    if symmetry == Symmetry.NONE:
        return digest(sorted(concepts.table.tolist()), concepts.labels, concepts.perturbations)
    import igraph

    table, n, n_labels = concepts.table, concepts.n_points, len(concepts.labels)
    examples = n + np.arange(n * n_labels).reshape(n, n_labels)
    first_row = n + examples.size
    rows, points = np.nonzero(table >= 0)
    edges = np.c_[first_row + rows, examples[points, table[rows, points]]].tolist()
    edges += np.c_[np.repeat(np.arange(n), n_labels), examples.ravel()].tolist()
    shades = range(n_labels) if symmetry == Symmetry.POINTS else [0] * n_labels
    colours = [0] * n + [5 + shade for shade in shades] * n + [1] * len(table)
    if symmetry == Symmetry.REVERSAL:
        edges += np.c_[examples[:, :-1].ravel(), examples[:, 1:].ravel()].tolist()
    if concepts.perturbations is not None:
        for same_label in examples.T.tolist():
            edges += [[len(colours), example] for example in same_label]
            colours.append(2)
        for x, z in ((x, z) for x, near in enumerate(concepts.perturbations) for z in near if z != x):
            tail = len(colours)
            edges += [[x, tail], [tail, tail + 1], [tail + 1, z]]
            colours += [3, 4]
    graph = igraph.Graph(len(colours), edges, vertex_attrs={"colour": colours})
    graph = graph.permute_vertices(graph.canonical_permutation(color=colours))
    labels = () if symmetry == Symmetry.LABELS else concepts.labels
    return digest(graph.vs["colour"], sorted(graph.get_edgelist()), labels)


def _evenly_spaced(labels: Sequence[Label]) -> bool:
    numbers = [label for label in labels if not isinstance(label, str)]
    return len(numbers) == len(labels) and len({high - low for low, high in pairwise(numbers)}) <= 1


def digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=10).hexdigest()
