"""What the local search knows about each sample, whether the samples are listed or stand in a pool of ranges."""

from typing import NamedTuple

import numpy as np

from samplecomp.runtime.bits import Array
from samplecomp.runtime.jit import hot

# A sample's cell packs its cover count, whether it is queued, its weight less one, and the XOR of its coverers.
COUNT = (1 << 20) - 1
QUEUED_SHIFT, WEIGHT_SHIFT, OWNER_SHIFT = 20, 21, 40
WEIGHT = (1 << 19) - 1
N_QUEUED, NOISE, CLOCK, WORK, N_STARTED = range(5)
MOST_TARGETS = 12
UNREPAIRABLE = 1 << 60


class Walk(NamedTuple):
    """`queue` holds every uncovered sample, and `moved_at` the time of each message's last change."""

    cells: Array
    queue: Array
    moved_at: Array
    counters: Array


def new_walk(n_samples: int, n_messages: int, seed: int) -> Walk:
    counters = np.zeros(5, np.int64)
    counters[NOISE] = seed * 2654435761 % 0xFFFFFFFF + 1
    return Walk(np.zeros(n_samples, np.int64), np.empty(n_samples + 1, np.int32), np.full(n_messages, -1), counters)


@hot
def random_below(walk: Walk, bound: int) -> int:
    noise = int(walk.counters[NOISE])
    noise ^= noise << 13 & 0xFFFFFFFF
    noise ^= noise >> 17
    noise ^= noise << 5 & 0xFFFFFFFF
    walk.counters[NOISE] = noise
    return noise * bound >> 32


@hot
def queue_if_uncovered(walk: Walk, sample: int) -> None:
    if walk.cells[sample] & (COUNT | 1 << QUEUED_SHIFT) == 0:
        walk.cells[sample] |= 1 << QUEUED_SHIFT
        walk.queue[walk.counters[N_QUEUED]] = sample
        walk.counters[N_QUEUED] += 1


@hot
def pick_uncovered(walk: Walk) -> int:
    """A random uncovered sample, or -1. Samples that were covered while they waited leave the queue here."""
    while walk.counters[N_QUEUED]:
        place = random_below(walk, int(walk.counters[N_QUEUED]))
        sample = int(walk.queue[place])
        if walk.cells[sample] & COUNT == 0:
            return sample
        walk.cells[sample] ^= 1 << QUEUED_SHIFT
        walk.counters[N_QUEUED] -= 1
        walk.queue[place] = walk.queue[walk.counters[N_QUEUED]]
    return -1


@hot
def offer_target(walk: Walk, targets: Array, seen: int, predictor: int) -> None:
    """Reservoir sampling: `targets` stays a random few of the predictors offered. Its last place is a spare."""
    place = seen if seen < MOST_TARGETS else random_below(walk, seen + 1)
    targets[min(place, MOST_TARGETS)] = predictor


@hot
def is_better(walk: Walk, message: int, loss: int, best: int, best_loss: int) -> bool:
    """Less loss wins, and then the message moved longest ago. The one moved last is left alone."""
    if walk.moved_at[message] == walk.counters[CLOCK] or loss > best_loss:
        return False
    return bool(loss < best_loss or walk.moved_at[message] < walk.moved_at[best])
