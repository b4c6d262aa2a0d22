"""The local search on a pool of ranges: its arrays, and the scheme that it holds."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from samplecomp.core.table import TableScheme
from samplecomp.encodings.decoding import to_scheme
from samplecomp.encodings.messages import Messages
from samplecomp.runtime.bits import Array
from samplecomp.runtime.jit import Kernel
from samplecomp.runtime.limits import require_memory
from samplecomp.schemes.peeling.examples import Examples
from samplecomp.solver.local.pool import Pool
from samplecomp.solver.local.search import LocalSearch, improve
from samplecomp.solver.local.walk import MOST_TARGETS, WEIGHT_SHIFT, new_walk

_improve = Kernel(improve)
_BYTES_PER_PAIR = 48


class PooledSearch(LocalSearch):
    def __init__(self, examples: Examples, messages: Messages, seed: int) -> None:
        super().__init__(examples.problem, messages, seed)
        self.examples = examples

    @cached_property
    def right(self) -> Array:
        """For each message, the examples that it gets right. It starts as a concept around its kept set."""
        problem, messages = self.problem, self.messages
        return self.examples.right_on(problem.rows[problem.origins])[messages.witness[messages.set_of]]

    @cached_property
    def _admissible(self) -> Array:
        return self.examples.right_on(self.examples.admissible) if self.problem.restricted else self.right[:0]

    def enter(self, small: Array, large: Array, weights: Array) -> None:
        """Take up the ranges between these small and large sets of examples, keeping the predictors."""
        examples, messages = self.examples, self.messages
        n_pairs = messages.pair_count((small >= 0).sum(axis=1))
        require_memory(int(n_pairs) * _BYTES_PER_PAIR, "the pool of the local search")
        items, sets = messages.sets_within(self._tokens(small))
        by_item, by_set = np.argsort(items, kind="stable"), np.argsort(sets, kind="stable")
        self._small, self._walk = small, new_walk(len(small), len(messages), self._seed)
        self._walk.cells[:] = (weights - 1) << WEIGHT_SHIFT
        self._pool = Pool(
            conflicts=examples.conflicts,
            admirers=examples.admirers if self.problem.restricted else examples.conflicts[:0],
            admissible=self._admissible,
            allowed=np.ascontiguousarray(large),
            sets=sets[by_item],
            sets_from=starts(items, len(small)),
            ranges=items[by_set],
            ranges_from=starts(sets, len(messages.kept)),
            first_message=messages.first,
            set_of=messages.set_of,
            right=self.right,
            first_critical=np.full(len(messages), -1, np.int32),
            links=np.empty((len(small), 2), np.int32),
            proposal=self.right[:1].copy(),
            targets=np.zeros(MOST_TARGETS + 1, np.int32),
        )

    def _tokens(self, small: Array) -> Array:
        width = self.messages.width
        tokens = self.examples.points * width + np.minimum(self.examples.digits, width - 1)
        return np.asarray(np.append(tokens, -1).astype(np.int32)[small])

    @property
    def n_pairs(self) -> int:
        return len(self._pool.sets)

    def improve(self, work: int) -> bool:
        return _improve(self._walk, None, self._pool, work)

    def _samples(self, numbers: Array) -> Array:
        return self.examples.as_digits(self._small[numbers])

    def predictors(self) -> Array:
        return self.examples.predictors(self.right)

    def nearest_messages(self, numbers: Array) -> tuple[Array, Array]:
        """For each of these ranges, the message that misses fewest of its examples, and the examples that it misses."""
        item, message = self.messages.with_slots(*self.messages.sets_within(self._tokens(self._small[numbers])))
        missed = self._pool.allowed[numbers][item] & ~self.right[message]
        order = np.lexsort((message, np.bitwise_count(missed).sum(axis=1), item))
        nearest = order[starts(item, len(numbers))[:-1]]
        return message[nearest], missed[nearest]

    def doubtful_examples(self, numbers: Array) -> Array:
        """For each of these ranges, the examples to split it on: those that its nearest uncovering message misses."""
        item, message = self.messages.with_slots(*self.messages.sets_within(self._tokens(self._small[numbers])))
        own = self.examples.as_sets(self._samples(numbers))[1]
        missed = (self._pool.allowed[numbers] & ~own)[item] & ~self.right[message]
        counts = np.bitwise_count(missed).sum(axis=1)
        order = np.lexsort((message, counts, counts == 0, item))
        return missed[order[starts(item, len(numbers))[:-1]]]

    def scheme(self, with_triggers: bool) -> TableScheme:
        """The messages that cover the pool. Its small sets can be the triggers, if they are in that order."""
        sent, rows = np.unique(self.nearest_messages(np.arange(self.n_samples))[0], return_inverse=True)
        table = to_scheme(self.problem, self.messages, self.predictors(), sent)
        return replace(table, triggers=self.examples.as_triggers(self._small, rows)) if with_triggers else table


def starts(groups: Array, n_groups: int) -> Array:
    return np.concatenate([[0], np.bincount(groups, minlength=n_groups).cumsum()])
