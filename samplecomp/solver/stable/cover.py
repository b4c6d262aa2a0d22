"""Local search for a stable scheme in which each message serves one range. Failing to find one proves nothing."""

import math
from collections.abc import Generator

import numpy as np

from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import pack, unpack_words
from samplecomp.runtime.limits import require_memory
from samplecomp.solver.attack import Found, Steps, Target
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.stable.core import Core, core_of
from samplecomp.solver.stable.moves import N_FAULTY, NOISE, STEP, TIES, UNUSED, WORK, Cover, count_ranges, move
from samplecomp.solver.stable.table import Use, as_mask, stable_table

_WORK_PER_SLICE = 1_000_000
_MICROSECONDS_PER_WORK = 0.012
_MOST_POINTS = 24
_USUAL_MOVES_PER_SAMPLE = 10
_MOST_SLOWDOWN = 6


def cover_attack(target: Target) -> Steps:
    work, size = target.work, target.size
    if not work.problem.kind.stable:
        return
    core = yield from core_of(work, size)
    if len(np.unique(core.examples.points[core.contested])) > _MOST_POINTS and core.levels and not work.listed:
        return
    uses = yield from find_cover(core, size, work.rng("cover").getrandbits(32))
    assert uses is not None
    yield Found(stable_table(core, uses), "local search for an exact cover")


def find_cover(
    core: Core, size: int, seed: int, longest: float = math.inf, moves_per_sample: float = math.inf
) -> Generator[Cost, None, list[Use] | None]:
    """Cover the short samples first, and start from that cover when longer ones join. None if the moves run out."""
    if not core.levels:
        return []
    yield from core.up_to(size + 1)
    cover = _empty_cover(core, size, seed)
    while True:
        start = cover.counters[STEP]
        while cover.counters[N_FAULTY]:
            move(cover, _WORK_PER_SLICE)
            moves = (cover.counters[STEP] - start) / len(cover.counts)
            # A search that is overdue seldom succeeds, so it leaves more of the time to the others.
            slowdown = min(max(1, moves / _USUAL_MOVES_PER_SAMPLE), _MOST_SLOWDOWN)
            yield Cost(20 + _MICROSECONDS_PER_WORK * cover.counters[WORK] * slowdown)
            if moves > moves_per_sample and cover.counters[N_FAULTY]:
                return None
        if len(core.levels) <= longest:
            yield from core.up_to(len(core.levels))
        if len(core) == len(cover.counts):
            return _uses(cover)
        cover = _extended(cover, core)


def _messages(core: Core, size: int) -> Array:
    """For each kept set, the first of its messages and the end of them. Unlabelled sets on the same points share."""
    problem, spans, total = core.examples.problem, [], 0
    for level, slots in zip(core.levels, problem.slots(size).tolist(), strict=False):
        shown = level.members if problem.kind.labelled else core.examples.points[level.members]
        _, group, sharing = np.unique(shown, axis=0, return_inverse=True, return_counts=True)
        counts = np.minimum(sharing, slots)
        ends = total + counts.cumsum()
        spans.append(np.column_stack([ends - counts, ends])[group.ravel()])
        total = ends[-1]
    return np.concatenate(spans)


def _empty_cover(core: Core, size: int, seed: int) -> Cover:
    examples, messages = core.examples, _messages(core, size)
    counters = np.zeros(TIES + 1, np.int64)
    counters[NOISE], counters[STEP] = seed, 1
    right = np.zeros((0, len(examples)), bool)
    if examples.problem.restricted:
        right = unpack_words(examples.right_on(examples.admissible), len(examples))
    unset = np.zeros(0, np.int32)
    cover = Cover(*[unset] * len(Cover._fields))._replace(
        messages=messages,
        rivals=core.rivals,
        right=right,
        kept=np.full(messages.max(), UNUSED),
        allowed=np.zeros((messages.max(), len(examples)), bool),
        moved_at=np.zeros(messages.max(), np.int64),
        weights=np.zeros((0, 2), np.int32),
        counters=counters,
        proposal=np.zeros(len(examples), bool),
        best=np.zeros(len(examples), bool),
        wanted=np.zeros(len(examples), bool),
        spanning=np.zeros(len(examples) + 1, np.int32),
        inside=np.zeros(len(messages) + 1, np.int32),
    )
    return _extended(cover, core)


def _extended(cover: Cover, core: Core) -> Cover:
    """The same messages and weights, on all the samples that the core has listed."""
    n_samples, width = len(core), len(core.levels) - 1
    require_memory(n_samples * (4 * len(core.examples) + 4 * width + 40), "the search for an exact cover")
    larger = np.full((len(core.examples), n_samples), -1, np.int32)
    members, weights = np.full((n_samples, width), -1, np.int32), np.ones((n_samples, 2), np.int32)
    weights[: len(cover.weights)] = cover.weights
    start = below = 0
    for length, level in enumerate(core.levels):
        numbers = np.arange(start, start + len(level.members))
        members[numbers, :length] = level.members
        larger[level.members, below + level.smaller] = numbers[:, None]
        start, below = start + len(numbers), start
    cover.counters[N_FAULTY] = n_samples
    cover = cover._replace(
        larger=larger,
        members=members,
        weights=weights,
        counts=np.zeros(n_samples, np.int32),
        faulty=np.arange(n_samples, dtype=np.int32),
        places=np.arange(n_samples, dtype=np.int32),
        reached=np.zeros(n_samples + 1, np.int32),
    )
    count_ranges(cover)
    return cover


def _uses(cover: Cover) -> list[Use]:
    uses = []
    for message, (kept, allowed) in enumerate(zip(cover.kept.tolist(), pack(cover.allowed), strict=True)):
        if kept != UNUSED:
            examples = as_mask(example for example in cover.members[kept].tolist() if example >= 0)
            uses.append((examples, message - int(cover.messages[kept, 0]), [allowed]))
    return uses
