import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from processes import eventually, gone

from samplecomp.cli.main import run
from samplecomp.experiments.bench import Record, bench
from samplecomp.experiments.jobs import read_journal
from samplecomp.storage.results import verify

pytestmark = pytest.mark.slow

SUITE = """
[[classes]]
class = "warmuth"
name = "=W|5"
kinds = ["labelled", "unlabelled"]
methods = ["auto", "sat", "textbook", "textbook-cadical"]
repeats = 3

[[classes]]
class = "piecewise:2,3"
methods = ["reduce", "textbook"]

[[classes]]
class = "cube:11"
methods = "textbook"
time_limit = 0.1
"""


def test_a_run_its_reports_and_a_contradiction(tmp_path, capsys):
    (tmp_path / "mine.toml").write_text(SUITE)
    out = tmp_path / "out"
    command = ["bench", str(tmp_path / "mine.toml"), "--out", str(out)]
    assert run([*command, "--json"]) == 0
    *warmuth, reduced, refused, stopped = json.loads(capsys.readouterr().out)["records"]
    assert [(found["lower"], found["upper"], found["vc"]) for found in warmuth] == [(2, 2, 2)] * 4 + [(3, 3, 2)] * 4
    assert warmuth[2]["seconds"] == sorted(warmuth[2]["times"])[1]
    assert [verify(out / found["result"]).upper for found in warmuth if found["result"]] == [2, 2, 3, 3]
    assert "R3.2" in {row["theorem"] for row in reduced["reductions"]["rows"]}
    assert refused["status"] == "refused"
    assert (stopped["status"], stopped["lower"], stopped["upper"]) == ("timeout", None, None)
    assert {"samplecomp", "python-sat", "processor"} <= stopped["environment"].keys()

    journal = out / "journal.jsonl"
    assert str(tmp_path) not in journal.read_text()
    assert f'"{socket.gethostname()}"' not in journal.read_text()
    assert "| =W\\|5 | 5 | 10 | 2 | 2 | 3 |" in (out / "report.md").read_text()
    assert '\n"\'=W|5"' in (out / "records.csv").read_text()
    assert (out / "cactus.png").read_bytes().startswith(b"\x89PNG")

    journal.write_text(journal.read_text().replace('"lower":3,"upper":3', '"lower":2,"upper":2', 1))
    assert run(command) == 1
    printed = capsys.readouterr()
    assert "CONTRADICTION: =W|5, unlabelled: sat (seed 0) says the size is at least 3, but auto" in printed.err
    assert "CONTRADICTION" in printed.out
    assert "CONTRADICTION" in (out / "report.tex").read_text()


def test_a_rerun_after_kill_9_keeps_finished_jobs(tmp_path):
    suite, out = tmp_path / "mine.toml", tmp_path / "out"
    text = 'methods = "textbook"\nclasses = ["cube:2", "cube:3", { class = "cube:11", time_limit = 600 }]'
    suite.write_text(text)
    journal = out / "journal.jsonl"
    with subprocess.Popen([sys.executable, "-m", "samplecomp", "bench", suite, "--out", out]) as first:
        try:
            eventually(lambda: journal.exists() and journal.read_text().count("\n") == 3, seconds=300)
            children = psutil.Process(first.pid).children(recursive=True)
        finally:
            first.kill()
    eventually(lambda: all(gone(child.pid) for child in children), seconds=10)
    finished = read_journal(out, Record)[1]

    suite.write_text(text.replace("cube:11", "cube:4"))
    records = bench(suite, out).records
    assert (records[:2], records[2].upper) == (finished, 2)
    assert read_journal(out, Record)[1] == records
    assert bench(suite, out, redo=["crash"]).records == records
    again = bench(suite, out, redo=["textbook"]).records
    assert read_journal(out, Record)[1] == records + again


@pytest.mark.parametrize("blocked", ["report.md", "results"])
def test_a_failed_save_still_prints_the_answer(tmp_path, capsys, blocked):
    (tmp_path / "mine.toml").write_text('classes = ["cube:2"]\nmethods = "sat"')
    (out := tmp_path / "out").mkdir()
    (out / "journal.jsonl").touch()
    (out / blocked).touch() if blocked == "results" else (out / blocked).mkdir()
    assert run(["bench", str(tmp_path / "mine.toml"), "--out", str(out), "--json"]) == 2
    printed = capsys.readouterr()
    assert json.loads(printed.out)["records"][0]["upper"] == 1
    assert blocked in printed.err


def test_a_stored_record_counts_until_its_class_file_changes(tmp_path):
    (out := tmp_path / "out").mkdir()
    shutil.copy(Path(__file__).parent.parent / "experiments" / "stored" / "bench.jsonl", out / "journal.jsonl")
    (stored,) = read_journal(out, Record)[1]
    (tmp_path / "tiny.toml").write_text('methods = "textbook"\nclasses = [{ class = "rows.txt", name = "cube:2" }]')
    (tmp_path / "rows.txt").write_text("00\n01\n10\n11\n")
    assert bench(tmp_path / "tiny.toml", out).records == [stored]
    (tmp_path / "rows.txt").write_text("01\n")
    assert (stored.upper, bench(tmp_path / "tiny.toml", out).records[0].upper) == (1, 0)


def test_bad_input_exits_2_before_any_folder_is_made(tmp_path, capsys):
    assert run(["bench", "smok", "--out", str(tmp_path / "out")]) == 2
    assert "smoke" in capsys.readouterr().err
    assert run(["bench", "smoke", "--out", str(tmp_path / "out"), "--redo", "al"]) == 2
    assert not (tmp_path / "out").exists()
