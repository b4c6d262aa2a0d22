"""Stable tables whose triggers are larger than what their rows keep."""

import random
from dataclasses import replace

import pytest
from attacks import first_finding
from oracle import between
from small_cases import SETTINGS, Case, kinds, random_case

from samplecomp import Kind, VerificationError, load, verify_scheme
from samplecomp.core.table import Triggers
from samplecomp.schemes.constructions.merging import lift_scheme, merge_equivalent_points
from samplecomp.solver.stable import cover


@pytest.fixture(autouse=True)
def always_with_triggers(monkeypatch):
    monkeypatch.setattr(cover, "_LONG_PEELING", -1)
    monkeypatch.setattr(cover, "_WORK_PER_SLICE", 20_000)


def is_stable_scheme(case, scheme):
    for sample in case.oracle.samples:
        message = scheme.compress(sample)
        stable = all(scheme.compress(other) == message for other in between(frozenset(message.kept), sample))
        if not (stable and set(message.kept) <= sample and case.oracle.is_right(scheme.reconstruct(message), sample)):
            return False
    return True


def accepted(scheme):
    try:
        return verify_scheme(scheme)
    except VerificationError:
        return False


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_cover_as_triggers_in_every_labelled_stable_kind(setting):
    rng, found = random.Random(setting), 0
    for fields in (fields for fields in kinds(setting) if fields["stable"] and fields["labelled"]):
        case = random_case(rng, setting, fields, points=4)
        for size in range(3):
            if (scheme := first_finding("exact cover", case, size, 40)) is not None:
                found += 1
                assert scheme.size <= size and accepted(scheme) and is_stable_scheme(case, scheme), case
    assert found


def test_forged_triggers_pass_only_if_the_scheme_is_stable():
    rng, case = random.Random(0), Case(load("halfplanes:5,seed=1").rows(), Kind(stable=True))
    scheme = first_finding("exact cover", case, 2, None)
    assert not scheme.keeps_whole_triggers and accepted(scheme)
    only_unstable = 0
    for _ in range(150):
        order = list(range(len(scheme.triggers.rows)))
        moved = order.pop(rng.randrange(len(order) - 1))
        if rng.random() < 0.7:
            order.insert(rng.randrange(len(order)), moved)
        forged = replace(scheme, triggers=Triggers(*(part[order] for part in scheme.triggers)))
        if accepted(forged):
            assert is_stable_scheme(case, forged)
        else:
            only_unstable += accepted(replace(forged, kind=Kind()))
    assert only_unstable


def test_it_lifts_to_repeated_points():
    rows = [(*row, row[0], 1 - row[2]) for row in load("halfplanes:5,seed=1").rows()]
    whole = Case(rows, Kind(stable=True))
    merging = merge_equivalent_points(whole.concepts, whole.kind)
    merged = Case(merging.reduced.rows(), whole.kind)
    merged.concepts = merging.reduced
    lifted = lift_scheme(merging, first_finding("exact cover", merged, 2, None))
    assert not lifted.keeps_whole_triggers and accepted(lifted) and is_stable_scheme(whole, lifted)
