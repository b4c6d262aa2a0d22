"""Tables with triggers: rebuilding their rows, and doing without the triggers where samples are few."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import chain
from operator import or_

import numpy as np

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.example_index import ExampleIndex, slices
from samplecomp.core.table import Served, TableScheme, Triggers
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import members, pack, unpack
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import checkpoint, require_memory

_LONGEST_LISTED_SAMPLE = 16
_MOST_LISTED_TRIGGERS = 5_000
_MOST_SERVED_PER_ROW = 5_000
_CELLS_PER_CHUNK = 1 << 17


def needs_triggers(concepts: ConceptClass) -> bool:
    """Whether some concept has too many samples for the checker to go through them quickly."""
    return int((concepts.example_table >= 0).sum(axis=1).max()) > _LONGEST_LISTED_SAMPLE


def with_rows_by_trigger(scheme: TableScheme, triggers: Triggers, points: Array) -> TableScheme:
    """The table in which trigger i keeps `points[i]`, with its own labels there, and predicts as its row does."""
    labels = None
    if scheme.kept_labels is not None:
        matches = (points[:, :, None] == triggers.points[:, None, :]) & (points[:, :, None] >= 0)
        labels = np.where(matches, triggers.labels[:, None, :], -1).max(axis=2, initial=-1)
    keys = np.column_stack([triggers.rows, points] if labels is None else [triggers.rows, points, labels])
    _, firsts, renamed = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    rows = triggers.rows[firsts]
    return replace(
        scheme,
        kept_points=points[firsts],
        kept_labels=None if labels is None else labels[firsts],
        bits=[scheme.bits[row] for row in rows.tolist()],
        predicts=scheme.predicts[rows],
        triggers=triggers._replace(rows=renamed.ravel()),
    )


def plainest(scheme: TableScheme) -> TableScheme:
    """The same scheme without triggers, if the samples are few. Its stable rows then list what they serve."""
    if scheme.triggers is not None and not needs_triggers(scheme.concepts):
        with suppress(TooLargeError):
            return without_triggers(scheme)
    return scheme


def without_triggers(scheme: TableScheme) -> TableScheme:
    if scheme.triggers is None or not scheme.kind.stable:
        return replace(scheme, triggers=None)
    return replace(scheme, triggers=None, served=_served(scheme.concepts, scheme.triggers, scheme.kind.max_sample))


def _served(concepts: ConceptClass, triggers: Triggers, most_examples: int | None) -> Served:
    """Sets of examples are bit masks here."""
    if len(triggers.rows) > _MOST_LISTED_TRIGGERS:
        raise TooLargeError(f"the scheme has over {_MOST_LISTED_TRIGGERS:,} triggers, too many to list their samples")
    index = ExampleIndex(concepts.example_table, len(concepts.labels))
    offers = offered_masks(concepts, index)
    numbers = index.number[triggers.points, triggers.labels].tolist()
    sets = [sum(1 << example for example in examples if example >= 0) for examples in numbers]
    per_trigger = []
    for place, trigger in enumerate(sets):
        around = [offer for offer in offers if not trigger & ~offer]
        is_full = trigger.bit_count() == most_examples
        per_trigger.append(avoiding(sets[:place], trigger, [trigger] if is_full and around else around))
    return as_served(index, triggers.rows.tolist(), per_trigger)


def offered_masks(concepts: ConceptClass, index: ExampleIndex) -> list[int]:
    """For each concept, the examples that it offers, as a bit mask."""
    chunks = slices(concepts.n_concepts, _CELLS_PER_CHUNK // max(len(index), 1))
    return [mask for some in chunks for mask in pack(concepts.example_table[some, index.points] == index.labels)]


def as_served(index: ExampleIndex, rows: Sequence[int], masks: list[list[int]]) -> Served:
    """Row `rows[i]` serves the samples `masks[i]`, which are bit masks of examples."""
    owners = np.repeat(rows, list(map(len, masks)))
    require_memory(len(owners) * index.n_points * 4, "the samples that each row serves")
    samples = np.full((len(owners), index.n_points), -1, np.int32)
    for sample, examples in zip(samples, chain.from_iterable(masks), strict=True):
        checkpoint()
        held = unpack(examples, len(index))
        sample[index.points[held]] = index.labels[held]
    return Served(owners, samples)


def examples_of(index: ExampleIndex, numbers: Array) -> tuple[Array, Array]:
    """The points and the label indices of these examples. The padding -1 stays."""
    points, labels = (np.append(part, -1).astype(np.int32)[numbers] for part in (index.points, index.labels))
    return points, labels


def avoiding(earlier: list[int], kept: int, samples: list[int]) -> list[int]:
    """The maximal parts of `samples` that hold `kept` and none of the `earlier` sets. All are bit masks."""
    outside = ~reduce(or_, samples, 0)
    rests = {each & ~kept for each in earlier if not each & outside}
    if 0 in rests:
        return []
    forbidden = sum(rest for rest in rests if rest.bit_count() == 1)
    samples = maximal_sets(sample & ~forbidden for sample in samples)
    for avoided in sorted((rest for rest in rests if not rest & forbidden), key=int.bit_count):
        if holding := [sample for sample in samples if not avoided & ~sample]:
            cut = [sample ^ 1 << example for sample in holding for example in members(avoided)]
            samples = maximal_sets([*(sample for sample in samples if avoided & ~sample), *cut])
            if len(samples) > _MOST_SERVED_PER_ROW:
                raise TooLargeError(f"a message would list over {_MOST_SERVED_PER_ROW:,} samples that it serves")
    return samples


def maximal_sets(sets: Iterable[int]) -> list[int]:
    left, maximal = sorted(set(sets), key=int.bit_count), []
    while left:
        checkpoint()
        maximal.append(left.pop())
        outside = ~maximal[-1]
        left = [other for other in left if other & outside]
    return maximal
