"""SAT under a loss: solve for some samples, add those that the model leaves unserved, and go on."""

import numpy as np

from samplecomp.backends.sat import Sat
from samplecomp.core.evidence import LossRefutation, LossSample, Proof
from samplecomp.encodings.losses.constraints import LossConstraints
from samplecomp.encodings.losses.problem import LossProblem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import require_memory
from samplecomp.solver.attack import Steps
from samplecomp.solver.cdcl import search
from samplecomp.solver.certify import proved
from samplecomp.solver.losses.local import LossSearch, found
from samplecomp.solver.scheduler import Cost

_ONE_HARD_IN = 5
_BYTES_PER_CLAUSE = 300
_MICROSECONDS_PER_CLAUSE = 2.0
_MICROSECONDS_PER_USE = 0.08


def growing_attack(local: LossSearch, size: int, seed: int) -> Steps:
    """Complete: it ends with a scheme or a refutation."""
    messages, problem = local.messages, local.messages.problem
    constraints, sat = LossConstraints(messages), Sat(seed=seed % 2**30)
    rng = np.random.default_rng(seed)
    predictors = np.zeros((len(messages), problem.n_choices), np.int32)
    pool = np.zeros(0, np.int64)
    while True:
        samples, tried = _next_samples(local, predictors, 10 + len(pool) // 4, rng)
        if not len(samples):
            yield from found(messages, predictors, "SAT")
            return
        pool, before = np.concatenate([pool, samples]), sat.n_clauses
        constraints.serve(samples)
        sat.add(constraints.formula.drain())
        require_memory(sat.n_clauses * _BYTES_PER_CLAUSE, "the SAT solver")
        yield Cost(800 + _MICROSECONDS_PER_USE * tried + _MICROSECONDS_PER_CLAUSE * (sat.n_clauses - before))
        if not (yield from search(sat)):
            yield refutation(problem, size, pool)
            return
        predictors = constraints.predictors(constraints.formula.truth(np.array(sat.model())))


def _next_samples(local: LossSearch, predictors: Array, wanted: int, rng: np.random.Generator) -> tuple[Array, int]:
    """Unserved samples, and how many uses were tried. A few are those that the local search finds hardest.

    The rest have few messages and lie on the first points, since a refutation seldom needs many points.
    """
    messages, problem = local.messages, local.messages.problem
    hard, tried_on_hard = messages.unserved(predictors, local.hardest(), wanted // _ONE_HARD_IN)
    short, tried = messages.unserved(predictors, np.arange(len(problem)), wanted)
    last_point = problem.samples[short].max(axis=1, initial=0) // problem.n_labels
    short = short[np.lexsort((rng.random(len(short)), last_point, problem.n_distinct[short]))]
    return np.union1d(hard[: wanted // _ONE_HARD_IN], short[:wanted]), tried + tried_on_hard


def claim(problem: LossProblem, size: int, samples: Array) -> LossRefutation:
    """A refutation that still lacks its proof."""
    rows = [[divmod(e, problem.n_labels) for e in row if e >= 0] for row in problem.samples[samples].tolist()]
    listed = (LossSample(tuple(x for x, _ in row), tuple(y for _, y in row)) for row in rows)
    return LossRefutation(size, tuple(listed), b"")


def refutation(problem: LossProblem, size: int, samples: Array) -> Proof:
    return proved(problem.concepts, problem.kind, claim(problem, size, samples))
