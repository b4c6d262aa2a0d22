"""The moves of the local search for an exact cover.

A message that is in use keeps a sample K and allows a set A of examples that one predictor gets right. Its range is the
samples between K and A. If every sample lies in exactly one range, then sending that message is a stable scheme.

Pick a sample that lies in no range, or in several, and raise its weight for that fault. Then change the one message
that mends it at the least weighted cost, however great that is.
"""

from typing import NamedTuple

from samplecomp.runtime.bits import Array
from samplecomp.runtime.jit import Kernel, hot

N_COUNTERS = 8
N_FAULTY, STEP, WORK, NOISE, BEST_COST, BEST_MESSAGE, BEST_KEPT, TIES = range(N_COUNTERS)
UNCOVERED, OVERCOVERED = range(2)
UNUSED = -1
_TABU_STEPS = 1
_WORK_PER_SWEEP = 8
_WORK_PER_MOVE = 20


class Cover(NamedTuple):
    """Samples are numbered shortest first, and `larger[e, s]` is s with example e added, or -1.

    No predictor is right on two `rivals`. If the kind restricts the predictors, `right` has a row of flags for each.
    If `barred` has rows, message m may not allow the examples `barred[m]`.
    Kept set K may use the messages from `messages[K, 0]` to before `messages[K, 1]`. Message m keeps the sample
    `kept[m]` and allows the examples `allowed[m]`. Sample s lies in `counts[s]` ranges, and if that is not 1 it is
    `faulty[places[s]]`. The fields from `proposal` on are scratch space.
    """

    larger: Array
    members: Array
    messages: Array
    rivals: Array
    right: Array
    barred: Array
    kept: Array
    allowed: Array
    moved_at: Array
    counts: Array
    weights: Array
    faulty: Array
    places: Array
    counters: Array
    proposal: Array
    best: Array
    wanted: Array
    spanning: Array
    reached: Array
    inside: Array


@hot
def _random_below(cover: Cover, bound: int) -> int:
    """A linear congruential generator, whose state is part of the cover, so that searches can take turns."""
    cover.counters[NOISE] = noise = (int(cover.counters[NOISE]) * 1_664_525 + 1_013_904_223) & 0xFFFFFFFF
    return noise * int(bound) >> 32


@hot
def _copy(source: Array, target: Array) -> None:
    """Assigning to a slice could allocate."""
    for example in range(len(source)):
        target[example] = source[example]


@hot
def _recount(cover: Cover, sample: int, change: int) -> None:
    cover.counts[sample] += change
    if cover.counts[sample] == 1:
        cover.counters[N_FAULTY] -= 1
        last = cover.faulty[cover.counters[N_FAULTY]]
        cover.faulty[cover.places[sample]], cover.places[last] = last, cover.places[sample]
    elif cover.counts[sample] - change == 1:
        cover.faulty[cover.counters[N_FAULTY]], cover.places[sample] = sample, cover.counters[N_FAULTY]
        cover.counters[N_FAULTY] += 1


@hot
def _sweep(cover: Cover, start: int, n_spanning: int, change: int, really: bool) -> int:
    """The cost of covering once more, or once less, each sample that is `start` with some of `spanning` added.

    If `really`, the change is made instead.
    """
    reached, larger, n_reached = cover.reached, cover.larger, 1
    reached[0] = start
    for example in cover.spanning[:n_spanning]:
        if larger[example, start] >= 0:
            for place in range(n_reached):
                reached[n_reached] = larger[example, reached[place]]
                n_reached += reached[n_reached] >= 0
    cover.counters[WORK] += n_reached + _WORK_PER_SWEEP
    cost = 0
    for sample in reached[:n_reached]:
        if really:
            _recount(cover, sample, change)
        elif cover.counts[sample] == (change < 0):
            cost -= change * cover.weights[sample, UNCOVERED]
        else:
            cost += change * cover.weights[sample, OVERCOVERED]
    return cost


@hot
def _whole_range(cover: Cover, kept: int, allowed: Array, change: int, really: bool) -> int:
    n_spanning = 0
    for example in range(len(allowed)):
        cover.spanning[n_spanning] = example
        n_spanning += allowed[example]
    return 0 if kept == UNUSED else _sweep(cover, kept, n_spanning, change, really)


@hot
def _replace(cover: Cover, message: int, kept: int, new: Array, really: bool) -> int:
    """The cost of giving the message another range. With the same kept set, only the difference is swept."""
    old, cost, n_shared = cover.allowed[message], 0, 0
    cover.counters[WORK] += len(new)
    if kept != cover.kept[message] or kept == UNUSED:
        return _whole_range(cover, cover.kept[message], old, -1, really) + _whole_range(cover, kept, new, 1, really)
    for example in range(len(new)):
        cover.spanning[n_shared] = example
        n_shared += old[example] & new[example]
    for change in (-1, 1):
        n_spanning = n_shared
        for example in range(len(new)):
            if int(new[example]) - int(old[example]) == change and cover.larger[example, kept] >= 0:
                cost += _sweep(cover, cover.larger[example, kept], n_spanning, change, really)
                cover.spanning[n_spanning] = example
                n_spanning += 1
    return cost


