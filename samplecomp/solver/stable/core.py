"""The samples that a stable scheme must still serve once the easy ones are set aside, listed by size."""

from collections.abc import Generator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from samplecomp.core.example_index import ExampleIndex, slices
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint, require_memory
from samplecomp.solver.scheduler import Cost

_CELLS_PER_CHUNK = 1 << 22
_MICROSECONDS_PER_CELL = 0.03


class Examples(ExampleIndex):
    """A problem's examples, with digits for labels, and which of them one predictor can get right together."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.maximal, problem.radix)
        self.problem = problem
        self.least, self.most = problem.least[self.points, self.labels], problem.most[self.points, self.labels]

    @cached_property
    def reach(self) -> Array:
        """`reach[e, z]`: whether example e constrains the predictor at point z."""
        reach = np.zeros((self.n_points, self.n_points), bool)
        for x, neighbours in enumerate(self.problem.neighbours):
            reach[x, list(neighbours)] = True
        return reach[self.points]

    @cached_property
    def rivals(self) -> Array:
        """`rivals[e, f]`: whether no predictor is right on both. A free one is right on any set without rivals."""
        require_memory(8 * len(self) ** 2, "comparing the examples")
        reach = self.reach.astype(np.float32)
        apart = self.least[:, None] > self.most
        return np.asarray((apart | apart.T) & (reach @ reach.T > 0))

    @cached_property
    def right(self) -> Array:
        """`right[p, e]`: whether admissible predictor p is right on e. There are no rows if any predictor will do."""
        if not self.problem.restricted:
            return np.zeros((0, len(self)), bool)
        return np.ascontiguousarray(self.problem.right_on(self.problem.admissible)[:, self.points, self.labels])

    def samples(self, members: Array) -> Array:
        """Rows of example numbers, as a digit or -1 for each point."""
        samples = np.full((len(members), self.n_points), -1, np.int32)
        np.put_along_axis(samples, self.points[members], self.labels[members], axis=1)
        return samples

    def compatible(self, sets: Array) -> Array:
        """For each row of flags, whether one predictor is right on all the flagged examples."""
        against = (~self.right.T if self.problem.restricted else self.rivals).astype(np.float32)
        verdicts = np.empty(len(sets), bool)
        for some in slices(len(sets), _CELLS_PER_CHUNK // (against.shape[1] + 1)):
            opposed = sets[some].astype(np.float32) @ against > 0
            verdicts[some] = ~opposed.all(axis=1) if self.problem.restricted else ~(opposed & sets[some]).any(axis=1)
        return verdicts

    def predictor(self, flags: Array) -> Array:
        """The digits of a predictor that is right on the flagged examples."""
        if self.problem.restricted:
            return np.asarray(self.problem.admissible[self.right[:, flags].all(axis=1).argmax()])
        return np.asarray((self.reach[flags] * self.least[flags, None]).max(axis=0, initial=0))


class Level(NamedTuple):
    """The samples of one length. `smaller[s, i]` is the place, in the level below, of s without `members[s, i]`."""

    members: Array
    smaller: Array
    spaces: Array


class Core:
    """A stable scheme of the size exists exactly when there is one for these samples.

    They hold no `peeled` set: any other sample keeps the first of those inside it. Nor do they hold an `uncontested`
    example, which has no rival left, so every predictor gets it right and it is never kept.
    """

    def __init__(self, examples: Examples, peeled: list[tuple[int, ...]], uncontested: Array) -> None:
        self.examples, self.peeled, self.uncontested = examples, peeled, uncontested
        nothing = np.zeros((1, 0), np.int32)
        self.levels = [] if () in peeled else [Level(nothing, nothing, examples.everyone[None])]
        self.complete = not self.levels

    def __len__(self) -> int:
        return sum(len(level.members) for level in self.levels)

    def up_to(self, length: int) -> Generator[Cost, None, None]:
        """List the samples of up to `length` examples. Each level is paid for in advance, so a huge one waits."""
        while len(self.levels) <= length and not self.complete:
            top = self.levels[-1]
            cells = len(top.members) * len(self.examples) * (len(self.levels) + top.spaces.shape[1])
            yield Cost(50 + 10 * len(self.examples) + _MICROSECONDS_PER_CELL * cells)
            require_memory(8 * cells, "listing the samples of a stable scheme")
            level = self._next_level()
            if len(level.members):
                self.levels.append(level)
            self.complete = not len(level.members) or len(self.levels) > self.examples.n_points

    def larger(self, length: int) -> Array:
        """`larger[e, s]`: the place, in the level above, of sample s of this length with e added, or -1."""
        larger = np.full((len(self.examples), len(self.levels[length].members)), -1, np.int32)
        for above in self.levels[length + 1 : length + 2]:
            larger[above.members, above.smaller] = np.arange(len(above.members))[:, None]
        return larger

    def _next_level(self) -> Level:
        """Each sample with a later example added, if that is a sample whose subsamples are all listed."""
        examples, top, length = self.examples, self.levels[-1], len(self.levels)
        larger = self.larger(length - 2) if length > 1 else np.zeros((len(examples), 0), np.int32)
        last_point = examples.points[top.members].max(axis=1, initial=-1)
        parents, added = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
        for example in np.flatnonzero(~self.uncontested):
            checkpoint()
            fits = np.flatnonzero(last_point < examples.points[example])
            fits = fits[(top.spaces[fits] & examples.spaces[example]).any(axis=1)]
            fits = fits[(larger[example][top.smaller[fits]] >= 0).all(axis=1)]
            parents.append(fits)
            added.append(np.full(len(fits), example))
        parent, example = np.concatenate(parents, dtype=np.int32), np.concatenate(added, dtype=np.int32)
        level = Level(
            np.column_stack([top.members[parent], example]),
            np.column_stack([larger[example[:, None], top.smaller[parent]], parent]),
            top.spaces[parent] & examples.spaces[example],
        )
        if peeled := {members for members in self.peeled if len(members) == length}:
            remains = np.array([tuple(members) not in peeled for members in level.members.tolist()], bool)
            return Level(*(part[remains] for part in level))
        return level

    def maximal(self) -> list[Array]:
        """For each length, the members of the listed samples that lie inside no other."""
        maximal = [np.ones(len(level.members), bool) for level in self.levels]
        for flags, above in zip(maximal, self.levels[1:], strict=False):
            flags[above.smaller] = False
        return [level.members[flags] for level, flags in zip(self.levels, maximal, strict=True)]


def core_of(problem: Problem, size: int) -> Generator[Cost, None, Core]:
    """The core, with its samples of up to `size + 1` examples listed."""
    examples = Examples(problem)
    peeled: list[tuple[int, ...]] = []
    remaining = np.ones(len(examples), bool)
    if problem.kind.labelled:  # Without labels, a peeled set would use up a message that others may need.
        everything = Core(examples, [], ~remaining)
        yield from everything.up_to(size + 1)
        peeled = yield from _peel(everything, size)
        remaining[[members[0] for members in peeled if len(members) == 1]] = False
    uncontested = remaining & ~examples.rivals[:, remaining].any(axis=1) & (not problem.restricted)
    core = Core(examples, peeled, uncontested)
    yield from core.up_to(size + 1)
    return core


def _peel(everything: Core, size: int) -> Generator[Cost, None, list[tuple[int, ...]]]:
    """The sets, in order, for which one predictor is right on every sample around them that holds no earlier one."""
    levels, peeled = everything.levels, []
    remains = [np.ones(len(level.members), bool) for level in levels]
    length = 0
    while length < min(size + 1, len(levels)) and remains[0][0]:
        needed = np.zeros((len(remains[length]), len(everything.examples)), bool)
        needed[np.arange(len(needed))[:, None], levels[length].members] = True
        for above, alive in zip(levels[length + 1 : length + 2], remains[length + 1 :], strict=False):
            needed[above.smaller[alive], above.members[alive]] = True
        free = np.flatnonzero(remains[length])
        free = free[everything.examples.compatible(needed[free])]
        yield Cost(100 + _MICROSECONDS_PER_CELL * needed.size)
        peeled += map(tuple, levels[length].members[free].tolist())
        remains[length][free] = False
        for longer in range(length + 1, len(levels)) if len(free) else ():
            remains[longer] &= remains[longer - 1][levels[longer].smaller].all(axis=1)
        length = 0 if len(free) else length + 1
    return peeled
