"""No evidence for a false lower bound gets past the checker."""

import random
import zlib
from itertools import product

import pytest
from forged import allowed, clashes, holds, proved, references, with_every_aid
from msgspec.structs import replace
from oracle import subsets
from small_cases import SETTINGS, Case, cube, random_cases, rows_of

from samplecomp import Kind, VerificationError, load
from samplecomp.checking.bounds import part_of
from samplecomp.checking.reference import reference_clauses
from samplecomp.core.evidence import Clash, Counting, Density, Part, Refutation, SampleRef, Unchecked, Weights

SQUARE = Clash((0, 1), (0, 1, 2, 3))
WHOLE_CUBE = Clash((0, 1, 2), tuple(range(8)))


def solvable(setting, count):
    return [case for case in random_cases(setting, count, "evidence") if case.least is not None]


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_reference_encoding_is_exact_with_every_aid_it_allows(setting):
    aids = 0
    for case in [*random_cases(setting, 12, "aids", points=2), *random_cases(setting, 6, "aids", points=3)]:
        for size in [case.concepts.n_points] if case.least is None else range(max(0, case.least - 1), case.least + 1):
            claim = with_every_aid(case, size)
            refutation = proved(case, claim)
            assert (refutation is None) == (size == case.least), (case, size)
            assert refutation is None or holds(case, refutation)
            aids += size == case.least and len(claim.symmetries) > 1 and bool(claim.tight)
    assert aids


@pytest.mark.parametrize("setting", SETTINGS)
def test_no_count_or_density_refutes_the_optimum(setting):
    for case in solvable(setting, 25):
        for clash in clashes(case):
            count = len(clash.concepts)
            assert not holds(case, Counting(case.least, clash, count - 1)), case
            assert not holds(case, Density(case.least, clash, case.least * count + 1)), case


@pytest.mark.parametrize("setting", SETTINGS)
def test_no_weights_refute_the_optimum(setting):
    rng = random.Random(setting)
    for case in solvable(setting, 12):
        samples = references(case)
        for _ in range(3):
            chosen = tuple(rng.sample(samples[:8], min(len(samples), rng.randint(1, 6))))
            weights = tuple(rng.choices([1, 1, 2], k=len(chosen)))
            assert not any(holds(case, Weights(case.least, chosen, weights, less)) for less in range(sum(weights)))


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_part_that_is_allowed_needs_no_more_than_the_whole(setting):
    rng, compared = random.Random(setting), 0
    for case in solvable(setting, 20):
        rows = range(case.concepts.n_concepts)
        for points, count in product(subsets(range(case.concepts.n_points))[-4:], {len(rows), min(3, len(rows))}):
            try:
                part = part_of(case.concepts, case.kind, tuple(sorted(points)), tuple(rng.sample(rows, count)))
            except VerificationError:
                continue
            assert Case(part.rows(), case.kind, part.perturbations).oracle.exists(case.least), case
            compared += 1
    assert compared > 20


def test_parts_that_are_unsound_for_the_kind():
    for fields in ({"proper": True}, {"majority": 2}):
        kind = Kind(labelled=False, **fields)
        part, whole = Case(rows_of("001 010 111"), kind), Case(rows_of("001 010 111 011"), kind)
        inner = proved(part, with_every_aid(part, 1))
        assert holds(part, Part(1, (0, 1, 2), (0, 1, 2), inner))
        assert not holds(whole, Part(1, (0, 1, 2), (0, 1, 2), inner))
    padded, counting = [(*row, 0) for row in cube(3)], Part(1, (0, 1, 2), tuple(range(8)), Counting(1, WHOLE_CUBE, 7))
    assert holds(Case(padded, Kind()), counting)
    assert not holds(Case(padded, Kind()), replace(counting, refutes=2))
    assert not holds(Case(padded, Kind(), [[0, 3], [1, 3], [2, 3], [3]]), counting)


def test_an_impossible_part_refutes_every_size_unless_bits_are_counted():
    rows = [(y, 0, 0) for y in range(5)]
    clash = Clash((0,), tuple(range(5)))
    assert holds(Case(rows, Kind(labelled=False)), Part(3, (0,), clash.concepts, Counting(1, clash, 2)))
    counted = Case(rows, Kind(labelled=False, count_bits=True))
    assert holds(counted, Part(1, (0,), clash.concepts, Counting(1, clash, 4)))
    assert not holds(counted, Part(2, (0,), clash.concepts, Counting(1, clash, 4)))


