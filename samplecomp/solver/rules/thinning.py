"""Stable schemes with fewer messages: find an exact cover, then bar its messages one by one and mend it."""

from collections.abc import Generator, Iterator

import numpy as np

from samplecomp.core.table import TableScheme
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import checkpoint
from samplecomp.solver.rules.search import finish
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.stable.core import Core
from samplecomp.solver.stable.cover import CoverSearch
from samplecomp.solver.stable.moves import N_FAULTY, UNUSED, count_ranges, move
from samplecomp.solver.stable.table import stable_table
from samplecomp.solver.workspace import Workspace

_MOST_SAMPLES = 500_000
_FIRST_MOVES_PER_SAMPLE = 100
_WORK_PER_SAMPLE, _LEAST_WORK = 100, 200_000
_MOST_FAILURES = 60
FOR_EVER = 1 << 60
"""A message that has just moved may not move again, and one that moved at this time always has just moved."""


def whole_core(work: Workspace) -> Generator[Cost, None, Core]:
    """Every sample, with no example set aside as easy."""
    if work.diagram is None or work.n_samples > _MOST_SAMPLES:
        raise TooLargeError(f"a search among stable schemes lists at most {_MOST_SAMPLES:,} samples")
    core = Core(work.examples)
    core.contested[:], core.uncontested[:] = True, False
    yield from core.up_to(work.problem.longest)
    return core


def thinner_covers(work: Workspace, size: int, floor: int) -> Iterator[TableScheme]:
    """Ever smaller stable tables of this size. The first is found afresh, so it may be larger than a known one."""
    core = finish(whole_core(work))
    search = _Thinning(core, size, work.rng("thinning").getrandbits(32))
    if not finish(search.point_by_point(_FIRST_MOVES_PER_SAMPLE)):
        return
    rng, failures, shown = np.random.default_rng(work.rng("barring").getrandbits(64)), 0, np.inf
    while len(used := search.used()) > floor and failures < _MOST_FAILURES:
        if len(used) < 0.95 * shown:  # Writing the table out takes longer than a step.
            shown = len(used)
            yield stable_table(core, search.uses())
        checkpoint()
        failures = 0 if search.do_without(rng.choice(used, min(3, len(used)), replace=False)) else failures + 1
    yield stable_table(core, search.uses())


class _Thinning(CoverSearch):
    def used(self) -> Array:
        return np.flatnonzero(self._cover.kept != UNUSED)

    def do_without(self, candidates: Array) -> bool:
        """Mend the cover without the candidate that allows least, and without new messages. If that fails, go back."""
        cover = self._cover
        before = cover.kept.copy(), cover.allowed.copy()
        cover.kept[candidates[cover.allowed[candidates].sum(axis=1).argmin()]] = UNUSED
        cover.moved_at[:] = np.where(cover.kept == UNUSED, FOR_EVER, 0)
        self._recount()
        move(cover, _LEAST_WORK + _WORK_PER_SAMPLE * len(cover.counts))
        if not cover.counters[N_FAULTY]:
            return True
        cover.kept[:], cover.allowed[:] = before
        return False

    def _recount(self) -> None:
        cover = self._cover
        cover.counts[:], cover.counters[N_FAULTY] = 0, len(cover.counts)
        cover.faulty[:] = cover.places[:] = np.arange(len(cover.counts))
        count_ranges(cover)
