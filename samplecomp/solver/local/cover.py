"""Which messages cover which samples, kept up to date as predictors change."""

from typing import Any, NamedTuple

import numpy as np

from samplecomp.runtime.bits import LANES, Array, add_where
from samplecomp.runtime.jit import hot
from samplecomp.solver.local.space import FIRST, LAST, MASK_SHIFT, NUMBER, OPTIONAL, Space, gather
from samplecomp.solver.local.walk import COUNT, N_QUEUED, OWNER_SHIFT, QUEUED_SHIFT, WEIGHT, WEIGHT_SHIFT, WORK, Walk

NOT_KEPT = -2


class Rules(NamedTuple):
    """The problem and its messages. Under symmetry the search holds one leader per orbit of messages.

    Group element `to_leader[m]` sends message m to the leader `leader[m]`, and `fixers[fixers_from[r]:fixers_from[r +
    1]]` are the other elements that fix leader r. `keeps[r, x]` is the kept digit, -1 for any, or `NOT_KEPT`. A
    predictor digit v at x suits the example digits `first[x, v]` to `last[x, v]`.
    """

    least: Array
    most: Array
    first: Array
    last: Array
    neighbours: Array
    admissible: Array
    child: Array
    first_message: Array
    keeps: Array
    leader: Array
    to_leader: Array
    fixers_from: Array
    fixers: Array
    point_images: Array
    digit_images: Array
    mask_images: Array


class State(NamedTuple):
    """`critical[r, x]` is the weight of the samples that only leader r covers and that depend on its digit at x.

    Under symmetry an orbit's sole coverer sees its own member of the orbit, so `frames` holds the XOR of the masks.
    """

    predictors: Array
    critical: Array
    frames: Array
    boxes: Array
    others: Array


@hot
def mask_image(rules: Rules, element: int, mask: Any) -> Any:
    image = 0
    for byte in range(rules.mask_images.shape[1]):
        image |= rules.mask_images[element, byte, mask >> 8 * byte & 255]
    return image


@hot
def fill_box(rules: Rules, leader: int, predictor: Array, box: Array) -> None:
    """The box of the samples that the message covers with this predictor."""
    for x in range(len(box)):
        digit, kept = predictor[x], rules.keeps[leader, x]
        for place in range(rules.neighbours.shape[1]):
            if predictor[rules.neighbours[x, place]] != predictor[x]:
                digit = -1
        first, last = (rules.first[x, digit], rules.last[x, digit]) if digit >= 0 else (0, -1)
        if kept >= 0:
            first, last = max(first, kept), min(last, kept)
        box[x, OPTIONAL], box[x, FIRST], box[x, LAST] = kept == NOT_KEPT, first, max(last, first - 1)


@hot
def recount(space: Space, rules: Rules, state: State, walk: Walk, leader: int, box: Array, change: int) -> None:
    """Make the leader cover (+1) or stop covering (-1) the samples in the box."""
    paths = space.paths[: gather(space, box)]
    walk.counters[WORK] += len(paths) + 20
    # Samples that the leader's own symmetries exchange are one orbit, which must be counted once.
    for fixer in range(rules.fixers_from[leader], rules.fixers_from[leader + 1]):
        kept = 0
        for path in paths:
            paths[kept] = path
            kept += path >> MASK_SHIFT <= mask_image(rules, rules.fixers[fixer], path >> MASK_SHIFT)
        paths = paths[:kept]
    n_scarce = _count_in(state, walk, paths, leader, change)
    _update_critical(state, walk, paths[:n_scarce], leader, change)


@hot
def _count_in(state: State, walk: Walk, paths: Array, leader: int, change: int) -> int:
    """Change the counts. Samples that at most one other message covers move to the front, and their number is returned.

    `state.others` gets their cells without this message. The counts are close to random, so nothing branches on them.
    """
    cells, frames, n_scarce = walk.cells, state.frames, np.uint64(0)
    for path in paths:
        sample = np.uint32(path & NUMBER)
        before = cells[sample]
        cells[sample] = after = (before + change) ^ (leader << OWNER_SHIFT)
        others = before if change > 0 else after
        if len(frames):
            mask, frame = path >> MASK_SHIFT, frames[sample]
            frames[sample] = frame ^ mask
            mask = mask if others & COUNT == 0 else frame ^ (mask if change < 0 else 0)
            path = mask << MASK_SHIFT | path & NUMBER
        paths[n_scarce], state.others[n_scarce] = path, others
        n_scarce += np.uint64(others & COUNT <= 1)
    return int(np.int64(n_scarce))


@hot
def _update_critical(state: State, walk: Walk, paths: Array, leader: int, change: int) -> None:
    """A sample that no other message covers depends on this one, and a sample that one covers on that one."""
    critical, n_queued = state.critical, np.uint64(walk.counters[N_QUEUED])
    for i in range(len(paths)):
        others, mask = state.others[i], paths[i] >> MASK_SHIFT
        alone = others & COUNT == 0
        row = leader if alone else others >> OWNER_SHIFT
        amount = ((others >> WEIGHT_SHIFT & WEIGHT) + 1) * (change if alone else -change)
        add_where(critical, row, 0, mask, amount)
        if critical.shape[1] > LANES:
            add_where(critical, row, LANES, mask >> LANES, amount)
        if change < 0:
            joins, sample = int(others & (COUNT | 1 << QUEUED_SHIFT) == 0), np.uint32(paths[i] & NUMBER)
            walk.cells[sample] |= joins << QUEUED_SHIFT
            walk.queue[n_queued] = sample
            n_queued += np.uint64(joins)
    walk.counters[N_QUEUED] = n_queued


@hot
def _recount_difference(space: Space, rules: Rules, state: State, walk: Walk, leader: int, change: int) -> None:
    """Recount what is in one of the two boxes only, split by the first point at which a sample leaves the other."""
    own, other, part = state.boxes[int(change > 0)], state.boxes[int(change < 0)], state.boxes[2]
    for x in range(len(own)):
        part[x, OPTIONAL], part[x, FIRST], part[x, LAST] = own[x, OPTIONAL], own[x, FIRST], own[x, LAST]
    for x in range(len(own)):
        first, last = max(own[x, FIRST], other[x, FIRST]), min(own[x, LAST], other[x, LAST])
        if own[x, FIRST] > own[x, LAST] or (first == own[x, FIRST] and last == own[x, LAST]):
            continue
        # Both ends of a window move the same way, so what is left of one outside another is one run.
        if first <= last and first > own[x, FIRST]:
            part[x, LAST] = first - 1
        elif first <= last:
            part[x, FIRST] = last + 1
        part[x, OPTIONAL] = 0
        recount(space, rules, state, walk, leader, part, change)
        part[x, OPTIONAL], part[x, FIRST], part[x, LAST] = own[x, OPTIONAL], first, max(last, first - 1)


@hot
def replace_predictor(space: Space, rules: Rules, state: State, walk: Walk, leader: int, predictor: Array) -> None:
    fill_box(rules, leader, state.predictors[leader], state.boxes[0])
    fill_box(rules, leader, predictor, state.boxes[1])
    for change in range(1, -2, -2):
        _recount_difference(space, rules, state, walk, leader, change)
    for x in range(len(rules.least)):
        state.predictors[leader, x] = predictor[x]
