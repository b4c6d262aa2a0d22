import json
from itertools import product

import numpy as np
import pytest
from scheme_definitions import SETTINGS, check, small_class

from samplecomp.checking.tables import verify_table
from samplecomp.classes.graphical import GraphicalClass
from samplecomp.classes.load import load
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.table import TableScheme
from samplecomp.runtime.errors import TooLargeError
from samplecomp.schemes.constructions import starting
from samplecomp.schemes.constructions.catalogue import CONSTRUCTIONS
from samplecomp.schemes.constructions.starting import starting_schemes

SIDE_INFORMATION = [{}, {"bits": 1}, {"bits": 12}, {"count_bits": True}, {"ordered": True}]


def kinds_for(setting):
    predictors = [{}, {"proper": True}, *[{"majority": 3}] * (setting in ("binary", "robust"))]
    epsilons = ["0", "1/8", "1/4"] if setting == "regression" else [None]
    choices = product((True, False), (True, False), predictors, SIDE_INFORMATION, epsilons)
    return [Kind(labelled, stable=stable, epsilon=eps, **rows, **side) for labelled, stable, rows, side, eps in choices]


def always_exists(concepts, kind):
    unrestricted = concepts.is_binary and not kind.proper and not kind.majority
    return kind.labelled or kind.count_bits or kind.bits == 12 or unrestricted


@pytest.mark.parametrize("setting", SETTINGS)
def test_every_kind_starts_from_valid_tables_that_shrink(setting):
    for seed, kind in enumerate(kinds_for(setting) * 2):
        concepts = small_class(setting, seed)
        schemes = [scheme for _, scheme in starting_schemes(concepts, kind)]
        assert schemes or not always_exists(concepts, kind)
        assert [scheme.size for scheme in schemes] == sorted({scheme.size for scheme in schemes}, reverse=True)
        for scheme in schemes:
            assert isinstance(scheme, TableScheme) and scheme.kind == kind
            verify_table(scheme)
            check(scheme)


@pytest.mark.parametrize("setting", SETTINGS)
def test_closed_forms_have_the_kind_and_come_back_from_their_recipes(setting, monkeypatch):
    def too_large(*args, **kwargs):
        raise TooLargeError

    monkeypatch.setattr(starting, "_table", too_large)
    for seed, kind in enumerate(kinds_for(setting)):
        concepts = small_class(setting, seed, most_points=3)
        schemes = [scheme for _, scheme in starting_schemes(concepts, kind)]
        assert schemes or not always_exists(concepts, kind)
        for scheme in schemes:
            name, parameters = json.loads(json.dumps(scheme.recipe))
            again = CONSTRUCTIONS[name].build(concepts, **parameters)
            assert (again.kind, again.size, again.recipe) == (kind, scheme.size, scheme.recipe)
            assert check(again) == {sample: scheme.encode(sample) for sample in check(scheme)}


def test_a_wide_class_gets_a_closed_form():
    concepts = ConceptClass(np.random.default_rng(0).integers(0, 2, (100, 120)))
    name, scheme = next(starting_schemes(concepts, Kind()))
    assert (name, scheme.size, isinstance(scheme, TableScheme)) == ("halving", 6, False)
    for row in concepts.rows()[:20]:
        assert scheme.reconstruct(scheme.compress(enumerate(row))) == row


def test_nothing_comes_that_does_not_beat_the_best_so_far():
    concepts = ConceptClass.from_rows(["0" * i + "1" * (7 - i) for i in range(8)])
    assert [scheme.size for _, scheme in starting_schemes(concepts, Kind(), lambda: 2)] == [1]
    assert not list(starting_schemes(concepts, Kind(), lambda: 1))


@pytest.mark.parametrize("kind", [Kind(labelled=False), Kind(proper=True), Kind(labelled=False, stable=True)])
def test_a_graphical_class_reaches_its_vc_dimension(kind):
    *_, (_, scheme) = starting_schemes(GraphicalClass([2, 3]), kind)
    verify_table(scheme)
    assert (scheme.kind, scheme.size) == (kind, 4)


@pytest.mark.parametrize("kind", [Kind(), Kind(labelled=False), Kind(majority=3), Kind(stable=True, bits=2)])
def test_an_unlisted_class_gets_a_closed_form(kind):
    concepts = GraphicalClass([2] * 7)
    [(_, scheme)] = starting_schemes(concepts, kind)
    assert (concepts.listable, scheme.kind, scheme.size) == (False, kind, 8)
    sample = {x: int(x.bit_count() > 3) for x in range(0, 128, 5)}
    predictor = scheme.reconstruct(scheme.compress(sample))
    assert {x: predictor[x] for x in sample} == sample


def test_a_large_maximum_class_is_left_to_the_peeling(monkeypatch):
    def names(kind):
        return [name for name, _ in starting_schemes(load("intervals:12"), kind, most_rows=0)]

    assert "maximum" in names(Kind(labelled=False))
    monkeypatch.setattr(starting, "_MOST_MAXIMUM_CELLS", 100)
    assert "maximum" not in names(Kind(labelled=False))
