"""Every realizable sample of a class, in any setting."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from samplecomp.core.concept_class import ConceptClass, Sample
from samplecomp.core.example_index import label_columns
from samplecomp.runtime.limits import checkpoint


def all_samples(concepts: ConceptClass, most_examples: int | None = None) -> Iterator[Sample]:
    """Each sample once, after all that lie inside it; only those of at most `most_examples` examples if that is given.

    >>> list(all_samples(ConceptClass.from_rows(["00", "1*"])))
    [(), ((1, 0),), ((0, 1),), ((0, 0),), ((0, 0), (1, 0))]
    """
    columns = label_columns(concepts.example_table, len(concepts.labels))
    examples = [[((x, concepts.labels[y]), rows) for y, rows in column.items()] for x, column in enumerate(columns)]
    waiting: list[tuple[Sample, int]] = [((), -1)]
    while waiting:
        checkpoint()
        sample, consistent = waiting.pop()
        yield sample
        if len(sample) != most_examples:
            for column in examples[sample[-1][0] + 1 if sample else 0 :]:
                waiting += [((*sample, example), left) for example, rows in column if (left := consistent & rows)]


def count_samples(concepts: ConceptClass, most: int, most_examples: int | None = None) -> int | None:
    """The number of samples, or None as soon as it is known to pass `most`.

    >>> count_samples(ConceptClass.from_rows(["00", "01", "10", "11"]), 100)
    9
    """
    longest = int((concepts.example_table >= 0).sum(axis=1).max())
    if most_examples is not None and most_examples < longest:
        if math.comb(longest, min(most_examples, longest // 2)) > most:
            return None
        total = sum(1 for _ in islice(all_samples(concepts, most_examples), most + 1))
        return total if total <= most else None
    if 1 << longest > most:
        return None
    # Samples that leave the same concepts consistent extend in the same ways, so they are counted together.
    ways = Counter({(1 << concepts.n_concepts) - 1: 1})
    total = 1
    for column in label_columns(concepts.example_table, len(concepts.labels)):
        for consistent, count in list(ways.items()):
            checkpoint()
            for rows in column.values():
                if left := consistent & rows:
                    ways[left] += count
                    total += count
            if total > most:
                return None
    return total
