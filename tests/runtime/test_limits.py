import math
import time
from functools import partial

import pytest

from samplecomp import InputError, OutOfTime, TooLargeError
from samplecomp.runtime import limits


@pytest.mark.parametrize("inner", [None, 0, 1000])
def test_an_inner_limit_never_extends_an_outer_one(inner):
    with limits.within(0.001), limits.within(inner):
        time.sleep(0.002)
        assert limits.seconds_left() == 0
        with pytest.raises(OutOfTime):
            limits.checkpoint()
        with limits.overtime(1000):
            limits.checkpoint()
    assert limits.seconds_left() == math.inf


@pytest.mark.parametrize("seconds", [-1, math.nan])
def test_a_senseless_limit(seconds):
    with pytest.raises(InputError), limits.within(seconds):
        pass


def test_progress_reaches_the_listener_only_while_it_listens():
    lines = []
    with limits.reporting(lines.append), limits.reporting(None):
        limits.progress("inside")
    limits.progress("outside")
    assert lines == ["inside"]


@pytest.mark.parametrize("needed", [2**50, 10**400])
def test_a_huge_allocation_is_refused_by_name(needed):
    limits.require_memory(1000, "a small table")
    with pytest.raises(TooLargeError, match="a huge table would need"):
        limits.require_memory(needed, "a huge table")


UNLIMITED = "9223372036854771712"


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"memory.max": "3000"}),
        ("0::/job/step/task", {"job/memory.max": "3000", "job/step/task/memory.max": "max", "other/memory.max": "1"}),
        ("0::/job/step", {"job/memory.max": "9000", "job/step/memory.max": "3000"}),
        (
            "5:cpu,cpuacct:/\n4:memory:/job/task\n0::/",
            {"memory/job/memory.limit_in_bytes": "3000", "memory/job/task/memory.limit_in_bytes": UNLIMITED},
        ),
        ("4:memory:/docker/a:b", {"memory/memory.limit_in_bytes": "3000"}),
    ],
    ids=["container", "job", "step", "version 1 job", "version 1 container"],
)
def test_the_tightest_cgroup_sets_the_memory_limit(membership, files, tmp_path, monkeypatch):
    tree = {"proc/self/cgroup": membership} | {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in tree.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(limits, "cgroup_limits", partial(limits.cgroup_limits, tmp_path))
    assert limits.memory_limit.__wrapped__() == 1000


def test_a_system_without_cgroups(tmp_path):
    assert list(limits.cgroup_limits(tmp_path)) == []
