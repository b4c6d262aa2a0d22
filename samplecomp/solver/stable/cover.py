"""Local search for a stable scheme in which each message serves one range. Failing to find one proves nothing."""

import math
from collections.abc import Generator

import numpy as np

from samplecomp.checking.tables import verify_table
from samplecomp.core.table import TableScheme
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import pack, unpack_words
from samplecomp.runtime.errors import TooLargeError, VerificationError
from samplecomp.runtime.limits import require_memory
from samplecomp.solver.attack import Found, Steps, Target
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.stable.core import SPARE_EXAMPLES, Core, core_of
from samplecomp.solver.stable.moves import N_COUNTERS, N_FAULTY, NOISE, STEP, UNUSED, WORK, Cover, count_ranges, move
from samplecomp.solver.stable.table import Use, as_mask, stable_table
from samplecomp.solver.stable.triggers import triggered_table

_METHOD = "local search for an exact cover"
_WORK_PER_SLICE = 1_000_000
_MICROSECONDS_PER_WORK = 0.01
_USUAL_MOVES_PER_SAMPLE = 20
_MOST_SLOWDOWN = 6
"""A search that is overdue seldom succeeds, so it is charged up to this many times its work."""
_FEW_SAMPLES = 500
_MANY_SAMPLES = 50_000
_MICROSECONDS_PER_CHECKED_PAIR = 1.0
"""Of a message and a concept."""
_LONG_PEELING = 10_000
"""With more peeled sets the table has triggers, and lists no served samples."""
_MOST_CELLS = 200_000_000


def cover_attack(target: Target) -> Steps:
    work, size = target.work, target.size
    if not work.problem.kind.stable:
        return
    core = yield from core_of(work, size)
    if not core.levels:
        yield Found(stable_table(core, []), "peeling")
        return
    # Two ranges that overlap do so on the union of their kept sets, so longer samples seldom need a move.
    yield from core.up_to(min(2 * size, size + SPARE_EXAMPLES))
    search = CoverSearch(core, size, work.rng("cover").getrandbits(32))
    yield from search.point_by_point()
    long_peeling = len(core.peeled) > _LONG_PEELING
    while True:
        # A cover of the short samples often holds for all, and the checker can tell without a list of them.
        if len(core) > _MANY_SAMPLES and not long_peeling:
            yield Cost(_MICROSECONDS_PER_CHECKED_PAIR * len(search.uses()) * len(work.problem.maximal))
            if _is_scheme(table := stable_table(core, search.uses())):
                yield Found(table, _METHOD)
                return
        if not (yield from search.lengthen()):
            yield Found((triggered_table if long_peeling else stable_table)(core, search.uses()), _METHOD)
            return


def _is_scheme(table: TableScheme) -> bool:
    try:
        verify_table(table)
    except VerificationError:
        return False
    return True


