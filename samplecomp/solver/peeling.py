"""Peeling as attacks: the greedy one with labels, and random orders where the messages have none."""

from collections.abc import Callable
from itertools import count

from samplecomp.schemes.convert import as_kind
from samplecomp.schemes.peeling.peeling import Peeling
from samplecomp.schemes.triggered import plainest
from samplecomp.solver.attack import Found, Steps, Target
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.workspace import Workspace

_SLOWDOWN_PER_SIZE = 3
"""A proper peeling can be far larger than a free one. Each size by which it passes that one gets less of the work."""


def peeling_attack(work: Workspace, worth_having: Callable[[int], bool]) -> Steps:
    """Peel size by size, for as long as a scheme of that size is `worth_having`."""
    peeling, free = work.peeling, work.free_peeling
    while worth_having(peeling.size) and (cost := peeling.advance()) is not None:
        excess = max(peeling.size - free.size, 0) if free.complete else 0
        yield Cost(cost * _SLOWDOWN_PER_SIZE**excess)
    yield from _found(work, peeling, "peeling")


def unlabelled_peeling_attack(target: Target) -> Steps:
    """The sets on the same points compete for their messages, so the order matters. Try one after another.

    Most orders sweep the class from the side that is farthest from a random concept.
    """
    work, problem, rng = target.work, target.problem, target.work.rng("peeling")
    # Without labels it is no easier, so the labelled peeling goes first.
    while work.peeling.size <= target.size and (cost := work.peeling.advance()) is not None:
        yield Cost(cost)
    if not work.peeling.complete or work.peeling.size > target.size:
        return
    unpeeled = Peeling(work.examples)
    while unpeeled.size < min(target.size, problem.n_points) and not unpeeled.exhausted:
        yield from map(Cost, unpeeled.grow())
    for attempt in count():
        peeling = unpeeled.copy()
        last = problem.maximal[rng.randrange(len(problem.maximal))]
        stages = problem.n_points if attempt % 3 != 2 else rng.randrange(problem.n_points + 1)
        yield from map(Cost, peeling.peel(last, stages, room=problem.slots(target.size)))
        if peeling.complete:
            yield from _found(work, peeling, "peeling in a random order")
            return


def _found(work: Workspace, peeling: Peeling, method: str) -> Steps:
    if peeling.complete and (scheme := as_kind(peeling.scheme(), work.problem.kind)) is not None:
        yield Found(plainest(scheme), method)
