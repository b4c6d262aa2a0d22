"""The local search among the schemes that a group leaves unchanged. It works on one sample from each orbit."""

import math
from collections.abc import Generator

import numpy as np

from samplecomp.encodings.decoding import to_scheme
from samplecomp.encodings.diagram import Diagram
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint, require_memory
from samplecomp.solver.attack import Found, Target
from samplecomp.solver.group import Group
from samplecomp.solver.local.attacks import run
from samplecomp.solver.local.listed_search import ListedSearch
from samplecomp.solver.local.space import UNNUMBERED, VOID, listed_space, number_orbits, numbering
from samplecomp.solver.scheduler import Cost

_LUCKY_EXTENSION = 3
_SETTLING_PER_ORBIT, _MOST_SETTLING = 600, 10_000_000


def invariant_local_search(
    target: Target, group: Group, effort: float, seed: int, lucky: float = 0
) -> Generator[Cost | Found, None, float]:
    """Search the schemes that `group` leaves unchanged, for `effort` times what an easy instance would need.

    Returns the fewest uncovered orbits, scaled: their count favours large groups, and their share small ones. A run
    that gets below `lucky` goes on for longer.
    """
    work = target.work
    problem, diagram, messages = work.problem, work.diagram, target.messages
    assert diagram is not None
    search = ListedSearch(problem, messages, seed, group)
    diagram, void = numbering(problem, diagram)
    yield Cost(300 + len(group) * (30 + len(messages) / 10))
    orbit, delegates = yield from _number_orbits(problem, group, diagram, void)
    n_orbits = len(delegates)
    search.enter(listed_space(problem, diagram, orbit, delegates), n_orbits)
    # A shorter run than `settling` says little about the group, so only a large problem is spared it.
    settling = min(_SETTLING_PER_ORBIT * n_orbits, _MOST_SETTLING)
    budget = settling + effort * (1_000_000 + 100 * n_orbits)
    uncovered = yield from run(search, 100_000, budget)
    if 0 < uncovered < lucky * math.sqrt(n_orbits):
        uncovered = yield from run(search, 100_000, search.work_done + _LUCKY_EXTENSION * budget)
    if not uncovered:
        scheme = to_scheme(problem, messages, search.predictors())
        yield Found(scheme, f"local search under a group of order {len(group)}")
    return uncovered / math.sqrt(n_orbits)


def _number_orbits(
    problem: Problem, group: Group, diagram: Diagram, void: Array | None
) -> Generator[Cost, None, tuple[Array, Array]]:
    """The orbit of each sample, and a sample of each orbit."""
    require_memory(diagram.n_samples * (4 + 30 // len(group) + 1), "the orbits of the samples")
    orbit, delegates = np.full(diagram.n_samples, UNNUMBERED, np.int32), np.empty(diagram.n_samples, np.int32)
    sources = group.inverses().points
    digits = np.zeros((len(group), problem.n_points, problem.radix + 1), np.int32)
    digits[:, :, 1:] = np.take_along_axis(group.digits, sources[:, :, None], axis=1) + 1
    span, stride = np.zeros(3, np.int64), 1 + 10_000_000 // (len(group) * problem.n_points)
    if void is not None:  # As one orbit, these paths would be covered more often than a cell can count.
        orbit[void] = VOID
    while span[1] < diagram.n_samples:
        checkpoint()
        span[:2], before = (span[1], min(span[1] + stride, diagram.n_samples)), span[2]
        number_orbits(diagram.edges, sources, digits, orbit, delegates, span)
        yield Cost(float(span[2] - before) * len(group) * problem.n_points / 500)
    return orbit, delegates[: span[2]]
