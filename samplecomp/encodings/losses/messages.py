"""The messages of one size under a loss, and which of them each sample can form."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from samplecomp.core.scheme import Message
from samplecomp.core.table import Row, TableScheme
from samplecomp.encodings.losses.problem import LossProblem, renumbered
from samplecomp.encodings.slots import count_slots, spell_slot
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint, require_memory

_USES_AT_ONCE = 1 << 20
_FIRST_BATCH = 1_000


class Uses(NamedTuple):
    """The sample at place `places[i]` of some list can form message `messages[i]`."""

    places: Array
    messages: Array


class LossMessages:
    """A message is a kept set and a slot. They are numbered by the set's size, then by the set, then by the slot."""

    def __init__(self, problem: LossProblem, size: int) -> None:
        self.problem = problem
        n_concepts, most_kept = problem.concepts.n_concepts, min(size, problem.tokens.shape[1])
        # The best concept serves every sample, so one slot per concept is enough, and a size that gives them too.
        enough = min(size, most_kept + n_concepts)
        self._slots = [min(n_concepts, count_slots(problem.kind, kept, enough)) for kept in range(most_kept + 1)]
        self._kept = [np.zeros((1, 0), np.int32)]
        self._with_token: list[Array] = []
        """For each number of tokens, `[k, t]` is the number of the set that adds the larger token t to set k."""
        for n_kept in range(1, most_kept + 1):
            self._add_sets(n_kept)
        self._first = np.cumsum([0, *(len(sets) * slots for sets, slots in zip(self._kept, self._slots, strict=True))])
        require_memory(len(self) * (500 + 50 * problem.concepts.n_points), f"{len(self):,} messages")
        self.most_per_sample = self.count_for(problem.tokens.shape[1])

    def _add_sets(self, n_kept: int) -> None:
        """Whatever can be kept is all that some sample has."""
        problem, smaller = self.problem, self._kept[-1]
        tokens = problem.tokens[slice(*np.searchsorted(problem.n_distinct, [n_kept, n_kept + 1]))]
        number = np.zeros(len(tokens), np.int64)
        for position, with_token in enumerate(self._with_token):
            number = with_token[number, tokens[:, position]]
        keys, _ = renumbered(number * np.int64(problem.n_tokens) + tokens[:, n_kept - 1])
        require_memory(len(smaller) * problem.n_tokens * 4, "the kept sets")
        with_token = np.full((len(smaller), problem.n_tokens), -1, np.int32)
        with_token.put(keys, np.arange(len(keys)))
        self._with_token.append(with_token)
        self._kept.append(np.column_stack([smaller[keys // problem.n_tokens], keys % problem.n_tokens]))

    def __len__(self) -> int:
        return int(self._first[-1])

    def count_for(self, n_tokens: int) -> int:
        """How many messages a sample with this many tokens can form."""
        return sum(math.comb(n_tokens, n_kept) * slots for n_kept, slots in enumerate(self._slots))

    def count_uses(self, samples: Array) -> int:
        counts = np.bincount(self.problem.n_distinct[samples]).tolist()
        return sum(count * self.count_for(n_tokens) for n_tokens, count in enumerate(counts))

    def _uses_by_size(self, samples: Array, wanted: Array) -> Iterator[Uses]:
        """The uses that keep nothing, then one token, and so on. The caller may clear places in `wanted` meanwhile."""
        tokens = self.problem.tokens.take(samples, axis=0)
        places, sets = np.arange(len(samples)), np.zeros(len(samples), np.int32)
        last = np.full(len(samples), -1, np.int32)
        for n_kept, slots in enumerate(self._slots):
            checkpoint()
            if n_kept:
                offered = tokens.take(places, axis=0)
                shorter, added = np.nonzero((offered > last[:, None]) & wanted[places, None])
                places, last = places[shorter], offered[shorter, added]
                sets = self._with_token[n_kept - 1][sets[shorter], last]
            messages = self._first[n_kept] + sets[:, None] * np.int64(slots) + np.arange(slots)
            yield Uses(np.repeat(places, slots), messages.ravel())

    def uses(self, samples: Array) -> Uses:
        """Every message of each of these samples, sample by sample."""
        require_memory(self.count_uses(samples) * 80, "the messages of the samples")
        places, messages = map(
            np.concatenate, zip(*self._uses_by_size(samples, np.ones(len(samples), bool)), strict=True)
        )
        order = np.argsort(places, kind="stable")
        return Uses(places[order], messages[order])

    def unserved(self, predictors: Array, enough: int) -> tuple[Array, int]:
        """The first samples that no message serves, until there are `enough`, and how many uses were tried."""
        problem, found, start, tried = self.problem, [np.zeros(0, np.int64)], 0, 0
        while start < len(problem) and sum(map(len, found)) < enough:
            batch = min(max(start, _FIRST_BATCH), 1 + _USES_AT_ONCE // self.most_per_sample)
            samples = np.arange(start, min(start + batch, len(problem)))
            require_memory(self.count_uses(samples) * (80 + 30 * problem.n_choices), "the messages of the samples")
            waiting = np.ones(len(samples), bool)
            for places, messages in self._uses_by_size(samples, waiting):
                waiting[places[problem.serves(samples[places], predictors.take(messages, axis=0))]] = False
                tried += len(places)
            found.append(samples[waiting])
            start += batch
        return np.concatenate(found), tried

    def spelled(self) -> list[Message]:
        problem, kind, messages = self.problem, self.problem.kind, []
        meanings = problem.losses.spelled(np.arange(problem.n_tokens)) if kind.labelled else range(problem.n_tokens)
        for n_kept, (sets, slots) in enumerate(zip(self._kept, self._slots, strict=True)):
            spellings = [spell_slot(kind, n_kept, slot) for slot in range(slots)]
            for kept in sets.tolist():
                checkpoint()
                messages += [Message(tuple(meanings[kept[i]] for i in order), bits) for order, bits in spellings]
        return messages

    def scheme(self, predictors: Array, sent: Array | None = None) -> TableScheme:
        """The table of the messages numbered `sent`, or of all."""
        problem, messages = self.problem, self.spelled()
        if problem.kind.proper:
            concepts = problem.concepts.rows()
            said = [concepts[option] for option in predictors[:, 0].tolist()]
        else:
            said = list(map(tuple, np.array(problem.values, object)[predictors]))
        numbers = range(len(self)) if sent is None else sent.tolist()
        rows = [Row(messages[number], said[number]) for number in numbers]
        return TableScheme.from_rows(problem.concepts, problem.kind, rows)
