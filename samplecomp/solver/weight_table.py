"""The fractional bound over all samples at once, by descent on their weights.

Give each sample a weight. The *load* of a message with a predictor is the weight of the samples that can form the
message and that the predictor gets right. If the best loads of all messages add up to less than the total weight, some
sample is left unserved, so no scheme of this size exists.

Each round moves weight from the samples that the best predictors serve often to those that they miss. This reaches
tight classes whose LP is far too large for a simplex solver.
"""

import math
import zlib

import numpy as np

from samplecomp.core.evidence import WeightTable
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint, require_memory
from samplecomp.solver.attack import Steps, Target
from samplecomp.solver.scheduler import Cost

_MOST_CELLS = 5_000_000
_MOST_LOADS = 8_000_000
_MOMENTUM = 0.95
# Each stage has its rounds and a softness. A predictor counts as nearly best if its load falls short by about that
# share of an average message's best load. The softness is also the step size.
_STAGES = ((300, 0.01), (600, 0.004), (1500, 0.0015))
_HOPELESS = 1.05
_HEAVIEST = 2**16 - 1


def weight_table_attack(target: Target) -> Steps:
    work, size = target.work, target.size
    problem, diagram = work.problem, work.diagram
    n_points, options = problem.n_points, len(problem.concepts.labels) + 1
    if diagram is None or not 0 < n_points <= math.log(_MOST_CELLS, max(options, 3)):
        return
    slots = problem.slots(size).tolist()
    n_loads = sum(math.comb(n_points, kept) for kept in range(len(slots))) * (options - 1) ** n_points
    if n_loads > _MOST_LOADS:
        return
    require_memory(60 * (n_loads + options**n_points), "the weight table")
    passes = _Passes(n_points, options, len(slots) - 1, problem.kind.labelled)
    samples = problem.labels_of(diagram.samples(np.arange(diagram.n_samples)))
    cells = (samples + 1) @ options ** np.arange(n_points)[::-1]
    table = np.zeros(options**n_points, np.float32)
    logs, speed = np.zeros((2, len(cells)), np.float32)
    yield Cost(len(cells) * n_points / 20)
    for rounds, softness in _STAGES:
        for _ in range(rounds):
            table[cells] = weights = np.exp(logs - logs.max())
            loads = passes.loads(table)
            ratio = (servable := _servable(loads, slots)) / weights.sum()
            if ratio < 1:  # The evidence must still hold once the weights are rounded to integers.
                whole = np.rint(table * _HEAVIEST).astype(np.int64)
                if (most := int(_servable(passes.loads(whole), slots))) < whole.sum():
                    yield WeightTable(size, zlib.compress(whole.astype("<u2").tobytes(), 1), int(whole.sum()), most)
                    return
            # Each message splits itself among its nearly best predictors, by a softmax of their loads.
            spread = softness * servable / sum(count * len(load) for count, load in zip(slots, loads, strict=True))
            leanings = [np.exp((load - load.max(axis=1, keepdims=True)) / spread) for load in loads]
            shares = [
                count * lean / lean.sum(axis=1, keepdims=True) for count, lean in zip(slots, leanings, strict=True)
            ]
            # A sample that is served more than once loses weight, and one served less than once gains.
            speed = _MOMENTUM * speed + np.minimum(passes.cover(shares)[cells], 3) - 1
            logs -= softness * speed
            yield Cost(300 + (len(table) + n_loads) / 80)
        if ratio > _HOPELESS:
            return


def _servable(loads: list[Array], slots: list[int]) -> float:
    """The most weight that all messages can serve. A set of j kept examples has `slots[j]` messages."""
    return float(sum(count * load.max(axis=1).sum() for count, load in zip(slots, loads, strict=True)))


class _Passes:
    """Turns a weight for each sample into the weight that each message would serve with each predictor, and back.

    The weights come in a table with an axis per point, where index 0 is "no example" and y + 1 is the label y. A pass
    takes one point at a time, and replaces the sample's entry there by the predictor's label y. A message that keeps
    the point serves only the samples with y there. One that does not also serves the samples without the point.

    During a pass, `layers[j]` is for the messages that keep j of the points taken so far. Its three axes are:

    0. which of those examples the message keeps;
    1. the predictor's labels at the points taken so far;
    2. the sample's entries at the points still to come.

    A labelled message fixes its predictor at a kept point, so that label is part of axis 0 and not of axis 1.
    """

    def __init__(self, n_points: int, options: int, most_kept: int, labelled: bool) -> None:
        self._n_points, self._options, self._most_kept = n_points, options, most_kept
        self._rows_per_point = options - 1 if labelled else 1

    def loads(self, table: Array) -> list[Array]:
        """Entry j has a row for each set of j kept examples, which holds its load with each predictor."""
        layers = [table.reshape(1, 1, -1)]
        for _ in range(self._n_points):
            checkpoint()
            split = [layer.reshape(*layer.shape[:2], self._options, -1) for layer in layers]
            rest = split[0].shape[3]
            layers = [(part[:, :, :1] + part[:, :, 1:]).reshape(len(part), -1, rest) for part in split]
            for count, part in enumerate(split[: self._most_kept], 1):
                kept = part[:, :, 1:].swapaxes(1, 2) if self._rows_per_point > 1 else part[:, :, 1:]
                kept = kept.reshape(len(part) * self._rows_per_point, -1, rest)
                layers[count : count + 1] = [np.concatenate([*layers[count : count + 1], kept])]
        return [layer[:, :, 0] for layer in layers]

    def cover(self, shares: list[Array]) -> Array:
        """The transpose of `loads`: how often each sample is served, given each message's share of each predictor."""
        layers, labels = [share[:, :, None] for share in shares], self._options - 1
        for x in reversed(range(self._n_points)):
            checkpoint()
            earlier = []
            for count in range(min(x, self._most_kept) + 1):
                rows, rest = math.comb(x, count) * self._rows_per_point**count, layers[count].shape[2]
                free = layers[count][:rows].reshape(rows, -1, labels, rest)
                part = np.concatenate([free.sum(axis=2, keepdims=True), free], axis=2)
                if count < self._most_kept:
                    kept = layers[count + 1][-rows * self._rows_per_point :]
                    labelled = self._rows_per_point > 1
                    part[:, :, 1:] += (
                        kept.reshape(rows, labels, -1, rest).swapaxes(1, 2) if labelled else kept.reshape(free.shape)
                    )
                earlier.append(part.reshape(rows, free.shape[1], -1))
            layers = earlier
        return layers[0].ravel()
