"""Short samples, repeats and agnostic classification, against the oracle."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations_with_replacement, product

import pytest
from attacks import ATTACKS, PART_ATTACKS, accepts, first_finding, part_findings
from small_cases import SETTINGS, Case, cube, random_cases

from samplecomp import InputError, Kind, Scheme, VerificationError, load, solve, verify, verify_scheme
from samplecomp.checking.bounds import verify_evidence
from samplecomp.core.schema import to_document
from samplecomp.encodings import Encoding
from samplecomp.schemes import triggered
from samplecomp.storage.document import from_document

OPTIONS = [
    {"max_sample": 1},
    {"max_sample": 2},
    {"max_sample": 3},
    {"repeats": True},
    {"repeats": True, "max_sample": 2},
]


def cases(setting, count, purpose, **options):
    rng = random.Random(f"{setting} {purpose}")
    plain = random_cases(setting, count, purpose, **options)
    return [replace(case, kind=replace(case.kind, **rng.choice(OPTIONS))) for case in plain]


@pytest.mark.parametrize("backend", ["auto", "sat"])
@pytest.mark.parametrize("setting", SETTINGS)
def test_solve_agrees_with_the_oracle(setting, backend):
    for case in cases(setting, 25 if backend == "auto" else 8, backend):
        result = solve(case.concepts, case.kind, backend=backend)
        case.check(result)
        document = to_document(result)
        assert document["format"] == 2 and verify(from_document(document)).certified


def sound(case, finding):
    if isinstance(finding, Scheme):
        assert verify_scheme(finding) and (finding.triggers or case.fault(finding) is None), case
        for sample in case.oracle.samples:
            assert case.oracle.is_right(finding.reconstruct(finding.compress(sample)), sample), case
    elif finding is not None:
        assert case.least is None or finding.refutes < case.least, case
        verify_evidence(case.concepts, case.kind, finding)


CASES = [case for setting in SETTINGS for case in cases(setting, 8, "attacks")]


@pytest.mark.parametrize("name", [*ATTACKS, *PART_ATTACKS])
def test_each_attack_is_sound(name, monkeypatch):
    for case, listed in product(CASES, (True, False)):
        monkeypatch.setattr(triggered, "_LONGEST_LISTED_SAMPLE", 16 if listed else -1)
        least = case.concepts.n_points if case.least is None else case.least
        if name in PART_ATTACKS:
            for finding in part_findings(name, case, 0, slices=20):
                sound(case, finding)
        elif accepts(name, case, listed):
            for size in {max(least - 1, 0), least}:
                sound(case, first_finding(name, case, size, 6, listed))


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_checker_agrees_with_the_oracle_on_damaged_tables(setting):
    rng, verdicts = random.Random(setting), Counter()
    for case in cases(setting, 15, "damage"):
        scheme = solve(case.concepts, case.kind).scheme
        for _ in range(8 if scheme else 0):
            predicts = scheme.predicts.copy()
            predicts[rng.randrange(len(predicts))] = rng.choice(case.concepts.table).clip(min=-case.kind.proper)
            longer = rng.choice([case.kind.max_sample, None, 3])
            forged = replace(case, kind=replace(case.kind, max_sample=longer))
            table = replace(scheme, concepts=forged.concepts, kind=forged.kind, predicts=predicts)
            try:
                verdict = verify_scheme(table)
            except VerificationError:
                verdict = False
            assert verdict == (forged.fault(table) is None), forged
            verdicts[verdict] += 1
    assert min(verdicts[True], verdicts[False]) >= 10


def test_a_bound_from_long_samples_does_not_hold_for_short_ones():
    for kind in (Kind(), Kind(stable=True), Kind(labelled=False)):
        result = solve(load("cube:5"), kind)
        with pytest.raises(VerificationError, match="too long"):
            verify_evidence(result.concepts, replace(kind, max_sample=2), result.evidence)


def test_a_sequence_may_not_give_a_point_two_labels():
    scheme = solve(load("cube:4"), Kind(repeats=True)).scheme
    row = int((scheme.kept_points >= 0).sum(axis=1).argmax())
    points, labels = scheme.kept_points.copy(), scheme.kept_labels.copy()
    points[row, :2], labels[row, :2] = 0, (0, 1)
    with pytest.raises(VerificationError, match="two labels"):
        verify_scheme(replace(scheme, kept_points=points, kept_labels=labels))


def size(case, **fields):
    least = solve(case.concepts, replace(case.kind, **fields)).lower
    return float("inf") if least is None else least


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_orderings(setting):
    for case in random_cases(setting, 6, "orderings"):
        by_length = [size(case, max_sample=most) for most in (1, 2, 3, 4)]
        assert by_length == sorted(by_length) and by_length[-1] == size(case)
        assert size(case, repeats=True) <= size(case, ordered=True) <= size(case)


def test_each_option_changes_a_size():
    assert [size(Case(cube(5), Kind()), max_sample=most) for most in (1, 2, 3, 5)] == [1, 1, 2, 2]
    three_labels = Case([(0,), (1,), (2,)], Kind(labelled=False, ordered=True))
    assert (size(three_labels), size(three_labels, repeats=True)) == (float("inf"), 2)


@pytest.mark.parametrize("setting", ["binary", "multiclass", "partial", "robust"])
def test_an_agnostic_scheme_loses_no_more_than_the_best_concept(setting):
    for case in random_cases(setting, 5, "agnostic", points=3):
        case = replace(case, kind=replace(case.kind, stable=False))
        result = verify(from_document(to_document(solve(case.concepts, replace(case.kind, agnostic=True)))))
        assert result.lower == case.least and result.certified and "agnostic" in repr(result)
        examples = list(product(range(3), case.oracle.labels))
        for sample in combinations_with_replacement(examples, 3) if result.scheme else ():
            message = result.scheme.compress(sample)
            losses = [
                sum(not case.oracle.is_right(predictor, [example]) for example in sample)
                for predictor in (result.scheme.reconstruct(message), *case.oracle.rows)
            ]
            assert losses[0] <= min(losses[1:])
            assert set(message.kept) <= (set(sample) if case.kind.labelled else {x for x, _ in sample})


def test_a_wide_class_with_short_samples():
    result = solve(load("halfplanes:34"), Kind(max_sample=3), time_limit=None)
    assert (result.lower, result.upper, result.certified) == (2, 2, True)
    with pytest.raises(InputError, match="at most 3"):
        result.scheme.compress(list(enumerate(result.concepts.rows()[0]))[:4])


def test_the_encoding_has_only_the_short_samples():
    assert len(Encoding(load("cube:4"), Kind(max_sample=2), 1).samples) == 1 + 8 + 24
