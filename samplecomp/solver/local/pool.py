"""Repairs on a pool of ranges, for classes whose samples are too many to list.

A range is all the samples between a small set of examples and a large one. A message covers it if it keeps examples of
the small set only, and its predictor is right on the whole of the large one. A single sample is a range too.
"""

from typing import NamedTuple

import numpy as np

from samplecomp.runtime.bits import Array, lowest_bit
from samplecomp.runtime.jit import hot
from samplecomp.solver.local.walk import (
    COUNT,
    MOST_TARGETS,
    N_STARTED,
    OWNER_SHIFT,
    UNREPAIRABLE,
    WEIGHT,
    WEIGHT_SHIFT,
    WORK,
    Walk,
    is_better,
    offer_target,
    queue_if_uncovered,
)

_PREVIOUS, _NEXT = 0, 1


class Pool(NamedTuple):
    """Large sets of examples are rows of words. `conflicts`, `admirers` and `admissible` are as in `Examples`.

    Range i has the large set `allowed[i]`, and can form the kept sets `sets[sets_from[i]:sets_from[i + 1]]`; `ranges`
    and `ranges_from` go the other way. Message m is right on `right[m]`. The ranges that only m covers form a linked
    list, which starts at `first_critical[m]`.
    """

    conflicts: Array
    admirers: Array
    admissible: Array
    allowed: Array
    sets: Array
    sets_from: Array
    ranges: Array
    ranges_from: Array
    first_message: Array
    set_of: Array
    right: Array
    first_critical: Array
    links: Array
    proposal: Array
    targets: Array


@hot
def _covers(right: Array, row: int, allowed: Array, item: int) -> bool:
    missed = np.uint64(0)
    for word in range(allowed.shape[1]):
        missed |= allowed[item, word] & ~right[row, word]
    return not missed


@hot
def _recount(pool: Pool, walk: Walk, message: int, item: int, change: int) -> None:
    """Make the message cover (+1) or stop covering (-1) the range."""
    before, links = walk.cells[item], pool.links
    after = walk.cells[item] = (before + change) ^ (message << OWNER_SHIFT)
    if before & COUNT == 1:
        previous, following = links[item, _PREVIOUS], links[item, _NEXT]
        if previous < 0:
            pool.first_critical[before >> OWNER_SHIFT] = following
        else:
            links[previous, _NEXT] = following
        if following >= 0:
            links[following, _PREVIOUS] = previous
    if after & COUNT == 1:
        following = pool.first_critical[after >> OWNER_SHIFT]
        links[item, _PREVIOUS], links[item, _NEXT] = -1, following
        if following >= 0:
            links[following, _PREVIOUS] = item
        pool.first_critical[after >> OWNER_SHIFT] = item
    queue_if_uncovered(walk, item)


@hot
def start_pool(pool: Pool, walk: Walk, until: int) -> None:
    """Count what the first predictors cover, and after the last of them queue the rest."""
    while walk.counters[N_STARTED] < len(pool.right) and walk.counters[WORK] < until:
        message = int(walk.counters[N_STARTED])
        first, stop = pool.ranges_from[pool.set_of[message]], pool.ranges_from[pool.set_of[message] + 1]
        for place in range(first, stop):
            if _covers(pool.right, message, pool.allowed, pool.ranges[place]):
                _recount(pool, walk, message, pool.ranges[place], 1)
        walk.counters[WORK] += stop - first + 1
        walk.counters[N_STARTED] += 1
        for item in range(len(walk.cells) if message + 1 == len(pool.right) else 0):
            queue_if_uncovered(walk, item)


@hot
def _list_targets(pool: Pool, walk: Walk, item: int) -> int:
    """A random few of the admissible predictors that are right on the range."""
    seen = 0
    for block in range(pool.admirers.shape[1]):
        shared = ~np.uint64(0)
        for word in range(pool.allowed.shape[1]):
            examples = pool.allowed[item, word]
            while examples and shared:
                shared &= pool.admirers[64 * word + lowest_bit(examples), block]
                examples &= examples - np.uint64(1)
        while shared and 64 * block + lowest_bit(shared) < len(pool.admissible):
            offer_target(walk, pool.targets, seen, 64 * block + lowest_bit(shared))
            shared &= shared - np.uint64(1)
            seen += 1
    walk.counters[WORK] += 4 * pool.admirers.shape[1]
    return min(seen, MOST_TARGETS)


@hot
def list_compatible(pool: Pool, item: int) -> None:
    """Put in the proposal the examples that a free predictor can stay right on while it serves the range."""
    for word in range(pool.allowed.shape[1]):
        pool.proposal[0, word] = ~np.uint64(0)
    for word in range(pool.allowed.shape[1]):
        examples = pool.allowed[item, word]
        while examples:
            for other in range(pool.allowed.shape[1]):
                pool.proposal[0, other] &= ~pool.conflicts[64 * word + lowest_bit(examples), other]
            examples &= examples - np.uint64(1)


@hot
def list_candidates(pool: Pool, walk: Walk, item: int) -> int:
    """How many `targets` a repair may choose from: rows of `admissible`, or else the one row of `proposal`."""
    if len(pool.admissible):
        return _list_targets(pool, walk, item)
    list_compatible(pool, item)
    return 1


@hot
def loss_of(pool: Pool, walk: Walk, message: int, right: Array, row: int, most: int) -> int:
    """The weight that the message alone covers and that this row does not, or anything above `most`."""
    loss, item = 0, pool.first_critical[message]
    while item >= 0 and loss <= most:
        if not _covers(right, row, pool.allowed, item):
            loss += (walk.cells[item] >> WEIGHT_SHIFT & WEIGHT) + 1
        item = pool.links[item, _NEXT]
        walk.counters[WORK] += 2
    return loss


@hot
def repair_range(pool: Pool, walk: Walk, item: int) -> int:
    """Make the repair that loses least, and return its message, or -1 if there is none."""
    restricted = len(pool.admissible) > 0
    n_targets = list_candidates(pool, walk, item)
    candidates = pool.admissible if restricted else pool.proposal
    best, best_loss, best_target = -1, UNREPAIRABLE, 0
    for place in range(pool.sets_from[item + 1] - 1, pool.sets_from[item] - 1, -1):
        for message in range(pool.first_message[pool.sets[place]], pool.first_message[pool.sets[place] + 1]):
            for target in range(n_targets):
                loss = loss_of(pool, walk, message, candidates, pool.targets[target], best_loss)
                if is_better(walk, message, loss, best, best_loss):
                    best, best_loss, best_target = message, loss, pool.targets[target]
            walk.counters[WORK] += n_targets
    walk.counters[WORK] += 30
    if best >= 0:
        for word in range(pool.allowed.shape[1]):
            right = candidates[best_target, word]
            pool.proposal[0, word] = right if restricted else right & pool.right[best, word] | pool.allowed[item, word]
        adopt_proposal(pool, walk, best)
    return best


@hot
def adopt_proposal(pool: Pool, walk: Walk, message: int) -> None:
    first, stop = pool.ranges_from[pool.set_of[message]], pool.ranges_from[pool.set_of[message] + 1]
    for place in range(first, stop):
        item = pool.ranges[place]
        now = _covers(pool.proposal, 0, pool.allowed, item)
        if now != _covers(pool.right, message, pool.allowed, item):
            _recount(pool, walk, message, item, 1 if now else -1)
    walk.counters[WORK] += stop - first
    for word in range(pool.allowed.shape[1]):
        pool.right[message, word] = pool.proposal[0, word]
