"""The matching bound: clashing samples need distinct messages, so Hall's condition must hold on every domain."""

import math
from collections.abc import Iterator

import numpy as np

from samplecomp.checking.clashes import count_messages
from samplecomp.core.evidence import Counting
from samplecomp.encodings.messages import Messages
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import members
from samplecomp.runtime.jit import Kernel
from samplecomp.solver.attack import Steps, Target
from samplecomp.solver.counting import messages_inside
from samplecomp.solver.domains import grown_domains
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.workspace import Workspace

_MOST_DOMAINS = 300
_MOST_PAIRS = 3_000_000
_MOST_GROWN_POINTS = 24
_FIRST_BOUND_POINTS = 7
_FIRST_BOUND_CELLS = 200_000
_FIRST_BOUND_SAMPLES = 300


def matching_attack(target: Target) -> Steps:
    work, size = target.work, target.size
    problem, slots = work.problem, work.problem.slots(size)
    most_points = min(_MOST_GROWN_POINTS, problem.longest)
    for points in _ranked_domains(work, size) if work.traces is not None else grown_domains(work, most_points):
        if isinstance(points, Cost):
            yield points
            continue
        rows = clashing_rows(work, points)
        each = sum(math.comb(len(points), kept) * int(count) for kept, count in enumerate(slots))
        yield Cost(100 + problem.maximal.size / 50)
        if len(rows) <= each or len(rows) * each > _MOST_PAIRS:
            continue
        samples = np.ascontiguousarray(problem.maximal[rows][:, points])
        messages = Messages(samples, problem.radix, problem.kind.labelled, slots[: len(points) + 1])
        sample, message = messages.within(samples)
        options = message[np.argsort(sample, kind="stable")].reshape(len(rows), each)
        crowd = _crowd.sized(options.size * 4)(options, len(messages))
        if len(crowd):
            yield Counting(size, work.clash(points, rows[np.sort(crowd)]), len(crowd) - 1)
            return
        yield Cost(200 + options.size / 10)


def first_bounds(work: Workspace, lower: int) -> Iterator[Counting]:
    """Ever better bounds from counting on one greedy chain of small domains, which takes moments on any class."""
    problem = work.problem
    most_points = min(_FIRST_BOUND_POINTS, problem.longest)
    for points in grown_domains(work, most_points, width=1, most_cells=_FIRST_BOUND_CELLS):
        if isinstance(points, Cost):
            continue
        rows = clashing_rows(work, points, _FIRST_BOUND_SAMPLES)
        samples = problem.concepts.example_table[problem.origins[rows]][:, points]
        while len(rows) > 1 and lower <= problem.largest_size:
            messages = count_messages(problem.concepts, problem.kind, samples, lower)
            if messages >= len(rows):
                break
            yield Counting(lower, work.clash(points, rows), messages)
            lower += 1


def clashing_rows(work: Workspace, points: list[int], most: int | None = None) -> Array:
    """Maximal samples whose restrictions to `points` exclude each other."""
    problem, rows = work.problem, work.rows_on(points)[:most]
    if not problem.kind.tolerance or len(rows) < 2:
        return rows
    rows = rows[np.lexsort(problem.maximal[rows][:, points].T)]
    digits = problem.maximal[rows][:, points]
    # Evidence counts only samples that no real value serves together, whatever the kind allows.
    reach = problem.labels_near(problem.concepts.labels, 2 * problem.kind.tolerance)[1] + 1
    indices = np.ascontiguousarray(problem.choices[points, digits])
    return np.array(rows[_pack.sized(len(rows) * digits.size)(indices, reach)])


@Kernel
def _pack(samples: Array, reach: Array) -> Array:
    """Take each sample that is far from all those taken. Label j is far from a smaller i when j >= reach[i]."""
    taken, count = np.empty(len(samples), np.int64), 0
    for sample in range(len(samples)):
        far = True
        for other in range(count - 1, -1, -1):
            far = False
            for x in range(samples.shape[1]):
                a, b = samples[sample, x], samples[taken[other], x]
                far = far or max(a, b) >= reach[min(a, b)]
            if not far:
                break
        taken[count] = sample
        count += far
    return taken[:count]


def _ranked_domains(work: Workspace, size: int) -> Iterator[list[int] | Cost]:
    """The domains with the fewest messages per sample."""
    assert work.traces is not None
    crowding = work.traces / np.maximum(messages_inside(work, size), 1)
    for domain in np.argsort(-crowding, kind="stable")[:_MOST_DOMAINS]:
        if work.traces[domain]:
            yield list(members(int(domain)))


@Kernel
def _crowd(options: Array, n_messages: int) -> Array:
    """Samples that have one message fewer than they need, or none if each sample can have its own.

    They are what a search for an augmenting path reaches when it fails.
    """
    user, came_from = np.full(n_messages, -1, np.int64), np.empty(n_messages, np.int64)
    seen_by, held = np.full(n_messages, -1, np.int64), np.full(len(options), -1, np.int64)
    reached = np.empty(len(options), np.int64)
    for start in range(len(options)):
        reached[0] = start
        head, tail, free = 0, 1, -1
        while head < tail and free < 0:
            for message in options[reached[head]]:
                if seen_by[message] != start:
                    seen_by[message], came_from[message] = start, reached[head]
                    if user[message] < 0:
                        free = message
                        break
                    reached[tail] = user[message]
                    tail += 1
            head += 1
        if free < 0:
            return reached[:tail]
        while free >= 0:
            sample = came_from[free]
            user[free] = sample
            held[sample], free = free, held[sample]
    return reached[:0]
