"""Samples that given predictors leave unserved, found without listing the samples.

Within one concept a sample is a set of points. It escapes a message by lacking one of its kept points, or by holding a
point that its predictor gets wrong. A depth-first search with unit propagation looks for a set that escapes them all.
"""

import random
from collections.abc import Generator

import numpy as np

from samplecomp.core.concept_class import distinct_rows
from samplecomp.encodings.messages import Messages
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array, lowest_bit, popcount
from samplecomp.runtime.jit import Kernel, hot
from samplecomp.solver.scheduler import Cost

_STEPS_PER_CALL = 20_000_000
_DONE, _DEPTH, _COUNT, _NOISE, _FOUND, _FOUND_HERE = range(6)


def find_unserved(
    problem: Problem, messages: Messages, predictors: Array, most: int, rng: random.Random
) -> Generator[Cost, None, Array]:
    """Return up to about `most` uncovered samples, and none only if there are none. Yields costs."""
    right = np.ascontiguousarray(problem.right_on(predictors))
    order = np.array(rng.sample(range(len(problem.maximal)), len(problem.maximal)))
    rows, tokens = problem.maximal[order], messages.kept[messages.set_of]
    each = -(-most // len(rows))
    found, clauses = np.zeros((most + each, 2), np.int64), np.empty((len(messages), 2), np.int64)
    stack, state = np.empty((66, 2), np.int64), np.array([0, 0, 0, rng.getrandbits(30), 0, 0])
    while state[_DONE] < len(rows) and state[_FOUND] < most:
        yield Cost(100 + _search(rows, right, tokens, messages.width, each, found, clauses, stack, state) / 500)
    row, mask = found[: state[_FOUND]].T
    return distinct_rows(np.where(mask[:, None] >> np.arange(problem.n_points) & 1, rows[row], -1))


@hot
def _list_clauses(row: Array, right: Array, tokens: Array, width: int, clauses: Array) -> int:
    """The kept points and the mistakes of each message that could serve a sample of this concept."""
    count = 0
    for message in range(len(tokens)):
        kept, wrong, formable = 0, 0, True
        for token in tokens[message]:
            if token >= 0:
                x = token // width
                formable = formable and row[x] >= 0 and min(row[x], width - 1) == token - x * width
                kept |= 1 << x
        for x in range(len(row) if formable else 0):
            wrong |= int(row[x] >= 0 and not right[message, x, row[x]]) << x
        clauses[count, 0], clauses[count, 1] = kept, wrong
        count += formable and kept & wrong == 0
    return count


@hot
def _propagate(clauses: Array, count: int, inside: int, outside: int) -> tuple[int, int, int]:
    """The points in and out once all that is forced is, which overlap on a conflict, and a tightest open clause."""
    changed, branch = True, 0
    while changed:
        changed, branch, fewest = False, 0, 65
        for i in range(count):
            if clauses[i, 0] & outside == 0 and clauses[i, 1] & inside == 0:
                drop, add = clauses[i, 0] & ~inside, clauses[i, 1] & ~outside
                options = popcount(drop | add)
                if options == 0:
                    return -1, -1, 0
                if options == 1:
                    inside, outside, changed = inside | add, outside | drop, True
                elif options < fewest:
                    branch, fewest = drop | add, options
    return inside, outside, branch


@Kernel
def _search(
    rows: Array,
    right: Array,
    tokens: Array,
    width: int,
    each: int,
    found: Array,
    clauses: Array,
    stack: Array,
    state: Array,
) -> int:
    """Go on from `state` for a slice, and return its steps. The stack holds points taken in and left out."""
    steps = 0
    while steps < _STEPS_PER_CALL and state[_DONE] < len(rows) and state[_FOUND] < len(found) - each:
        row = rows[state[_DONE]]
        if state[_DEPTH] == 0:
            if state[_FOUND_HERE] == 0:
                state[_COUNT] = _list_clauses(row, right, tokens, width, clauses)
                steps += 4 * len(tokens) + state[_COUNT] * len(row)
            stack[0, 0], stack[0, 1], state[_DEPTH] = 0, 0, 1
            for x in range(len(row)):
                stack[0, 1] |= int(row[x] < 0) << x
        state[_DEPTH] -= 1
        top = state[_DEPTH]
        inside, outside, branch = _propagate(clauses, state[_COUNT], stack[top, 0], stack[top, 1])
        steps += 2 * state[_COUNT] + 10
        if branch:
            state[_NOISE] = (state[_NOISE] * 1_103_515_245 + 12_345) & 0x7FFFFFFF
            for _ in range((state[_NOISE] >> 16) % popcount(branch)):
                branch &= branch - 1
            point, first = 1 << lowest_bit(branch), state[_NOISE] >> 12 & 1
            stack[top + first, 0], stack[top + first, 1] = inside | point, outside
            stack[top + 1 - first, 0], stack[top + 1 - first, 1] = inside, outside | point
            state[_DEPTH] += 2
        elif inside & outside == 0:
            found[state[_FOUND], 0], found[state[_FOUND], 1] = state[_DONE], inside
            state[_FOUND] += 1
            state[_DEPTH], state[_FOUND_HERE] = 0, (state[_FOUND_HERE] + 1) % each
            state[_DONE] += state[_FOUND_HERE] == 0
        elif state[_DEPTH] == 0:
            state[_DONE], state[_FOUND_HERE] = state[_DONE] + 1, 0
    return steps
