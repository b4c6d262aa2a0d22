"""A result as it stands in JSON: its kind, its scheme and its claims. docs/results.md describes the format."""

import dataclasses
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec

from samplecomp.core.class_document import class_to_json
from samplecomp.core.concept_class import ConceptClass, Example
from samplecomp.core.evidence import Unchecked
from samplecomp.core.kind import DEFAULTS, OPTIONS, Kind
from samplecomp.core.labels import UNDEFINED, label_to_json, to_label
from samplecomp.core.result import Result
from samplecomp.core.scheme import Message, Scheme
from samplecomp.core.table import Row, TableScheme
from samplecomp.runtime.errors import InputError, VerificationError

FORMAT = 1

_Label = int | bool | str
_WrittenKind = msgspec.defstruct(
    "Kind",
    [
        (name, OPTIONS[name].type | None if default is None else OPTIONS[name].type, default)
        for name, default in DEFAULTS.items()
    ],
    forbid_unknown_fields=True,
)


class WrittenRow(msgspec.Struct, forbid_unknown_fields=True):
    kept: list[tuple[int, _Label] | int]
    bits: str
    predicts: list[_Label]
    serves: list[list[tuple[int, _Label]]] | None = None


class WrittenScheme(msgspec.Struct, forbid_unknown_fields=True):
    """A table, or the recipe of a closed form. A scheme inside another one's recipe has its own `kind`."""

    table: list[WrittenRow] | None = None
    name: str = ""
    parameters: dict[str, Any] = {}
    kind: dict[str, Any] | None = None


class WrittenResult(msgspec.Struct, rename={"concepts": "class"}):
    """The scheme and the evidence are read apart, since damage to them is a false claim and not a bad file."""

    status: str
    lower: int | None
    upper: int | None
    certified: bool
    concepts: dict[str, Any]
    kind: dict[str, Any]
    scheme: Any
    evidence: Any
    method: str
    verified: bool
    seed: int
    seconds: float
    size: int | None = None
    enough: bool | None = None
    model: str | None = None


def claims(result: Result) -> dict[str, Any]:
    return {name: getattr(result, name) for name in ("status", "lower", "upper", "certified")}


def to_document(result: Result) -> dict[str, Any]:
    concepts, scheme = result.concepts, result.scheme
    document: dict[str, Any] = {"format": FORMAT, **claims(result)}
    if result.asked is not None:
        document |= {"size": result.asked, "enough": result.enough}
    document |= {"method": result.method, "verified": result.verified or scheme is None, "seed": result.seed}
    document |= {"seconds": round(result.seconds, 4), "version": _version(), "kind": kind_to_json(result.kind)}
    if concepts.spec and not isinstance(scheme, TableScheme):
        document["model"] = concepts.spec
    needs_rows = "model" not in document or not isinstance(result.evidence, Unchecked | None)
    document["class"] = class_to_json(concepts) if needs_rows else {"name": concepts.name}
    document["scheme"] = None if scheme is None else scheme_to_json(scheme)
    document["evidence"] = msgspec.to_builtins(result.evidence)
    return document


@cache
def _version() -> str:
    return version("samplecomp")


def scheme_to_json(scheme: Scheme) -> dict[str, Any]:
    if isinstance(scheme, TableScheme):
        return {"table": _table_to_json(scheme)}
    if scheme.recipe is None:
        raise InputError("this scheme has no recipe to save; samplecomp.tabulate turns it into a table")
    return scheme.recipe._asdict()


def kind_from_json(written: object) -> Kind:
    try:
        return Kind(**msgspec.structs.asdict(msgspec.convert(written, _WrittenKind)))
    except msgspec.ValidationError as error:
        raise InputError(f"the kind is damaged: {error!s:.200}") from None


def kind_to_json(kind: Kind) -> dict[str, Any]:
    return {**dataclasses.asdict(kind), "epsilon": None if kind.epsilon is None else str(kind.epsilon)}


def _pairs(examples: Iterable[Example]) -> list[list[Any]]:
    return [[x, label_to_json(label)] for x, label in examples]


def message_to_json(message: Message, kind: Kind) -> dict[str, Any]:
    return {"kept": _pairs(message.kept) if kind.labelled else list(message.kept), "bits": message.bits}


def _table_to_json(scheme: TableScheme) -> list[dict[str, Any]]:
    written = {value: label_to_json(value) for value in (*scheme.values, UNDEFINED)}
    table = []
    for message, predictor, serves in scheme.rows():
        table.append({**message_to_json(message, scheme.kind), "predicts": [written[value] for value in predictor]})
        if serves is not None:
            table[-1]["serves"] = [_pairs(sample) for sample in serves]
    return table


def table_from_json(concepts: ConceptClass, kind: Kind, written: WrittenScheme) -> TableScheme | None:
    """None for a recipe."""
    if written.table is None:
        return None
    label = cache(to_label)
    rows = []
    for number, row in enumerate(written.table):
        if any(isinstance(item, tuple) != kind.labelled for item in row.kept):
            raise VerificationError(f"row {number} is not a message of a scheme that is {kind}")
        kept = [(item[0], label(item[1])) if isinstance(item, tuple) else item for item in row.kept]
        if not kind.ordered:
            kept.sort(key=lambda item: item[0] if isinstance(item, tuple) else item)
        serves = tuple(tuple((x, label(y)) for x, y in sample) for sample in row.serves or ())
        rows.append(Row(Message(tuple(kept), row.bits), tuple(map(label, row.predicts)), serves))
    return TableScheme.from_rows(concepts, kind, rows)