@pytest.mark.parametrize(
    "evidence",
    [
        Counting(1, SQUARE, 3),
        Counting(1, Clash((0, 1), (0, 1, 2, 3, 3, 3)), 5),
        Counting(1, Clash((0, 1), (0, 1, 2, 3, -1, -2)), 5),
        Counting(0, Clash((0, 0), (0, 3)), 1),
        Counting(0, Clash((-1,), (0, 3)), 1),
        Counting(0, Clash((2,), (0, 3)), 1),
        Counting(0, Clash((0,), (0, 4)), 1),
        Counting(0, Clash((), ()), -1),
        Counting(-1, SQUARE, 0),
        Density(0, SQUARE, 4),
        Weights(1, (), (), -1),
        Weights(1, (SampleRef(0, (0,)),), (-1,), -2),
        Weights(1, (SampleRef(0, (0,)),), (2**62,), -(2**63)),
        Weights(1, (SampleRef(0, (0,)),), (1, 5), 1),
        Refutation(1, (), (), (), zlib.compress(b"0\n")),
        Unchecked(0, "cpsat"),
    ],
    ids=repr,
)
def test_malformed_evidence(evidence):
    assert not holds(Case(cube(2), Kind()), evidence)


def test_true_evidence_fails_for_a_freer_kind():
    for evidence, kind, freer in [
        (Counting(1, SQUARE, 3), Kind(labelled=False), Kind(labelled=False, bits=1)),
        (Counting(1, SQUARE, 3), Kind(labelled=False), Kind(labelled=False, count_bits=True)),
        (Counting(0, SQUARE, 1), Kind(epsilon="0.49"), Kind(epsilon="0.5")),
        (Density(0, SQUARE, 4), Kind(stable=True), Kind(stable=True, epsilon=1)),
    ]:
        assert holds(Case(cube(2), kind), evidence) and not holds(Case(cube(2), freer), evidence)


def test_a_huge_claim_on_a_wide_clash_is_rejected_without_counting_its_messages():
    case = Case(load("thresholds:60").rows(), Kind())
    clash = Clash(tuple(range(60)), tuple(range(61)))
    assert not holds(case, Counting(30, clash, 60))
    assert not allowed(case, 30, tight=(clash,))


def test_false_symmetries_and_false_tight_clashes():
    """The examples are numbered (0, 0), (0, 1), (1, 0), (1, 1)."""
    swap, flip_first, mix = (2, 3, 0, 1), (1, 0, 2, 3), (0, 2, 1, 3)
    corner, square = Case(rows_of("00 01 10"), Kind()), Case(cube(2), Kind(labelled=False))
    assert allowed(corner, 1, symmetries=(swap,)) and allowed(square, 1, symmetries=(swap, flip_first))
    for false in (flip_first, mix, (0, 0, 2, 3), (0, 1, 2), (0, 1, 2, 4), (0, 1, 2, -1)):
        assert not allowed(corner, 1, symmetries=(false,))
    assert not allowed(Case(rows_of("0 1 2"), Kind(epsilon="1/2")), 1, symmetries=((1, 0, 2),))
    assert not allowed(Case(rows_of("01 10"), Kind(majority=2)), 1, symmetries=((1, 0, 3, 2),))
    assert allowed(square, 2, tight=(SQUARE,))
    assert not allowed(square, 2, tight=(Clash((0, 1), (0, 1, 2)),))
    assert not allowed(square, 2, tight=(Clash((0, 1), (0, 1, 2, 2)),))


def test_damaged_proofs():
    case = Case(load("warmuth").rows(), Kind())
    true = proved(case, Refutation(1, references(case), (), (), b""))
    lines = zlib.decompress(true.proof).splitlines(keepends=True)
    assert holds(case, true) and len(lines) > 20
    assert not holds(case, replace(true, refutes=2))
    assert not holds(case, replace(true, samples=true.samples[-30:]))
    for text in (b"", b"0\n", b"".join(lines[:3]), b"1 0\n-1 0\n0\n", b"x 0\n", b"\xff", b"d 1 0\n0\n"):
        assert not holds(case, replace(true, proof=zlib.compress(text)))
    for stored in (b"", true.proof[:-9], true.proof[::-1]):
        assert not holds(case, replace(true, proof=stored))


@pytest.mark.parametrize("literal", [2**31 - 1, -(2**31), 10**30])
@pytest.mark.parametrize("repeats", [1, 1000])
def test_a_proof_with_an_absurd_variable_is_rejected(literal, repeats):
    case = Case(cube(2), Kind())
    text = f"{literal} 0\n" * repeats + "0\n"
    assert not holds(case, Refutation(1, references(case), (), (), zlib.compress(text.encode())))


def test_a_proof_cannot_use_a_literal_whose_reason_it_deleted():
    """Once its clauses are gone, the opposite of a propagated literal passes as RAT, and that is no conflict."""
    case, claim = Case(cube(2), Kind()), Refutation(1, references(Case(cube(2), Kind())), (), (), b"")
    clauses = reference_clauses(case.concepts, case.kind, claim)
    for literal in {literal for clause in clauses for literal in clause}:
        deletions = "".join(f"d {' '.join(map(str, clause))} 0\n" for clause in clauses if literal in clause)
        assert not holds(case, replace(claim, proof=zlib.compress(f"{deletions}{-literal} 0\n0\n".encode())))
