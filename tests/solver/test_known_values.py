"""Every core row of the known values, as listed and in disguise."""

import numpy as np
import pytest
from known_values import KNOWN_VALUES

from samplecomp import ConceptClass, load, solve


def disguised(concepts):
    """The class with its points permuted, some labels flipped and its rows shuffled."""
    rng = np.random.default_rng(concepts.n_concepts)
    table = concepts.table[:, rng.permutation(concepts.n_points)] ^ rng.integers(0, 2, concepts.n_points)
    return ConceptClass(rng.permutation(table))


@pytest.mark.parametrize("known", [row for row in KNOWN_VALUES if row.stage == "core"], ids=str)
def test_core_rows(known):
    concepts = load(known.spec)
    for version in (concepts, disguised(concepts)):
        result = solve(version, known.kind, time_limit=300)
        assert (result.status, result.lower, result.certified) == ("optimal", known.size, True)
