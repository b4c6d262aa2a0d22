import itertools
import random
import zlib

import numpy as np
import pytest

from samplecomp import ConceptClass, Kind, VerificationError, load, solve, verify
from samplecomp.checking.bounds import verify_evidence
from samplecomp.core.evidence import WeightTable
from samplecomp.encodings.slots import count_slots


def evidence(size, weights, servable):
    return WeightTable(size, zlib.compress(weights.astype("<u2").tobytes()), int(weights.sum()), servable)


def servable_by_definition(weights, kind, size):
    samples = [{x: i - 1 for x, i in enumerate(cell) if i} for cell in np.argwhere(weights).tolist()]
    loads = {}
    for sample, weight in zip(samples, weights[weights > 0].tolist(), strict=True):
        for predictor in itertools.product(range(weights.shape[0] - 1), repeat=weights.ndim):
            if all(predictor[x] == y for x, y in sample.items()):
                for count in range(size + 1):
                    for kept in itertools.combinations(sample.items() if kind.labelled else sample, count):
                        loads.setdefault(kept, {}).setdefault(predictor, 0)
                        loads[kept][predictor] += weight
    return sum(count_slots(kind, len(kept), size) * max(load.values()) for kept, load in loads.items())


@pytest.mark.parametrize("seed", range(40))
def test_the_transform_counts_as_the_definition_does(seed):
    rng = random.Random(seed)
    labels, size, kind = rng.choice(["01", "012"]), rng.randrange(3), Kind(rng.random() < 0.5, bits=rng.randrange(2))
    concepts = ConceptClass.from_rows(itertools.product(labels, repeat=3))
    weights = np.random.default_rng(seed).integers(4, size=(len(labels) + 1,) * 3) ** 3
    servable = servable_by_definition(weights, kind, size)
    with pytest.raises(VerificationError, match=f"can serve weight {servable}, not"):
        verify_evidence(concepts, kind, evidence(size, weights, servable - 1))
    if servable < weights.sum():
        verify_evidence(concepts, kind, evidence(size, weights, servable))
    else:
        with pytest.raises(VerificationError, match="may serve all"):
            verify_evidence(concepts, kind, evidence(size, weights, servable))


def test_only_samples_of_the_class_may_have_weight():
    with pytest.raises(VerificationError, match="no concept gets right"):
        verify_evidence(ConceptClass.from_rows(["0"]), Kind(), evidence(0, np.array([0, 1, 1]), 1))


@pytest.mark.parametrize(("spec", "kind"), [("cube:1", Kind(epsilon="1/2")), ("robust(cube:1, line:1)", Kind())])
def test_other_settings_are_refused(spec, kind):
    with pytest.raises(VerificationError, match="does not apply"):
        verify_evidence(load(spec), kind, evidence(0, np.array([0, 1, 1]), 1))


def test_it_settles_a_class_that_counting_leaves_open():
    result = verify(solve(load("random:130,10,seed=1"), time_limit=None))
    assert (result.lower, result.upper, type(result.evidence)) == (3, 3, WeightTable)
