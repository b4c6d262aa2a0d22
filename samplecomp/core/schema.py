"""Kinds, messages and tables as they stand in JSON."""

import dataclasses
from collections.abc import Iterable
from functools import cache
from typing import Any

import msgspec

from samplecomp.core.concept_class import ConceptClass, Example
from samplecomp.core.kind import Kind
from samplecomp.core.labels import UNDEFINED, label_to_json, to_label
from samplecomp.core.scheme import Message
from samplecomp.core.table import Row, TableScheme
from samplecomp.runtime.errors import VerificationError

_Label = int | bool | str


class WrittenKind(msgspec.Struct, forbid_unknown_fields=True):
    labelled: bool
    proper: bool
    majority: int | None
    stable: bool
    bits: int
    count_bits: bool
    ordered: bool
    epsilon: str | None

    def read(self) -> Kind:
        return Kind(**msgspec.structs.asdict(self))


class WrittenRow(msgspec.Struct, forbid_unknown_fields=True):
    kept: list[tuple[int, _Label] | int]
    bits: str
    predicts: list[_Label]
    serves: list[list[tuple[int, _Label]]] | None = None


def kind_to_json(kind: Kind) -> dict[str, Any]:
    return {**dataclasses.asdict(kind), "epsilon": None if kind.epsilon is None else str(kind.epsilon)}


def _pairs(examples: Iterable[Example]) -> list[list[Any]]:
    return [[x, label_to_json(label)] for x, label in examples]


def message_to_json(message: Message, kind: Kind) -> dict[str, Any]:
    return {"kept": _pairs(message.kept) if kind.labelled else list(message.kept), "bits": message.bits}


def table_to_json(scheme: TableScheme) -> list[dict[str, Any]]:
    written = {value: label_to_json(value) for value in (*scheme.values, UNDEFINED)}
    table = []
    for message, predictor, serves in scheme.rows():
        table.append({**message_to_json(message, scheme.kind), "predicts": [written[value] for value in predictor]})
        if serves is not None:
            table[-1]["serves"] = [_pairs(sample) for sample in serves]
    return table


def table_from_json(concepts: ConceptClass, kind: Kind, written: list[WrittenRow]) -> TableScheme:
    label = cache(to_label)
    rows = []
    for number, row in enumerate(written):
        if any(isinstance(item, tuple) != kind.labelled for item in row.kept):
            raise VerificationError(f"row {number} is not a message of a scheme that is {kind}")
        kept = [(item[0], label(item[1])) if isinstance(item, tuple) else item for item in row.kept]
        if not kind.ordered:
            kept.sort(key=lambda item: item[0] if isinstance(item, tuple) else item)
        serves = tuple(tuple((x, label(y)) for x, y in sample) for sample in row.serves or ())
        rows.append(Row(Message(tuple(kept), row.bits), tuple(map(label, row.predicts)), serves))
    return TableScheme.from_rows(concepts, kind, rows)
