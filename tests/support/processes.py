"""Waiting for things that other processes do."""

import time

import psutil


def eventually(condition, seconds=60):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def pids_in(folder):
    """Jobs announce themselves by an empty file named after their process."""
    return [int(path.stem) for path in folder.glob("*.pid")]
