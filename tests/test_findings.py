"""The results behind the values that docs/least-sizes.md reports as new."""

from pathlib import Path

import pytest

import samplecomp

FOLDER = Path(__file__).parent.parent / "benchmarks" / "results"
SIZES = {
    "at-most-3-of-9-labelled": 2,
    "chen-cheng-tang-labelled": 2,
    "chen-cheng-tang-unlabelled": 4,
    "cube-9-labelled": 3,
    "cube-10-labelled": 3,
    "cube-13-labelled": 4,
    "cube-14-labelled": 4,
    "cube-17-labelled": 5,
    "cube-18-labelled": 5,
    "halfplanes-12-labelled": 2,
    "maximal-vc3-10-labelled": 2,
    "random-60-of-10-labelled": 2,
    "two-intervals-7-labelled": 2,
    "ugm-2x2x4-labelled": 3,
    "warmuth-squared-labelled": 2,
    "warmuth-squared-unlabelled": 4,
}


@pytest.mark.parametrize("name", SIZES)
@pytest.mark.slow
def test_a_committed_result_verifies(name):
    result = samplecomp.verify(FOLDER / f"{name}.json.gz")
    assert (result.lower, result.upper, result.certified) == (SIZES[name], SIZES[name], True)
    assert name.endswith(f"-{result.kind}")
