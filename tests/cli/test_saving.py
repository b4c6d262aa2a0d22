"""A saved result never gets worse, and an answer is never lost."""

import json
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from command_line import command

import samplecomp
from samplecomp import InputError, Kind, Result, load, open_result, save, solve, verify
from samplecomp.cli.saving import stop_gracefully_on_signals
from samplecomp.schemes.constructions.catalogue import CONSTRUCTIONS
from samplecomp.solver import solve as solving


@pytest.fixture
def no_search(monkeypatch):
    """The search finds nothing, as when the time limit passes at once. The test may act in its place."""
    meanwhile = []

    def steps(*_):
        while meanwhile:
            meanwhile.pop()()
        raise samplecomp.OutOfTime

    return lambda: monkeypatch.setattr(solving, "_steps", steps) or meanwhile


def test_resume_keeps_a_closed_form_certified_and_the_asked_size(capsys, tmp_path, no_search):
    cube, path = load("cube:4"), tmp_path / "saved.json"
    scheme = CONSTRUCTIONS["row-number"].build(cube)
    save(verify(Result(cube, scheme.kind, scheme, asked=4)), path)
    no_search()
    document = command(capsys, "resume", path, "--json").document
    assert (document["certified"], document["size"], document["enough"]) == (True, 4, True)
    assert document == json.loads(path.read_text())


def test_resume_goes_on_past_an_asked_size_that_is_decided():
    resumed = samplecomp.resume(solve(load("cube:5"), size=5))
    assert (resumed.status, resumed.upper, resumed.asked, resumed.enough) == ("optimal", 2, 5, True)


def test_a_better_end_that_is_saved_meanwhile_is_kept(capsys, tmp_path, no_search):
    done, path = solve(load("cube:5")), tmp_path / "saved.json"
    save(replace(done, scheme=None), path)
    no_search().append(lambda: save(replace(done, evidence=None), path))
    assert command(capsys, "resume", path).code == 0
    assert (verify(path).lower, verify(path).upper) == (2, 2)


def test_another_result_that_is_saved_meanwhile_stays(capsys, tmp_path, no_search):
    other, path = solve(load("cube:2"), Kind(labelled=False)), tmp_path / "saved.json"
    save(Result(load("cube:3"), Kind()), path)
    no_search().append(lambda: save(other, path))
    assert "other-1-saved.json" in command(capsys, "resume", path).err
    assert open_result(path).concepts.name == "cube:2"
    assert open_result(tmp_path / "other-1-saved.json").concepts.name == "cube:3"


def test_a_short_solve_does_not_undo_a_long_one(capsys, tmp_path, no_search):
    path = tmp_path / "saved.json"
    assert command(capsys, "solve", "cube:5", "--out", path).code == 0
    no_search()
    assert command(capsys, "solve", "cube:5", "--out", path).code == 0
    assert (verify(path).lower, verify(path).upper) == (2, 2)


def test_a_tighter_end_without_a_certificate_goes_beside_a_certified_one(capsys, tmp_path):
    path = tmp_path / "saved.json"
    save(replace(solve(load("warmuth"), Kind(labelled=False), size=1), asked=None), path)
    before = path.read_bytes()
    document = command(
        capsys, "solve", "warmuth", "--unlabelled", "--backend", "cpsat", "--out", path, "--json"
    ).document
    assert (document["lower"], document["upper"], document["certified"]) == (3, 3, False)
    assert (path.read_bytes(), open_result(tmp_path / "other-1-saved.json").lower) == (before, 3)


@pytest.mark.parametrize("obstacle", [samplecomp.TooLargeError, samplecomp.OutOfTime])
def test_a_file_that_cannot_be_checked_here_stays(obstacle, capsys, tmp_path, no_search, monkeypatch):
    def stopped(_):
        raise obstacle

    save(solve(load("cube:5")), path := tmp_path / "saved.json")
    no_search()
    monkeypatch.setattr("samplecomp.storage.improving.verify", stopped)
    assert "other-1-saved.json" in command(capsys, "solve", "cube:5", "--out", path).err
    assert open_result(path).status == "optimal"


