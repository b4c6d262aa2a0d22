from dataclasses import replace

import pytest
from scheme_definitions import SETTINGS, check, samples_of, small_class

from samplecomp.checking.tables import verify_table
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.samples import all_samples, count_samples
from samplecomp.core.scheme import Message, Scheme
from samplecomp.runtime.errors import TooLargeError, VerificationError
from samplecomp.schemes.constructions.catalogue import CONSTRUCTIONS
from samplecomp.schemes.convert import as_kind
from samplecomp.schemes.tabulate import tabulate, tabulate_by_messages

SQUARE = ConceptClass.from_rows(["00", "01", "10", "11"])


class KeepOnes(Scheme):
    def __init__(self, concepts=SQUARE, size=2, **kind):
        self.concepts, self.size, self.kind = concepts, size, Kind(**kind)

    def encode(self, sample):
        return Message(tuple((x, y) for x, y in sample if y))

    def decode(self, message):
        return tuple(dict(message.kept).get(x, 0) for x in range(self.concepts.n_points))


def keep_a_needless_zero(sample):
    return Message(sample[:1]) if sample == ((0, 0), (1, 0)) else KeepOnes().encode(sample)


def altered(scheme, **methods):
    vars(scheme).update(methods)
    return scheme


@pytest.mark.parametrize("setting", SETTINGS)
def test_samples_are_listed_and_counted(setting):
    for seed in range(15):
        concepts = small_class(setting, seed)
        expected = samples_of(concepts)
        listed = list(all_samples(concepts))
        assert len(listed) == len(expected) == count_samples(concepts, len(expected)) and set(listed) == expected
        assert count_samples(concepts, len(expected) - 1) is None
        assert set(all_samples(concepts, 1)) == {sample for sample in expected if len(sample) <= 1}


def test_a_users_scheme_becomes_a_table():
    table = tabulate(KeepOnes(stable=True))
    verify_table(table)
    assert {row.serves for row in table.rows()} == {(tuple(enumerate(row)),) for row in SQUARE.rows()}
    assert tabulate(table, stable=False).kind == Kind()
    decoded = tabulate_by_messages(KeepOnes(stable=True))
    verify_table(decoded)
    assert len(decoded) == 9 and set(decoded.rows()) > set(tabulate(KeepOnes()).rows())


@pytest.mark.parametrize(
    ("scheme", "fault"),
    [
        (KeepOnes(size=1), "passes its size"),
        (KeepOnes(bits=1), "0 bits instead of 1"),
        (KeepOnes(ConceptClass.from_rows(["01", "10"]), proper=True), "not proper"),
        (KeepOnes(ConceptClass.from_rows(["00", "11"], perturbations=[[0, 1], [1]])), "wrong at point 0"),
        (altered(KeepOnes(), encode=lambda sample: Message(((0, 1),))), "not part of it"),
        (altered(KeepOnes(), encode=lambda sample: Message(sample[::-1])), "out of order"),
        (altered(KeepOnes(), decode=lambda message: (0, 0)), "wrong at point"),
        (altered(KeepOnes(), decode=lambda message: (0,)), "1 labels for 2 points"),
        (altered(KeepOnes(), decode=lambda message: (0, "*")), "wrong at point"),
        (altered(KeepOnes(stable=True), encode=keep_a_needless_zero), "not stable"),
    ],
)
def test_a_fault_is_named(scheme, fault):
    with pytest.raises(VerificationError, match=fault):
        tabulate(scheme)


def test_too_many_samples_are_refused_at_once():
    with pytest.raises(TooLargeError, match="samples"):
        tabulate(KeepOnes(ConceptClass.from_rows(["0" * 40])))


@pytest.mark.parametrize("setting", SETTINGS)
def test_conversions_are_sound_from_every_form_of_side_information(setting):
    sides = [{}, {"bits": 1}, {"bits": 5}, {"count_bits": True}, {"ordered": True}, {"ordered": True, "bits": 1}]
    kinds = [Kind(labelled, stable=True, **side) for labelled in (True, False) for side in sides]
    converted = 0
    for seed, first in enumerate(kinds):
        start = tabulate(CONSTRUCTIONS["proper-halving"].build(small_class(setting, seed, most_points=3)))
        if (middle := as_kind(start, first)) is not None:
            for second in kinds:
                kind = replace(second, stable=seed % 2 == 0, epsilon="1/4" if setting == "regression" else None)
                if (scheme := as_kind(middle, kind)) is not None:
                    converted += 1
                    assert scheme.kind == kind and (kind.count_bits or scheme.size == start.size)
                    verify_table(scheme)
                    check(scheme)
    assert converted > 50


def test_unsound_conversions_are_refused():
    improper = tabulate(KeepOnes(ConceptClass.from_rows(["01", "10"])))
    assert [as_kind(improper, kind) for kind in (Kind(stable=True), Kind(proper=True), Kind(majority=1))] == [None] * 3
    loose = tabulate(KeepOnes(epsilon="1/2"))
    assert as_kind(loose, Kind(epsilon="1/4")) is None and as_kind(loose, Kind()) is None
    three = tabulate(CONSTRUCTIONS["halving"].build(ConceptClass.from_rows("012")))
    assert as_kind(three, Kind(labelled=False)) is None
    assert as_kind(three, Kind(labelled=False, count_bits=True)).size == 2
