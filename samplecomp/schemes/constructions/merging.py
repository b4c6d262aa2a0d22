"""Drop the columns that repeat another or say nothing, and lift a scheme back.

The least size stays the same. A scheme of the full class restricts to the remaining columns, and a scheme of those
serves the full class by keeping the first sampled copy of each point that it keeps.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.table import Served, TableScheme, Triggers
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.limits import checkpoint, require_memory
from samplecomp.schemes.convert import in_column_order
from samplecomp.schemes.triggered import with_rows_by_trigger


class Merging(NamedTuple):
    """`reduced` has the `columns` of `concepts`. Column x copies point `source[x]` of `reduced`, or is trivial at -1.

    The two classes have the same labels, and the same rows in the same order unless a trivial column has a `*`.
    """

    concepts: ConceptClass
    reduced: ConceptClass
    columns: tuple[int, ...]
    source: Array


def merge_equivalent_points(concepts: ConceptClass, kind: Kind) -> Merging | None:
    """The class without the columns that make no difference to `kind`, or None if there are none.

    Copies go always, and relabelled copies unless a majority's ties or a tolerance tell labels apart. A column with
    one label goes, unless it has a `*` and the kind is proper or stable. A robust class keeps every column.

    >>> merge_equivalent_points(ConceptClass.from_rows(["0010", "1001", "1101"]), Kind()).columns
    (0, 1)
    """
    if concepts.is_robust:
        return None
    table = concepts.table
    trivial = ((table == table.max(axis=0)) | ((table < 0) & (not kind.proper and not kind.stable))).all(axis=0)
    trivial[:1] &= not trivial.all()
    relabel = not kind.majority and kind.epsilon is None
    numbers: dict[bytes, int] = {}
    source = np.full(concepts.n_points, -1)
    for x in np.flatnonzero(~trivial).tolist():
        checkpoint()
        source[x] = numbers.setdefault(_pattern(table[:, x], relabel), len(numbers))
    if len(numbers) == concepts.n_points:
        return None
    points, firsts = np.unique(source, return_index=True)
    columns = tuple(firsts[points >= 0].tolist())
    names = list(map(concepts.point_name, columns))
    reduced = ConceptClass(table[:, columns], concepts.labels, point_names=names, name=concepts.name)
    return Merging(concepts, reduced, columns, source)


def _pattern(column: Array, relabel: bool) -> bytes:
    if not relabel:
        return column.tobytes()
    _, firsts, which = np.unique(column, return_index=True, return_inverse=True)
    return bytes(np.where(column < 0, -1, firsts[which]).astype(np.int32).tobytes())


def lift_scheme(merging: Merging, scheme: TableScheme) -> TableScheme:
    """The scheme of the full class that has the kind and the size of `scheme`, a scheme of `merging.reduced`."""
    concepts, source = merging.concepts, merging.source
    if scheme.concepts.n_points != len(merging.columns) or scheme.concepts.labels != concepts.labels:
        raise InputError("the scheme is not one of the merged class")
    translation = _translation(merging, scheme)
    everywhere = np.arange(concepts.n_points)
    predicts = translation[everywhere, scheme.predicts[:, source]]
    if scheme.triggers is not None:
        return _lift_triggers(
            source, replace(scheme, concepts=concepts, predicts=predicts), scheme.triggers, translation
        )
    rows, points = _with_each_copy(source, scheme.kept_points)
    labels = None
    if scheme.kept_labels is not None:
        labels = np.where(points >= 0, translation[points, scheme.kept_labels[rows]], -1)
    served = None
    if scheme.served is not None:
        served = _served(merging, scheme, scheme.served, translation, rows, points)
    if not scheme.kind.ordered:
        points, labels = in_column_order(points, labels)
    bits = [scheme.bits[row] for row in rows.tolist()]
    return TableScheme(concepts, scheme.kind, points, labels, bits, predicts[rows], scheme.values, served)


def lifted_length(merging: Merging, scheme: TableScheme) -> int:
    """The rows, or the triggers, that `lift_scheme` would make."""
    return _count_choices(merging.source, scheme.kept_points if scheme.triggers is None else scheme.triggers.points)


def _count_copies(source: Array) -> Array:
    """For each point of the merged class, and a last 1 for the padding."""
    return np.append(np.bincount(source[source >= 0]), 1)


def _count_choices(source: Array, kept: Array) -> int:
    return int(_count_copies(source)[kept].prod(axis=1, dtype=float).clip(max=2.0**70).sum())


def _lift_triggers(source: Array, scheme: TableScheme, triggers: Triggers, translation: Array) -> TableScheme:
    """Each trigger with each choice of copies. The earlier copies come first, so a sample uses its first ones."""
    parents, points = _with_each_copy(source, triggers.points)
    labels = np.where(points >= 0, translation[points, triggers.labels[parents]], -1)
    rows = triggers.rows[parents]
    is_copy = scheme.kept_points[rows][:, :, None] == triggers.points[parents][:, None, :]
    kept = np.where(is_copy, points[:, None, :], -1).max(axis=2, initial=-1)
    if not scheme.kind.ordered:
        kept = in_column_order(kept, None)[0]
    return with_rows_by_trigger(scheme, Triggers(rows, *in_column_order(points, labels)), kept)


def _translation(merging: Merging, scheme: TableScheme) -> Array:
    """`[x, v]` is the value at column x where its source has value v. The last v stands for -1."""
    table, n_values = merging.concepts.table, len(scheme.values)
    require_memory(table.shape[1] * n_values * 4, "the labels of the merged columns")
    translation = np.tile(np.array([*range(n_values), -1], np.int32), (table.shape[1], 1))
    for x, point in enumerate(merging.source.tolist()):
        checkpoint()
        if point < 0:
            translation[x] = max(table[:, x].max(), -int(scheme.kind.proper))
        else:
            # A label that the source never takes goes to one that the copy never takes, so messages stay distinct.
            taken, given = table[:, merging.columns[point]], table[:, x]
            translation[x, taken] = given
            values = np.arange(n_values)
            translation[x, np.setdiff1d(values, taken)] = np.setdiff1d(values, given)
    return translation


def _repeated(counts: Array) -> tuple[Array, Array]:
    """Each index as often as its count, beside the number of the repeat."""
    indices = np.repeat(np.arange(len(counts)), counts)
    return indices, np.arange(len(indices)) - (np.cumsum(counts) - counts)[indices]


def _with_each_copy(source: Array, kept: Array) -> tuple[Array, Array]:
    """One row for each choice of a copy of each kept point: the row that it came from, and its columns."""
    by_source = np.argsort(source, kind="stable")
    bounds = np.searchsorted(source[by_source], np.arange(source.max(initial=0) + 2))
    n_copies, n_rows = _count_copies(source), _count_choices(source, kept)
    require_memory(n_rows * (4 * len(source) + 32 * kept.shape[1]), "the table with every copy of the kept points")
    rows, points = np.arange(len(kept)), kept.astype(np.int32)
    for slot in range(kept.shape[1]):
        checkpoint()
        parents, copies = _repeated(n_copies[points[:, slot]])
        rows, points = rows[parents], points[parents]
        used = points[:, slot] >= 0
        points[used, slot] = by_source[bounds[points[used, slot]] + copies[used]]
    return rows, points


def _served(
    merging: Merging, scheme: TableScheme, served: Served, translation: Array, rows: Array, points: Array
) -> Served:
    """Each served sample with all its copies and trivial examples, less the copies that come before a kept one."""
    concepts, source = merging.concepts, merging.source
    everywhere = np.arange(concepts.n_points)
    owners, samples = served.rows, translation[everywhere, served.samples[:, source]]
    samples[:, source < 0] = concepts.table[0, source < 0]
    order = np.argsort(owners, kind="stable")
    bounds = np.searchsorted(owners[order], np.arange(len(scheme) + 1))
    counts = np.diff(bounds)[rows]
    require_memory(int(counts.sum()) * concepts.n_points * 8, "the samples that each row serves")
    lifted, repeats = _repeated(counts)
    samples = samples[order[bounds[rows[lifted]] + repeats]]
    for kept in points[lifted].T:
        samples[(source == source[kept, None]) & (everywhere < kept[:, None])] = -1
    return Served(lifted, samples)
