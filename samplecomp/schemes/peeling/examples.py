"""Sets of examples as bit sets, and the predictors that are right on them."""

import math
from functools import cached_property

import numpy as np

from samplecomp.checking.kernels.ranges import completions, extensions
from samplecomp.core.example_index import slices, sorted_index
from samplecomp.core.table import Triggers
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import pack_words
from samplecomp.runtime.errors import TooLargeError
from samplecomp.schemes.peeling.kernels import first_holders, least_digits

MOST_EXAMPLES = 8_192
MOST_CELLS = 40_000_000
_MOST_PANELS = 300_000
_CELLS_PER_CHUNK = 1 << 22


class Examples:
    """The examples of a problem, numbered. A small set is a padded row of numbers, and a large one a row of words.

    `conflicts[e]` holds the examples that no predictor gets right together with e. Unless the kind restricts the
    predictors, a set without a conflict has a predictor that is right on all of it.
    """

    def __init__(self, problem: Problem) -> None:
        if problem.maximal.size > MOST_CELLS or problem.offered.sum() > MOST_EXAMPLES:
            limits = f"{MOST_EXAMPLES:,} examples and {MOST_CELLS:,} cells"
            raise TooLargeError(f"{problem.concepts.name} is past the limits for peeling: {limits}")
        self.problem, self.index = problem, sorted_index(problem.maximal, problem.radix)
        self.points, self.digits = points, digits = self.index.points, self.index.labels
        reaches = np.zeros((problem.n_points, problem.n_points), np.float32)
        for x, neighbours in enumerate(problem.neighbours):
            reaches[x, neighbours] = 1
        meet = (reaches @ reaches.T if problem.concepts.is_robust else reaches) > 0
        self._least, most = problem.least[points, digits], problem.most[points, digits]
        apart = most[:, None] < self._least
        self.conflicts = pack_words(meet[np.ix_(points, points)] & (apart | apart.T))

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def admissible(self) -> Array:
        """The predictors of a proper or majority scheme; just the rows where the votes are too many to list."""
        problem, votes = self.problem, self.problem.kind.majority or 1
        few = math.comb(len(problem.rows) + votes - 1, votes) <= _MOST_PANELS
        return problem.admissible if few else problem.rows

    def right_on(self, predictors: Array) -> Array:
        """For each predictor, the examples that it gets right."""
        chunks = slices(len(predictors), _CELLS_PER_CHUNK // (self.problem.choices.size + 1))
        right = (self.problem.right_on(predictors[some])[:, self.points, self.digits] for some in chunks)
        return np.concatenate(list(map(pack_words, right)))

    @cached_property
    def admirers(self) -> Array:
        """For each example, the admissible predictors that are right on it."""
        return pack_words(self.problem.right_on(self.admissible)[:, self.points, self.digits].T)

    def predictors(self, sets: Array) -> Array:
        """For each large set, a predictor of the kind that is right on all of it. There must be one."""
        problem = self.problem
        digit_type = np.int8 if problem.radix < 127 else np.int32
        if problem.restricted:
            chosen = np.zeros(len(sets), np.int64)
            first_holders.sized(sets.size * 64 * self.admirers.shape[1])(sets, self.admirers, chosen)
            return np.asarray(self.admissible.astype(digit_type)[chosen])
        digits = np.zeros((len(sets), problem.n_points), digit_type)
        least_digits.sized(sets.size * 64)(sets, self.points, self._least, problem.padded_neighbours, digits)
        return digits

    def ranges(self, triggers: Array) -> Array:
        """For each small set of an ordered list, the examples of the samples that hold it and no earlier one."""
        return np.asarray(
            extensions(self.index, triggers, self.problem.kind.max_sample) & ~completions(triggers, len(self))
        )

    def as_digits(self, sets: Array) -> Array:
        """Small sets as samples, with a digit or -1 at each point."""
        samples = np.full((len(sets), self.problem.n_points), -1, np.int32)
        samples[np.nonzero(sets >= 0)[0], self.points[sets[sets >= 0]]] = self.digits[sets[sets >= 0]]
        return samples

    def as_sets(self, samples: Array) -> tuple[Array, Array]:
        """Samples as small sets and as large ones."""
        numbers = self.index.number[np.arange(samples.shape[1]), samples]
        flags = np.zeros((len(samples), len(self) + 1), bool)
        np.put_along_axis(flags, numbers, True, axis=1)
        return sorted_sets(numbers), pack_words(flags[:, :-1])

    def as_triggers(self, sets: Array, rows: Array) -> Triggers:
        points = np.append(self.points, -1).astype(np.int32)
        labels = np.append(self.problem.choices[self.points, self.digits], -1).astype(np.int32)
        return Triggers(rows, points[sets], labels[sets])


def sorted_sets(*blocks: Array) -> Array:
    """The rows of these blocks as small sets: each row ascends, and is padded with -1 to the longest one."""
    width = max(block.shape[1] for block in blocks)
    rows = np.vstack([np.pad(block, ((0, 0), (0, width - block.shape[1])), constant_values=-1) for block in blocks])
    # As an unsigned number, -1 sorts last.
    ascending = np.sort(rows.astype(np.int32).view(np.uint32), axis=1).view(np.int32)
    return np.ascontiguousarray(ascending[:, : (ascending >= 0).sum(axis=1).max(initial=0)])