def test_a_burst_of_signals_interrupts_once(monkeypatch):
    handlers = []
    monkeypatch.setattr(signal, "getsignal", lambda _: None)
    monkeypatch.setattr(signal, "signal", lambda _, handler: handlers.append(handler))
    stop_gracefully_on_signals()
    with pytest.raises(KeyboardInterrupt):
        handlers[0]()
    assert [handler() for handler in handlers] == [None] * 3


def test_a_proof_that_cannot_be_exported_does_not_cost_the_verdict(capsys, tmp_path):
    save(solve(load("warmuth"), Kind(labelled=False)), path := tmp_path / "saved.json")
    outcome = command(capsys, "verify", path, "--export-proof", tmp_path / "absent" / "proof")
    assert (outcome.code, "Both ends hold" in outcome.out, "cannot write" in outcome.err) == (2, True, True)


def test_a_false_file_lends_nothing(capsys, tmp_path):
    done, path = solve(load("cube:3")), tmp_path / "saved.json"
    save(replace(done, evidence=None, scheme=replace(done.scheme, kept_points=0 * done.scheme.kept_points - 1)), path)
    assert command(capsys, "solve", "cube:3", "--out", path).code == 0
    assert verify(path).upper == 2


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.slow
def test_a_stop_signal_saves_the_best_result(name, tmp_path):
    path = tmp_path / "saved.json"
    arguments = ["solve", "random:300,11,seed=1", "--unlabelled", "--time-limit", "0", "--out", path]
    with subprocess.Popen([sys.executable, "-m", "samplecomp", *arguments], stdout=-1, stderr=-1, text=True) as process:
        next(line for line in process.stderr if "at size" in line)
        process.send_signal(getattr(signal, name))
        assert "Least size" in process.communicate()[0]
    assert process.returncode == 130
    assert 0 < verify(path).lower < verify(path).upper


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["solve", "cube:2"], "Least size"),
        (["construct", "cube:2", "halving"], "Scheme: halving"),
        (["export", "reduce", "cube:2", "--format", "csv"], "R3.2"),
    ],
)
def test_a_failed_save_still_prints_the_answer(arguments, shown, capsys, tmp_path, monkeypatch):
    def disk_full(*_):
        raise InputError("the disk is full")

    monkeypatch.setattr("os.fsync", disk_full)
    outcome = command(capsys, *arguments, "--out", tmp_path / "answer.json")
    assert (outcome.code, shown in outcome.out, "full" in outcome.err) == (2, True, True)


def test_a_full_temporary_folder_costs_only_the_proof(capsys, tmp_path, monkeypatch):
    def full(_):
        raise InputError("the temporary folder is full")

    monkeypatch.setattr("samplecomp.backends.proving.ProvingCadical.require_whole_proof", full)
    outcome = command(capsys, "solve", "warmuth", "--unlabelled", "--out", tmp_path / "saved.json")
    assert (outcome.code, "folder is full" in outcome.err) == (2, True)
    assert (verify(tmp_path / "saved.json").lower, verify(tmp_path / "saved.json").upper) == (2, 3)


def test_a_construction_does_not_undo_a_search(capsys, tmp_path):
    cube, path = load("cube:3"), tmp_path / "saved.json"
    built = samplecomp.construct(cube, "row-number")
    best = solve(cube, built.kind)
    assert best.upper < built.upper
    save(best, path)
    assert command(capsys, "construct", "cube:3", "row-number", "--out", path).code == 0
    assert (verify(path).upper, verify(tmp_path / "other-1-saved.json").upper) == (best.upper, built.upper)
    save(replace(best, scheme=None), path)
    assert command(capsys, "construct", "cube:3", "row-number", "--out", path).code == 0
    assert (verify(path).lower, verify(path).upper) == (best.lower, built.upper)
