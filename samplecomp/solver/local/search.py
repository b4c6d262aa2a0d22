"""The local search: one loop, over samples that are listed or over a pool of ranges.

Pick an uncovered sample and raise its weight. Among its messages, leaving out the last one moved, repair the one that
loses least weight. The move is made whatever it loses: the samples that it uncovers get heavier in turn, so the weights
learn which samples are scarce. Refusing costly moves stalls on tight instances, and on nearly all unlabelled ones.
"""

from abc import ABC, abstractmethod

import numpy as np

from samplecomp.encodings.messages import Messages
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.jit import hot
from samplecomp.solver.local.pool import Pool, repair_range, start_pool
from samplecomp.solver.local.repairs import Listing, repair_sample, start_listing
from samplecomp.solver.local.walk import (
    CLOCK,
    COUNT,
    N_QUEUED,
    N_STARTED,
    WEIGHT,
    WEIGHT_SHIFT,
    WORK,
    Walk,
    new_walk,
    pick_uncovered,
)

MOST_MESSAGES = COUNT


@hot
def improve(walk: Walk, listing: Listing | None, pool: Pool | None, work: int) -> bool:
    """Move for about this much work, and say whether every sample is covered. Numba compiles only the branch in use."""
    until = walk.counters[WORK] + work
    if listing is not None:
        start_listing(listing, walk, until)
    if pool is not None:
        start_pool(pool, walk, until)
    while walk.counters[WORK] < until:
        sample, moved = pick_uncovered(walk), -1
        if sample < 0:
            return True
        if walk.cells[sample] >> WEIGHT_SHIFT & WEIGHT < WEIGHT:
            walk.cells[sample] += 1 << WEIGHT_SHIFT
        if listing is not None:
            moved = repair_sample(listing, walk, sample)
        if pool is not None:
            moved = repair_range(pool, walk, sample)
        walk.counters[CLOCK] += 1
        if moved >= 0:
            walk.moved_at[moved] = walk.counters[CLOCK]
    return False


class LocalSearch(ABC):
    """One run. It allocates nothing until it enters some samples, so asking an idle one for its hardest is free."""

    def __init__(self, problem: Problem, messages: Messages, seed: int) -> None:
        self.problem, self.messages, self._seed = problem, messages, seed
        self._walk = new_walk(0, 0, seed)

    @abstractmethod
    def improve(self, work: int) -> bool:
        """Do about `work` elementary steps, and say whether every sample is covered."""

    @abstractmethod
    def _samples(self, numbers: Array) -> Array:
        """These samples, as digits."""

    @property
    def n_samples(self) -> int:
        return len(self._walk.cells)

    @property
    def work_done(self) -> int:
        return int(self._walk.counters[WORK])

    def n_uncovered(self) -> float:
        """Infinite until the first predictors are all counted."""
        walk = self._walk
        if walk.counters[N_STARTED] < len(walk.moved_at):
            return np.inf
        waiting = walk.queue[: walk.counters[N_QUEUED]]
        return int((walk.cells[waiting] & COUNT == 0).sum())

    def weights(self) -> Array:
        return np.array((self._walk.cells >> WEIGHT_SHIFT & WEIGHT) + 1)

    def heaviest(self, count: int) -> Array:
        """The numbers of up to `count` samples whose weight was raised, heaviest first."""
        weights = self.weights()
        raised = np.flatnonzero(weights > 1)
        return np.array(raised[np.argsort(-weights[raised], kind="stable")[:count]])

    def hardest(self, count: int) -> Array:
        numbers = self.heaviest(count)
        return self._samples(numbers) if len(numbers) else self.problem.maximal[:0]
