from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from graphical_oracles import design_matrix, lp_separable, random_concept, random_sample

from samplecomp.checking.tables import verify_table
from samplecomp.classes.graphical import GraphicalClass, parse_ugm, separator
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.scheme import Message
from samplecomp.runtime.errors import InputError
from samplecomp.schemes.graphical import CONSTRUCTIONS
from samplecomp.schemes.tabulate import tabulate

BUILD = {construction.name: construction.build for construction in CONSTRUCTIONS}
GENERAL = ["ugm-labelled", "ugm-unlabelled", "ugm-proper"]
GRID = GraphicalClass(2, nx.grid_2d_graph(3, 3))


def kept_examples(scheme, message, sample):
    return message.kept if scheme.kind.labelled else tuple((x, dict(sample)[x]) for x in message.kept)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *product(GENERAL, ["2,2", "2,3", "2,2:0-1", "3", "1"]),
        ("ugm-unlabelled", "2,2,2"),
        ("ugm-proper", "2,2,2"),
        *product(["ugm-table-1", "ugm-table-2", "ugm-table-3"], ["2,2"]),
        *product(["ugm-2xk"], ["2,2", "2,3", "3,2", "2,4"]),
        *product(["ugm-path"], ["2,2,2:0-1,1-2", "2,2,2:0-1,0-2"]),
        ("ugm-two-cliques", "2,2,2:0-2"),
    ],
)
def test_every_sample_is_served_and_the_kind_is_exact(name, arguments):
    concepts = parse_ugm(arguments)
    scheme, rows = BUILD[name](concepts), set(concepts.rows())
    subsets = [points for k in range(concepts.n_points + 1) for points in combinations(range(concepts.n_points), k)]
    samples = {tuple((x, row[x]) for x in points) for row in rows for points in subsets}
    sent = {sample: scheme.encode(sample) for sample in samples}
    predictors = {message: scheme.decode(message) for message in set(sent.values())}
    stable = True
    for sample, message in sent.items():
        kept = set(kept_examples(scheme, message, sample))
        assert kept <= set(sample)
        assert all(predictors[message][x] == label for x, label in sample)
        stable &= all(sent[tuple(e for e in sample if e != dropped)] == message for dropped in set(sample) - kept)
    assert max(len(message.kept) for message in predictors) == scheme.size == concepts.known_vc
    assert (scheme.kind.stable, scheme.kind.proper) == (stable, set(predictors.values()) <= rows)
    assert scheme.recipe == (name, {})


@pytest.mark.parametrize("name", sorted(BUILD.keys() - {"ugm-path"}))
def test_the_verifier_accepts_the_table(name):
    table = tabulate(BUILD[name](parse_ugm("2,2")))
    verify_table(table)
    assert table.size == 3


@pytest.mark.parametrize(
    ("name", "concepts", "size"),
    [
        *product(GENERAL, [GRID], [300]),
        *product(GENERAL, [parse_ugm("4,3,3,4:0-1,1-2,2-3,0-3")], [100]),
        ("ugm-2xk", parse_ugm("2,40"), 65),
        ("ugm-path", parse_ugm("5,4,2:0-1,1-2"), 34),
        ("ugm-two-cliques", parse_ugm("3,2,2,3,2:0-1,0-2,1-2,0-3,0-4,2-3,2-4,3-4"), 62),
    ],
)
def test_large_samples_need_no_list(name, concepts, size):
    scheme, design, rng = BUILD[name](concepts), design_matrix(concepts.model), np.random.default_rng(0)
    assert not concepts.listable
    for _ in range(3):
        sample = random_sample(random_concept(design, rng), size, rng)
        message = scheme.compress(sample)
        predictor = scheme.reconstruct(message)
        assert len(message.kept) <= np.linalg.matrix_rank(design) == scheme.size
        assert all(predictor[x] == label for x, label in sample)
        if scheme.kind.stable:
            assert scheme.compress([*kept_examples(scheme, message, sample), *sample[::3]]) == message
        if scheme.kind.proper:
            assert lp_separable(design, enumerate(predictor))


@pytest.mark.parametrize("name", ["ugm-labelled", "ugm-unlabelled"])
def test_floats_only_propose(name, monkeypatch):
    rng = np.random.default_rng(3)
    design, scheme = design_matrix(GRID.model), BUILD[name](GRID)
    samples = [random_sample(random_concept(design, rng), 60, rng) for _ in range(3)]
    expected = list(map(scheme.encode, samples))
    for noise in (0.01, 10, np.nan):

        def rescale(matrix, old, new, noise=noise):
            return matrix / (old * new) + noise * rng.normal(size=matrix.shape), 1.0

        monkeypatch.setattr(separator, "_FLOATS", separator._FLOATS._replace(rescale=rescale))
        monkeypatch.setattr(separator, "_FLOAT_ROUNDS_PER_POINT", 1)
        assert list(map(scheme.encode, samples)) == expected


def test_two_zero_pairs_which_the_printed_algorithm_misses():
    scheme = BUILD["ugm-2xk"](parse_ugm("2,3"))
    message = scheme.compress({"x00": 0, "x10": 0, "x01": 0, "x11": 0})
    assert (message.kept, scheme.reconstruct(message)) == (((0, 0), (3, 0), (4, 0)), (0,) * 6)


@pytest.mark.parametrize("name", sorted(BUILD.keys() - {"ugm-path"}))
def test_every_message_decodes_and_a_proper_one_to_a_concept(name):
    for arguments in ["2,2", "2,2:0-1"] if name in GENERAL else ["2,2"]:
        scheme = BUILD[name](parse_ugm(arguments))
        for labels in product((0, 1, None), repeat=4):
            kept = [(x, y) if scheme.kind.labelled else x for x, y in enumerate(labels) if y is not None]
            predictor = scheme.reconstruct(Message(tuple(kept)))
            assert predictor in (scheme.concepts.rows() if scheme.kind.proper else product((0, 1), repeat=4))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *product(["ugm-2xk"], ["3,3", "2,2:0-1", "2,2,2:0-1"]),
        *product(["ugm-path"], ["3,2,3:0-1,1-2", "2,2,2:0-1", "2,2"]),
        *product(["ugm-two-cliques"], ["2,2,2", "2,2,2,2:0-1,2-3", "2", "1"]),
        *product(["ugm-table-1", "ugm-table-2"], ["2,3", "2,2:0-1", "4", "9,9,9"]),
    ],
)
def test_a_construction_refuses_other_models(name, arguments):
    with pytest.raises(InputError):
        BUILD[name](parse_ugm(arguments))


def test_a_plain_class_is_refused():
    with pytest.raises(InputError, match="graphical model"):
        BUILD["ugm-labelled"](ConceptClass.from_rows(["01"]))


@pytest.mark.parametrize("name", ["ugm-labelled", "ugm-proper", "ugm-2xk", "ugm-table-1"])
@pytest.mark.parametrize("label", [7, "cat", "1/2"])
def test_a_message_with_a_foreign_label_is_refused(name, label):
    with pytest.raises(InputError, match="labels are 0 and 1"):
        BUILD[name](parse_ugm("2,2")).reconstruct({"kept": [[0, label]]})
