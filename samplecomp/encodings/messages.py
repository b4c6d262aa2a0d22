"""The messages of a scheme of a given size, numbered by a trie of their kept sets."""

import math

import numpy as np

from samplecomp.core.example_index import ExampleIndex, slices
from samplecomp.runtime.bits import Array, lowest_bit
from samplecomp.runtime.jit import Kernel
from samplecomp.runtime.limits import checkpoint, require_memory

_STEPS_PER_CALL = 1 << 26
_CELLS_PER_CALL = 1 << 22


class Messages:
    """The kept sets inside some maximal sample, smallest first, and their slots.

    A token is an example, `x * width + digit`, or a bare point when unlabelled, where `width` is 1. `kept[k]` lists the
    tokens of set k in order, padded with -1, and `child[k, token]` is the set with that later token added. Messages
    `first[k]` to `first[k + 1] - 1` keep set k, and `witness[k]` is some maximal sample around it.
    """

    def __init__(self, maximal: Array, radix: int, labelled: bool, slots: Array) -> None:
        self.n_points, self.width, self.most_kept = maximal.shape[1], radix if labelled else 1, len(slots) - 1
        n_tokens = self.n_points * self.width
        index = ExampleIndex(np.minimum(maximal, self.width - 1), self.width)
        n_words = -(-len(maximal) // 32)
        require_memory(n_tokens * n_words * 4, "listing the messages")
        holders = np.zeros((n_tokens, n_words), np.uint32)
        holders[index.points * self.width + index.labels] = index.spaces.view(np.uint32)[:, :n_words]
        kept, witness = [np.full((1, self.most_kept), -1, np.int32)], [np.zeros(1, np.int32)]
        child, total, n_messages = [np.empty((0, n_tokens), np.int32)], 1, int(slots[0])
        batch = min(_STEPS_PER_CALL // max(holders.size, 1), _CELLS_PER_CALL // max(n_tokens, 1)) + 1
        for count in range(self.most_kept):
            parents = kept[-1]
            require_memory(len(parents) * n_tokens * (16 + 4 * self.most_kept), "listing the messages")
            find, level = _find_witnesses.sized(len(parents) * holders.size), [parents[:0]]
            for some in slices(len(parents), batch):
                found = np.empty((len(parents[some]), n_tokens), np.int32)
                find(parents[some], count, holders, self.width, found)
                parent, token = np.nonzero(found >= 0)
                n_messages += len(parent) * int(slots[count + 1])
                self._require_room(n_messages)
                witness.append(found[parent, token])
                found[parent, token] = np.arange(total, total := total + len(parent))
                child.append(found)
                level.append(parents[some][parent])
                level[-1][:, count] = token
            kept.append(np.concatenate(level))
        self._require_room(n_messages)
        self.kept, self.witness, self.child = np.concatenate(kept), np.concatenate(witness), np.concatenate(child)
        self.set_sizes = np.repeat(np.arange(len(kept)), [len(level) for level in kept])
        self.first = np.zeros(total + 1, np.int64)
        np.cumsum(slots[self.set_sizes], out=self.first[1:])
        self.set_of = np.repeat(np.arange(total, dtype=np.int32), slots[self.set_sizes])
        self._slots = slots

    def _require_room(self, n_messages: int) -> None:
        """Called as the list grows, so that one which is too long is refused before it is written."""
        require_memory(n_messages * (self.n_points + 16) * 16, f"{n_messages:,} messages or more")

    def __len__(self) -> int:
        return len(self.set_of)

    def slot_of(self, messages: Array) -> Array:
        return np.array(messages - self.first[self.set_of[messages]])

    def find(self, tokens: Array) -> Array:
        """The sets with these rows of sorted tokens, padded with -1. They must exist."""
        sets = np.zeros(len(tokens), np.int32)
        for column in tokens.T:
            more = column >= 0
            sets[more] = self.child[sets[more], column[more]]
        return sets

    def _slots_inside(self, length: int) -> int:
        return sum(math.comb(length, kept) * slots for kept, slots in enumerate(self._slots.tolist()))

    def pair_count(self, lengths: Array) -> float:
        """The pairs of a sample and a message that it can form, for samples with so many examples."""
        counts = np.bincount(lengths).tolist()
        return float(sum(count * self._slots_inside(length) for length, count in enumerate(counts)))

    def clause_count(self, samples: Array) -> float:
        """The same pairs, each counted once and once more per example."""
        counts = np.bincount((samples >= 0).sum(axis=1)).tolist()
        return float(sum(count * (length + 1) * self._slots_inside(length) for length, count in enumerate(counts)))

    def within(self, samples: Array) -> tuple[Array, Array]:
        """Every pair of a sample's position and a message that it can form, as two arrays."""
        tokens = np.arange(self.n_points, dtype=np.int32) * self.width + np.minimum(samples, self.width - 1)
        return self.with_slots(*self.sets_within(np.where(samples < 0, -1, tokens)))

    def sets_within(self, tokens: Array) -> tuple[Array, Array]:
        """Every pair of a row's position and a kept set inside it. A row's tokens ascend, and -1 is skipped."""
        rows, sets = [np.arange(len(tokens), dtype=np.int32)], [np.zeros(len(tokens), np.int32)]
        growing_rows, growing = (part[0][: len(tokens) if len(self.child) else 0] for part in (rows, sets))
        for column in tokens.T:
            checkpoint()
            grows = np.flatnonzero(column[growing_rows] >= 0)
            rows.append(growing_rows[grows])
            sets.append(self.child[growing[grows], column[rows[-1]]])
            small = sets[-1] < len(self.child)
            growing_rows, growing = np.append(growing_rows, rows[-1][small]), np.append(growing, sets[-1][small])
        return np.concatenate(rows), np.concatenate(sets)

    def with_slots(self, rows: Array, sets: Array) -> tuple[Array, Array]:
        """Pairs of a row and a kept set, as pairs of a row and each message that keeps the set."""
        slots = np.diff(self.first)[sets]
        offsets = np.arange(slots.sum()) - np.repeat(slots.cumsum() - slots, slots)
        return np.repeat(rows, slots), np.repeat(self.first[sets], slots) + offsets


@Kernel
def _find_witnesses(parents: Array, count: int, holders: Array, width: int, found: Array) -> None:
    """For each set and each token at a later point, a maximal sample that holds both, or -1."""
    n_tokens, n_words = holders.shape
    around = np.empty(n_words, np.uint32)
    noise = 12345
    for parent in range(len(parents)):
        around[:] = 0xFFFFFFFF
        for place in range(count):
            for word in range(n_words):
                around[word] &= holders[parents[parent, place], word]
        found[parent] = -1
        for token in range((parents[parent, count - 1] // width + 1) * width if count else 0, n_tokens):
            # Witnesses seed the local search, so they are spread over the class.
            noise = (noise * 1_103_515_245 + 12_345) & 0x7FFFFFFF
            word, turn = (noise >> 13) % n_words, (noise >> 8) & 31
            for _ in range(n_words):
                both = np.int64(around[word] & holders[token, word])
                if both:
                    later = both >> turn << turn
                    found[parent, token] = 32 * word + lowest_bit(later if later else both)
                    break
                word = word + 1 if word + 1 < n_words else 0
