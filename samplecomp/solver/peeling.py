"""Peeling as attacks: the greedy one with labels, and random orders where the messages have none."""

import math

from samplecomp.core.table import TableScheme
from samplecomp.schemes.convert import as_kind
from samplecomp.schemes.peeling.construction import peel_in_random_orders
from samplecomp.schemes.triggered import plainest
from samplecomp.solver.attack import Found, Known, Steps, Target, to_beat
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.workspace import Workspace

_FIRST_ORDERS, _SLOWDOWN_AFTER_FIRST_ORDERS = Cost(10_000), 200
_USUAL_EXCESS = 1
_SLOWDOWN_PER_SIZE = 8
"""A proper peeling can be far larger than the least size, so it gets less work the more it passes the lower end."""


def peeling_attack(work: Workspace, known: Known) -> Steps:
    """Peel size by size, for as long as a scheme of that size would be of use."""
    peeling = work.peeling
    while (cost := peeling.advance()) is not None:
        if (ceiling := to_beat(known())) is not None and peeling.size >= ceiling:
            return
        excess = max(peeling.size - (known().lower or 0) - _USUAL_EXCESS, 0) if work.problem.restricted else 0
        yield Cost(cost * _SLOWDOWN_PER_SIZE**excess)
    if peeling.complete and (scheme := as_kind(peeling.scheme(), work.problem.kind)) is not None:
        yield Found(plainest(scheme), "peeling")


def unlabelled_peeling_attack(target: Target) -> Steps:
    """Without labels it is no easier, so the labelled peeling goes first."""
    work = target.work
    if not (yield from work.peel_up_to(target.size)):
        return
    # On listed samples the first few orders succeed or none does, and the local search can do more.
    patience = math.inf if work.wide or work.problem.kind.stable else _FIRST_ORDERS + work.easy_run
    for step in peel_in_random_orders(work.examples, target.size, work.rng("peeling")):
        if isinstance(step, TableScheme):
            yield Found(step, "peeling in a random order")
        else:
            patience -= step
            yield Cost(step if patience > 0 else step * _SLOWDOWN_AFTER_FIRST_ORDERS)
