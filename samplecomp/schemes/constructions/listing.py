"""From a tree of mistakes to a table."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label
from samplecomp.core.table import Served, TableScheme, Triggers
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import pack
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import checkpoint, require_memory
from samplecomp.schemes.constructions.version_spaces import VersionSpaces
from samplecomp.schemes.convert import in_column_order
from samplecomp.schemes.triggered import as_served, examples_of, maximal_sets, offered_masks

_STEPS_PER_ROW = 25_000
_STEPS_PER_CELL = 32


class Budget:
    """Stops a listing that has too many rows, or whose rows are so wide that fewer cost as much."""

    def __init__(self, offers: VersionSpaces, most_rows: int) -> None:
        self._cells = len(offers) + offers.n_points
        steps = len(offers) * len(offers.everyone) + _STEPS_PER_CELL * self._cells
        self._most = most_rows * _STEPS_PER_ROW // max(steps, _STEPS_PER_ROW)
        self._rows = 1

    def spend(self, rows: int) -> None:
        self._rows += rows
        if self._rows > max(self._most, 1):
            raise TooLargeError(f"the scheme has over {self._most:,} messages, too many to list for this class")
        require_memory(self._rows * self._cells * 8, "the table of the scheme")


def table_of(
    concepts: ConceptClass,
    kind: Kind,
    offers: VersionSpaces,
    levels: list[Array],
    predicts: Array,
    values: tuple[Label, ...],
    served: Served | None,
) -> TableScheme:
    """`levels[k]` holds the messages that keep k examples, as numbers in `offers`. Stable if `served` is given."""
    points, labels = in_column_order(*examples_of(offers, _padded(levels)))
    kind = replace(kind, stable=served is not None)
    kept_labels = labels if kind.labelled else None
    return TableScheme(concepts, kind, points, kept_labels, [""] * len(points), predicts, values, served)


def with_triggers(table: TableScheme, offers: VersionSpaces, levels: list[Array], stable: bool) -> TableScheme:
    """The table of a learner that keeps its first mistake each time, where `levels` has the mistakes in their order.

    A message comes after those that extend it, and those go by the point of their next mistake.
    """
    paths = _padded(levels)
    order = np.lexsort((np.zeros(len(paths)), *np.where(paths < 0, len(offers), paths).T[::-1]))
    triggers = Triggers(order, *in_column_order(*examples_of(offers, paths[order])))
    return replace(table, kind=replace(table.kind, stable=stable), triggers=triggers)


def _padded(levels: list[Array]) -> Array:
    padded, start = np.full((sum(map(len, levels)), len(levels) - 1), -1), 0
    for depth, kept in enumerate(levels):
        padded[start : start + len(kept), :depth] = kept
        start += len(kept)
    return padded


def served_samples(concepts: ConceptClass, offers: VersionSpaces, batches: Iterable[tuple[Array, Array]]) -> Served:
    """The maximal samples of each row of a stable table, where `offers` holds the examples of `concepts`.

    A batch has, for each of its rows, the version space of the kept examples, and which examples its samples may hold.
    """
    offered = offered_masks(concepts, offers)
    whole = set(offered)
    per_row = []
    for spaces, allowed in batches:
        for space, mask in zip(spaces, pack(allowed), strict=True):
            checkpoint()
            if mask in whole:  # A concept offers every allowed example, the kept ones among them.
                per_row.append([mask])
            else:
                per_row.append(maximal_sets(offered[c] & mask for c in offers.flags(space).nonzero()[0].tolist()))
    return as_served(offers, range(len(per_row)), per_row)
