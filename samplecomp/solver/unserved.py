"""Samples that given predictors leave unserved, found without listing the samples.

Within one concept a sample is a set of points. It escapes a message by lacking one of its kept points, or by holding a
point that its predictor gets wrong. A depth-first search, in a random order, looks for a set that escapes them all.
"""

import random
from collections.abc import Generator, Iterable
from typing import NamedTuple

import numpy as np

from samplecomp.core.concept_class import distinct_rows
from samplecomp.core.example_index import slices
from samplecomp.encodings.messages import Messages
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array, lowest_bit, popcount
from samplecomp.runtime.bitsets import pack_words, unpack_words
from samplecomp.runtime.jit import Kernel, hot
from samplecomp.solver.scheduler import Cost

_STEPS_PER_CALL = 10_000_000
_CELLS_PER_CHUNK = 1 << 22
_STEPS_PER_MICROSECOND = 300
_DONE, _DEPTH, _NOISE, _FOUND, _FOUND_HERE, _N_CLAUSES = range(6)
_CONFLICT, _ESCAPED = -1, -2


class _Search(NamedTuple):
    """Sets of points are rows of words. `wrong[m, d]` has the points at which message m is wrong on the digit d.

    For the current concept, `with_digit[d]` has the points with the digit d, and a clause has the kept points and the
    mistakes of a message. A level of the stack has the points that are `inside` and `outside`, and its first `n_open`
    clauses are all that it may not have escaped yet.
    """

    rows: Array
    tokens: Array
    wrong: Array
    with_digit: Array
    clauses: Array
    inside: Array
    outside: Array
    n_open: Array
    found: Array
    found_in: Array
    state: Array


