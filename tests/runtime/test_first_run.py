"""A first compile does not use up a short time limit, and progress comes sparingly."""

import threading

from samplecomp.runtime import jit, limits


def test_a_short_time_limit_is_not_spent_waiting_for_the_compiler(monkeypatch):
    finished = threading.Event()

    def slow_compile(function, args):
        finished.wait()
        return lambda: "compiled"

    monkeypatch.setattr(jit, "_compile", slow_compile)
    monkeypatch.setattr(jit, "_CACHE_SECONDS", 0.01)
    kernel = jit.Kernel(lambda: "interpreted")
    try:
        with limits.within(5):
            assert kernel.sized(1_000_000)() == "interpreted"
    finally:
        finished.set()
    with limits.within(60):
        assert kernel.sized(1_000_000)() == "compiled"


def test_progress_comes_once_a_second(monkeypatch):
    lines, ticks = [], iter(range(10**6))
    monkeypatch.setattr(limits.time, "monotonic", lambda: next(ticks) / 100)
    with limits.reporting(lines.append):
        for number in range(350):
            limits.progress(str(number))
    monkeypatch.undo()
    assert len(lines) == 4 and lines[0] == "0"