class CoverSearch:
    """A cover of the samples that the core has listed. When more join, it goes on from the same ranges."""

    def __init__(self, core: Core, size: int, seed: int) -> None:
        self._core, self._messages = core, _messages(core, size)
        self._cover = _empty_cover(core, self._messages)
        self._cover.counters[NOISE] = seed

    def point_by_point(self, moves_per_sample: float = math.inf) -> Generator[Cost, None, bool]:
        """Cover the samples on ever more points, which beats taking all at once. False if the moves run out first."""
        core, cover = self._core, self._cover
        points = core.examples.points
        last_point = np.append(points, -1)[cover.members].max(axis=1, initial=-1)
        for point in np.unique(last_point):
            # A range gains only examples of faulty samples and their rivals, so it holds no sample that is yet to join.
            cover.rivals[:] = core.rivals & (points <= point)
            _add_uncovered(cover, np.flatnonzero(last_point == point))
            if not (yield from self._mend(int((last_point <= point).sum()), moves_per_sample)):
                return False
        return True

    def lengthen(self) -> Generator[Cost, None, bool]:
        """Cover the samples with one example more as well. False if there are none."""
        core, old = self._core, self._cover
        yield from core.up_to(len(core.levels))
        if len(core) == len(old.counts):
            return False
        self._cover = _empty_cover(core, self._messages)._replace(
            kept=old.kept, allowed=old.allowed, moved_at=old.moved_at, counters=old.counters
        )
        self._cover.weights[: len(old.weights)] = old.weights
        _add_uncovered(self._cover, np.arange(len(core)))
        count_ranges(self._cover)
        return (yield from self._mend(len(core), math.inf))

    def _mend(self, n_samples: int, moves_per_sample: float) -> Generator[Cost, None, bool]:
        counters = self._cover.counters
        start, moves = counters[STEP], 0.0
        while counters[N_FAULTY] and moves <= moves_per_sample:
            move(self._cover, _WORK_PER_SLICE)
            moves = (counters[STEP] - start) / max(n_samples, _FEW_SAMPLES)
            slowdown = np.clip(moves / _USUAL_MOVES_PER_SAMPLE, 1, _MOST_SLOWDOWN)
            yield Cost(_MICROSECONDS_PER_WORK * counters[WORK] * slowdown)
        return not counters[N_FAULTY]

    def uses(self) -> list[Use]:
        cover, uses = self._cover, []
        for message, (kept, allowed) in enumerate(zip(cover.kept.tolist(), pack(cover.allowed), strict=True)):
            if kept != UNUSED:
                examples = as_mask(example for example in cover.members[kept].tolist() if example >= 0)
                uses.append(Use(examples, message - int(cover.messages[kept, 0]), [allowed]))
        return uses


def _add_uncovered(cover: Cover, samples: Array) -> None:
    """These join a cover that has no faulty sample."""
    cover.faulty[: len(samples)], cover.places[samples] = samples, np.arange(len(samples))
    cover.counters[N_FAULTY] = len(samples)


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


def _empty_cover(core: Core, messages: Array) -> Cover:
    """No message is in use, and no sample has joined."""
    examples, n_examples, n_samples, n_messages = core.examples, len(core.examples), len(core), messages.max()
    larger, members = _numbered_samples(core)
    right = np.zeros((0, n_examples), bool)
    if examples.problem.restricted:
        right = unpack_words(examples.right_on(examples.admissible), n_examples)
    return Cover(
        larger=larger,
        members=members,
        messages=messages,
        rivals=core.rivals.copy(),
        right=right,
        barred=right[:0],
        kept=np.full(n_messages, UNUSED),
        allowed=np.zeros((n_messages, n_examples), bool),
        moved_at=np.zeros(n_messages, np.int64),
        counts=np.zeros(n_samples, np.int32),
        weights=np.ones((n_samples, 2), np.int32),
        faulty=np.zeros(n_samples, np.int32),
        places=np.zeros(n_samples, np.int32),
        counters=np.zeros(N_COUNTERS, np.int64),
        proposal=np.zeros(n_examples, bool),
        best=np.zeros(n_examples, bool),
        wanted=np.zeros(n_examples, bool),
        spanning=np.zeros(n_examples + 1, np.int32),
        reached=np.zeros(n_samples + 1, np.int32),
        inside=np.zeros(len(messages) + 1, np.int32),
    )


def _numbered_samples(core: Core) -> tuple[Array, Array]:
    """The arrays `larger` and `members` of a `Cover`."""
    n_samples, n_examples, longest = len(core), len(core.examples), len(core.levels) - 1
    if n_samples * n_examples > _MOST_CELLS:
        raise TooLargeError(f"an exact cover of {n_samples:,} samples is too large to search for")
    require_memory(4 * n_samples * (n_examples + longest + 10), "the search for an exact cover")
    larger, members = np.full((n_examples, n_samples), -1, np.int32), np.full((n_samples, longest), -1, np.int32)
    start = start_below = 0
    for length, level in enumerate(core.levels):
        numbers = np.arange(start, start + len(level.members))
        members[numbers, :length] = level.members
        larger[level.members, start_below + level.smaller] = numbers[:, None]
        start, start_below = start + len(numbers), start
    return larger, members
