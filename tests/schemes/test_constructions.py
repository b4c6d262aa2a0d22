import json
import random
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from known_values import stored
from scheme_definitions import SETTINGS, check, samples_of, small_class, subsets

from samplecomp.checking.by_samples import tabulate_by_samples
from samplecomp.checking.tables import verify_table
from samplecomp.classes.families.combinatorial import intervals, piecewise_thresholds, thresholds, tree
from samplecomp.classes.load import load
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.scheme import Message
from samplecomp.runtime.errors import InputError
from samplecomp.schemes.constructions.catalogue import CONSTRUCTIONS
from samplecomp.schemes.constructions.twin import one_inclusion_predictor, twin_class
from samplecomp.schemes.tabulate import tabulate

NAMES = [name for name in CONSTRUCTIONS if not name.startswith("ugm")]
SEVEN = ConceptClass.from_rows(
    ["0" * 7, "1" * 7, *(row[i:] + row[:i] for row in ("011*1**", "001**0*") for i in range(7))]
)


def build(name, concepts, **parameters):
    return CONSTRUCTIONS[name].build(concepts, **parameters)


def largest_kept(scheme):
    return max(len(message.kept) for message in check(scheme).values())


def as_set(table):
    return {(row.message, row.predicts, frozenset(row.serves or ())) for row in table.rows()}


@cache
def littlestone_dimension(rows):
    best = 0 if rows else -1
    for x in range(len(rows[0]) if rows else 0):
        parts = [tuple(row for row in rows if row[x] == y) for y in {row[x] for row in rows} - {"*"}]
        if len(parts) > 1:
            best = max(best, 1 + sorted(map(littlestone_dimension, parts))[-2])
    return best


def graph_dimension_is_at_most_one(concepts):
    rows, pairs = concepts.rows(), list(combinations(range(concepts.n_points), 2))
    return all(len({(r[x] == f[x], r[z] == f[z]) for r in rows}) < 4 for x, z in pairs for f in rows)


def inflated(concepts):
    return ConceptClass.from_rows([int(y == v) for y in row for v in concepts.labels] for row in concepts.rows())


@pytest.mark.parametrize("name", NAMES)
def test_where_it_applies_it_is_valid_lists_itself_and_follows_from_its_recipe(name):
    built = 0
    for setting, seed in product(SETTINGS, range(12)):
        concepts = small_class(setting, seed, most_points=2 if name == "twin" else 4)
        if name == "inflated-piecewise" and setting == "multiclass":
            concepts = inflated(small_class(setting, seed, most_points=2))
        try:
            scheme = build(name, concepts)
        except InputError:
            continue
        built += 1
        check(scheme)
        table = tabulate(scheme)
        verify_table(table)
        again_name, parameters = json.loads(json.dumps(scheme.recipe or (name, {})))  # A table needs none.
        by_samples = as_set(tabulate_by_samples(build(again_name, scheme.concepts, **parameters)))
        assert by_samples <= as_set(table) if name == "row-number" else by_samples == as_set(table)
    assert built >= 4


@pytest.mark.parametrize("name", NAMES)
def test_a_strange_message_is_decoded_or_refused(name):
    concepts = inflated(thresholds(1)) if name == "inflated-piecewise" else thresholds(2)
    scheme = build(name, concepts)
    items = list(product(range(2), (0, 1, "other"))) if scheme.kind.labelled else [0, 0, 1]
    for kept, bits in product(subsets(items), ("", "1", "0110")):
        try:
            assert len(scheme.reconstruct(Message(kept, bits))) == scheme.concepts.n_points
        except InputError as error:
            assert "never sends" in str(error)


@pytest.mark.parametrize("setting", SETTINGS)
def test_size_formulas(setting):
    for seed in range(10):
        concepts = small_class(setting, seed, most_points=5, most_rows=20)
        for name in ["mistake-halving", *["halving"] * (not concepts.is_robust)]:
            scheme = build(name, concepts)
            assert 2 ** largest_kept(scheme) <= 2**scheme.size <= concepts.n_concepts
        dimension = littlestone_dimension(tuple(concepts.rows()))
        for name in ["littlestone", *["one-pass-littlestone"] * (not concepts.is_robust)]:
            scheme = build(name, concepts)
            assert largest_kept(scheme) <= scheme.size <= dimension
            assert scheme.size == dimension or concepts.is_robust


