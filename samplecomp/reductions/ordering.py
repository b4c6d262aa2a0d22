"""A table with triggers for a stable scheme that is only a black box. It checks nothing.

A stable scheme sends just the messages of the samples that it keeps whole, and those are small. They become the
triggers. One may take its turn once each example that its predictor gets wrong would complete an earlier one.
"""

from dataclasses import replace
from itertools import combinations, islice

import numpy as np

from samplecomp.checking.kernels.ranges import extensions
from samplecomp.core.example_index import sorted_index
from samplecomp.core.question import Question
from samplecomp.core.samples import all_samples
from samplecomp.core.scheme import Message, Scheme
from samplecomp.core.table import Row, TableScheme, Triggers
from samplecomp.runtime.bitsets import pack, unpack_words
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import checkpoint, require_memory
from samplecomp.schemes.triggered import examples_of

SmallSet = tuple[int, ...]


def table_with_triggers(scheme: Scheme, most_samples: int) -> TableScheme | None:
    """A stable table with this scheme's decoder, or None if its kept sets have no such order."""
    concepts = scheme.concepts
    small = list(islice(all_samples(concepts, scheme.size), most_samples + 1))
    if len(small) > most_samples:
        raise TooLargeError(f"the scheme may send over {most_samples:,} messages, too many to decode each")
    kept_whole, row_of_set = [], []
    numbers: dict[Message, int] = {}
    for sample in small:
        checkpoint()
        kept, bits = scheme.encode(sample)
        if len(kept) == len(sample):
            kept_whole.append(sample)
            row_of_set.append(numbers.setdefault(Message(tuple(kept), bits), len(numbers)))
    rows = np.array(row_of_set)
    table = TableScheme.from_rows(concepts, scheme.kind, (Row(each, scheme.decode(each)) for each in numbers))

    index = sorted_index(concepts.example_table, len(concepts.labels))
    sets = [tuple(int(index.number[x, concepts.label_index[y]]) for x, y in sample) for sample in kept_whole]
    padded = np.array([[*each, *[-1] * (scheme.size - len(each))] for each in sets], np.int32)
    require_memory(16 * len(sets) * len(index), "the mistakes of each message")
    question = Question(concepts, scheme.kind)
    right = question.is_right(table.predicts[rows], question.labels_near(table.values), index.points, index.labels)
    order = _order(sets, pack(unpack_words(extensions(index, padded), len(index)) & ~right))
    if order is None:
        return None
    return replace(table, triggers=Triggers(rows[order], *examples_of(index, padded[order])))


def _order(sets: list[SmallSet], mistakes: list[int]) -> list[int] | None:
    """`completing[rest]` has the examples that turn `rest` into a set that is already placed."""
    order: list[int] = []
    completing: dict[SmallSet, int] = {}
    waiting = sorted(range(len(sets)), key=lambda number: -len(sets[number]))
    while waiting:
        unplaced = []
        for number in waiting:
            checkpoint()
            own, left = sets[number], mistakes[number]
            for size in range(len(own) + 1):
                for part in combinations(own, size):
                    left &= ~completing.get(part, 0)
            if left:
                unplaced.append(number)
                continue
            order.append(number)
            if not own:
                return order
            for place, example in enumerate(own):
                rest = own[:place] + own[place + 1 :]
                completing[rest] = completing.get(rest, 0) | 1 << example
        if len(unplaced) == len(waiting):
            break
        waiting = unplaced
    return None
