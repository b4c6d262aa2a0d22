"""`is_maximum` on classes with many more points than their dimension, where it looks for cubes."""

import random
from itertools import combinations

import pytest

from samplecomp import ConceptClass, load
from samplecomp.classes.dimensions.structure import is_maximum


@pytest.mark.parametrize(("spec", "dimension"), [("thresholds:5", 1), ("intervals:8", 2), ("at-most:3,10", 3)])
def test_a_maximum_class_with_a_few_labels_changed(spec, dimension):
    rng, concepts, verdicts = random.Random(spec), load(spec), set()
    assert is_maximum(concepts)
    for _ in range(40):
        table = concepts.table.copy()
        table[rng.randrange(len(table)), rng.sample(range(concepts.n_points), rng.randrange(4))] ^= 1
        changed = ConceptClass(table[rng.sample(range(len(table)), len(table))])
        if changed.n_concepts == concepts.n_concepts:
            larger_sets = map(list, combinations(range(concepts.n_points), dimension + 1))
            shatters = any(len(set(map(bytes, table[:, points]))) == 2 ** len(points) for points in larger_sets)
            assert is_maximum(changed) != shatters
            verdicts.add(shatters)
    assert verdicts == {True, False}
