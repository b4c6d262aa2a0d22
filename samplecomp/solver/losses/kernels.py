"""Weighted local search for the predictors under a loss.

A step takes an unserved sample, and changes the predictor of one of its messages so that it serves the sample, at the
least loss of weight. Samples that stay unserved grow heavier. What a change gains or loses depends only on the
message's *stakes*: the samples that can form it, and that no other message serves.
"""

from typing import NamedTuple

import numpy as np

from samplecomp.runtime.bits import Array
from samplecomp.runtime.jit import Kernel, hot

N_UNSERVED, STEP, RANDOM, WORK = range(4)
_NO_GAIN = -(2**62)


class Walk(NamedTuple):
    """A use is a pair of a sample and a message that it can form. They are numbered sample by sample.

    Message m has the places from `first_place[m]` on in `uses_of_message`, and in `stakes`, where it fills
    `n_stakes[m]` of them. `servers[s]` is the sum of the uses that serve s, which is the use itself if there is one.
    """

    terms: Array
    costs: Array
    budgets: Array
    first_use: Array
    sample_of: Array
    message_of: Array
    first_place: Array
    uses_of_message: Array
    predictors: Array
    changed_at: Array
    weights: Array
    serving: Array
    n_servers: Array
    servers: Array
    stakes: Array
    n_stakes: Array
    stake_place: Array
    unserved: Array
    unserved_place: Array
    counters: Array
    weight_after: Array
    trial: Array
    best: Array


@hot
def _random_below(walk: Walk, stop: int) -> int:
    walk.counters[RANDOM] = walk.counters[RANDOM] * 48271 % 2147483647
    return int(walk.counters[RANDOM] % stop)


@hot
def _slack(walk: Walk, sample: int, predictor: Array) -> int:
    slack = walk.budgets[sample]
    for x in range(len(predictor)):
        slack -= walk.costs[walk.terms[sample, x], predictor[x]]
    return int(slack)


@hot
def _add_stake(walk: Walk, use: int) -> None:
    message = walk.message_of[use]
    place = walk.first_place[message] + walk.n_stakes[message]
    walk.stakes[place], walk.stake_place[use] = use, place
    walk.n_stakes[message] += 1


@hot
def _drop_stake(walk: Walk, use: int) -> None:
    message = walk.message_of[use]
    walk.n_stakes[message] -= 1
    last = walk.stakes[walk.first_place[message] + walk.n_stakes[message]]
    walk.stakes[walk.stake_place[use]], walk.stake_place[last] = last, walk.stake_place[use]


@hot
def _list_as_unserved(walk: Walk, sample: int, but_for: int) -> None:
    walk.unserved[walk.counters[N_UNSERVED]], walk.unserved_place[sample] = sample, walk.counters[N_UNSERVED]
    walk.counters[N_UNSERVED] += 1
    for use in range(walk.first_use[sample], walk.first_use[sample + 1]):
        if use != but_for:
            _add_stake(walk, use)


@hot
def _list_as_served(walk: Walk, sample: int, by: int) -> None:
    walk.counters[N_UNSERVED] -= 1
    last = walk.unserved[walk.counters[N_UNSERVED]]
    walk.unserved[walk.unserved_place[sample]], walk.unserved_place[last] = last, walk.unserved_place[sample]
    for use in range(walk.first_use[sample], walk.first_use[sample + 1]):
        if use != by:
            _drop_stake(walk, use)


@hot
def _adopt(walk: Walk, message: int, predictor: Array) -> None:
    for x in range(len(predictor)):
        walk.predictors[message, x] = predictor[x]
    walk.counters[WORK] += 2 * (walk.first_place[message + 1] - walk.first_place[message])
    for place in range(walk.first_place[message], walk.first_place[message + 1]):
        use = walk.uses_of_message[place]
        sample = walk.sample_of[use]
        serves = _slack(walk, sample, predictor) >= 0
        if serves == walk.serving[use]:
            continue
        walk.serving[use] = serves
        others = walk.n_servers[sample] - (not serves)
        if others == 1 and serves:
            _drop_stake(walk, walk.servers[sample])
        walk.n_servers[sample] = others + serves
        walk.servers[sample] += use if serves else -use
        if others == 1 and not serves:
            _add_stake(walk, walk.servers[sample])
        elif others == 0 and serves:
            _list_as_served(walk, sample, use)
        elif others == 0:
            _list_as_unserved(walk, sample, use)


