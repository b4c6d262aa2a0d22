"""Version spaces as rows of 64-bit words, so that numpy handles many at once."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from samplecomp.core.example_index import ExampleIndex, slices
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import unpack_words
from samplecomp.runtime.errors import InputError

Scorer = Callable[["VersionSpaces", Array, int], Array]
"""`scorer(offers, spaces, first)` rates each example from point `first` on, in each version space; 0 is impossible."""

_WORDS_PER_CHUNK = 1 << 17


class VersionSpaces(ExampleIndex):
    """What a learner asks about the rows that agree with its kept examples."""

    def flags(self, spaces: Array) -> Array:
        """For each version space, whether each row is in it."""
        return unpack_words(spaces, self.n_rows)

    def first_rows(self, spaces: Array) -> Array:
        """The first row of each version space, none of which may be empty."""
        words = (spaces != 0).argmax(axis=1)
        word = spaces[np.arange(len(spaces)), words]
        rows: Array = 64 * words + np.bitwise_count(~word & (word - np.uint64(1)))
        return rows

    def numbers(self, examples: Iterable[tuple[int, int]]) -> Array:
        """The numbers of (point, label index) pairs, which some row must offer together."""
        found = np.array([self.number[x, label] for x, label in examples], np.intp)
        if (found < 0).any() or not self.consistent(found[None]).any():
            raise InputError("this scheme never sends that message")
        return found

    def consistent(self, kept: Array) -> Array:
        """The version space of each row of example numbers."""
        spaces = np.tile(self.everyone, (len(kept), 1))
        for examples in kept.T:
            spaces &= self.spaces[examples]
        return spaces

    def counts(self, spaces: Array, first: int = 0, stop: int | None = None) -> Array:
        """How many rows of each version space offer each example of the points `first` to `stop`."""
        examples = self.spaces[self.starts[first] : self.starts[self.n_points if stop is None else stop]]
        counts = np.empty((len(spaces), len(examples)), np.int64)
        for chunk in slices(len(examples), _WORDS_PER_CHUNK // spaces.size):
            counts[:, chunk] = np.bitwise_count(spaces[:, None] & examples[chunk]).sum(axis=2, dtype=np.uint32)
        return counts

    def possible(self, spaces: Array, wanted: Array) -> tuple[Array, Array]:
        """The pairs (i, e) where `wanted[i, e]` holds and some row of version space i offers example e."""
        which, examples = np.nonzero(wanted)
        alive = np.empty(len(which), bool)
        for chunk in slices(len(which), _WORDS_PER_CHUNK // len(self.everyone)):
            alive[chunk] = (spaces[which[chunk]] & self.spaces[examples[chunk]]).any(axis=1)
        return which[alive], examples[alive]

    def best(self, scores: Array, first: int = 0) -> Array:
        """At each point from `first` on, the label with the highest score; the last one on ties, and 0 without any."""
        starts = self.starts[first:] - self.starts[first]
        offering = np.flatnonzero(starts[:-1] < starts[1:])
        labels = np.zeros((len(scores), self.n_points), np.int32)
        if len(offering):
            ranked = (scores << 32) + self.labels[self.starts[first] :]
            labels[:, first + offering] = np.maximum.reduceat(ranked, starts[offering], axis=1) & (2**31 - 1)
        return labels

    def chunks(self, n_spaces: int) -> Iterator[slice]:
        """Runs of version spaces that are small enough to stay in the cache."""
        return slices(n_spaces, _WORDS_PER_CHUNK // max(len(self.everyone), len(self), self.n_points))
