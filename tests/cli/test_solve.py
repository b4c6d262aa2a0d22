import json
import signal
import subprocess
import sys
import time

import psutil
import pytest
from command_line import command
from small_cases import Case, cube, rows_of

from samplecomp import Kind, verify

HOPELESS = ["random:300,11,seed=1", "--unlabelled"]


def written(tmp_path, case):
    document = {"concepts": case.rows} | ({"perturbations": case.perturbations} if case.perturbations else {})
    (tmp_path / "class.json").write_text(json.dumps(document))
    return tmp_path / "class.json"


@pytest.mark.parametrize(
    ("flags", "case"),
    [
        ("", Case(cube(3), Kind())),
        ("--unlabelled", Case(cube(3), Kind(labelled=False))),
        ("--unlabeled --proper", Case(rows_of("000 101 110"), Kind(labelled=False, proper=True))),
        ("--unlabelled --majority 2", Case(rows_of("001 010 111"), Kind(labelled=False, majority=2))),
        ("--stable", Case(rows_of("000 011 101 110"), Kind(stable=True))),
        ("--bits 1", Case(cube(3), Kind(bits=1))),
        ("--count-bits", Case(cube(3), Kind(count_bits=True))),
        ("--unlabelled --ordered", Case(cube(3), Kind(labelled=False, ordered=True))),
        ("--epsilon 0.5", Case(rows_of("00 12 31 23"), Kind(epsilon="1/2"))),
        ("--epsilon 0 --backend sat", Case(rows_of("00 12 31 23"), Kind(epsilon=0))),
        ("--proper", Case([("cat", "*"), ("*", "dog")], Kind(proper=True))),
        ("--unlabelled", Case(cube(3), Kind(labelled=False), [[0, 1, 2]] * 3)),
    ],
)
def test_the_printed_document_satisfies_the_oracle(flags, case, tmp_path, capsys):
    out = tmp_path / "result.json"
    document = command(capsys, "solve", written(tmp_path, case), *flags.split(), "--json", "--out", out).document
    assert (document["status"], document["certified"]) == ("optimal", True)
    assert document["format"] == 1 or document["evidence"]["type"] == "stable-refutation"
    assert document["lower"] == document["upper"] == case.least
    assert case.oracle.fault(document["scheme"]["table"], case.least) is None
    assert json.loads(out.read_text()) == document


def test_impossible(tmp_path, capsys):
    path = written(tmp_path, Case(rows_of("0 1 2"), Kind()))
    document = command(capsys, "solve", path, "--unlabelled", "--size", 7, "--json").document
    assert [document[name] for name in ("lower", "upper", "scheme", "enough")] == [None, None, None, False]
    assert (document["status"], document["certified"]) == ("impossible", True)
    assert "impossible" in command(capsys, "solve", path, "--unlabelled").out.lower()


@pytest.mark.parametrize(("size", "enough"), [(0, False), (1, False), (2, True), (9, True)])
def test_size(size, enough, capsys):
    assert command(capsys, "solve", "warmuth", "--size", size, "--json").document["enough"] is enough


def test_a_bare_infeasible_is_not_certified(tmp_path, capsys):
    path = written(tmp_path, Case(rows_of("000 101 110"), Kind()))
    document = command(capsys, "solve", path, "--unlabelled", "--proper", "--backend", "cpsat", "--json").document
    assert (document["lower"], document["upper"], document["certified"]) == (2, 2, False)


def test_symmetry_and_workers(capsys):
    for flags in (["--symmetry", "1,2,3,4,0"], ["--workers", 2]):
        document = command(capsys, "solve", "warmuth", *flags, "--json").document
        assert (document["lower"], document["upper"]) == (2, 2)


def test_a_time_limit_is_no_error(capsys):
    document = command(capsys, "solve", *HOPELESS, "--time-limit", 0.5, "--json").document
    assert (document["status"], document["certified"]) == ("bounded", True)


def test_resume_goes_on_in_place(tmp_path, capsys):
    out = tmp_path / "result.json"
    assert command(capsys, "solve", "warmuth", "--size", 0, "--json", "--out", out).document["status"] == "bounded"
    assert command(capsys, "resume", out, "--json").document["status"] == "optimal"
    assert verify(out).upper == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("no-such-family:3", "no-such-family"),
        ("warmuth --bits 1 --count-bits", "do not combine"),
        ("warmuth --proper --majority 3", "do not combine"),
        ("warmuth --majority 0", "votes"),
        ("warmuth --bits -1", "bits"),
        ("warmuth --epsilon -1", "epsilon"),
        ("warmuth --epsilon nan", "epsilon"),
        ("warmuth --backend abacus", "abacus"),
        ("warmuth --symmetry 1,0,2,3,4", "does not map"),
        ("warmuth --out missing/folder/result.json", "cannot write"),
        ("piecewise:4,3 --majority 3", "binary"),
        ("cube:60", "cube"),
    ],
)
def test_bad_input_is_one_line(arguments, words, capsys):
    code, out, err = command(capsys, "solve", *arguments.split(), "--json")
    assert (code, out, err.count("\n")) == (2, "", 1) and words in err


@pytest.mark.slow
def test_ctrl_c_saves_and_prints_the_best_so_far(tmp_path):
    out = tmp_path / "result.json"
    arguments = [sys.executable, "-m", "samplecomp", "solve", *HOPELESS, "--json", "--out", out]
    with psutil.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and process.cpu_times().user < 2.5:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        printed, err = process.communicate(timeout=20)
    assert process.returncode == 130 and "Traceback" not in err
    assert json.loads(printed) == json.loads(out.read_text()) and verify(out).status == "bounded"


def test_a_small_class_loads_no_heavy_library():
    script = "import sys; from samplecomp.cli.main import run; run(['solve', 'warmuth']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "samplecomp.solver.solve" in loaded
    assert not {"numba", "ortools", "scipy", "networkx", "matplotlib"} & set(loaded)
