"""Graphical-model classes from their definition, with networkx and scipy in place of the package's own algebra."""

from itertools import product

import networkx as nx
import numpy as np
from scipy.optimize import linprog


def graph_of(model):
    graph = nx.empty_graph(len(model.value_counts))
    graph.add_edges_from(model.edges)
    return graph


def design_matrix(model):
    """One row per point, and one indicator column per configuration of each maximal clique."""
    points = np.array(list(product(*map(range, model.value_counts))))
    cliques = nx.find_cliques(graph_of(model))
    cells = [np.unique(points[:, clique], axis=0, return_inverse=True)[1].ravel() for clique in cliques]
    return np.hstack([np.eye(cell.max() + 1)[cell] for cell in cells])


def lp_separable(design, sample):
    rows = np.array([(1 - 2 * label) * design[x] for x, label in sample])
    return linprog(np.zeros(design.shape[1]), A_ub=rows, b_ub=-np.ones(len(rows)), bounds=(None, None)).status == 0


def random_concept(design, rng):
    scores = design @ rng.normal(size=design.shape[1])
    return (scores >= np.quantile(scores, rng.uniform(0.2, 0.8), method="lower") - 1e-9).astype(int)


def random_sample(concept, size, rng):
    return tuple((x, int(concept[x])) for x in sorted(rng.choice(len(concept), size, replace=False).tolist()))
