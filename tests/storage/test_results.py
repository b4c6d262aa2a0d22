"""Saved results: those of format 1 always open and verify, and a damaged one gives a clean error or a true claim."""

import copy
import json
import random
from pathlib import Path
from typing import get_args

import pytest
from pysat.formula import CNF
from small_cases import Case

from samplecomp import InputError, Kind, VerificationError, export_proof, load, open_result, save, solve, verify
from samplecomp.checking.drat import proof_fault
from samplecomp.core.evidence import Evidence
from samplecomp.core.schema import to_document
from samplecomp.storage.document import from_document

FOLDER = Path(__file__).parent / "format-1"
SIZES = {
    "counting": 2,
    "density": 2,
    "weights": 2,
    "weight-table": 2,
    "refutation": 2,
    "refutation-with-aids": 2,
    "part": 2,
    "impossible": None,
    "unchecked": 1,
}
CERTIFIED = [name for name in SIZES if name not in ("impossible", "unchecked")]


def saved(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


@pytest.mark.parametrize("name", SIZES)
def test_format_1_opens_and_verifies(name):
    result = verify(FOLDER / f"{name}.json")
    assert (result.lower, result.upper, result.certified) == (SIZES[name], SIZES[name], name != "unchecked")


def test_every_type_of_evidence_has_a_saved_result():
    paths = FOLDER.parent.glob("format-*/*.json")
    assert {type(open_result(path).evidence) for path in paths} >= set(get_args(Evidence))


@pytest.mark.parametrize("suffix", [".json", ".json.gz"])
@pytest.mark.parametrize("name", SIZES)
def test_saving_loses_nothing(name, suffix, tmp_path):
    result = open_result(FOLDER / f"{name}.json")
    save(result, tmp_path / f"again{suffix}")
    assert to_document(open_result(tmp_path / f"again{suffix}")) == to_document(result)


@pytest.mark.parametrize("name", CERTIFIED)
@pytest.mark.parametrize(
    "edit",
    [
        {"lower": 1, "status": "bounded"},
        {"upper": 3, "status": "bounded"},
        {"lower": 1, "upper": 1},
        {"lower": 3, "upper": 3},
        {"lower": None, "upper": None, "status": "impossible", "scheme": None},
        {"status": "bounded"},
        {"evidence": None},
        {"scheme": None},
        {"size": 1, "enough": True},
    ],
    ids=str,
)
def test_an_edited_claim_is_rejected(name, edit):
    with pytest.raises(VerificationError):
        verify(from_document(saved(name) | edit))


@pytest.mark.parametrize("name", CERTIFIED)
def test_a_lower_bound_raised_together_with_its_evidence_is_rejected(name):
    document = saved(name) | {"lower": 3, "upper": None, "scheme": None, "status": "bounded"}
    for evidence in (document["evidence"], document["evidence"].get("inner", {})):
        evidence["refutes"] = 2
    with pytest.raises(VerificationError):
        verify(from_document(document))


@pytest.mark.parametrize("name", CERTIFIED)
def test_an_upper_bound_lowered_together_with_its_table_is_rejected(name):
    document = saved(name) | {"lower": 0, "upper": 1, "evidence": None, "status": "bounded"}
    document["scheme"]["table"] = [row for row in document["scheme"]["table"] if len(row["kept"]) < 2]
    for marks in ({}, {"verified": False, "certified": False}):
        with pytest.raises(VerificationError):
            verify(from_document(document | marks))


def test_a_bare_word_cannot_be_marked_certified():
    with pytest.raises(VerificationError):
        verify(from_document(saved("unchecked") | {"certified": True}))


ODD_VALUES = [None, True, False, -1, 0, 1, 2, 3, 64, 2**31, 2**63, 10**30, 0.5, "", "*", "1/0", "x", [], [[]], [0], {}]


def damage(document, rng):
    """Change or remove one value, at a random depth."""
    parent, key = document, rng.choice([*document, *["class", "kind", "scheme", "evidence"] * 6])
    while isinstance(parent[key], list | dict) and parent[key] and rng.random() < 0.85:
        parent = parent[key]
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
    if rng.random() < 0.15:
        del parent[key]
    else:
        parent[key] = copy.deepcopy(rng.choice(ODD_VALUES))
    return document


@pytest.mark.parametrize("name", SIZES)
def test_a_damaged_document_is_rejected_cleanly_or_is_still_true(name, seeds=range(150)):
    rejected = 0
    for seed in seeds:
        try:
            result = verify(from_document(damage(saved(name), random.Random(seed))), time_limit=20)
        except (InputError, VerificationError) as error:
            assert "\n" not in str(error)
            rejected += 1
            continue
        case = Case(result.concepts.rows(), result.kind, result.concepts.perturbations)
        if result.certified and max(result.kind.bits, result.kind.majority or 0) < 4:
            assert (result.lower, result.upper) == (case.least, case.least), seed
    assert rejected > len(seeds) / 2


@pytest.mark.parametrize("suffix", [".json", ".json.gz"])
def test_damaged_bytes_give_clean_errors(suffix, tmp_path):
    path, rng = tmp_path / f"result{suffix}", random.Random(0)
    save(open_result(FOLDER / "refutation.json"), path)
    whole = path.read_bytes()
    for cut in [0, *rng.sample(range(20, len(whole) - 10), 30)]:
        for content in (whole[:cut], whole[:cut] + b"\xff\0" + whole[cut + 2 :]):
            path.write_bytes(content)
            with pytest.raises((InputError, VerificationError)):
                verify(path)


@pytest.mark.parametrize(
    ("text", "words"),
    [("[]", "not a samplecomp result"), ('{"format": 99, "status": ""}', "format 99"), ("[" * 10**5, "result.json")],
    ids=["a list", "a later format", "deep nesting"],
)
def test_other_files_are_named_as_such(text, words, tmp_path):
    (tmp_path / "result.json").write_text(text)
    with pytest.raises(InputError, match=words):
        open_result(tmp_path / "result.json")


def test_an_exported_proof_refutes_its_exported_formula(tmp_path):
    formula, proof = export_proof(open_result(FOLDER / "refutation-with-aids.json"), tmp_path / "proof")
    assert proof_fault(CNF(from_file=str(formula)).clauses, proof.read_text()) is None
    with pytest.raises(InputError, match="none to export"):
        export_proof(solve(load("cube:1"), Kind(bits=1)), tmp_path / "proof")
