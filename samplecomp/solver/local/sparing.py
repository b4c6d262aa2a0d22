"""The local search on a pool, with a limit on how many messages are in use.

A message out of use is right on nothing. Bringing one in costs what the cheapest message in use would lose by leaving,
and that one then leaves. Under a group, each move is made on a whole orbit of messages.
"""

from typing import NamedTuple

import numpy as np

from samplecomp.runtime.bits import Array
from samplecomp.runtime.jit import Kernel, hot
from samplecomp.solver.local.pool import Pool, adopt_proposal, list_candidates, list_compatible, loss_of, start_pool
from samplecomp.solver.local.walk import (
    CLOCK,
    UNREPAIRABLE,
    WEIGHT,
    WEIGHT_SHIFT,
    WORK,
    Walk,
    is_better,
    pick_uncovered,
    random_below,
)

_MOST_LEAVERS = 60


class Staff(NamedTuple):
    """Which messages are in use, and `n_in_use[0]` how many. A `permanent` one never leaves.

    Where predictors come from a list, message m has the one numbered `picks[m]`, and may take p if `suits[m, p]`.
    Otherwise a message that comes back starts from `resting[m]`. The images of messages, of the pool's samples and of
    the listed predictors have a row for each element of the group.
    """

    in_use: Array
    n_in_use: Array
    permanent: Array
    picks: Array
    suits: Array
    resting: Array
    nothing: Array
    message_images: Array
    item_images: Array
    pick_images: Array


@hot
def _cheapest_leaver(pool: Pool, walk: Walk, staff: Staff) -> tuple[int, int]:
    """Of a few messages in use, the one whose leaving loses least, or -1, and that loss."""
    best, best_loss, seen, n_messages = -1, UNREPAIRABLE, 0, len(staff.in_use)
    first = random_below(walk, n_messages)
    for step in range(n_messages):
        message = (first + step) % n_messages
        walk.counters[WORK] += 1
        if staff.in_use[message] and not staff.permanent[message]:
            loss = loss_of(pool, walk, message, staff.nothing, 0, best_loss)
            if is_better(walk, message, loss, best, best_loss):
                best, best_loss = message, loss
            seen += 1
            if seen == _MOST_LEAVERS:
                break
    return best, best_loss


@hot
def _retire(pool: Pool, walk: Walk, staff: Staff, leaver: int) -> None:
    for g in range(len(staff.message_images)):
        message = staff.message_images[g, leaver]
        if staff.in_use[message]:
            for word in range(pool.right.shape[1]):
                staff.resting[message, word], pool.proposal[0, word] = pool.right[message, word], 0
            adopt_proposal(pool, walk, message)
            staff.in_use[message], walk.moved_at[message] = False, walk.counters[CLOCK]
            staff.n_in_use[0] -= 1


@hot
def _cheapest_move(pool: Pool, walk: Walk, staff: Staff, item: int, toll: int) -> tuple[int, int]:
    """A message for the sample, or -1, and its listed predictor. One out of use costs `toll`."""
    listed = len(pool.admissible) > 0
    n_targets = list_candidates(pool, walk, item)
    candidates = pool.admissible if listed else pool.proposal
    best, best_loss, best_target = -1, UNREPAIRABLE, 0
    for place in range(pool.sets_from[item], pool.sets_from[item + 1]):
        message = pool.sets[place]
        for number in range(n_targets):
            target = pool.targets[number]
            if listed and not staff.suits[message, target]:
                continue
            loss = loss_of(pool, walk, message, candidates, target, best_loss) if staff.in_use[message] else toll
            if is_better(walk, message, loss, best, best_loss):
                best, best_loss, best_target = message, loss, target
        walk.counters[WORK] += n_targets
    return best, best_target


@hot
def _serve(pool: Pool, walk: Walk, staff: Staff, mover: int, item: int, target: int) -> None:
    """Make each image of the message serve that image of the sample."""
    for g in range(len(staff.message_images)):
        message, image = staff.message_images[g, mover], staff.item_images[g, item]
        if len(pool.admissible):
            staff.picks[message] = staff.pick_images[g, target]
            for word in range(pool.right.shape[1]):
                pool.proposal[0, word] = pool.admissible[staff.picks[message], word]
        else:
            list_compatible(pool, image)
            before = pool.right if staff.in_use[message] else staff.resting
            for word in range(pool.right.shape[1]):
                pool.proposal[0, word] = pool.proposal[0, word] & before[message, word] | pool.allowed[image, word]
        adopt_proposal(pool, walk, message)
        staff.n_in_use[0] += np.int64(not staff.in_use[message])
        staff.in_use[message], walk.moved_at[message] = True, walk.counters[CLOCK]


@Kernel
def improve_sparingly(pool: Pool, walk: Walk, staff: Staff, most: int, work: int) -> bool:
    """Move for about this much work, and say whether at most `most` messages cover the pool.

    Each message of the pool must be a kept set of its own.
    """
    until = walk.counters[WORK] + work
    start_pool(pool, walk, until)
    while walk.counters[WORK] < until:
        walk.counters[WORK] += 30
        if staff.n_in_use[0] > most:
            leaver = _cheapest_leaver(pool, walk, staff)[0]
            if leaver >= 0:
                _retire(pool, walk, staff, leaver)
            else:
                walk.counters[CLOCK] += 1
            continue
        item = pick_uncovered(walk)
        if item < 0:
            return True
        weight = min((walk.cells[item] >> WEIGHT_SHIFT & WEIGHT) + 1, WEIGHT)
        _set_weights(walk, staff, item, weight)
        toll = _cheapest_leaver(pool, walk, staff)[1] if staff.n_in_use[0] == most else 0
        mover, target = _cheapest_move(pool, walk, staff, item, min(toll, UNREPAIRABLE - 1))
        walk.counters[CLOCK] += 1
        if mover >= 0:
            _serve(pool, walk, staff, mover, item, target)
    return False


@hot
def _set_weights(walk: Walk, staff: Staff, item: int, weight: int) -> None:
    for g in range(len(staff.item_images)):
        image = staff.item_images[g, item]
        walk.cells[image] = walk.cells[image] & ~(WEIGHT << WEIGHT_SHIFT) | weight << WEIGHT_SHIFT
