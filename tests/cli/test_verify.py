import json
import re
from pathlib import Path

import pytest
from command_line import command

from samplecomp import load
from samplecomp.checking import definitions

SAVED = Path(__file__).parents[1] / "storage" / "format-1"


@pytest.mark.parametrize("path", sorted(SAVED.iterdir()), ids=lambda path: path.stem)
def test_each_type_of_evidence_is_checked_and_explained(path, capsys):
    stated, document = json.loads(path.read_text()), command(capsys, "verify", path, "--json").document
    claimed = ("status", "lower", "upper", "certified", "kind")
    assert document == {"valid": True} | {name: stated[name] for name in claimed}
    code, out, _ = command(capsys, "verify", path, "--explain", "--table")
    assert code == 0 and ("Both ends hold" in out) == stated["certified"]


def drop_a_row(document):
    del document["scheme"]["table"][0]


def cut_the_proof(document):
    document["evidence"]["proof"] = document["evidence"]["proof"][:8]


def claim_less(document):
    document.update(lower=1, upper=1)


def claim_more(document):
    document.update(lower=3, upper=3)


def claim_another_kind(document):
    document["kind"]["proper"] = False


@pytest.mark.parametrize("edit", [drop_a_row, cut_the_proof, claim_less, claim_more, claim_another_kind])
def test_a_false_result_exits_with_1(edit, tmp_path, capsys):
    document = json.loads((SAVED / "refutation.json").read_text())
    edit(document)
    (tmp_path / "result.json").write_text(json.dumps(document))
    code, out, err = command(capsys, "verify", tmp_path / "result.json", "--json")
    assert (code, json.loads(out)["valid"], err.count("\n")) == (1, False, 1)


@pytest.mark.parametrize("content", [None, "", "01\n10\n", '{"concepts": [[0]]}'])
def test_what_is_no_result_exits_with_2(content, tmp_path, capsys):
    if content is not None:
        (tmp_path / "result.json").write_text(content)
    code, out, err = command(capsys, "verify", tmp_path / "result.json")
    assert (code, out, err.count("\n")) == (2, "", 1) and "result.json" in err


def test_export_proof(tmp_path, capsys):
    assert command(capsys, "verify", SAVED / "refutation.json", "--export-proof", tmp_path / "proof").code == 0
    assert "\np cnf " in (tmp_path / "proof.cnf").read_text()
    assert (tmp_path / "proof.drat").read_text().endswith("0\n")
    assert command(capsys, "verify", SAVED / "counting.json", "--export-proof", tmp_path / "other").code == 2


@pytest.mark.parametrize(
    "name, example",
    [
        ("format-1/refutation-with-aids", "{2:1} is right on 2:0"),
        ("format-2/stable-refutation-of-a-part", "{0:0,1:0} keeps 1:0"),
        ("format-2/loss-refutation", "{} predicts 3/4 at 0"),
        ("format-2/loss-refutation-proper", "{1} predicts (0,0,1)"),
    ],
)
def test_the_exported_proof_names_its_variables(name, example, tmp_path, capsys):
    command(capsys, "verify", SAVED.parent / f"{name}.json", "--export-proof", tmp_path / "proof")
    text = (tmp_path / "proof.cnf").read_text()
    names = dict(re.findall(r"^c var (\d+): (.*)", text, re.MULTILINE))
    assert example in names.values()
    assert "loss" in name or f"\np cnf {len(names)} " in text


def test_the_time_limit_holds_while_votes_are_listed(monkeypatch):
    checks = []
    monkeypatch.setattr(definitions, "checkpoint", lambda: checks.append(1))
    assert len(definitions.votes(load("cube:3"), 12)) == 8
    assert len(checks) > 5
