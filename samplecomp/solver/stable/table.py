"""From the messages of the core's samples to the table of a stable scheme for the whole class."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

import numpy as np

from samplecomp.core.table import Served, TableScheme
from samplecomp.encodings.decoding import to_values
from samplecomp.encodings.slots import spell_slot
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import members, pack, pack_words, unpack
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import checkpoint
from samplecomp.schemes.convert import as_kind
from samplecomp.solver.stable.core import Core

_MOST_SERVED_PER_ROW = 5_000

Use = tuple[int, int, list[int]]
"""Kept examples, their slot, and sets whose samples around the kept examples use that message. Sets are bit masks."""


def as_mask(examples: Iterable[int]) -> int:
    return sum(1 << example for example in examples)


def stable_table(core: Core, uses: Iterable[Use]) -> TableScheme:
    examples, problem = core.examples, core.examples.problem
    if core.peeling is not None and core.peeling.complete and (table := as_kind(core.peeling.scheme(), problem.kind)):
        return table
    concepts = pack(problem.maximal[:, examples.points] == examples.digits)
    peeled, uncontested = list(map(as_mask, core.peeled)), pack(core.uncontested[None])[0]
    everything = (1 << len(examples)) - 1
    claims = [(kept, 0, [everything], peeled[:place]) for place, kept in enumerate(peeled)]
    claims += [(kept, slot, [top | uncontested for top in tops], peeled) for kept, slot, tops in uses]
    served: dict[tuple[tuple[int, ...], int], list[int]] = {}
    for kept, slot, tops, earlier in claims:
        samples = _maximal(top & concept for concept in concepts if not kept & ~concept for top in tops)
        shown = [e if problem.kind.labelled else int(examples.points[e]) for e in members(kept)]
        served.setdefault((tuple(shown), slot), []).extend(_without(earlier, kept, samples))
    return _table(core, served)


def _maximal(sets: Iterable[int]) -> list[int]:
    maximal: list[int] = []
    for candidate in sorted(set(sets), key=int.bit_count, reverse=True):
        checkpoint()
        if all(candidate & ~other for other in maximal):
            maximal.append(candidate)
    return maximal


def _without(earlier: list[int], kept: int, samples: list[int]) -> list[int]:
    """The maximal parts of `samples` that hold `kept` and none of the `earlier` sets."""
    outside = ~reduce(or_, samples)
    for avoided in sorted((each & ~kept for each in earlier if not each & outside), key=int.bit_count):
        if holding := [sample for sample in samples if not avoided & ~sample]:
            cut = [sample ^ 1 << example for sample in holding for example in members(avoided)]
            samples = _maximal([*(sample for sample in samples if avoided & ~sample), *cut])
            if len(samples) > _MOST_SERVED_PER_ROW:
                raise TooLargeError(f"a message would list over {_MOST_SERVED_PER_ROW:,} samples that it serves")
    return samples


def _table(core: Core, served: dict[tuple[tuple[int, ...], int], list[int]]) -> TableScheme:
    examples, problem, kind = core.examples, core.examples.problem, core.examples.problem.kind
    kept = np.full((len(served), max(len(shown) for shown, _ in served)), -1, np.int32)
    bits, needed, samples = [], [], []
    for row, ((shown, slot), masks) in enumerate(served.items()):
        checkpoint()
        order, string = spell_slot(kind, len(shown), slot)
        kept[row, : len(shown)] = [shown[place] for place in order]
        bits.append(string)
        flags = np.array([unpack(mask, len(examples)) for mask in masks])
        needed.append(flags.any(axis=0))
        sample, example = np.nonzero(flags)
        samples.append(np.full((len(masks), problem.n_points), -1, np.int32))
        samples[-1][sample, examples.points[example]] = examples.digits[example]
    points, labels = kept, None
    if kind.labelled:
        points = np.append(examples.points, -1).astype(np.int32)[kept]
        labels = np.append(problem.choices[examples.points, examples.digits], -1).astype(np.int32)[kept]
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
    return np.asarray(problem.admissible[[(wrong & words).any(axis=1).argmin() for words in pack_words(needed)]])
