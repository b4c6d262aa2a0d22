"""Whatever is wrong with the cache, a kernel still runs."""

import errno

import numba
import pytest
from numba.core.caching import IndexDataCacheFile

from samplecomp.runtime.jit import Kernel


def double(number):
    return 2 * number


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))


def came_from_the_cache():
    kernel = Kernel(double)
    assert kernel(21) == 42
    return bool(kernel._compiled.stats.cache_hits)


def one_bit_flipped(content):
    place = len(content) // 4
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda content: b"", lambda content: content[:-20], one_bit_flipped])
def test_a_damaged_file_costs_one_recompile(ending, damage, tmp_path):
    assert not came_from_the_cache()
    (path,) = tmp_path.rglob(f"*.{ending}")
    path.write_bytes(damage(path.read_bytes()))
    assert [came_from_the_cache(), came_from_the_cache()] == [False, True]


@pytest.mark.parametrize("damaged", [False, True])
def test_a_full_disk(damaged, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    if damaged:
        came_from_the_cache()
        next(tmp_path.rglob("*.nbi")).write_bytes(b"")
    monkeypatch.setattr(IndexDataCacheFile, "_open_for_write", full)
    assert not came_from_the_cache()
    assert Kernel(double)(0.25) == 0.5
