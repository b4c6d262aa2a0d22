"""The plan for a question under a loss: which attacks work on each size, and when each joins."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from samplecomp.backends.choice import Backend
from samplecomp.backends.sat import SatBackend
from samplecomp.core.evidence import Unchecked
from samplecomp.core.result import Result
from samplecomp.encodings.encoding import Encoding
from samplecomp.encodings.losses.messages import LossMessages
from samplecomp.encodings.losses.problem import LossProblem
from samplecomp.solver.attack import Found, Steps
from samplecomp.solver.losses.cdcl import growing_attack, refutation
from samplecomp.solver.losses.local import LossSearch
from samplecomp.solver.portfolio import Plan, Portfolio
from samplecomp.solver.scheduler import Cost

_TINY_SAMPLES = 300
"""SAT settles a problem with this few samples sooner than numba loads, so there the local search waits."""
_TINY_WAIT = 150_000
_EASY_RUN_PER_SAMPLE = 2.0
_WAIT_PER_RANK = 60_000
_SLOWDOWN_PER_RANK = 4


def narrow_under_loss(result: Result, backend: Backend | None) -> Iterator[Cost | Result]:
    """Ever better results, and the costs between them."""
    if result.settled:
        return
    problem = LossProblem(result.concepts, result.kind)

    @cache
    def local_search(size: int) -> LossSearch:
        return LossSearch(LossMessages(problem, size), result.seed)

    def plans(known: Result, size: int, rank: int) -> list[Plan]:
        if backend is not None:
            return [] if rank else [Plan(backend.name, partial(_backend_attack, problem, size, backend), size)]
        rank = 0 if size == known.asked else size - (known.lower or 0)
        delay, share = _WAIT_PER_RANK * rank**2, 1 / _SLOWDOWN_PER_RANK**rank
        if len(problem) <= _TINY_SAMPLES or size == 0:
            sat_wait, local_wait = 0.0, _TINY_WAIT
        else:  # Past size 1 there usually is a scheme, which the local search finds much sooner.
            sat_wait, local_wait = _EASY_RUN_PER_SAMPLE * len(problem) * (size > 1), 0
        return [
            Plan("SAT", lambda: growing_attack(local_search(size), size, result.seed), size, delay + sat_wait, share),
            Plan("local search", lambda: local_search(size).attack(), size, delay + local_wait, share),
        ]

    portfolio = Portfolio(result, [], plans, problem.tokens.shape[1])
    yield from portfolio.run()
    has_no_end = portfolio.result.scheme is None and portfolio.result.evidence is None
    if not portfolio.result.settled and portfolio.refusal and (backend is not None or has_no_end):
        raise portfolio.refusal


def _backend_attack(problem: LossProblem, size: int, backend: Backend) -> Steps:
    scheme = Encoding(problem.concepts, problem.kind, size).solve(backend, time_limit=None)
    if scheme is not None:
        yield Found(scheme, backend.name)
    elif isinstance(backend, SatBackend):
        yield refutation(problem, size, np.arange(len(problem)))
    else:
        yield Unchecked(size, backend.name)
