"""The local search on listed samples: its arrays, and the predictors that it holds."""

import numpy as np

from samplecomp.encodings.diagram import Diagram
from samplecomp.encodings.messages import Messages
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import LANES, Array
from samplecomp.runtime.jit import Kernel
from samplecomp.runtime.limits import require_memory
from samplecomp.solver.group import Group
from samplecomp.solver.local.cover import NOT_KEPT, Rules, State
from samplecomp.solver.local.repairs import ANY, Listing, Scratch
from samplecomp.solver.local.search import LocalSearch, improve
from samplecomp.solver.local.space import Space, listed_space, numbering, read_sample
from samplecomp.solver.local.walk import MOST_TARGETS, N_QUEUED, N_STARTED, WEIGHT_SHIFT, new_walk

_improve = Kernel(improve)


class ListedSearch(LocalSearch):
    """Searches the schemes that `group` leaves unchanged, or all of them without one."""

    def __init__(self, problem: Problem, messages: Messages, seed: int, group: Group | None = None) -> None:
        super().__init__(problem, messages, seed)
        self._group, self._width = group, -(-problem.n_points // LANES) * LANES
        self._first_counts: Array | int = 0

    @property
    def is_symmetric(self) -> bool:
        return self._group is not None

    def enter_all(self, diagram: Diagram) -> None:
        """Take up every sample."""
        diagram, void = numbering(self.problem, diagram)
        require_memory(diagram.n_samples * 24, "the local search")
        self.enter(listed_space(self.problem, diagram), diagram.n_samples)
        if void is not None:  # What is no sample counts as covered twice, so that it never matters.
            self._walk.cells[:] = self._first_counts = void * np.int8(2)

    def enter(self, space: Space, n_samples: int) -> None:
        n_points = self.problem.n_points
        self._rules, self._leaders = self._make_rules()
        order, n_leaders = len(self._rules.point_images), len(self._leaders)
        scratch = Scratch(
            sample=np.empty(n_points, np.int32),
            least=np.full((order, self._width), -1, np.int32),
            most=np.full((order, self._width), ANY, np.int32),
            sets=np.empty((2, len(self.messages.kept) + 1), np.int32),
            targets=np.zeros(MOST_TARGETS + 1, np.int64),
            proposal=np.empty(n_points, np.int32),
        )
        state = State(
            predictors=self._padded(self._first_predictors()),
            critical=np.zeros((n_leaders, self._width), np.int32),
            frames=np.zeros(n_samples if self._group else 0, np.int32),
            boxes=np.empty((3, n_points, 3), np.int64),
            others=np.empty(len(space.paths) // 2, np.int64),
        )
        self._listing, self._walk = (
            Listing(space, self._rules, state, scratch),
            new_walk(n_samples, n_leaders, self._seed),
        )

    def _padded(self, table: Array) -> Array:
        wide = np.zeros((len(table), self._width), np.int32)
        wide[:, : table.shape[1]] = table
        return wide

    def _make_rules(self) -> tuple[Rules, Array]:
        problem, messages = self.problem, self.messages
        group = self._group or Group.trivial(problem)
        leaders, leader, to_leader, fixers_from, fixers = group.message_orbits(messages)
        tokens = messages.kept[messages.set_of[leaders]]
        keeps = np.full((len(leaders), problem.n_points + 1), NOT_KEPT, np.int32)
        keeps[np.arange(len(leaders))[:, None], tokens // messages.width] = (
            tokens % messages.width if problem.kind.labelled else -1
        )
        first = last = problem.least
        if problem.kind.tolerance:
            # The windows rise with the digit, up to the last label of each point, so they can be bisected.
            first, last, digits = first.copy(), last.copy(), np.arange(problem.radix)
            for x, count in enumerate((problem.choices >= 0).sum(axis=1)):
                first[x] = np.searchsorted(problem.most[x, :count], digits)
                last[x] = np.searchsorted(problem.least[x, :count], digits, side="right") - 1
        admissible = self._padded(problem.admissible if problem.restricted else problem.rows[:0])
        rules = Rules(
            least=problem.least,
            most=problem.most,
            first=first,
            last=last,
            neighbours=problem.padded_neighbours,
            admissible=admissible,
            child=messages.child,
            first_message=messages.first,
            keeps=keeps,
            leader=leader.astype(np.int64),  # With one width of integer, each helper is compiled once.
            to_leader=to_leader.astype(np.int64),
            fixers_from=fixers_from,
            fixers=fixers,
            point_images=group.points,
            digit_images=group.digits,
            mask_images=group.mask_images(),
        )
        return rules, leaders

    def _first_predictors(self) -> Array:
        """A concept around each kept set, without the digits that a leader's symmetries would change."""
        problem, rules, messages = self.problem, self._rules, self.messages
        predictors = problem.rows[problem.origins[messages.witness[messages.set_of[self._leaders]]]]
        fixed = np.repeat(np.arange(len(predictors)), np.diff(rules.fixers_from))
        if len(fixed):
            assert self._group is not None
            changed = np.zeros(predictors.shape, bool)
            np.logical_or.at(changed, fixed, self._group.apply(rules.fixers, predictors[fixed]) != predictors[fixed])
            predictors[changed] = -1
        return predictors

    def improve(self, work: int) -> bool:
        return _improve.sized(5 * work)(self._walk, self._listing, None, work)

    def held_predictors(self) -> Array:
        """A copy of the leaders' predictors, for `restart`."""
        return self._listing.state.predictors.copy()

    def restart(self, predictors: Array, raised: Array) -> None:
        """Count everything again, with these predictors, and with weights that are `raised` by so much."""
        walk, state = self._walk, self._listing.state
        walk.cells[:] = raised << WEIGHT_SHIFT | self._first_counts
        walk.counters[[N_QUEUED, N_STARTED]] = 0
        state.predictors[:], state.critical[:], state.frames[:] = predictors, 0, 0

    def _samples(self, numbers: Array) -> Array:
        samples = np.empty((len(numbers), self.problem.n_points), np.int32)
        for number, sample in zip(numbers.tolist(), samples, strict=True):
            read_sample(self._listing.space, number, sample)
        return samples

    def predictors(self) -> Array:
        """One for every message."""
        held = self._listing.state.predictors[:, : self.problem.n_points]
        if self._group is None:
            return held
        return self._group.inverses().apply(self._rules.to_leader, held[self._rules.leader])
