"""From the sample that a user gives to the one that `encode` gets. `verify` needs none, so it does not load this."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from samplecomp.core.concept_class import ConceptClass, Example, Sample, SampleLike
from samplecomp.core.kind import Kind
from samplecomp.core.labels import UNDEFINED
from samplecomp.core.losses import checked_sample
from samplecomp.runtime.errors import InputError


def sample_to_encode(concepts: ConceptClass, kind: Kind, sample: SampleLike) -> Sample:
    if kind.weighs_errors:
        return checked_sample(concepts, kind, sample)
    examples, most = concepts.examples(sample), kind.max_sample
    if most is not None and len(set(examples)) > most:
        raise InputError(f"the sample has {len(set(examples))} examples, and this scheme is for at most {most}")
    return best_part(concepts, examples) if kind.agnostic else concepts.sample(examples)


def best_part(concepts: ConceptClass, examples: Sequence[Example]) -> Sample:
    """The examples that the best concept gets right. A predictor that does so too loses no more than any concept.

    >>> best_part(ConceptClass.from_rows(["00", "11"]), [(0, 0), (1, 1), (1, 1)])
    ((1, 1),)
    """
    if any(label == UNDEFINED for _, label in examples):
        raise InputError(f"{UNDEFINED} is not a label")
    n_right = np.zeros(concepts.n_concepts, np.int64)
    for (x, label), count in Counter(examples).items():
        n_right += count * (concepts.example_table[:, x] == concepts.label_index.get(label, -2))
    best = concepts.example_table[n_right.argmax()].tolist()
    right = {x for x, label in examples if best[x] == concepts.label_index.get(label)}
    return tuple((x, concepts.labels[best[x]]) for x in sorted(right))
