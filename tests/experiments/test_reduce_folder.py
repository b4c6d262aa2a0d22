"""`reduce` with a folder, and what its solves learn from each other."""

import json
from dataclasses import replace

import pytest

from samplecomp import InputError, Kind, VerificationError, compare, load, open_result, reduce, save, verify
from samplecomp.cli.main import run
from samplecomp.core.evidence import Unchecked
from samplecomp.core.result import Interrupted
from samplecomp.experiments import reduce as folders
from samplecomp.reductions import optima
from samplecomp.reductions.construct import construct
from samplecomp.runtime.errors import OutOfTime

SPEC = "random:6,3,labels=3"
CLASS = load(SPEC)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def solving_only(monkeypatch, wanted):
    resume = optima.resume

    def limited(result, **options):
        if not wanted(result):
            raise OutOfTime
        return resume(result, **options)

    monkeypatch.setattr(optima, "resume", limited)


@pytest.mark.parametrize(
    ("spec", "goal"),
    [
        (SPEC, {}),
        ("random-real:5,2", {"epsilon": "1/4"}),
        ("random-real:5,2", {"epsilon": "1/2", "agnostic": True}),
        ("robust(intervals:5, line:1)", {}),
    ],
)
def test_every_file_verifies_and_a_rerun_needs_no_search(spec, goal, tmp_path, monkeypatch):
    first = reduce(load(spec), **goal, out=tmp_path)
    results = {file.stem: verify(file) for file in tmp_path.iterdir()}
    assert all(result.certified for result in results.values())
    assert results["own"].kind.agnostic == ("agnostic" in goal)
    for row in first.rows:
        binary = results[f"{row.theorem}-{row.binary_kind.replace('majority', 'majority-3')}-binary"]
        assert (binary.lower, binary.upper) == (row.binary_lower, row.binary_upper)
        assert results[f"{row.theorem}-{row.binary_kind}-derived"].upper == row.derived_size
    before = contents(tmp_path)
    monkeypatch.setattr(optima, "resume", None)
    again = reduce(load(spec), **goal, out=tmp_path)
    assert (again.rows, again.own_optima) == (first.rows, first.own_optima)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("agnostic", [False, True])
def test_a_rerun_improves_the_files_and_never_worsens_them(agnostic, tmp_path):
    reduce(CLASS, agnostic=agnostic, time_limit=1e-6, out=tmp_path)
    assert not any(open_result(file).certified for file in tmp_path.iterdir())
    reduce(CLASS, agnostic=agnostic, out=tmp_path)
    assert all(verify(file).certified for file in tmp_path.iterdir())
    before = contents(tmp_path)
    reduce(CLASS, agnostic=agnostic, time_limit=1e-6, out=tmp_path)
    assert contents(tmp_path) == before


def test_the_files_of_one_theorem_serve_another(tmp_path, monkeypatch):
    stable = reduce(CLASS, theorems=["R3.7"], out=tmp_path).rows[0]
    solving_only(monkeypatch, lambda result: False)
    plain = reduce(CLASS, theorems=["R3.2"], out=tmp_path).rows[0]
    assert plain.binary_upper == stable.binary_upper and plain.binary_certified


@pytest.mark.parametrize(
    "other", [["random-real:5,2,seed=1", "--epsilon", "1/4"], ["random-real:5,2", "--epsilon", "1/2"]]
)
def test_a_folder_of_another_class_or_goal_is_refused(other, tmp_path, capsys):
    assert run(["reduce", "random-real:5,2", "--epsilon", "1/4", "--out", str(tmp_path)]) == 0
    before = contents(tmp_path)
    assert run(["reduce", *other, "--out", str(tmp_path)]) == 2
    assert "another class or goal" in capsys.readouterr().err and contents(tmp_path) == before


def test_a_false_file_is_named_and_not_believed(tmp_path):
    reduce(CLASS, theorems=["R3.2"], out=tmp_path)
    file = tmp_path / "R3.2-any-binary.json"
    document = json.loads(file.read_text())
    del document["scheme"]["table"][1:-1]
    file.write_text(json.dumps(document))
    with pytest.raises(VerificationError, match="any-binary"):
        reduce(CLASS, theorems=["R3.2"], out=tmp_path)


def test_a_file_in_place_of_the_folder(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(InputError, match="cannot make the folder"):
        reduce(CLASS, out=tmp_path / "taken")


def test_ctrl_c_saves_what_was_found(tmp_path, monkeypatch):
    resume = optima.resume

    def interrupted(result, **options):
        raise Interrupted(resume(result, **options))

    monkeypatch.setattr(optima, "resume", interrupted)
    with pytest.raises(KeyboardInterrupt):
        reduce(CLASS, out=tmp_path)
    assert verify(tmp_path / "own.json").status == "optimal"


def test_a_failed_save_still_prints_the_answer(tmp_path, monkeypatch, capsys):
    def full(*_, **__):
        raise InputError("cannot write: no space left")

    monkeypatch.setattr(folders, "save_improvement", full)
    assert run(["reduce", SPEC, "--out", str(tmp_path)]) == 2
    assert "Least size of the class itself" in capsys.readouterr().out


def test_a_bound_on_a_solvers_word_is_never_shown_as_certified(tmp_path, monkeypatch, capsys):
    reduce(CLASS, theorems=["R3.2"], out=tmp_path)
    for name in ("R3.2-any-binary", "own", "own-count-bits", "own-repeats"):
        result = open_result(tmp_path / f"{name}.json")
        save(replace(result, evidence=Unchecked(result.evidence.refutes, "cpsat")), tmp_path / f"{name}.json")
    assert run(["reduce", SPEC, "--theorem", "R3.2", "--out", str(tmp_path)]) == 0
    assert capsys.readouterr().out.count(", not certified") == 4

    resume = optima.resume
    monkeypatch.setattr(optima, "resume", lambda *given, **more: replace(resume(*given, **more), verified=False))
    assert "an optimal (not certified)" in construct(CLASS, "R3.2").method


def test_one_scheme_serves_every_weaker_kind_and_the_class_itself(tmp_path, monkeypatch):
    solving_only(monkeypatch, lambda result: result.kind == Kind(proper=True))
    report = reduce(CLASS, out=tmp_path)
    plain, proper, majority, _ = report.rows
    assert plain.binary_upper == majority.binary_upper == proper.binary_upper and majority.votes == 1
    assert plain.binary_lower == majority.binary_lower == 0
    assert report.direct.upper == report.direct_count_bits.upper == proper.derived_size
    assert verify(tmp_path / "own.json").upper == proper.derived_size


def test_a_majority_row_takes_the_votes_that_it_needs():
    concepts = load("random:6,5,labels=3")
    free, fixed = (compare(concepts, "R3.5", "majority", votes=votes, time_limit=None) for votes in (None, 3))
    assert (free.binary_lower, free.binary_upper, free.votes, free.verified) == (1, 1, 5, True)
    assert (fixed.binary_lower, fixed.binary_upper, fixed.votes) == (2, 2, 3)
