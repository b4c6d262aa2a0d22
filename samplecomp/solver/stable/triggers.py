"""An exact cover of a core as a table with triggers, for peelings too long to list the samples that they serve."""

import numpy as np

from samplecomp.core.table import TableScheme
from samplecomp.encodings.decoding import to_values
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import members, unpack
from samplecomp.schemes.peeling.examples import sorted_sets
from samplecomp.solver.stable.core import Core
from samplecomp.solver.stable.table import Use, as_mask


def triggered_table(core: Core, uses: list[Use]) -> TableScheme:
    """The peeled sets go first. The core must be complete, and each use must be one range."""
    assert core.peeling is not None
    examples, problem, peeled = core.examples, core.examples.problem, core.peeling.peeled()[0]
    blocks, uses_of = _core_triggers(core, uses)
    sets = sorted_sets(peeled, *(block[::-1] for block in blocks[::-1]))
    rows = np.concatenate([np.arange(len(peeled)), len(peeled) + uses_of[::-1]])
    kept = sorted_sets(peeled, *(np.array([list(members(use.kept))], np.int32) for use in uses))
    ranges = examples.ranges(sets)
    needed = np.zeros((len(kept), ranges.shape[1]), np.uint64)
    np.bitwise_or.at(needed, rows, ranges)
    values, predicts = to_values(problem, examples.predictors(needed))
    _, points, labels = examples.as_triggers(kept, np.arange(len(kept)))
    bits, triggers = ["0" * problem.kind.bits] * len(kept), examples.as_triggers(sets, rows)
    return TableScheme(problem.concepts, problem.kind, points, labels, bits, predicts, values, triggers=triggers)


def _core_triggers(core: Core, uses: list[Use]) -> tuple[list[Array], Array]:
    """The triggers of each length, and the use of each. Here the last one inside a sample counts.

    A sample becomes a trigger if the shorter ones would send it to another use than its own.
    """
    allowed = np.array([unpack(use.tops[0], len(core.examples)) for use in uses])
    use_keeping = {use.kept: number for number, use in enumerate(uses)}
    own_use = trigger_uses = np.array([use_keeping[0]])
    last_trigger, blocks = np.zeros(1, np.int64), [core.levels[0].members]
    for level in core.levels[1:]:
        below = own_use[level.smaller]
        in_range = allowed[below, level.members]
        own_use = below[np.arange(len(below)), in_range.argmax(axis=1)]
        keeps_all = ~in_range.any(axis=1)
        own_use[keeps_all] = [use_keeping[as_mask(sample)] for sample in level.members[keeps_all].tolist()]
        last_trigger = last_trigger[level.smaller].max(axis=1)
        misled = np.flatnonzero(trigger_uses[last_trigger] != own_use)
        last_trigger[misled] = len(trigger_uses) + np.arange(len(misled))
        trigger_uses = np.append(trigger_uses, own_use[misled])
        blocks.append(level.members[misled])
    return blocks, trigger_uses
