"""Classes that are products of independent sets of columns, and schemes for them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samplecomp.core.concept_class import ConceptClass, first_occurrences
from samplecomp.core.labels import Label
from samplecomp.core.table import Served, TableScheme, Triggers
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.limits import checkpoint, require_memory
from samplecomp.schemes.convert import in_column_order
from samplecomp.schemes.triggered import without_triggers

Columns = tuple[int, ...]


def independent_parts(concepts: ConceptClass) -> list[Columns]:
    """The finest split of the columns such that every choice of one row per part is a row of the class.

    A `*` counts as a label here, and a perturbation set stays within one part. A constant column is a part of its own.

    >>> independent_parts(ConceptClass.from_rows(["000", "101", "010", "111"]))
    [(0, 2), (1,)]
    """
    table = concepts.table
    varies = (table != table[0]).any(axis=0)
    parts = _prime_factors(table, np.flatnonzero(varies).tolist())
    # The search compares hashes, so its answer is counted again exactly.
    if len(parts) > 1 and math.prod(len(first_occurrences(table[:, part])) for part in parts) != len(table):
        parts = [np.flatnonzero(varies).tolist()]
    owner = np.arange(concepts.n_points)
    for part in parts:
        owner[part] = part[0]
    for points in concepts.perturbations or ():
        checkpoint()
        if len(linked := set(owner[list(points)].tolist())) > 1:
            owner[np.isin(owner, list(linked))] = min(linked)
    columns: dict[int, list[int]] = {}
    for x, first in enumerate(owner.tolist()):
        columns.setdefault(first, []).append(x)
    return [tuple(part) for part in columns.values()] or [()]


def _prime_factors(table: Array, columns: list[int]) -> list[list[int]]:
    """Add one column at a time. The parts that are still factors stay, and the others join the new column."""
    generator = np.random.default_rng(0)
    whole = np.zeros(len(table), np.uint64)
    parts: list[tuple[list[int], Array, int]] = []
    for x in columns:
        checkpoint()
        hashes = generator.integers(0, 2**64, int(table[:, x].max()) + 2, np.uint64)[table[:, x]]
        whole ^= hashes
        n_rows, joined, factors = _distinct(whole), [x], []
        for part, own, n_own in parts:
            if not n_rows % n_own and n_own * _distinct(whole ^ own) == n_rows:
                factors.append((part, own, n_own))
            else:
                joined, hashes = part + joined, hashes ^ own
        parts = [*factors, (joined, hashes, _distinct(hashes) if factors else n_rows)]
    return [sorted(part) for part, _, _ in parts]


def _distinct(hashes: Array) -> int:
    ranked = np.sort(hashes)
    return 1 + int(np.count_nonzero(ranked[1:] != ranked[:-1]))


def product_scheme(concepts: ConceptClass, parts: Sequence[tuple[Columns, TableScheme]]) -> TableScheme:
    """One scheme per independent part, side by side. Sizes add. Point i of a part's scheme is its i-th column.

    The parts must have the same kind, without free or counted bits and without a majority: those do not add.
    """
    if sorted(x for columns, _ in parts for x in columns) != list(range(concepts.n_points)) or not parts:
        raise InputError(f"the parts must hold each column of {concepts.name} once")
    kind = parts[0][1].kind
    if any(scheme.kind != kind for _, scheme in parts) or kind.bits or kind.count_bits or kind.majority:
        raise InputError("a product needs schemes of one kind, without bits and without a majority")
    triggered = all(scheme.keeps_whole_triggers if kind.stable else scheme.triggers is not None for _, scheme in parts)
    if not triggered:
        parts = [(columns, without_triggers(scheme)) for columns, scheme in parts]
    lengths = [len(scheme) for _, scheme in parts]
    width = sum(scheme.kept_points.shape[1] for _, scheme in parts)
    require_memory(math.prod(lengths) * (4 * concepts.n_points + 32 * width + 16), "the table of the product")
    values = dict(concepts.label_index)
    predicts = np.empty((math.prod(lengths), concepts.n_points), np.int32)
    points, labels = [], []
    for i, (columns, scheme) in enumerate(parts):
        checkpoint()
        renamed = _renaming(scheme, values)
        predicts[:, columns] = _spread(renamed[scheme.predicts], lengths, i)
        points.append(_spread(np.array([*columns, -1], np.int32)[scheme.kept_points], lengths, i))
        if scheme.kept_labels is not None:
            labels.append(_spread(renamed[scheme.kept_labels], lengths, i))
    kept_points, kept_labels = np.hstack(points), np.hstack(labels) if labels else None
    if kind.ordered:
        order = np.argsort(kept_points < 0, axis=1, kind="stable")
        kept_points = np.take_along_axis(kept_points, order, 1)
        kept_labels = None if kept_labels is None else np.take_along_axis(kept_labels, order, 1)
    else:
        kept_points, kept_labels = in_column_order(kept_points, kept_labels)
    table = TableScheme(concepts, kind, kept_points, kept_labels, [""] * len(predicts), predicts, tuple(values))
    if triggered:
        return replace(table, triggers=_triggers(parts, values))
    return replace(table, served=_served(concepts, parts, values)) if kind.stable else table


def _renaming(scheme: TableScheme, values: dict[Label, int]) -> Array:
    """The index in `values`, which grows as needed, of each of the scheme's values; and -1 for -1."""
    return np.array([*(values.setdefault(value, len(values)) for value in scheme.values), -1], np.int32)


