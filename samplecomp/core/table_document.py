"""A scheme's table as it stands in JSON: row by row, or packed if it is very long. docs/results.md has the format."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import msgspec
import numpy as np

from samplecomp.core.concept_class import ConceptClass, Example
from samplecomp.core.kind import Kind
from samplecomp.core.labels import UNDEFINED, label_order, label_to_json, to_label
from samplecomp.core.packed import Packed, packed_to_json
from samplecomp.core.scheme import Message
from samplecomp.core.table import MOST_SAVED_ROWS, Row, TableScheme, Triggers
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import VerificationError

_Label = int | bool | str
_MOST_READABLE_CELLS = 50_000_000
"""Written out, many more would pass the limit of a result file."""


class WrittenRow(msgspec.Struct, forbid_unknown_fields=True):
    kept: list[tuple[int, _Label] | int]
    bits: str
    predicts: list[_Label]
    serves: list[list[tuple[int, _Label]]] | None = None


class PackedTable(msgspec.Struct, forbid_unknown_fields=True):
    """The arrays of a `TableScheme`. Row r sends the bits `bit_strings[bits[r]]`."""

    values: list[_Label]
    kept_points: Packed
    kept_labels: Packed | None
    bit_strings: list[str]
    bits: Packed
    predicts: Packed


class PackedTriggers(msgspec.Struct, forbid_unknown_fields=True):
    rows: Packed
    points: Packed
    labels: Packed


class WrittenScheme(msgspec.Struct, forbid_unknown_fields=True):
    """A table, or the recipe of a closed form. A scheme inside another one's recipe has its own `kind`."""

    table: list[WrittenRow] | None = None
    packed_table: PackedTable | None = None
    triggers: PackedTriggers | None = None
    name: str = ""
    parameters: dict[str, Any] = {}
    kind: dict[str, Any] | None = None


def _pairs(examples: Iterable[Example]) -> list[list[Any]]:
    return [[x, label_to_json(label)] for x, label in examples]


def message_to_json(message: Message, kind: Kind) -> dict[str, Any]:
    return {"kept": _pairs(message.kept) if kind.labelled else list(message.kept), "bits": message.bits}


def table_to_json(scheme: TableScheme) -> dict[str, Any]:
    short = len(scheme) <= MOST_SAVED_ROWS and scheme.predicts.size <= _MOST_READABLE_CELLS
    readable = short or scheme.served is not None
    written: dict[str, Any] = {"table": _rows_to_json(scheme)} if readable else {"packed_table": _packed(scheme)}
    if scheme.triggers is not None:
        rows, points, labels = scheme.triggers
        arrays = {"rows": rows[:, None], "points": points, "labels": labels}
        written["triggers"] = {name: packed_to_json(array) for name, array in arrays.items()}
    return written


def _rows_to_json(scheme: TableScheme) -> list[dict[str, Any]]:
    values = np.array([*map(label_to_json, scheme.values), UNDEFINED], object)
    table = [
        {**message_to_json(scheme.message(number), scheme.kind), "predicts": predictor}
        for number, predictor in enumerate(values[scheme.predicts].tolist())
    ]
    if scheme.served is not None:
        for row, samples in zip(table, scheme.samples_served(), strict=True):
            row["serves"] = list(map(_pairs, samples))
    return table


def _packed(scheme: TableScheme) -> dict[str, Any]:
    numbers = {bits: number for number, bits in enumerate(sorted(set(scheme.bits)))}
    return {
        "values": list(map(label_to_json, scheme.values)),
        "kept_points": packed_to_json(scheme.kept_points),
        "kept_labels": None if scheme.kept_labels is None else packed_to_json(scheme.kept_labels),
        "bit_strings": list(numbers),
        "bits": packed_to_json(np.array([numbers[bits] for bits in scheme.bits])[:, None]),
        "predicts": packed_to_json(scheme.predicts),
    }


def table_from_json(concepts: ConceptClass, kind: Kind, written: WrittenScheme) -> TableScheme | None:
    """None for a recipe."""
    if written.table is not None and written.packed_table is not None:
        raise VerificationError("the scheme has two tables")
    if written.table is not None:
        table = _from_rows(concepts, kind, written.table)
    elif written.packed_table is not None:
        table = _from_packed(concepts, kind, written.packed_table)
    elif written.triggers is not None:
        raise VerificationError("the scheme has triggers, but no table")
    else:
        return None
    return table if written.triggers is None else replace(table, triggers=_triggers(written.triggers, len(table)))


def _from_rows(concepts: ConceptClass, kind: Kind, written: list[WrittenRow]) -> TableScheme:
    label = cache(to_label)
    rows = []
    for number, row in enumerate(written):
        if any(isinstance(item, tuple) != kind.labelled for item in row.kept):
            raise VerificationError(f"row {number} is not a message of a scheme that is {kind}")
        kept = [(item[0], label(item[1])) if isinstance(item, tuple) else item for item in row.kept]
        if not kind.ordered:
            kept.sort(key=lambda item: (item[0], label_order(item[1])) if isinstance(item, tuple) else item)
        serves = tuple(tuple((x, label(y)) for x, y in sample) for sample in row.serves or ())
        rows.append(Row(Message(tuple(kept), row.bits), tuple(map(label, row.predicts)), serves))
    return TableScheme.from_rows(concepts, kind, rows)


def _from_packed(concepts: ConceptClass, kind: Kind, written: PackedTable) -> TableScheme:
    """Only what it takes to show the table is tested here. The checker tests the rest."""
    values, predicts = tuple(map(to_label, written.values)), written.predicts.unpacked()
    points, numbers = written.kept_points.unpacked().astype(np.int32), written.bits.unpacked()
    labels = None if written.kept_labels is None else written.kept_labels.unpacked().astype(np.int32)
    fits = (
        predicts.shape == (len(points), concepts.n_points)
        and numbers.shape == (len(points), 1)
        and len(set(values)) == len(values)
        and _within(predicts, -1, len(values))
        and _within(points, -1, concepts.n_points)
        and _within(numbers, 0, len(written.bit_strings))
        and (labels is None or (labels.shape == points.shape and _within(labels, -1, len(values))))
    )
    if not fits:
        raise VerificationError("the arrays of the packed table do not fit together")
    bits = [written.bit_strings[number] for number in numbers[:, 0].tolist()]
    return TableScheme(concepts, kind, points, labels, bits, predicts, values)


def _triggers(written: PackedTriggers, n_rows: int) -> Triggers:
    rows, points, labels = (part.unpacked().astype(np.int32) for part in (written.rows, written.points, written.labels))
    if rows.shape != (len(points), 1) or labels.shape != points.shape or not _within(rows, 0, n_rows):
        raise VerificationError("the triggers do not fit the table")
    return Triggers(rows[:, 0], points, labels)


def _within(array: Array, least: int, stop: int) -> bool:
    return not array.size or bool(least <= array.min() and array.max() < stop)
