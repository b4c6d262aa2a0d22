"""The encoding on kept examples is exact and frozen, and no forged proof for it gets past the checker."""

import hashlib
import json
import random
import zlib
from dataclasses import replace as with_fields
from pathlib import Path

import pytest
from forged import holds, on_kept_examples, proved, references
from msgspec.structs import replace
from pysat.formula import CNF
from small_cases import SETTINGS, Case, cube, kinds, random_case, rows_of

from samplecomp import Kind, VerificationError, explain, export_proof, open_result, verify
from samplecomp.checking.drat import proof_fault
from samplecomp.checking.refutations import refuted_clauses
from samplecomp.core.evidence import SampleRef, StableRefutation
from samplecomp.core.schema import to_document
from samplecomp.report.explanation import lower_reason
from samplecomp.report.export import export
from samplecomp.solver.fewer_samples import with_fewer_samples

FOLDER = Path(__file__).parents[1] / "storage" / "format-2"
SAVED = ["stable-refutation", "stable-refutation-of-a-part"]
STABLE = Kind(stable=True)
PARITY = Case(rows_of("000 011 101 110"), STABLE)


@pytest.mark.parametrize("setting", SETTINGS)
def test_it_is_exact_for_every_stable_kind_with_every_symmetry(setting):
    rng, symmetric = random.Random(setting), 0
    for fields in (fields for fields in kinds(setting) if fields["stable"]):
        case = random_case(rng, setting, fields, points=rng.choice([2, 3]))
        for size in [case.concepts.n_points] if case.least is None else range(max(0, case.least - 1), case.least + 1):
            claim = on_kept_examples(case, size)
            refutation = proved(case, claim)
            assert (refutation is None) == (size == case.least), (case, size)
            assert refutation is None or holds(case, refutation)
            symmetric += size == case.least and len(claim.symmetries) > 1
    assert symmetric


def test_a_long_sample_need_only_drop_one_example():
    case = Case(rows_of("000000 100000 110000 111000 111100 111110 111111"), STABLE)
    assert proved(case, StableRefutation(1, references(case), (), b"")) is None


def test_a_true_proof_holds_for_nothing_freer():
    true = proved(PARITY, on_kept_examples(PARITY, 1))
    assert holds(PARITY, true)
    assert not holds(PARITY, replace(true, refutes=2))
    assert not holds(Case(PARITY.rows, Kind()), true)
    assert not holds(Case(PARITY.rows, with_fields(STABLE, epsilon="1/2")), true)
    assert not holds(Case(rows_of("000 001 011 111"), STABLE), true)


@pytest.mark.parametrize(
    "damage",
    [
        {"refutes": -1},
        {"samples": ()},
        {"samples": (SampleRef(0, (0, 1, 2)),)},
        {"samples": (SampleRef(4, (0,)),)},
        {"samples": (SampleRef(-1, (0,)),)},
        {"samples": (SampleRef(0, (0, 0)),)},
        {"samples": (SampleRef(0, (1, 0)),)},
        {"samples": (SampleRef(0, (3,)),)},
        {"symmetries": ((1, 0, 2, 3, 4, 5),)},
        {"symmetries": ((0, 0, 2, 3, 4, 5),)},
        {"symmetries": ((0, 1),)},
        {"proof": b""},
        {"proof": zlib.compress(b"0\n")},
        {"proof": zlib.compress(b"1 0\n-1 0\n0\n")},
    ],
    ids=repr,
)
def test_damaged_evidence(damage):
    case = Case(rows_of("000 011 101 110"), STABLE)
    true = proved(case, StableRefutation(1, references(case), (), b""))
    assert holds(case, true) and not holds(case, replace(true, **damage))


def test_a_false_symmetry_is_refused_before_any_proof():
    """The examples are numbered (0, 0), (0, 1), (1, 0), (1, 1). Flipping one point does not keep the class."""
    corner = Case(rows_of("00 01 10"), STABLE)
    with pytest.raises(VerificationError, match="not an automorphism"):
        refuted_clauses(corner.concepts, STABLE, StableRefutation(1, references(corner), ((1, 0, 2, 3),), b""))


@pytest.mark.parametrize(
    ("case", "size", "expected"),
    [
        (Case(cube(3), STABLE), 1, "d8da543babca"),
        (Case(cube(4), STABLE), 0, "54c5505c6ee3"),
        (Case(rows_of("00 12 21 22"), Kind(stable=True, labelled=False, count_bits=True)), 2, "756436b2e603"),
        (Case(rows_of("0*1 10* *10"), Kind(stable=True, proper=True)), 1, "ba7d869f2af8"),
        (Case(rows_of("001 010 111"), Kind(stable=True, labelled=False, ordered=True, majority=3)), 2, "5d4379461466"),
        (Case(rows_of("00 12 31 23"), Kind(stable=True, epsilon="1/2")), 1, "84304f88d8db"),
        (Case(rows_of("000 011 110 111"), STABLE, [[0, 1], [1], [1, 2]]), 1, "116a1a35b131"),
    ],
)
def test_the_clauses_of_format_2(case, size, expected):
    """If a fingerprint changes, stored proofs break: that needs a new result format."""
    clauses = refuted_clauses(case.concepts, case.kind, on_kept_examples(case, size))
    assert hashlib.sha256(json.dumps(clauses).encode()).hexdigest()[:12] == expected


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_proof_verifies_and_is_written_as_format_2(name):
    result = verify(FOLDER / f"{name}.json")
    assert (result.status, result.upper, result.certified) == ("optimal", 2, True)
    assert to_document(result)["format"] == 2


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_proof_is_explained_and_exported(name, tmp_path):
    result = open_result(FOLDER / f"{name}.json")
    assert "every choice of kept examples fails" in explain(with_fewer_samples(result))
    assert "subsamples" in lower_reason(result)
    assert "DRAT proof" in export(result, format="csv")
    formula, proof = export_proof(result, tmp_path / "proof")
    assert "format 2" in formula.read_text()
    assert proof_fault(CNF(from_file=str(formula)).clauses, proof.read_text()) is None