@hot
def _weigh_changes(walk: Walk, message: int) -> None:
    """Set `weight_after[x, v]` to the weight of the stakes that the trial would serve with option v in choice x."""
    n_choices, n_options = walk.weight_after.shape
    for x in range(n_choices):
        for v in range(n_options):
            walk.weight_after[x, v] = 0
    walk.counters[WORK] += 5 + walk.n_stakes[message] * n_options
    for place in range(walk.first_place[message], walk.first_place[message] + walk.n_stakes[message]):
        sample = walk.sample_of[walk.stakes[place]]
        slack, weight = _slack(walk, sample, walk.trial), walk.weights[sample]
        for x in range(n_choices):
            term = walk.terms[sample, x]
            room = slack + walk.costs[term, walk.trial[x]]
            if room >= 0:
                for v in range(n_options):
                    walk.weight_after[x, v] += weight * (walk.costs[term, v] <= room)


@hot
def _repair(walk: Walk, message: int, sample: int) -> int:
    """Move the trial, a choice at a time, from the message's predictor to one that serves the sample. Its gain."""
    n_choices, n_options = walk.weight_after.shape
    for x in range(n_choices):
        walk.trial[x] = walk.predictors[message, x]
    _weigh_changes(walk, message)
    before = walk.weight_after[0, walk.trial[0]]
    while True:
        slack = _slack(walk, sample, walk.trial)
        most, best_x, best_v, ties = _NO_GAIN, 0, 0, 0
        for x in range(n_choices):
            term = walk.terms[sample, x]
            for v in range(n_options):
                saved = walk.costs[term, walk.trial[x]] - walk.costs[term, v]
                if saved > 0 and walk.weight_after[x, v] >= most:
                    ties = ties + 1 if walk.weight_after[x, v] == most else 1
                    if ties == 1 or _random_below(walk, ties) == 0:
                        most, best_x, best_v = walk.weight_after[x, v], x, v
        term = walk.terms[sample, best_x]
        slack += walk.costs[term, walk.trial[best_x]] - walk.costs[term, best_v]
        walk.trial[best_x] = best_v
        if slack >= 0:
            return int(most - before)
        _weigh_changes(walk, message)


@hot
def _step(walk: Walk) -> None:
    sample = walk.unserved[_random_below(walk, walk.counters[N_UNSERVED])]
    walk.counters[STEP] += 1
    most, chosen = _NO_GAIN, -1
    # The last uses keep the most, and so have the fewest stakes to weigh.
    for use in range(walk.first_use[sample + 1] - 1, walk.first_use[sample] - 1, -1):
        message = walk.message_of[use]
        gain = _repair(walk, message, sample)
        if gain > most or (gain == most and walk.changed_at[message] < walk.changed_at[chosen]):
            most, chosen = gain, message
            for x in range(len(walk.best)):
                walk.best[x] = walk.trial[x]
        if most > 0:
            break
    if most >= 0:
        _adopt(walk, chosen, walk.best)
        walk.changed_at[chosen] = walk.counters[STEP]
    if most <= 0:
        walk.counters[WORK] += walk.counters[N_UNSERVED] // 4
        for place in range(walk.counters[N_UNSERVED]):
            walk.weights[walk.unserved[place]] += 1


@Kernel
def begin(walk: Walk) -> None:
    """Fill in all that follows from the uses and the predictors."""
    filled = np.zeros(len(walk.predictors), np.int64)
    for use in range(len(walk.sample_of)):
        message, sample = walk.message_of[use], walk.sample_of[use]
        walk.uses_of_message[walk.first_place[message] + filled[message]] = use
        filled[message] += 1
        if _slack(walk, sample, walk.predictors[message]) >= 0:
            walk.serving[use] = True
            walk.n_servers[sample] += 1
            walk.servers[sample] += use
    for sample in range(len(walk.budgets)):
        if walk.n_servers[sample] == 0:
            _list_as_unserved(walk, sample, -1)
        elif walk.n_servers[sample] == 1:
            _add_stake(walk, walk.servers[sample])


@Kernel
def advance(walk: Walk, work: int) -> None:
    """Take steps until every sample is served, or about this much work is done."""
    walk.counters[WORK] = 0
    while walk.counters[N_UNSERVED] and walk.counters[WORK] < work:
        _step(walk)
