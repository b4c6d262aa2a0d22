import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest
from processes import eventually, gone, pids_in

from samplecomp.experiments.jobs import Job, allow, run_jobs
from samplecomp.runtime.errors import InputError, OutOfTime
from samplecomp.runtime.limits import within


def test_every_way_to_end_is_an_outcome_and_the_next_job_still_runs(capfd):
    def hog():
        return b"x" * (300 << 20), time.sleep(60)

    def extended():
        allow(60)
        time.sleep(0.2)
        print("noise", flush=True)

    jobs = [
        Job("timeout", time.sleep, (60,), time_limit=0.1),
        Job("crash", os._exit, (7,)),
        Job("memory", hog, memory_limit=100 << 20),
        Job("error", int, ("x",)),
        Job("unpicklable", threading.Lock),
        Job("extended", extended, time_limit=0.15),
        Job("done", pow, (2, 5)),
    ]
    outcomes = {outcome.id: outcome for outcome in run_jobs(jobs, workers=2)}
    statuses = [outcomes[job.id].status for job in jobs]
    assert statuses == ["timeout", "crash", "memory", "error", "error", "done", "done"]
    assert outcomes["done"].value == 32
    assert isinstance(outcomes["error"].value, ValueError)
    assert outcomes["crash"].detail == "the worker died with code 7"
    assert [outcomes[name].value for name in ("timeout", "crash", "memory")] == [None] * 3
    assert capfd.readouterr().out == ""


def test_jobs_are_drawn_lazily_and_share_a_warm_worker():
    numbers = itertools.count()
    with closing(run_jobs(Job(number, os.getpid) for number in numbers)) as outcomes:
        (pid,) = {outcome.value for outcome in itertools.islice(outcomes, 5)}
    assert next(numbers) == 5
    assert gone(pid)


def test_a_job_does_not_pay_for_memory_that_an_earlier_one_kept():
    def keep():
        sys.kept = b"x" * (150 << 20)

    jobs = [Job(0, keep), Job(1, abs, (-1,), memory_limit=100 << 20)]
    assert [outcome.status for outcome in run_jobs(jobs)] == ["done", "done"]


def test_an_outer_time_limit_stops_the_run():
    with pytest.raises(OutOfTime), within(0.2):
        list(run_jobs([Job(0, time.sleep, (600,))]))


def test_a_stop_signal_waits_until_the_finished_jobs_are_dealt_with():
    def jobs(interrupt):
        yield from (Job(0, abs, (0,)), Job(1, abs, (1,)), Job(2, time.sleep, (100,)))
        if interrupt:
            all_done()

    def all_done():
        eventually(lambda: sum(thread.name.endswith("(watch)") for thread in threading.enumerate()) == 1)
        signal.raise_signal(signal.SIGINT)

    for while_drawing in (False, True):
        seen = []
        with pytest.raises(KeyboardInterrupt):
            for outcome in run_jobs(jobs(while_drawing), workers=4, defer_signals=True):
                if not while_drawing:
                    all_done()
                seen.append(outcome.id)
        assert sorted(seen) == [0, 1]


def test_a_worker_leaves_stop_signals_to_its_parent():
    jobs = [Job(stop, signal.raise_signal, (stop,)) for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)]
    assert [outcome.status for outcome in run_jobs(jobs)] == ["done"] * 3


def test_bad_requests():
    with pytest.raises(InputError, match="cannot be sent"):
        list(run_jobs([Job(0, print, (threading.Lock(),))]))
    with pytest.raises(InputError, match="number of workers"):
        list(run_jobs([], workers=0))
    with pytest.raises(InputError, match="0 or more"):
        Job(0, print, time_limit=-1)


# No `__main__` guard, a function from the script itself, a job that holds the GIL, and a child of that job.
SCRIPT = """
import os, pathlib, subprocess, sys
from samplecomp.experiments.jobs import Job, run_jobs

def stubborn():
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
    for pid in (os.getpid(), child.pid):
        pathlib.Path(f"{pid}.pid").touch()
    sum(range(10**10))

outcomes = run_jobs([Job(0, stubborn), Job(1, abs, (1,))], workers=2)
next(outcomes)
sys.stdin.read()
"""


@pytest.mark.parametrize("killed", [True, False])
def test_no_worker_outlives_a_script(tmp_path, killed):
    with subprocess.Popen([sys.executable, "-c", SCRIPT], cwd=tmp_path, stdin=subprocess.PIPE) as script:
        eventually(lambda: len(pids_in(tmp_path)) == 2)
        if killed:
            script.kill()
    assert script.returncode == (-9 if killed else 0)
    eventually(lambda: all(map(gone, pids_in(tmp_path))), seconds=10)