def find_unserved(
    problem: Problem, messages: Messages, predictors: Array, most: int, rng: random.Random
) -> Generator[Cost, None, Array]:
    """Return up to about `most` unserved samples, and none only if there are none."""
    chunks = slices(len(predictors), _CELLS_PER_CHUNK // (problem.choices.size + 1))
    right = (problem.right_on(predictors[some]) for some in chunks)
    return find_unserved_by(problem, messages.kept[messages.set_of], messages.width, right, most, rng)


def find_unserved_by(
    problem: Problem, tokens: Array, width: int, right: Iterable[Array], most: int, rng: random.Random
) -> Generator[Cost, None, Array]:
    """The same for any messages: their kept tokens, and in chunks the flags `right[message, x, digit]`."""
    wrong = np.concatenate(list(map(_mistakes, right)))
    rows = problem.maximal[rng.sample(range(len(problem.maximal)), len(problem.maximal))]
    each, n_words, depth = -(-most // len(rows)), wrong.shape[2], problem.n_points + 2
    search = _Search(
        rows=rows,
        tokens=tokens,
        wrong=wrong,
        with_digit=np.empty(wrong.shape[1:], np.int64),
        clauses=np.empty((len(tokens), 2, n_words), np.int64),
        inside=np.empty((depth, n_words), np.int64),
        outside=np.empty((depth, n_words), np.int64),
        n_open=np.empty(depth, np.int64),
        found=np.zeros((most + each, n_words), np.int64),
        found_in=np.zeros(most + each, np.int64),
        state=np.array([0, 0, rng.getrandbits(30), 0, 0, 0]),
    )
    yield Cost(len(tokens) * problem.choices.size / 200)
    while search.state[_DONE] < len(rows) and search.state[_FOUND] < most:
        yield Cost(100 + _search(search, width, each, problem.longest) / _STEPS_PER_MICROSECOND)
    count = search.state[_FOUND]
    chosen = unpack_words(search.found[:count], problem.n_points)
    return distinct_rows(np.where(chosen, rows[search.found_in[:count]], -1))


def _mistakes(right: Array) -> Array:
    """For each predictor and digit, the points at which it is wrong on that digit."""
    return np.stack([pack_words(~right[:, :, digit]) for digit in range(right.shape[2])], axis=1).view(np.int64)


@hot
def _list_clauses(search: _Search, row: Array, width: int) -> int:
    """One for each message that could serve a sample of this concept."""
    clauses, count = search.clauses, 0
    search.with_digit[:] = 0
    for x in range(len(row)):
        if row[x] >= 0:
            search.with_digit[row[x], x >> 6] |= 1 << (x & 63)
    for message in range(len(search.tokens)):
        formable = True
        for word in range(clauses.shape[2]):
            clauses[count, 0, word], clauses[count, 1, word] = 0, 0
        for place in range(search.tokens.shape[1]):
            token = search.tokens[message, place]
            if token >= 0 and formable:
                x = token // width
                formable = row[x] >= 0 and min(row[x], width - 1) == token - x * width
                clauses[count, 0, x >> 6] |= 1 << (x & 63)
        for word in range(clauses.shape[2] if formable else 0):
            for digit in range(search.wrong.shape[1]):
                clauses[count, 1, word] |= search.wrong[message, digit, word] & search.with_digit[digit, word]
            formable = formable and clauses[count, 0, word] & clauses[count, 1, word] == 0
        count += formable
    return count


@hot
def _random_below(state: Array, bound: int) -> int:
    state[_NOISE] = (state[_NOISE] * 1_103_515_245 + 12_345) & 0x7FFFFFFF
    return int(state[_NOISE] >> 12) % bound


@hot
def _propagate(search: _Search, top: int, longest: int) -> int:
    """Decide the points that a clause forces. Returns an open clause with the fewest points left, or the outcome."""
    clauses, inside, outside = search.clauses, search.inside, search.outside
    changed, tightest = True, _ESCAPED
    while changed:
        changed, tightest, fewest, n_open = False, _ESCAPED, 1 << 30, 0
        room = longest
        for word in range(inside.shape[1]):
            room -= popcount(inside[top, word])
        if room < 0:
            return _CONFLICT
        for word in range(inside.shape[1] if room == 0 else 0):
            outside[top, word] = ~inside[top, word]
        for i in range(search.n_open[top]):
            escaped, options = 0, 0
            for word in range(clauses.shape[2]):
                escaped |= clauses[i, 0, word] & outside[top, word] | clauses[i, 1, word] & inside[top, word]
                options += popcount(
                    clauses[i, 0, word] & ~inside[top, word] | clauses[i, 1, word] & ~outside[top, word]
                )
            if escaped:
                continue
            if options == 0:
                return _CONFLICT
            if options == 1:
                for word in range(clauses.shape[2]):
                    dropped, added = clauses[i, 0, word] & ~inside[top, word], clauses[i, 1, word] & ~outside[top, word]
                    inside[top, word] |= added
                    outside[top, word] |= dropped
                changed = True
                continue
            for word in range(clauses.shape[2]):
                for side in range(2):
                    clauses[i, side, word], clauses[n_open, side, word] = (
                        clauses[n_open, side, word],
                        clauses[i, side, word],
                    )
            if options < fewest:
                tightest, fewest = n_open, options
            n_open += 1
        search.n_open[top] = n_open
    return tightest


@hot
def _branch(search: _Search, top: int, clause: int) -> None:
    """Replace the top of the stack by its two cases for a random open point of the clause, in a random order."""
    inside, outside, seen, point = search.inside, search.outside, 0, 0
    for word in range(inside.shape[1]):
        inside[top + 1, word], outside[top + 1, word] = inside[top, word], outside[top, word]
        points = (search.clauses[clause, 0, word] | search.clauses[clause, 1, word]) & ~(
            inside[top, word] | outside[top, word]
        )
        while points:
            seen += 1
            point = 64 * word + lowest_bit(points) if _random_below(search.state, seen) == 0 else point
            points &= points - 1
    first = _random_below(search.state, 2)
    inside[top + first, point >> 6] |= 1 << (point & 63)
    outside[top + 1 - first, point >> 6] |= 1 << (point & 63)
    search.n_open[top + 1] = search.n_open[top]


@Kernel
def _search(search: _Search, width: int, each: int, longest: int) -> int:
    """Go on for a slice, looking for `each` samples per concept, and return the steps taken."""
    steps, state = 0, search.state
    while steps < _STEPS_PER_CALL and state[_DONE] < len(search.rows) and state[_FOUND] < len(search.found) - each:
        if state[_DEPTH] == 0:
            if state[_FOUND_HERE] == 0:
                state[_N_CLAUSES] = _list_clauses(search, search.rows[state[_DONE]], width)
                steps += 4 * len(search.tokens)
            search.inside[0], search.outside[0] = 0, 0
            search.n_open[0], state[_DEPTH] = state[_N_CLAUSES], 1
        top = state[_DEPTH] - 1
        steps += 3 * search.n_open[top] + 20
        outcome = _propagate(search, top, longest)
        if outcome == _ESCAPED:
            for word in range(search.found.shape[1]):
                search.found[state[_FOUND], word] = search.inside[top, word]
            search.found_in[state[_FOUND]] = state[_DONE]
            state[_FOUND] += 1
            state[_DEPTH], state[_FOUND_HERE] = 0, (state[_FOUND_HERE] + 1) % each
            state[_DONE] += state[_FOUND_HERE] == 0
        elif outcome != _CONFLICT:
            _branch(search, top, outcome)
            state[_DEPTH] += 1
        else:
            state[_DEPTH] -= 1
            if state[_DEPTH] == 0:
                state[_DONE], state[_FOUND_HERE] = state[_DONE] + 1, 0
    return steps
