"""The messages of one size under a loss, and which of them each sample can form."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from samplecomp.core.table import TableScheme
from samplecomp.encodings.losses.problem import LossProblem, renumbered
from samplecomp.encodings.slots import at_places, count_slots, spell_rows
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

    def unserved(self, predictors: Array, among: Array, enough: int) -> tuple[Array, int]:
        """The first of some samples that no message serves, until there are `enough`, and how many uses were tried."""
        problem, found, start, tried = self.problem, [np.zeros(0, np.int64)], 0, 0
        while start < len(among) and sum(map(len, found)) < enough:
            batch = min(max(start, _FIRST_BATCH), 1 + _USES_AT_ONCE // self.most_per_sample)
            samples = among[start : start + batch]
            require_memory(self.count_uses(samples) * (80 + 30 * problem.n_choices), "the messages of the samples")
            waiting = np.ones(len(samples), bool)
            for places, messages in self._uses_by_size(samples, waiting):
                waiting[places[problem.serves(samples[places], predictors.take(messages, axis=0))]] = False
                tried += len(places)
            found.append(samples[waiting])
            start += batch
        return np.concatenate(found), tried

    def scheme(self, predictors: Array, sent: Array | None = None) -> TableScheme:
        """The table of the messages numbered `sent`, or of all."""
        problem, concepts, kind = self.problem, self.problem.concepts, self.problem.kind
        sent = np.arange(len(self)) if sent is None else sent
        n_kept = np.searchsorted(self._first, sent, "right") - 1
        sets, slots = np.divmod(sent - self._first[n_kept], np.array(self._slots)[n_kept])
        tokens = np.full((len(sent), len(self._kept) - 1), -1, np.int32)
        for count, kept in enumerate(self._kept):
            tokens[n_kept == count, :count] = kept[sets[n_kept == count]]
        places, bits = spell_rows(kind, n_kept, slots)
        tokens = at_places(tokens, places)
        # A table numbers the class's own labels first.
        values = tuple(dict.fromkeys([*concepts.labels, *problem.losses.labels, *problem.values]))
        index = {value: number for number, value in enumerate(values)}
        of_label, of_option = (
            np.array([index[y] for y in ys], np.int32) for ys in (problem.losses.labels, problem.values)
        )
        predicts = concepts.table[predictors[sent, 0]] if kind.proper else of_option[predictors[sent]]
        if not kind.labelled:
            return TableScheme(concepts, kind, tokens, None, bits, predicts, values)
        labels = np.where(tokens >= 0, of_label[tokens % problem.n_labels], -1)
        return TableScheme(concepts, kind, tokens // problem.n_labels, labels, bits, predicts, values)