def _spread(rows: Array, lengths: list[int], i: int) -> Array:
    """Factor i's row in each combination of one row per factor, where the last factor changes fastest."""
    repeated = np.repeat(rows, math.prod(lengths[i + 1 :]), axis=0)
    return np.tile(repeated, (math.prod(lengths[:i]), 1))


def _triggers(parts: Sequence[tuple[Columns, TableScheme]], values: dict[Label, int]) -> Triggers:
    """The first combination inside a sample is that of each factor's first trigger."""
    factors = [(columns, scheme, scheme.triggers) for columns, scheme in parts if scheme.triggers is not None]
    lengths = [len(triggers.rows) for _, _, triggers in factors]
    width = sum(triggers.points.shape[1] for _, _, triggers in factors)
    require_memory(math.prod(lengths) * (32 * width + 24), "the triggers of the product")
    rows, points, labels = np.zeros(math.prod(lengths), np.int64), [], []
    for i, (columns, scheme, triggers) in enumerate(factors):
        rows = rows * len(scheme) + _spread(triggers.rows[:, None], lengths, i)[:, 0]
        points.append(_spread(np.array([*columns, -1], np.int32)[triggers.points], lengths, i))
        labels.append(_spread(_renaming(scheme, values)[triggers.labels], lengths, i))
    return Triggers(rows, *in_column_order(np.hstack(points), np.hstack(labels)))


def _served(concepts: ConceptClass, parts: Sequence[tuple[Columns, TableScheme]], values: dict[Label, int]) -> Served:
    factors = [(columns, scheme, scheme.served) for columns, scheme in parts if scheme.served is not None]
    if len(factors) < len(parts):
        raise InputError("a stable scheme must list the samples that each row serves")
    lengths = [len(served.rows) for _, _, served in factors]
    require_memory(math.prod(lengths) * (8 * concepts.n_points + 24), "the samples that each row serves")
    rows, samples = np.zeros(math.prod(lengths), np.int64), np.empty((math.prod(lengths), concepts.n_points), np.int32)
    for i, (columns, scheme, served) in enumerate(factors):
        checkpoint()
        rows = rows * len(scheme) + _spread(served.rows[:, None], lengths, i)[:, 0]
        samples[:, columns] = _spread(_renaming(scheme, values)[served.samples], lengths, i)
    return Served(rows, samples)
