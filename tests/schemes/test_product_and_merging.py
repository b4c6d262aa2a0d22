import math
import random
from itertools import product

import pytest
from scheme_definitions import SETTINGS, check, small_class, subsets

from samplecomp.checking.tables import verify_table
from samplecomp.classes.operations import restrict
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.runtime.errors import InputError
from samplecomp.schemes.constructions.merging import lift_scheme, merge_equivalent_points
from samplecomp.schemes.constructions.product import independent_parts, product_scheme
from samplecomp.schemes.constructions.starting import starting_schemes

PLAIN = [setting for setting in SETTINGS if "robust" not in setting]
KINDS = [
    Kind(),
    Kind(labelled=False),
    Kind(proper=True),
    Kind(stable=True),
    Kind(labelled=False, stable=True, ordered=True),
    Kind(proper=True, stable=True),
]


def start(concepts, kind):
    return next((scheme for _, scheme in starting_schemes(concepts, kind)), None)


def shuffled_product(setting, seed):
    factors = [small_class(setting, 3 * seed + i, most_points=3 - i, most_rows=4).rows() for i in range(3)]
    rows = [sum(choice, ()) for choice in product(*factors)]
    order = random.Random(seed).sample(range(len(rows[0])), len(rows[0]))
    return ConceptClass.from_rows([row[x] for x in order] for row in rows)


def projections(concepts, points):
    return len({tuple(row[x] for x in points) for row in concepts.rows()})


@pytest.mark.parametrize("setting", PLAIN)
def test_the_parts_are_independent_and_cannot_be_split(setting):
    for seed in range(25):
        concepts = shuffled_product(setting, seed)
        parts = independent_parts(concepts)
        assert sorted(sum(parts, ())) == list(range(concepts.n_points))
        assert math.prod(projections(concepts, part) for part in parts) == concepts.n_concepts
        for part in parts:
            for half in list(subsets(part))[1:-1]:
                rest = set(part) - set(half)
                assert projections(concepts, half) * projections(concepts, rest) > projections(concepts, part)


def test_pairwise_independence_and_perturbations_do_not_split():
    assert independent_parts(ConceptClass.from_rows(["000", "011", "101", "110"])) == [(0, 1, 2)]
    cube = list(product((0, 1), repeat=3))
    robust = ConceptClass.from_rows(cube, perturbations=[[0, 2], [1], [2]])
    assert independent_parts(robust) == [(0, 2), (1,)]
    parts = [(part, start(restrict(robust, part), Kind(stable=True))) for part in independent_parts(robust)]
    check(product_scheme(robust, parts))


@pytest.mark.parametrize("setting", PLAIN)
def test_sizes_add_over_a_product(setting):
    kinds = KINDS + [Kind(epsilon="1/8"), Kind(labelled=False, stable=True, epsilon="1/4")] * (setting == "regression")
    for seed, kind in enumerate(kinds * 2):
        concepts = shuffled_product(setting, seed)
        parts = [(part, start(restrict(concepts, part), kind)) for part in independent_parts(concepts)]
        if all(scheme is not None for _, scheme in parts):
            scheme = product_scheme(concepts, parts)
            assert (scheme.kind, scheme.size) == (kind, sum(part.size for _, part in parts))
            verify_table(scheme)
            check(scheme)


def test_bits_do_not_add_over_a_product():
    bit = start(ConceptClass.from_rows("01"), Kind(bits=1))
    with pytest.raises(InputError, match="without bits"):
        product_scheme(ConceptClass.from_rows(["00", "01", "10", "11"]), [((0,), bit), ((1,), bit)])


def with_copies(setting, seed):
    concepts, rng = small_class(setting, seed, most_points=3), random.Random(seed)
    columns = list(zip(*concepts.rows(), strict=True))
    renamed = dict(zip(concepts.labels, rng.sample(concepts.labels, len(concepts.labels)), strict=True))
    lone = [rng.choice([0, "*"] if "partial" in setting else [0]) for _ in columns[0]]
    columns += [rng.choice(columns), [renamed.get(y, y) for y in rng.choice(columns)], lone]
    rng.shuffle(columns)
    return ConceptClass.from_rows(zip(*columns, strict=True))


@pytest.mark.parametrize("setting", PLAIN)
def test_a_lifted_scheme_has_the_same_kind_and_size(setting):
    kinds = [*KINDS, Kind(labelled=False, count_bits=True), Kind(bits=1, stable=True)]
    kinds += {"binary": [Kind(majority=2)], "regression": [Kind(epsilon="1/8", stable=True)]}.get(setting, [])
    for seed, kind in enumerate(kinds * 3):
        concepts = with_copies(setting, seed)
        merging = merge_equivalent_points(concepts, kind)
        assert merging.reduced.n_points < concepts.n_points
        if (small := start(merging.reduced, kind)) is not None:
            scheme = lift_scheme(merging, small)
            assert (scheme.concepts, scheme.kind, scheme.size) == (concepts, kind, small.size)
            verify_table(scheme)
            check(scheme)


def test_columns_stay_where_they_matter():
    complementary = ConceptClass.from_rows(["01", "10"])
    assert merge_equivalent_points(complementary, Kind()).columns == (0,)
    assert merge_equivalent_points(complementary, Kind(majority=2)) is None
    assert merge_equivalent_points(complementary, Kind(epsilon="1/4")) is None
    assert merge_equivalent_points(ConceptClass.from_rows(["0*", "*0"]), Kind(proper=True)) is None
    assert merge_equivalent_points(ConceptClass.from_rows(["00", "10"], perturbations=[[0, 1], [1]]), Kind()) is None
