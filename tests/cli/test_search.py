import json
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from processes import eventually

from samplecomp.cli.main import run

pytestmark = pytest.mark.slow

ENDLESS = ["search", "vc <= 7", "--min-points", "7", "--points", "7", "--time-limit", "0", "--json"]
# The command, with every stop signal handled as Ctrl-C is.
COMMAND = """
import signal
from samplecomp.cli.main import main
for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
    signal.signal(number, signal.default_int_handler)
main()
"""


def test_json_and_saved_results(tmp_path, capsys):
    assert run(["search", "labelled >= vc", "--points", "2", "--workers", "2", "--out", str(tmp_path), "--json"]) == 0
    document = json.loads(capsys.readouterr().out)
    (found,) = document["counterexamples"]
    assert (found["concepts"], found["values"]) == ([[0, 0], [0, 1], [1, 0], [1, 1]], {"labelled": 1, "vc": 2})
    assert document["undecided"] == 0
    assert json.loads((tmp_path / "summary.json").read_text()) == document
    assert run(["verify", found["files"][1]]) == 0


@pytest.mark.parametrize("name", ["summary.json", "counterexample-1.json"])
def test_a_failed_save_still_prints_the_answer(tmp_path, capsys, name):
    (tmp_path / "journal.jsonl").touch()
    (tmp_path / name).mkdir()
    assert run(["search", "labelled >= vc", "--points", "2", "--out", str(tmp_path)]) == 2
    printed = capsys.readouterr()
    assert "vc = 2, labelled = 1" in printed.out
    assert "cannot write" in printed.err


def test_a_typo_gets_the_names(capsys):
    assert run(["search", "unlabelled <= cv", "--points", "3"]) == 2
    assert "recursive_teaching" in capsys.readouterr().err


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_stopped_search_keeps_its_work(tmp_path, capsys, stop):
    journal, command = tmp_path / "journal.jsonl", [*ENDLESS, "--out", str(tmp_path)]
    with subprocess.Popen([sys.executable, "-c", COMMAND, *command], stdout=subprocess.PIPE) as process:
        try:
            eventually(lambda: journal.exists() and journal.read_bytes().count(b"\n") > 1)
        finally:
            for each in [process, *psutil.Process(process.pid).children()]:  # As a batch system does.
                with suppress(psutil.NoSuchProcess):
                    each.send_signal(stop)
        printed = process.communicate()[0]
    assert run([*command, "--time-limit", "0.001"]) == 0
    resumed = json.loads(capsys.readouterr().out)
    assert (resumed["classes"] > 0, resumed["exhausted"], resumed["stopped"]) == (True, False, "time limit")
    if stop != signal.SIGKILL:
        assert (process.returncode, json.loads(printed)["stopped"]) == (130, "interrupted")
