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
from samplecomp.encodings.diagram import Diagram
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import checkpoint, require_memory
from samplecomp.solver.attack import Steps, Target
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.weighing.kernels import new_tables, reweigh, serve

_MOST_CELLS = 5_000_000
_MOST_LOADS = 20_000_000
_CELLS_PER_MICROSECOND = 400
# A predictor counts as nearly best if its load falls short by about the softness, as a share of an average message's
# best load. The softness and the step shrink with the rounds, on this time scale.
_FIRST_SOFTNESS, _FIRST_STEP, _COOLING_ROUNDS = 0.045, 0.165, 9
_FIRST_REVIEW, _MOST_ROUNDS = 16, 4096
_FAR, _SLOWDOWN_IF_FAR = 1.6, 50
"""Where the messages can serve this many times the weight, a scheme is far likelier than a refutation."""
_SLOWDOWN_PER_ROUND = 0.005
_HOPE = 3
"""The descent goes on while this many times its gain in the latter half of its rounds would be enough."""


def weight_table_attack(target: Target) -> Steps:
    work, size = target.work, target.size
    problem, diagram = work.problem, work.diagram
    n_points, n_labels, labelled = problem.n_points, len(problem.concepts.labels), problem.kind.labelled
    if diagram is None or not 0 < n_points <= math.log(_MOST_CELLS, max(n_labels + 1, 3)):
        return
    slots = problem.slots(size)
    n_cells = (n_labels + 1) ** n_points
    n_loads = sum(math.comb(n_points, kept) for kept in range(len(slots))) * n_labels**n_points
    if n_loads > _MOST_LOADS:
        return
    require_memory(16 * n_cells * (n_labels + 2), "the weight table")
    tables = new_tables(n_points, n_labels, slots)
    # A load adds up to 2^n weights in 32 bits, and the evidence stores each weight in 16.
    heaviest = min(2**16, 2**31 >> n_points) - 1
    weights = _samples_to_weigh(problem, len(slots) - 1).astype(np.float32)
    speed, whole = np.zeros_like(weights), tables.loads[:n_cells]
    whole[:] = weights * heaviest
    total = servable = int(whole.sum())
    review, best, reviewed = _FIRST_REVIEW // 2, math.inf, math.inf
    for rounds in range(_MOST_ROUNDS if total else 0):
        checkpoint()
        cooled = 1 + rounds / _COOLING_ROUNDS
        softness = _FIRST_SOFTNESS / cooled**0.7
        servable = serve(tables, n_labels, labelled, softness * servable / work.most_messages(size))
        if servable < total:
            yield WeightTable(size, zlib.compress(whole.astype("<u2").tobytes(), 1), total, servable)
            return
        best = min(best, servable / total)
        if rounds == review:
            if best - 1 > _HOPE * (reviewed - best):
                return
            review, reviewed = 2 * review, best
        total = reweigh(tables, weights, speed, max(_FIRST_STEP / cooled, softness), servable / total, heaviest)
        slowdown = (
            _SLOWDOWN_IF_FAR if best > _FAR else min(_SLOWDOWN_IF_FAR, 1 + (best - 1 + _SLOWDOWN_PER_ROUND) * rounds)
        )
        yield Cost(slowdown * (20 + (n_cells + n_loads) / _CELLS_PER_MICROSECOND))


def _samples_to_weigh(problem: Problem, most_kept: int) -> Array:
    """A labelled sample that can be kept whole is always served, so its weight would only hide the others' excess."""
    rows, n_labels = problem.labels_of(problem.maximal).astype(np.int32), len(problem.concepts.labels)

    def up_to(length: int) -> Array:
        diagram = Diagram.of(rows, n_labels, length)
        if diagram is None:
            raise TooLargeError("the samples are too many for the weight table")
        return diagram.among_all()

    return up_to(problem.longest) & ~up_to(most_kept) if problem.kind.labelled else up_to(problem.longest)
