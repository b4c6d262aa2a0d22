"""Each attack on its own, since the portfolio lets the quickest one answer for all on small classes."""

import random
from dataclasses import replace
from itertools import product

import pytest
from attacks import ATTACKS, PART_ATTACKS, accepts, first_finding, part_findings, unserved_by_random_predictors
from small_cases import SETTINGS, Case, cube, random_cases, rows_of

from samplecomp import Kind, Scheme, load, verify_scheme
from samplecomp.checking.bounds import verify_evidence


def rotated(case):
    """The case closed under turning its points, so that it has symmetries."""
    n = len(case.rows[0])
    rows = [row[i:] + row[:i] for row in case.rows[:3] for i in range(n)]
    return Case(rows, case.kind, case.perturbations and [[x, (x + 1) % n] for x in range(n)])


CASES = {
    setting: [*random_cases(setting, 14, "attacks"), *map(rotated, random_cases(setting, 10, "turned"))]
    for setting in SETTINGS
}


def sound_finding(name, case, size, slices, listed=True):
    finding = first_finding(name, case, size, slices, listed)
    if isinstance(finding, Scheme):
        assert case.fault(finding, size) is None, case
        assert verify_scheme(finding)
    elif finding is not None:
        assert finding.refutes >= size and (case.least is None or finding.refutes < case.least), case
        verify_evidence(case.concepts, case.kind, finding)
    return finding


@pytest.mark.parametrize("name", ATTACKS)
def test_an_attack_is_sound_on_both_sides_of_the_optimum(name):
    findings = 0
    for case, listed in product((case for setting in SETTINGS for case in CASES[setting]), (True, False)):
        if not accepts(name, case, listed):
            continue
        too_small = case.concepts.n_points if case.least is None else case.least - 1
        if too_small >= 0:
            findings += sound_finding(name, case, too_small, 6, listed) is not None
        if case.least is not None:
            findings += sound_finding(name, case, case.least, 6, listed) is not None
    assert findings >= 3


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("setting", SETTINGS)
def test_sat_decides_every_size(listed, setting):
    for case in (case for case in CASES[setting][:8] if accepts("SAT", case, listed)):
        for size in range(3):
            finding = sound_finding("SAT", case, size, None, listed)
            assert finding is not None
            assert isinstance(finding, Scheme) == (case.least is not None and case.least <= size), case


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("setting", SETTINGS)
def test_local_search_reaches_the_labelled_optimum(listed, setting):
    for case in CASES[setting]:
        case = replace(case, kind=replace(case.kind, labelled=True, stable=False))
        assert sound_finding("local search", case, case.least, 40, listed) is not None, case


def doubled(case):
    """The case with a twin of its first point, and a free bit beside it."""
    n, labels = case.concepts.n_points, case.concepts.labels[:2]
    rows = [(*row, row[0], y) for row in case.rows[:4] for y in labels]
    return Case(rows, case.kind, case.perturbations and [*case.perturbations, [n], [n + 1]])


@pytest.mark.parametrize("name", PART_ATTACKS)
@pytest.mark.parametrize("setting", SETTINGS)
def test_what_a_smaller_class_shows_holds_for_the_whole(name, setting):
    findings = 0
    for case in map(doubled, random_cases(setting, 8, "parts", points=2)):
        for finding in part_findings(name, case, size=0):
            findings += 1
            if isinstance(finding, Scheme):
                assert case.fault(finding) is None, case
            else:
                assert not case.oracle.exists(finding.refutes), case
                verify_evidence(case.concepts, case.kind, finding)
    assert findings or setting == "robust"


def test_each_bound_refutes_what_the_weaker_ones_cannot():
    warmuth = Case(load("warmuth").rows(), Kind())
    assert first_finding("counting", warmuth, 1) is first_finding("matching", warmuth, 1) is None
    assert sound_finding("fractional bound", warmuth, 1, slices=None).refutes == 1
    stable = Case(cube(3), Kind(stable=True))
    assert sound_finding("density", stable, 1, slices=None).refutes == 1


def test_symmetries_of_a_proper_regression_suit_the_checker():
    """No row is right on both labels of the middle point or of the last, but a free value is at the middle one."""
    case = Case(rows_of("133 110"), Kind(labelled=False, proper=True, epsilon=1))
    assert sound_finding("SAT with symmetry breaking", case, case.least, slices=10) is None


def test_counting_ignores_samples_that_one_predictor_serves():
    case = Case(rows_of("0 1 2"), Kind(labelled=False, epsilon=1))
    assert case.least == 0
    assert [first_finding(name, case, 0) for name in ("counting", "matching", "fractional bound")] == [None] * 3


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_gap_finder_finds_exactly_when_a_sample_is_unserved(setting):
    rng, outcomes = random.Random(setting), set()
    for case in random_cases(setting, 40, "gaps"):
        case = replace(case, kind=replace(case.kind, stable=False))
        scheme, gaps = unserved_by_random_predictors(case, rng.randint(0, 3), rng)
        unserved = case.oracle.unserved(case.table(scheme))
        assert set(gaps) <= set(unserved) and bool(gaps) == bool(unserved), case
        outcomes.add(bool(gaps))
    assert outcomes == {True, False}
