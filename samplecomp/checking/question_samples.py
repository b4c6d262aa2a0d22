"""Every sample that a scheme's `encode` may be given, in any kind."""

import math
from collections.abc import Iterator
from itertools import chain, combinations, combinations_with_replacement, product

from samplecomp.core.concept_class import ConceptClass, Sample
from samplecomp.core.kind import Kind
from samplecomp.core.question import label_set
from samplecomp.core.samples import all_samples, count_samples
from samplecomp.runtime.limits import checkpoint


def longest_sample(concepts: ConceptClass, kind: Kind) -> int:
    if kind.loss:
        return kind.max_sample or 0
    per_point = len(label_set(concepts, kind)) if kind.weighs_errors else 1
    return kind.longest_sample(concepts.n_points * per_point)


def every_sample(concepts: ConceptClass, kind: Kind) -> Iterator[Sample]:
    """Each once, after all that lie inside it. Agnostic classification hands `encode` only realizable ones."""
    if not kind.weighs_errors:
        return all_samples(concepts, kind.max_sample)
    lengths = range(longest_sample(concepts, kind) + 1)
    return chain.from_iterable(samples_of_length(concepts, kind, length) for length in lengths)


def samples_of_length(concepts: ConceptClass, kind: Kind, length: int) -> Iterator[Sample]:
    if kind.loss and not length:  # The empty sample has no mean.
        return
    if kind.weighs_errors and kind.agnostic:
        examples = list(product(range(concepts.n_points), label_set(concepts, kind)))
        for sample in (combinations_with_replacement if kind.loss else combinations)(examples, length):
            checkpoint()
            yield sample
        return
    for distinct in all_samples(concepts, length):
        if kind.loss:
            for repeats in combinations_with_replacement(distinct, length - len(distinct)):
                checkpoint()
                yield tuple(sorted(distinct + repeats))
        elif len(distinct) == length:
            yield distinct


def count_every_sample(concepts: ConceptClass, kind: Kind, most: int) -> int | None:
    """How many `every_sample` gives, or None as soon as that is known to pass `most`."""
    if not kind.weighs_errors:
        return count_samples(concepts, most, kind.max_sample)
    longest, n_examples = longest_sample(concepts, kind), concepts.n_points * len(label_set(concepts, kind))
    if not kind.agnostic:
        if count_samples(concepts, most + 1, longest) is None:
            return None
        # k distinct examples can be repeated up to a length of M in C(M, k) ways.
        counts = (math.comb(longest, len(distinct)) for distinct in all_samples(concepts, longest) if distinct)
    elif kind.loss:
        counts = (math.comb(n_examples + length - 1, length) for length in range(1, longest + 1))
    else:
        counts = (math.comb(n_examples, length) for length in range(longest + 1))
    total = 0
    for count in counts:
        if (total := total + count) > most:
            return None
    return total
