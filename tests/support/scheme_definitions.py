"""Samples, small classes and a check of a scheme, all by brute force from the definitions."""

import random
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from samplecomp.core.concept_class import ConceptClass

SETTINGS = ["binary", "multiclass", "partial", "regression", "robust", "partial multiclass", "robust multiclass"]


def small_class(setting, seed, most_points=4, most_rows=9):
    rng = random.Random(f"{setting} {seed}")
    n = rng.randint(1, most_points)
    labels = [0, 1, "two"] if "multiclass" in setting else [0, 1]
    if setting == "regression":
        labels = [Fraction(i, 4) for i in range(5)]
    if "partial" in setting:
        labels.append("*")
    rows = [[rng.choice(labels) for _ in range(n)] for _ in range(rng.randint(1, most_rows))]
    rows[0][0] = 0
    perturbations = [{x, rng.randrange(n)} for x in range(n)] if "robust" in setting else None
    return ConceptClass.from_rows(rows, perturbations=perturbations)


def around(concepts, x):
    return concepts.perturbations[x] if concepts.perturbations else (x,)


def subsets(items):
    return (subset for size in range(len(items) + 1) for subset in combinations(items, size))


def samples_of(concepts):
    samples = set()
    for row in concepts.rows():
        offered = [(x, y) for x, y in enumerate(row) if y != "*" and all(row[z] == y for z in around(concepts, x))]
        samples.update(subsets(offered))
    return samples


def is_right(scheme, predictor, x, y):
    if scheme.kind.epsilon is not None:
        return predictor[x] != "*" and abs(predictor[x] - y) <= scheme.kind.epsilon
    return all(predictor[z] == y for z in around(scheme.concepts, x))


def is_vote(concepts, predictor, most):
    low, high = concepts.labels
    panels = (panel for n in range(1, most + 1) for panel in combinations_with_replacement(concepts.rows(), n))
    columns = (zip(*panel, strict=True) for panel in panels)
    return any(predictor == tuple(high if 2 * c.count(high) > len(c) else low for c in votes) for votes in columns)


def check(scheme):
    """Assert all that the scheme's kind and size claim. Returns the message of each sample."""
    concepts, kind = scheme.concepts, scheme.kind
    sent = {sample: scheme.encode(sample) for sample in samples_of(concepts)}
    predictors = {message: scheme.reconstruct(message) for message in set(sent.values())}
    for (kept, bits), predictor in predictors.items():
        points = [item[0] if kind.labelled else item for item in kept]
        assert len(set(points)) == len(points) and (kind.ordered or points == sorted(points))
        assert set(bits) <= {"0", "1"} and (kind.count_bits or len(bits) == kind.bits)
        assert len(kept) + (len(bits) if kind.count_bits else 0) <= scheme.size
        assert predictor in concepts.rows() if kind.proper else "*" not in predictor
        assert not kind.majority or is_vote(concepts, predictor, kind.majority)
    for sample, message in sent.items():
        kept = [(x, y) for x, y in sample if ((x, y) if kind.labelled else x) in message.kept]
        assert len(kept) == len(message.kept)
        assert all(is_right(scheme, predictors[message], x, y) for x, y in sample)
        if kind.stable:
            assert all(sent[between] == message for between in subsets(sample) if set(kept) <= set(between))
    return sent
