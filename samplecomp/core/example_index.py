"""For each example, the rows of a table that offer it."""

from collections.abc import Iterator

import numpy as np

from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import Column, pack_words
from samplecomp.runtime.limits import checkpoint, require_memory

_CELLS_PER_CHUNK = 1 << 20


class ExampleIndex:
    """The examples that the rows of a table offer, numbered by point and then by label.

    Example e is the label `labels[e]` at `points[e]`, and `number[x, label]` is e or -1. Point x has the examples
    `starts[x]` to `starts[x + 1]`. `spaces[e]` is e's version space: 64-bit words with bit c set if row c offers e.
    """

    def __init__(self, table: Array, n_labels: int) -> None:
        self.n_rows, self.n_points = table.shape
        require_memory(self.n_points * (n_labels + 1) * 6 + table.size * 6, "the list of examples")
        # The last column stands for the -1 of an undefined cell.
        offered = np.zeros((self.n_points, n_labels + 1), bool)
        offered[np.arange(self.n_points), table] = True
        self.points, self.labels = np.nonzero(offered[:, :-1])
        self.starts = np.searchsorted(self.points, np.arange(self.n_points + 1))
        self.number = np.full(offered.shape, -1, np.int32)
        self.number[self.points, self.labels] = np.arange(len(self.points))
        self.everyone = pack_words(np.ones((1, self.n_rows), bool))[0]
        require_memory(4 * len(self) * self.everyone.nbytes, "the rows of each example")
        self.spaces = np.empty((len(self), len(self.everyone)), np.uint64)
        by_point = np.ascontiguousarray(table.T)
        for chunk in slices(len(self), _CELLS_PER_CHUNK // self.n_rows):
            flags = by_point[self.points[chunk]] == self.labels[chunk, None].astype(table.dtype)
            self.spaces[chunk] = pack_words(flags)

    def __len__(self) -> int:
        return len(self.points)


def sorted_index(table: Array, n_labels: int) -> ExampleIndex:
    """The index of the rows in sorted order. Like rows then share a word, so most words of a version space are 0."""
    return ExampleIndex(table[np.lexsort(table.T)] if table.size else table, n_labels)


def label_columns(table: Array, n_labels: int) -> list[Column]:
    """The same index point by point, with each version space as one Python integer."""
    index = ExampleIndex(table, n_labels)
    columns: list[Column] = [{} for _ in range(index.n_points)]
    for x, label, words in zip(index.points.tolist(), index.labels.tolist(), index.spaces, strict=True):
        columns[x][label] = int.from_bytes(words.tobytes(), "little")
    return columns


def slices(length: int, step: int) -> Iterator[slice]:
    """Runs of about `step` positions, with a look at the time limit before each."""
    step = max(step, 1)
    for start in range(0, length, step):
        checkpoint()
        yield slice(start, min(start + step, length))
