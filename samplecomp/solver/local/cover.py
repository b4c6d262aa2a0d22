"""Which messages cover which samples, kept up to date as predictors change."""

from typing import Any, NamedTuple

from samplecomp.runtime.bits import LANES, Array, add_where
from samplecomp.runtime.jit import hot
from samplecomp.solver.local.space import FIRST, LAST, OPTIONAL, Space, gather
from samplecomp.solver.local.walk import COUNT, N_QUEUED, OWNER_SHIFT, QUEUED_SHIFT, WEIGHT, WEIGHT_SHIFT, WORK, Walk

NOT_KEPT = -2
SPARE_ROWS = 4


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
    ids, masks, cells, critical, queue = space.ids, space.masks, walk.cells, state.critical, walk.queue
    count = gather(space, box)
    walk.counters[WORK] += count + 20
    # Samples that the leader's own symmetries exchange are one orbit, which must be counted once.
    for fixer in range(rules.fixers_from[leader], rules.fixers_from[leader + 1]):
        kept = 0
        for i in range(count):
            ids[kept], masks[kept] = ids[i], masks[i]
            kept += masks[i] <= mask_image(rules, rules.fixers[fixer], masks[i])
        count = kept
    queued, spare, symmetric = walk.counters[N_QUEUED], len(critical) - SPARE_ROWS, len(state.frames) > 0
    # Cover counts are close to random, so this loop selects instead of branching.
    for i in range(count):
        sample, mask = ids[i], masks[i]
        before = cells[sample]
        after = (before + change) ^ (leader << OWNER_SHIFT)
        others = before if change > 0 else after
        alone, shared = (others & COUNT) == 0, (others & COUNT) == 1
        if symmetric:
            frame = state.frames[sample]
            state.frames[sample] = frame ^ mask
            mask = mask if alone else frame ^ (mask if change < 0 else 0)
        row = others >> OWNER_SHIFT if shared else spare + i % SPARE_ROWS
        row = leader if alone else row
        amount = ((before >> WEIGHT_SHIFT & WEIGHT) + 1) * (change if alone else -change)
        add_where(critical, row, 0, mask, amount)
        for start in range(LANES, critical.shape[1], LANES):
            add_where(critical, row, start, mask >> start, amount)
        joins = int((after & (COUNT | 1 << QUEUED_SHIFT)) == 0)
        queue[queued] = sample
        queued += joins
        cells[sample] = after | joins << QUEUED_SHIFT
    walk.counters[N_QUEUED] = queued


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