@hot
def _consider(cover: Cover, message: int, kept: int) -> None:
    """Remember `proposal` if it is the cheapest move so far. Ties are drawn by lot."""
    for example in range(len(cover.proposal) if len(cover.barred) and kept != UNUSED else 0):
        if cover.proposal[example] and cover.barred[message, example]:
            return
    counters, cost = cover.counters, _replace(cover, message, kept, cover.proposal, False)
    if not counters[TIES] or cost < counters[BEST_COST]:
        counters[BEST_COST], counters[TIES] = cost, 0
    if cost == counters[BEST_COST]:
        counters[TIES] += 1
        if _random_below(cover, counters[TIES]) == 0:
            counters[BEST_MESSAGE], counters[BEST_KEPT] = message, kept
            _copy(cover.proposal, cover.best)


@hot
def _admit(cover: Cover, allowed: Array, sample: int) -> None:
    """Propose the sample's examples, with as many of the allowed ones as a predictor can get right beside them."""
    proposal, members = cover.proposal, cover.members[sample]
    _copy(allowed, proposal)
    for member in members:
        if member >= 0 and not allowed[member]:
            for example in range(len(proposal)):
                proposal[example] &= not cover.rivals[member, example]
            proposal[member] = True
    if len(cover.right):
        _fit_predictor(cover, members)


@hot
def _fit_predictor(cover: Cover, members: Array) -> None:
    """Cut the proposal down to the admissible predictor that is right on `members` and on most of the rest."""
    proposal, right = cover.proposal, cover.right
    most, nearest, first = -1, -1, _random_below(cover, len(right))
    for turn in range(len(right)):
        predictor, fits = (first + turn) % len(right), True
        for member in members:
            fits = fits and (member < 0 or right[predictor, member])
        shared = 0
        for example in range(len(proposal) if fits else 0):
            shared += proposal[example] & right[predictor, example]
        if fits and shared > most:
            most, nearest = shared, predictor
    cover.counters[WORK] += 2 * len(right)
    for example in range(len(proposal)):
        proposal[example] &= right[nearest, example]


@hot
def _message_for(cover: Cover, kept: int) -> int:
    """The message that keeps this set, or else an unused one, or else any that could."""
    first, end = cover.messages[kept, 0], cover.messages[kept, 1]
    chosen = first + _random_below(cover, end - first)
    for message in range(first, end):
        if cover.kept[message] == kept:
            return message
        if cover.kept[message] == UNUSED:
            chosen = message
    return int(chosen)


@hot
def _try_covering(cover: Cover, sample: int, message: int, kept: int) -> None:
    """Widen the message's range to hold the sample. One that keeps something else may also start afresh."""
    _admit(cover, cover.allowed[message], sample)
    _consider(cover, message, kept)
    if cover.kept[message] != kept:
        _copy(cover.wanted, cover.proposal)
        _consider(cover, message, kept)


@hot
def _try_uncovering(cover: Cover, sample: int, message: int, kept: int) -> None:
    """If the message covers the sample: retire it, or disallow one of the examples, or allow a rival in its place."""
    allowed, members = cover.allowed[message], cover.members[sample]
    for member in members:
        if cover.kept[message] != kept or (member >= 0 and not allowed[member]):
            return
    _consider(cover, message, UNUSED)
    for member in members:
        if member < 0 or cover.larger[member, kept] < 0:
            continue
        n_rivals, rival = 0, -1
        for example in range(len(allowed)):
            cover.proposal[example] = allowed[example] and example != member
            if cover.rivals[member, example] and cover.larger[example, kept] >= 0:
                n_rivals += 1
                rival = example if _random_below(cover, n_rivals) == 0 else rival
        _consider(cover, message, kept)
        if rival >= 0:
            _admit(cover, allowed, cover.larger[rival, kept])
            _consider(cover, message, kept)


@hot
def _kept_sets_inside(cover: Cover, sample: int) -> int:
    """List them in `inside`, and return their number."""
    inside, n_inside = cover.inside, 1
    inside[0] = 0
    for member in cover.members[sample]:
        for place in range(n_inside if member >= 0 else 0):
            inside[n_inside] = cover.larger[member, inside[place]]
            n_inside += inside[n_inside] < len(cover.messages)
    return n_inside


@Kernel
def count_ranges(cover: Cover) -> None:
    """Count the messages in use, in a cover whose samples are all marked as uncovered."""
    for message in range(len(cover.kept)):
        _whole_range(cover, cover.kept[message], cover.allowed[message], 1, True)


@Kernel
def move(cover: Cover, work: int) -> None:
    """Make moves until the cover is exact or `work` is spent."""
    counters = cover.counters
    counters[WORK] = 0
    while counters[N_FAULTY] and counters[WORK] < work:
        sample = cover.faulty[_random_below(cover, counters[N_FAULTY])]
        counters[STEP] += 1
        counters[WORK] += _WORK_PER_MOVE
        counters[TIES] = 0
        cover.wanted[:] = False
        for member in cover.members[sample]:
            if member >= 0:
                cover.wanted[member] = True
        for kept in cover.inside[: _kept_sets_inside(cover, sample)]:
            message = _message_for(cover, kept)
            if counters[STEP] - cover.moved_at[message] <= _TABU_STEPS:
                continue
            if cover.counts[sample]:
                _try_uncovering(cover, sample, message, kept)
            else:
                _try_covering(cover, sample, message, kept)
        cover.weights[sample, OVERCOVERED if cover.counts[sample] else UNCOVERED] += 1
        if counters[TIES]:
            message = counters[BEST_MESSAGE]
            _replace(cover, message, counters[BEST_KEPT], cover.best, True)
            cover.kept[message], cover.moved_at[message] = counters[BEST_KEPT], counters[STEP]
            _copy(cover.best, cover.allowed[message])
