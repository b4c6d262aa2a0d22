"""One run of the local search: its arrays, and the predictors that it holds."""

import numpy as np

from samplecomp.encodings.messages import Messages
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import LANES, Array
from samplecomp.solver.group import Group
from samplecomp.solver.local.cover import (
    COUNT,
    N_QUEUED,
    N_STARTED,
    NOISE,
    NOT_KEPT,
    SPARE_ROWS,
    WEIGHT,
    WEIGHT_SHIFT,
    WORK,
    Rules,
    State,
)
from samplecomp.solver.local.moves import ANY, MOST_TARGETS, Scratch, improve
from samplecomp.solver.local.space import Space, read_sample

MOST_MESSAGES = COUNT


class LocalSearch:
    """Searches the schemes that `group` leaves unchanged, or all of them without one."""

    def __init__(self, problem: Problem, messages: Messages, seed: int, group: Group | None = None) -> None:
        self._problem, self._messages, self._group, self._seed = problem, messages, group, seed
        self._width = -(-problem.n_points // LANES) * LANES
        self.n_samples = 0

    def _prepare(self) -> None:
        problem, messages = self._problem, self._messages
        self._rules, self._leaders = self._make_rules()
        order = len(self._rules.point_images)
        self._scratch = Scratch(
            sample=np.empty(problem.n_points, np.int32),
            least=np.full((order, self._width), -1, np.int32),
            most=np.full((order, self._width), ANY, np.int32),
            sets=np.empty((2, len(messages.kept) + 1), np.int32),
            targets=np.zeros(MOST_TARGETS + 1, np.int32),
            proposal=np.empty(problem.n_points, np.int32),
        )
        self._predictors = self._padded(self._first_predictors())

    def _padded(self, table: Array) -> Array:
        wide = np.zeros((len(table), self._width), np.int32)
        wide[:, : table.shape[1]] = table
        return wide

    def _make_rules(self) -> tuple[Rules, Array]:
        problem, messages = self._problem, self._messages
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
        widest = max(map(len, problem.neighbours))
        neighbours = np.array([(points * widest)[:widest] for points in problem.neighbours], np.int32)
        admissible = self._padded(problem.admissible if problem.restricted else problem.rows[:0])
        rules = Rules(
            least=problem.least,
            most=problem.most,
            first=first,
            last=last,
            neighbours=neighbours,
            admissible=admissible,
            child=messages.child,
            first_message=messages.first,
            keeps=keeps,
            leader=leader,
            to_leader=to_leader,
            fixers_from=fixers_from,
            fixers=fixers,
            point_images=group.points,
            digit_images=group.digits,
            mask_images=group.mask_images(),
        )
        return rules, leaders

    def _first_predictors(self) -> Array:
        """A concept around each kept set, without the digits that a leader's symmetries would change."""
        problem, rules, messages = self._problem, self._rules, self._messages
        predictors = problem.rows[problem.origins[messages.witness[messages.set_of[self._leaders]]]]
        fixed = np.repeat(np.arange(len(predictors)), np.diff(rules.fixers_from))
        if len(fixed):
            assert self._group is not None
            changed = np.zeros(predictors.shape, bool)
            np.logical_or.at(changed, fixed, self._group.apply(rules.fixers, predictors[fixed]) != predictors[fixed])
            predictors[changed] = -1
        return predictors

    def enter(self, space: Space, n_samples: int, weights: Array | None = None) -> None:
        """Take up these samples, keeping the predictors. `weights` are those of the first samples."""
        if not self.n_samples:
            self._prepare()
        n_leaders = len(self._leaders)
        self._space, self.n_samples = space, n_samples
        self._state = State(
            predictors=self._predictors,
            critical=np.zeros((n_leaders + SPARE_ROWS, self._width), np.int32),
            cells=np.zeros(n_samples, np.int64),
            frames=np.zeros(n_samples if self._group else 0, np.int32),
            queue=np.empty(n_samples + 1, np.int32),
            moved_at=np.full(n_leaders, -1, np.int64),
            counters=np.zeros(5, np.int64),
            boxes=np.empty((3, self._problem.n_points, 3), np.int64),
        )
        self._state.counters[NOISE] = self._seed * 2654435761 % 0xFFFFFFFF + 1
        if weights is not None:
            self._state.cells[: len(weights)] = (weights - 1) << WEIGHT_SHIFT

    def improve(self, work: int) -> bool:
        """Do about `work` elementary steps, and say whether every sample is covered."""
        steps = 20 * work if len(self._space.edges) else np.inf
        return improve.sized(steps)(self._space, self._rules, self._state, self._scratch, work)

    @property
    def work_done(self) -> int:
        return int(self._state.counters[WORK])

    def n_uncovered(self) -> float:
        """Infinite until the first predictors are all counted."""
        state = self._state
        waiting = state.queue[: state.counters[N_QUEUED]]
        return (
            int((state.cells[waiting] & COUNT == 0).sum())
            if state.counters[N_STARTED] == len(self._leaders)
            else np.inf
        )

    def hardest(self, count: int) -> Array:
        """Up to `count` samples whose weight was raised, heaviest first."""
        weights = self.weights() if self.n_samples else np.zeros(0)
        raised = np.flatnonzero(weights > 1)
        chosen = raised[np.argsort(-weights[raised], kind="stable")[:count]]
        samples = np.empty((len(chosen), self._problem.n_points), np.int32)
        for sample_id, sample in zip(chosen.tolist(), samples, strict=True):
            read_sample(self._space, sample_id, sample)
        return samples

    def weights(self) -> Array:
        return np.array((self._state.cells >> WEIGHT_SHIFT & WEIGHT) + 1)

    def predictors(self) -> Array:
        """One for every message."""
        if not self.n_samples:
            self._prepare()
        held = self._predictors[:, : self._problem.n_points]
        if self._group is None:
            return held
        return self._group.inverses().apply(self._rules.to_leader, held[self._rules.leader])
