"""From the messages of the core's samples to the table of a stable scheme for the whole class."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from samplecomp.core.table import Served, TableScheme
from samplecomp.encodings.decoding import to_values
from samplecomp.encodings.slots import at_places, spell_rows
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import members, pack, pack_words, unpack
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import checkpoint
from samplecomp.schemes.convert import as_kind
from samplecomp.schemes.triggered import avoiding, plainest
from samplecomp.solver.stable.core import Core

_MOST_PEELED_SETS = 10_000

_Message = tuple[tuple[int, ...], int]
"""The kept examples, or their points when unlabelled, and a slot."""


class Use(NamedTuple):
    """The samples between `kept` and one of the `tops` send `kept` in this slot. Sets of examples are bit masks."""

    kept: int
    slot: int
    tops: list[int]


def as_mask(examples: Iterable[int]) -> int:
    return sum(1 << example for example in examples)


def stable_table(core: Core, uses: Iterable[Use]) -> TableScheme:
    examples, problem = core.examples, core.examples.problem
    if core.peeling is not None and core.peeling.complete:
        table = as_kind(core.peeling.scheme(), problem.kind)
        assert table is not None
        return plainest(table)
    if len(core.peeled) > _MOST_PEELED_SETS:
        raise TooLargeError(f"over {_MOST_PEELED_SETS:,} peeled sets would have to list the samples that they serve")
    served: dict[_Message, list[int]] = {}
    for kept, slot, samples in _in_whole_class(core, uses):
        shown = tuple(members(kept))
        if not problem.kind.labelled:
            shown = tuple(int(examples.points[example]) for example in shown)
        served.setdefault((shown, slot), []).extend(samples)
    return _table(core, served)


def _in_whole_class(core: Core, uses: Iterable[Use]) -> Iterator[Use]:
    """The uses of the peeled sets and then those of the core, each with its maximal samples as its tops."""
    examples = core.examples
    concepts = pack(examples.problem.maximal[:, examples.points] == examples.digits)
    peeled, uncontested = list(map(as_mask, core.peeled)), pack(core.uncontested[None])[0]

    def holding(kept: int) -> list[int]:
        checkpoint()
        return [concept for concept in concepts if not kept & ~concept]

    for place, kept in enumerate(peeled):
        yield Use(kept, 0, avoiding(peeled[:place], kept, holding(kept)))
    for kept, slot, tops in uses:
        samples = [(top | uncontested) & concept for concept in holding(kept) for top in tops]
        yield Use(kept, slot, avoiding(peeled, kept, samples))


def _table(core: Core, served: dict[_Message, list[int]]) -> TableScheme:
    examples, problem, kind = core.examples, core.examples.problem, core.examples.problem.kind
    kept = np.full((len(served), max(len(shown) for shown, _ in served)), -1, np.int32)
    needed, samples = [], []
    for row, ((shown, _), masks) in enumerate(served.items()):
        checkpoint()
        kept[row, : len(shown)] = shown
        flags = np.array([unpack(mask, len(examples)) for mask in masks])
        needed.append(flags.any(axis=0))
        samples.append(examples.as_digits(np.where(flags, np.arange(len(examples)), -1)))
    places, bits = spell_rows(kind, (kept >= 0).sum(axis=1), np.array([slot for _, slot in served]))
    kept = at_places(kept, places)
    points, labels = kept, None
    if kind.labelled:
        _, points, labels = examples.as_triggers(kept, np.arange(len(kept)))
    values, predicts = to_values(problem, _predictors(core, np.array(needed)))
    rows = np.repeat(np.arange(len(served)), list(map(len, samples)))
    listed = Served(rows, problem.labels_of(np.concatenate(samples)))
    return TableScheme(problem.concepts, kind, points, labels, bits, predicts, values, listed)


def _predictors(core: Core, needed: Array) -> Array:
    """For each row of flags, a predictor that is right on those examples. SAT may have used any of the votes."""
    examples, problem = core.examples, core.examples.problem
    if not problem.kind.majority:
        return examples.predictors(pack_words(needed))
    wrong = ~examples.right_on(problem.admissible)
    first_right = [(wrong & words).any(axis=1).argmin() for words in pack_words(needed)]
    return np.asarray(problem.admissible[first_right])
