"""`solve` gives the size that brute force gives, and a scheme that the oracle accepts."""

import json
import random
from dataclasses import replace
from fractions import Fraction

import pytest
from small_cases import SETTINGS, Case, binary_classes, cube, kinds, random_case, random_cases, rows_of

from samplecomp import Kind, solve, verify
from samplecomp.core.schema import to_document
from samplecomp.storage.document import from_document


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize("n", [0, 1, 2, 3])
def test_every_binary_class(n, labelled):
    for rows in binary_classes(n):
        case = Case(rows, Kind(labelled=labelled))
        case.check(solve(case.concepts, case.kind))


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize("n", [4, 5])
def test_random_binary_classes(n, labelled):
    rng = random.Random(n)
    for _ in range(12):
        case = Case(rng.sample(cube(n), rng.randint(3, 12)), Kind(labelled=labelled))
        case.check(solve(case.concepts, case.kind))


@pytest.mark.parametrize("backend", ["auto", "sat", "cpsat", "mip"])
@pytest.mark.parametrize("setting", SETTINGS)
def test_every_kind(setting, backend):
    rng = random.Random(f"{setting} {backend}")
    for fields in kinds(setting):
        case = random_case(rng, setting, fields, points=2 if backend in ("cpsat", "mip") else 3)
        result = solve(case.concepts, case.kind, backend=backend)
        case.check(result)
        assert result.certified or backend in ("cpsat", "mip")


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_named_solver(setting):
    for case in random_cases(setting, 2, "named", points=3):
        case.check(solve(case.concepts, case.kind, backend="glucose4"))


@pytest.mark.parametrize("setting", SETTINGS)
def test_saved_results_verify_and_compress_every_sample(setting):
    for case in random_cases(setting, 25):
        result = verify(from_document(json.loads(json.dumps(to_document(solve(case.concepts, case.kind))))))
        case.check(result)
        for sample in case.oracle.samples if result.scheme else ():
            message = result.scheme.compress(sample)
            kept = frozenset(e for e in sample if (e if case.kind.labelled else e[0]) in message.kept)
            assert len(kept) == len(message.kept) <= case.least
            assert case.oracle.is_right(result.scheme.reconstruct(message), sample)
            for dropped in sample - kept if case.kind.stable else ():
                assert result.scheme.compress(sample - {dropped}) == message


CORNERS = {
    "no points": ([()], None),
    "one word": ([("a", "a")], None),
    "one number": (rows_of("5* *5"), None),
    "nothing defined": (rows_of("**"), None),
    "a row of stars": (rows_of("** 01 10"), None),
    "a column of stars": (rows_of("0*1 1*1 1*0"), None),
    "truth values": ([(True, False), (False, True), (True, True)], None),
    "tenths": ([(Fraction(1, 10),), (Fraction(3, 10),), (Fraction(6, 10),)], None),
    "no robust example": (rows_of("01 10"), [[0, 1], [0, 1]]),
    "one-way perturbations": (rows_of("000 011 110 111"), [[0, 1], [1, 2], [2]]),
}


@pytest.mark.parametrize("corner", CORNERS)
def test_corners(corner):
    rows, perturbations = CORNERS[corner]
    for fields in kinds("partial")[::5]:
        for epsilon in [None] if perturbations or corner == "one word" else [None, 0.1]:
            case = Case(rows, Kind(**fields, epsilon=epsilon), perturbations)
            case.check(solve(case.concepts, case.kind))


@pytest.mark.parametrize("backend", ["auto", "sat"])
def test_regression_whose_optimum_survives_matching_on_every_domain(backend):
    case = Case(rows_of("313 220 311 123 130 332 212"), Kind(proper=True, epsilon="1/2"))
    case.check(solve(case.concepts, case.kind, backend=backend))


@pytest.mark.parametrize("bits", [3, 63, 64, 4096])
@pytest.mark.parametrize(("fields", "least"), [({}, 0), ({"labelled": False}, 0), ({"stable": True}, 2)])
def test_many_bits(bits, fields, least):
    """Three bits name the concept, but a stable scheme has no use for them."""
    case = Case(cube(3), Kind(bits=bits, **fields))
    result = solve(case.concepts, case.kind)
    assert result.lower == result.upper == least
    assert case.fault(result.scheme) is None


@pytest.mark.parametrize("setting", SETTINGS)
def test_asking_about_one_size(setting):
    for case in random_cases(setting, 6, "size"):
        for size in range(5):
            result = solve(case.concepts, case.kind, size=size)
            assert result.enough == (case.least is not None and case.least <= size), (case, size)
            if case.least is not None:
                assert result.lower <= case.least <= (99 if result.upper is None else result.upper)


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_freer_kind_never_needs_more(setting):
    def least(case, **changes):
        upper = solve(case.concepts, replace(case.kind, **changes)).upper
        return float("inf") if upper is None else upper

    for case in random_cases(setting, 8, "orderings", fields={}):
        labelled, unlabelled = least(case), least(case, labelled=False)
        assert least(case, bits=2) <= least(case, bits=1) <= labelled <= unlabelled
        assert least(case, count_bits=True) <= min(labelled, least(case, bits=1) + 1)
        assert least(case, ordered=True) <= labelled <= min(least(case, stable=True), least(case, proper=True))
        assert least(case, stable=True) <= least(case, stable=True, labelled=False) >= unlabelled
        if setting == "binary":
            assert labelled <= least(case, majority=3) <= least(case, majority=1) == least(case, proper=True)
        if setting == "regression":
            assert least(case, epsilon=2) <= labelled <= least(case, epsilon=0) == least(case, epsilon=None)
