"""The checker under a loss: it agrees with the definitions on damaged tables, and rejects forged evidence."""

import json
import random
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import loss_oracle as oracle
import msgspec
import pytest
from command_line import command

from samplecomp import ConceptClass, Kind, VerificationError, load, solve, verify, verify_scheme
from samplecomp.checking.bounds import verify_evidence
from samplecomp.core import table_document
from samplecomp.core.evidence import LossSample
from samplecomp.core.schema import to_document
from samplecomp.core.scheme import Message
from samplecomp.core.table import Row, TableScheme
from samplecomp.storage.document import from_document

FOLDER = Path(__file__).parents[1] / "storage" / "format-2"
CONCEPTS = load("random-real:5,2,grid=2,seed=1")
L1 = Kind(agnostic=True, loss=1, epsilon=0, max_sample=3)
SUP = Kind(agnostic=True, epsilon="1/8")


def is_scheme(kind, rows):
    size = max(len(row.message.kept) for row in rows)
    predicts = {tuple(row.message): row.predicts for row in rows}
    return all(
        any(
            message in predicts and oracle.loss_of(kind, predicts[message], s) <= oracle.most_loss(CONCEPTS, kind, s)
            for message in oracle.messages_of(kind, s, size)
        )
        for s in oracle.samples_of(CONCEPTS, kind)
    )


@pytest.mark.parametrize(
    "kind", [L1, SUP, replace(L1, agnostic=False, epsilon="1/6"), replace(L1, loss=2, bits=1)], ids=str
)
def test_a_damaged_table_is_accepted_just_when_it_is_still_a_scheme(kind):
    rng, verdicts, whole = random.Random(1), set(), list(solve(CONCEPTS, kind).scheme.rows())
    for _ in range(25):
        rows = whole.copy()
        changed = rows.pop(rng.randrange(len(rows)))
        if rng.random() < 0.8:
            rows.append(Row(changed.message, rng.choice(oracle.predictors_of(CONCEPTS, kind))))
        try:
            accepted = verify_scheme(TableScheme.from_rows(CONCEPTS, kind, rows))
        except VerificationError:
            accepted = False
        assert accepted == is_scheme(kind, rows)
        verdicts.add(accepted)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("kind", "kept", "bits", "predicts", "fault"),
    [
        (L1, ((0, 0), (0, 0)), "", (0, 0), "repeats what it keeps"),
        (L1, ((0, 1), (0, 0)), "", (0, 0), "out of order"),
        (L1, ((0, Fraction(1, 3)),), "", (0, 0), "neither the class nor the grid"),
        (L1, (), "", (0, 0), "same message"),
        (L1, (), "1", (0, 0), "1 bits instead of 0"),
        (L1, ((0, 0), (0, 1), (1, 1)), "", (0, Fraction(1, 4)), "not a label"),
        (SUP, ((0, 0), (0, 1), (1, 1)), "", (0, "*"), "not a number"),
        (replace(SUP, proper=True), ((0, 0), (0, 1), (1, 1)), "", (2, 2), "not proper"),
    ],
)
def test_a_row_must_be_of_its_kind(kind, kept, bits, predicts, fault):
    rows = [*solve(CONCEPTS, kind).scheme.rows(), Row(Message(kept, bits), predicts)]
    with pytest.raises(VerificationError, match=fault):
        verify_scheme(TableScheme.from_rows(CONCEPTS, kind, rows))


@pytest.mark.parametrize("name", ["loss-refutation", "loss-refutation-sup", "loss-refutation-proper"])
def test_a_stored_proof_holds_for_its_own_question_only(name):
    result = verify(FOLDER / f"{name}.json")
    concepts, kind, evidence = result.concepts, result.kind, result.evidence
    assert (result.status, result.certified) == ("optimal", True)
    for other_kind, forged in [
        (kind, msgspec.structs.replace(evidence, refutes=result.upper)),
        (kind, msgspec.structs.replace(evidence, samples=evidence.samples[:1])),
        (replace(kind, epsilon=1), evidence),
        (replace(kind, bits=4), evidence),
        (Kind(), evidence),
    ]:
        with pytest.raises(VerificationError):
            verify_evidence(concepts, other_kind, forged)


@pytest.mark.parametrize(
    ("points", "labels", "fault"),
    [
        ((0, 0), (0, 1), "no concept"),
        ((0,) * 4, (0,) * 4, "over 3 examples"),
        ((), (), "empty"),
        ((-1,), (0,), "unknown point"),
        ((0,), (3,), "unknown label"),
        ((0,), (), "one label per point"),
    ],
)
def test_evidence_may_list_only_samples_of_the_question(points, labels, fault):
    result = solve(CONCEPTS, replace(L1, agnostic=False))
    forged = msgspec.structs.replace(result.evidence, samples=(*result.evidence.samples, LossSample(points, labels)))
    with pytest.raises(VerificationError, match=fault):
        verify_evidence(CONCEPTS, result.kind, forged)


def test_evidence_about_single_examples_says_nothing_under_a_loss():
    with pytest.raises(VerificationError, match="does not apply"):
        verify_evidence(CONCEPTS, SUP, solve(CONCEPTS).evidence)


def test_a_packed_table_keeps_labels_of_the_grid(monkeypatch):
    monkeypatch.setattr(table_document, "MOST_SAVED_ROWS", 0)
    result = solve(ConceptClass.from_rows(["00", "11"]), replace(L1, grid=2))
    document = to_document(result)
    assert "packed_table" in document["scheme"]
    assert list(verify(from_document(document)).scheme.rows()) == list(result.scheme.rows())


def test_the_commands_carry_two_labels_of_one_point(capsys, tmp_path):
    saved, sample = FOLDER / "loss-refutation-sup.json", tmp_path / "sample.json"
    for low, high in [("0", "1"), ("0", "1/2"), ("1/2", "1"), ("1/4", "3/4")]:
        sample.write_text(json.dumps([[0, high], [0, low], [0, low]]))
        message = command(capsys, "compress", saved, sample, "--json").document
        message["kept"].reverse()
        (said,) = command(capsys, "reconstruct", saved, json.dumps(message), "--json").document["predicts"]
        assert 2 * Fraction(said) == Fraction(low) + Fraction(high)
    options = ["--agnostic", "--epsilon", "0", "--loss", "sup", "--grid", "2"]
    shown = command(capsys, "solve", "cube:2", *options, "--explain").out
    named = "sup loss, on samples with the class's labels (the labels include the multiples of 1/2 in [0, 1])"
    assert named in " ".join(shown.split())
    assert command(capsys, "verify", saved, "--export-proof", tmp_path / "proof").code == 0
