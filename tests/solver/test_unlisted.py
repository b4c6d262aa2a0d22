"""The bounds for unlisted graphical models, run on models small enough to solve."""

import pytest

from samplecomp import Kind, Result, load, solve
from samplecomp.solver.unlisted import narrow_unlisted

KINDS = [
    Kind(),
    Kind(labelled=False),
    Kind(proper=True),
    Kind(stable=True),
    Kind(labelled=False, bits=1),
    Kind(labelled=False, ordered=True),
    Kind(count_bits=True),
    Kind(majority=3),
    Kind(epsilon="1/4"),
    Kind(epsilon="1/2"),
    Kind(agnostic=True),
    Kind(max_sample=1),
    Kind(max_sample=2, labelled=False),
]


@pytest.mark.parametrize("kind", KINDS, ids=str)
@pytest.mark.parametrize("spec", ["ugm:2,2", "ugm:4"])
def test_the_interval_holds_the_least_size(spec, kind):
    concepts = load(spec)
    *_, bounds = narrow_unlisted(Result(concepts, kind))
    exact = solve(concepts, kind, time_limit=None)
    assert exact.certified and bounds.lower <= exact.lower == exact.upper <= bounds.upper
    assert (bounds.lower > 0) == (exact.lower > 0)