@pytest.mark.parametrize("epsilon", ["1/8", "1/4", "1/2"])
def test_halving_uses_the_tolerance(epsilon):
    for seed in range(10):
        concepts = small_class("regression", seed)
        for name, labelled in [("halving", {"labelled": True}), ("halving", {}), ("proper-halving", {})]:
            scheme = build(name, concepts, epsilon=epsilon, **labelled)
            check(scheme)
            assert as_set(tabulate(scheme)) == as_set(tabulate_by_samples(scheme))
        scheme = build("halving", concepts, epsilon=epsilon)
        assert epsilon == "1/8" or not scheme.kind.labelled
        assert epsilon != "1/2" or scheme.size == 0


def test_algorithm_1_breaks_ties_to_one_and_counts_the_empty_class_below_zero():
    scheme = build("littlestone", ConceptClass.from_rows(["00", "11"]))
    assert scheme.reconstruct(Message(())) == (1, 1)
    assert scheme.compress({0: 0, 1: 0}) == Message(((0, 0),))


def test_algorithm_2_serves_every_class_of_graph_dimension_one():
    served = 0
    for seed in range(300):
        concepts = small_class("multiclass" if seed % 2 else "binary", seed, most_rows=5)
        if graph_dimension_is_at_most_one(concepts):
            served += 1
            assert largest_kept(build("dimension-one", concepts, labelled=not concepts.is_binary)) <= 1
        elif concepts.is_binary:
            with pytest.raises(InputError, match="graph dimension above 1"):
                build("dimension-one", concepts)
    assert served > 100


def test_algorithm_2_keeps_a_sampled_point_that_implies_the_others():
    scheme = build("dimension-one", ConceptClass.from_rows(["00", "11", "12"]))
    assert scheme.compress({0: 1}).kept == ((0, 1),)
    assert scheme.compress({0: 1, 1: 1}).kept == ((1, 1),)


def test_example_a3_keeps_the_rightmost_one():
    scheme = build("thresholds", ConceptClass.from_rows(["100", "110", "111"]))
    assert largest_kept(scheme) == 1
    assert [scheme.compress(enumerate(row)).kept for row in [(1, 1, 0), (1, 0, 0)]] == [((1, 1),), ((0, 1),)]
    with pytest.raises(InputError, match="chain"):
        build("thresholds", ConceptClass.from_rows(["10", "01"]))


def test_example_a5_keeps_the_deepest_one():
    scheme = build("tree-paths", tree(2))
    for sample, message in check(scheme).items():
        assert message.kept == tuple((x, y) for x, y in sample if y)[-1:]
    assert scheme.reconstruct(Message(((0, 1),))) == (1, 0, 0, 0, 0, 0, 0)
    with pytest.raises(InputError, match="tree"):
        build("tree-paths", intervals(3))


@pytest.mark.parametrize(("points", "labels", "pieces"), [(4, 2, 2), (4, 2, 3), (5, 2, 4), (3, 3, 2), (3, 3, 3)])
def test_piecewise_thresholds(points, labels, pieces):
    concepts = piecewise_thresholds(points, labels, pieces)
    direct, binary = build("piecewise", concepts), build("inflated-piecewise", inflated(concepts))
    assert largest_kept(direct) == direct.size == pieces
    assert as_set(tabulate(direct)) == as_set(tabulate_by_samples(direct))
    assert tabulate_by_samples(binary).size <= binary.size == 2 * pieces


def test_a_returning_label_keeps_the_negative_between():
    scheme = build("inflated-piecewise", inflated(piecewise_thresholds(3, 2, 3)))
    assert scheme.compress({0: 1, 2: 0, 4: 1}).kept == ((0, 1), (2, 0), (4, 1))
    assert largest_kept(scheme) <= 6


