"""Hints for DRAT proofs, against the definition of LRAT."""

import random
from itertools import combinations

import pytest

from samplecomp import VerificationError
from samplecomp.backends.sat import find_proof
from samplecomp.lean.lrat import elaborate


def follows(clause, hinted):
    """Each hint but the last leaves one literal open, unless there is a conflict earlier."""
    false = set(clause)
    for hint in hinted:
        if not (still_open := set(hint) - false):
            return True
        (unit,) = still_open
        false.add(-unit)
    return False


def formulas():
    rng = random.Random(0)
    for _ in range(20):
        lengths = [1, 2, 2] + [3] * 110
        yield [[rng.choice((1, -1)) * v for v in rng.sample(range(1, 21), length)] for length in lengths]
    holes = [[5 * pigeon + hole + 1 for hole in range(5)] for pigeon in range(6)]
    yield holes + [[-a, -b] for same in zip(*holes, strict=True) for a, b in combinations(same, 2)]
    yield [[1], [-1]]


def test_each_step_follows_from_its_hints_and_the_last_is_empty():
    refuted = [(formula, proof) for formula in formulas() if (proof := find_proof(formula))]
    assert len(refuted) > 10
    for formula, proof in refuted:
        clauses, hints = elaborate(formula, proof)
        assert clauses[: len(formula)] == formula and clauses[max(hints)] == []
        for number, used in hints.items():
            assert all(hint < len(formula) or (hint in hints and hint < number) for hint in used)
            assert follows(clauses[number], [clauses[hint] for hint in used])


@pytest.mark.parametrize("proof", ["0\n", "-2 0\n0\n"])
def test_a_false_step_is_an_error(proof):
    with pytest.raises(VerificationError):
        elaborate([[1, 2], [-1, 2]], proof)
