"""SAT under a loss: solve for some samples, add those that the model leaves unserved, and go on."""

import numpy as np

from samplecomp.backends.sat import Sat
from samplecomp.core.evidence import LossRefutation, LossSample, Proof
from samplecomp.encodings.losses.constraints import LossConstraints
from samplecomp.encodings.losses.problem import LossProblem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import require_memory
from samplecomp.solver.attack import Found, Steps
from samplecomp.solver.cdcl import search
from samplecomp.solver.certify import proved
from samplecomp.solver.losses.local import LossSearch
from samplecomp.solver.scheduler import Cost

_BYTES_PER_CLAUSE = 300
_MICROSECONDS_PER_CLAUSE = 2.0
_MICROSECONDS_PER_USE = 0.08


def growing_attack(local: LossSearch, size: int, seed: int) -> Steps:
    """Complete. Of the unserved samples it prefers those that the local search finds hard, and then the short ones."""
    messages, problem = local.messages, local.messages.problem
    constraints, sat = LossConstraints(messages), Sat(seed=seed % 2**30)
    rng = np.random.default_rng(seed)
    predictors = np.zeros((len(messages), problem.n_choices), np.int32)
    pool = np.zeros(0, np.int64)
    while True:
        wanted = 10 + len(pool) // 4
        samples, tried = messages.unserved(predictors, wanted)
        if not len(samples):
            yield Found(messages.scheme(predictors), "SAT")
            return
        samples = samples[np.lexsort((rng.random(len(samples)), problem.n_distinct[samples]))[:wanted]]
        pool, before = np.concatenate([pool, samples]), sat.n_clauses
        constraints.serve(np.sort(samples))
        sat.add(constraints.formula.drain())
        require_memory(sat.n_clauses * _BYTES_PER_CLAUSE, "the SAT solver")
        yield Cost(800 + _MICROSECONDS_PER_USE * tried + _MICROSECONDS_PER_CLAUSE * (sat.n_clauses - before))
        if not (yield from search(sat)):
            yield refutation(problem, size, pool)
            return
        predictors = constraints.predictors(constraints.formula.truth(np.array(sat.model())))


def claim(problem: LossProblem, size: int, samples: Array) -> LossRefutation:
    """A refutation that still lacks its proof."""
    rows = [[divmod(e, problem.n_labels) for e in row if e >= 0] for row in problem.samples[samples].tolist()]
    listed = (LossSample(tuple(x for x, _ in row), tuple(y for _, y in row)) for row in rows)
    return LossRefutation(size, tuple(listed), b"")


def refutation(problem: LossProblem, size: int, samples: Array) -> Proof:
    return proved(problem.concepts, problem.kind, claim(problem, size, samples))
