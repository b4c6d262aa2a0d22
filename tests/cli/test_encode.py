from dataclasses import replace

import pytest
from command_line import command
from pysat.formula import CNF
from pysat.solvers import Solver
from small_cases import Case, cube

from samplecomp import Kind, construct, load, save, solve, verify
from samplecomp.storage.improving import save_improvement

QUESTION = ["cube:3", "--stable", "--size", 2]


@pytest.fixture
def model(tmp_path, capsys):
    assert command(capsys, "encode", *QUESTION, "--out", tmp_path / "cube.cnf").code == 0
    with Solver(bootstrap_with=CNF(from_file=str(tmp_path / "cube.cnf")).clauses) as solver:
        assert solver.solve()
        (tmp_path / "model.txt").write_text(f"s SATISFIABLE\nv {' '.join(map(str, solver.get_model()))} 0\n")
    return tmp_path / "model.txt"


@pytest.mark.parametrize("suffix", ["cnf", "opb", "lp", "mps", "CNF"])
def test_encode_counts_what_it_wrote(suffix, tmp_path, capsys):
    out = tmp_path / f"cube.{suffix}"
    document = command(capsys, "encode", *QUESTION, "--out", out, "--json").document
    assert (document["samples"], document["messages"]) == (27, 1 + 6 + 12)
    assert "stable labelled, size 2" in out.read_text()


def test_a_model_comes_back_as_a_verified_scheme(model, tmp_path, capsys):
    document = command(capsys, "decode", *QUESTION, model, "--json", "--out", tmp_path / "result.json").document
    assert Case(cube(3), Kind(stable=True)).oracle.fault(document["scheme"]["table"], 2) is None
    assert verify(tmp_path / "result.json").upper == 2


def test_a_decoded_scheme_joins_a_saved_bound_and_spares_a_better_scheme(model, tmp_path, capsys):
    path, best = tmp_path / "result.json", solve(load("cube:3"), Kind(stable=True))
    save(replace(best, scheme=None), path)
    assert command(capsys, "decode", *QUESTION, model, "--out", path).code == 0
    assert (verify(path).lower, verify(path).upper) == (2, 2)
    larger = construct(best.concepts, "halving")
    assert save_improvement(larger, path, None, keep_scheme=True)[1].name == "other-1-result.json"
    assert (verify(path).upper, verify(tmp_path / "other-1-result.json").upper) == (2, 3)


@pytest.mark.parametrize("other", ["cube:3 --stable --size 1", "cube:3 --unlabelled --size 2", "warmuth --size 1"])
def test_a_model_of_another_question_is_rejected(other, model, capsys):
    code, out, err = command(capsys, "decode", *other.split(), model)
    assert (code, out, err.count("\n")) == (1, "", 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("encode warmuth --size 1 --out out.txt", ".cnf"),
        ("encode warmuth --size 1 --out missing/out.cnf", "cannot write"),
        ("encode thresholds:40 --size 1 --out out.cnf", "samples"),
        ("decode warmuth missing.txt --size 1", "missing.txt"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(arguments, words, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, out, err = command(capsys, *arguments.split())
    assert (code, out, err.count("\n")) == (2, "", 1) and words in err
    assert not list(tmp_path.iterdir())
