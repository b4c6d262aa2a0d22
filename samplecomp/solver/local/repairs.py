"""Repairs on listed samples. A loss is estimated point by point, from weights that `cover` keeps up to date."""

from typing import NamedTuple

from samplecomp.runtime.bits import LANES, Array, outside, sum_where
from samplecomp.runtime.jit import hot
from samplecomp.solver.local.cover import Rules, State, fill_box, mask_image, recount, replace_predictor
from samplecomp.solver.local.space import Space, read_sample
from samplecomp.solver.local.walk import (
    MOST_TARGETS,
    N_STARTED,
    UNREPAIRABLE,
    WORK,
    Walk,
    is_better,
    offer_target,
    queue_if_uncovered,
)

ANY = 2**31 - 1


class Scratch(NamedTuple):
    """`least[g]` and `most[g]` bound the predictors that are right on the image of `sample` under group element g."""

    sample: Array
    least: Array
    most: Array
    sets: Array
    targets: Array
    proposal: Array


class Listing(NamedTuple):
    space: Space
    rules: Rules
    state: State
    scratch: Scratch


@hot
def state_demands(rules: Rules, scratch: Scratch) -> None:
    for g in range(len(scratch.least)):
        for x in range(len(scratch.sample)):
            scratch.least[g, x], scratch.most[g, x] = -1, ANY
        for x in range(len(scratch.sample)):
            if scratch.sample[x] >= 0:
                image, digit = rules.point_images[g, x], rules.digit_images[g, x, scratch.sample[x]]
                for place in range(rules.neighbours.shape[1]):
                    z = rules.neighbours[image, place]
                    scratch.least[g, z], scratch.most[g, z] = rules.least[image, digit], rules.most[image, digit]


@hot
def list_kept_sets(rules: Rules, scratch: Scratch) -> int:
    """The kept sets inside the sample. Those that can still grow are listed in the second row as well."""
    sets, child = scratch.sets, rules.child
    sets[0, 0], sets[1, 0] = 0, 0
    count, growing = 1, min(1, len(child))
    width = child.shape[1] // len(scratch.sample)
    for x in range(len(scratch.sample)):
        if scratch.sample[x] >= 0:
            token = x * width + min(scratch.sample[x], width - 1)
            for i in range(growing):
                grown = child[sets[1, i], token]
                sets[0, count], sets[1, growing] = grown, grown
                count += 1
                growing += int(grown < len(child))
    return count


@hot
def misses(table: Array, row: int, least: Array, most: Array, bounds_row: int) -> int:
    """The points at which a row of predictors lies outside the bounds."""
    mask = outside(table, row, least, most, bounds_row, 0)
    for start in range(LANES, table.shape[1], LANES):
        mask |= outside(table, row, least, most, bounds_row, start) << start
    return mask


@hot
def list_targets(rules: Rules, walk: Walk, scratch: Scratch) -> int:
    """A random few of the admissible predictors that are right on the sample."""
    seen = 0
    for row in range(len(rules.admissible)):
        if misses(rules.admissible, row, scratch.least, scratch.most, 0) == 0:
            offer_target(walk, scratch.targets, seen, row)
            seen += 1
    walk.counters[WORK] += len(rules.admissible) // 2
    return min(seen, MOST_TARGETS)


@hot
def propose(rules: Rules, state: State, scratch: Scratch, leader: int, g: int, target: int) -> bool:
    """The nearest predictor that is right on the sample and keeps the leader's symmetries, if there is one."""
    proposal, least = scratch.proposal, scratch.least
    for x in range(len(scratch.sample)):
        nearest = min(max(state.predictors[leader, x], least[g, x]), scratch.most[g, x])
        proposal[x] = rules.admissible[target, x] if len(rules.admissible) else nearest
    for fixer in range(rules.fixers_from[leader], rules.fixers_from[leader + 1]):
        for x in range(len(scratch.sample)):
            if least[g, x] >= 0:
                z = rules.point_images[rules.fixers[fixer], x]
                proposal[z] = rules.digit_images[rules.fixers[fixer], x, least[g, x]]
                if least[g, z] >= 0 and least[g, z] != proposal[z]:
                    return False
    return True


@hot
def cheapest_repair(rules: Rules, state: State, walk: Walk, scratch: Scratch) -> tuple[int, int]:
    """The message, or -1, and admissible predictor of the best repair."""
    predictors, critical, admissible = state.predictors, state.critical, rules.admissible
    n_sets = list_kept_sets(rules, scratch)
    n_targets = list_targets(rules, walk, scratch) if len(admissible) else 1
    walk.counters[WORK] += n_sets * n_targets + scratch.least.size // 4 + 20
    best_loss, best_leader, best_message, best_target = UNREPAIRABLE, -1, -1, 0
    for i in range(n_sets):
        for message in range(rules.first_message[scratch.sets[0, i]], rules.first_message[scratch.sets[0, i] + 1]):
            leader, g = rules.leader[message], rules.to_leader[message]
            for place in range(n_targets):
                target = scratch.targets[place]
                if len(admissible):
                    changed = misses(predictors, leader, admissible, admissible, target)
                else:
                    changed = misses(predictors, leader, scratch.least, scratch.most, g)
                for fixer in range(rules.fixers_from[leader], rules.fixers_from[leader + 1]):
                    changed |= mask_image(rules, rules.fixers[fixer], changed)
                loss = sum_where(critical, leader, 0, changed)
                for start in range(LANES, critical.shape[1], LANES):
                    loss += sum_where(critical, leader, start, changed >> start)
                if loss > best_loss or not is_better(walk, leader, loss, best_leader, best_loss):
                    continue
                symmetric = rules.fixers_from[leader] < rules.fixers_from[leader + 1]
                if not symmetric or propose(rules, state, scratch, leader, g, target):
                    best_loss, best_leader, best_message, best_target = loss, leader, message, target
    return best_message, best_target


@hot
def start_listing(listing: Listing, walk: Walk, until: int) -> None:
    """Count what the first predictors cover, and after the last of them queue the rest."""
    space, rules, state, _ = listing
    while walk.counters[N_STARTED] < len(state.predictors) and walk.counters[WORK] < until:
        leader = int(walk.counters[N_STARTED])
        fill_box(rules, leader, state.predictors[leader], state.boxes[0])
        recount(space, rules, state, walk, leader, state.boxes[0], 1)
        walk.counters[N_STARTED] += 1
        for sample in range(len(walk.cells) if leader + 1 == len(state.predictors) else 0):
            queue_if_uncovered(walk, sample)


@hot
def repair_sample(listing: Listing, walk: Walk, sample: int) -> int:
    """Make the repair that loses least, and return the leader that it changed, or -1 if there is none."""
    space, rules, state, scratch = listing
    read_sample(space, sample, scratch.sample)
    state_demands(rules, scratch)
    message, target = cheapest_repair(rules, state, walk, scratch)
    if message < 0:
        return -1
    leader = int(rules.leader[message])
    propose(rules, state, scratch, leader, rules.to_leader[message], target)
    replace_predictor(space, rules, state, walk, leader, scratch.proposal)
    return leader