def test_boosting_votes_with_the_concepts_that_its_bits_name():
    rng, most_voters = random.Random(0), 0
    singletons = np.eye(9, dtype=int)
    for table in [np.random.default_rng(0).integers(0, 2, (300, 30)), np.vstack([singletons, 0 * singletons[:1]])]:
        concepts = ConceptClass(table)
        scheme, rows = build("boosting", concepts), concepts.rows()
        for row in [rows[-1], *rng.choices(rows, k=30)]:
            sample = [(x, y) for x, y in enumerate(row) if rng.random() < 0.9]
            kept, bits = message = scheme.compress(sample)
            masks = [bits[i : i + len(kept)] for i in range(0, len(bits), len(kept))] if kept else [""]
            lessons = [[example for example, bit in zip(kept, mask, strict=True) if bit == "1"] for mask in masks]
            voters = [next(r for r in rows if all(r[x] == y for x, y in lesson)) for lesson in lessons]
            vote = tuple(int(2 * sum(column) > len(voters)) for column in zip(*voters, strict=True))
            assert scheme.reconstruct(message) == vote and all(vote[x] == y for x, y in sample)
            assert len(voters) <= scheme.kind.majority and len(kept) + len(bits) <= scheme.size
            most_voters = max(most_voters, len(voters))
    assert most_voters >= 3


def test_halls_class_has_no_corner_and_still_a_scheme_of_size_three():
    hall = load(stored("hall"))
    rows = set(hall.rows())

    def flipped(row, points):
        return tuple(y ^ (x in points) for x, y in enumerate(row))

    for row in rows:
        edges = [x for x in range(12) if flipped(row, [x]) in rows]
        assert not all(flipped(row, points) in rows for points in subsets(edges))
    table = tabulate(build("maximum", hall))
    assert (len(table), table.size, table.kind) == (299, 3, Kind(labelled=False, proper=True, stable=True))
    verify_table(table)
    for one, other in combinations(table.rows(), 2):
        assert any(one.predicts[x] != other.predicts[x] for x in one.message.kept + other.message.kept)


def test_every_maximum_class_on_four_points():
    cube, found = list(product((0, 1), repeat=4)), 0
    for dimension, n_rows in enumerate([1, 5, 11, 15, 16]):
        larger = list(combinations(range(4), dimension + 1))
        for rows in combinations(cube, n_rows):
            if all(len({tuple(row[x] for x in points) for row in rows}) < 2 ** len(points) for points in larger):
                found += 1
                scheme = build("maximum", ConceptClass.from_rows(rows))
                assert tabulate_by_samples(scheme).size == scheme.size == dimension
    assert found > 800
    with pytest.raises(InputError, match="not a maximum class"):
        build("maximum", ConceptClass.from_rows(["000", "001", "010", "011"]))


def test_the_twin_class_has_the_samples_of_the_partial_class():
    twins = twin_class(SEVEN)
    assert not twins.is_partial and len(samples_of(SEVEN)) == 332
    assert {tuple(sorted({(x % 7, y) for x, y in sample})) for sample in samples_of(twins)} == samples_of(SEVEN)
    named = twin_class(ConceptClass.from_rows(["0*"], point_names=["a", "a'"]))
    assert named.point_names == ("a", "a'", "a''", "a'''")


def test_the_one_inclusion_predictor_makes_at_most_one_leave_one_out_mistake():
    twins = twin_class(SEVEN)
    predictors = {sample: one_inclusion_predictor(twins, sample) for sample in samples_of(SEVEN)}
    for sample, predictor in predictors.items():
        assert predictor[:7] == predictor[7:] and all(predictor[x] == y for x, y in sample)
        assert sum(predictors[sample[:i] + sample[i + 1 :]][x] != y for i, (x, y) in enumerate(sample)) <= 1


def test_the_twin_scheme_serves_the_twin_class():
    scheme = build("twin", ConceptClass.from_rows(["000", "111", "01*", "1*0", "*01"]))
    assert scheme.concepts.is_robust and 1 <= largest_kept(scheme) <= scheme.size == 3


def test_bad_parameters_are_refused():
    concepts = thresholds(3)
    for parameters in [{"nothing": 1}, {"kind": {"nothing": 1}}, {"kind": Kind(proper=True)}, {"epsilon": "x"}]:
        with pytest.raises(InputError):
            build("halving", concepts, **parameters)
