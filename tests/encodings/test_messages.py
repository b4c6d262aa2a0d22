"""The list of messages is written in batches."""

import numpy as np
import pytest

from samplecomp import TooLargeError, load
from samplecomp.encodings import messages
from samplecomp.encodings.messages import Messages
from samplecomp.runtime import limits


def test_the_batches_do_not_change_the_list(monkeypatch):
    table, slots = load("random:9,5,labels=3").table, np.array([1, 2, 1, 3])
    whole = Messages(table, 3, True, slots)
    monkeypatch.setattr(messages, "_CELLS_PER_CALL", 20)
    batched = Messages(table, 3, True, slots)
    for name in ("kept", "child", "first", "set_of"):
        assert np.array_equal(getattr(whole, name), getattr(batched, name))


def test_too_long_a_list_is_refused_early(monkeypatch):
    monkeypatch.setattr(limits, "memory_limit", lambda: 64 << 20)
    monkeypatch.setattr(messages, "_CELLS_PER_CALL", 10_000)
    with pytest.raises(TooLargeError, match=r"^\d{2,3},\d{3} messages or more"):  # Of over a million.
        Messages(np.zeros((1, 100), np.int8), 1, False, np.array([1, 1, 1, 8]))
