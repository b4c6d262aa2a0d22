"""A result as one self-contained JSON document. docs/results.md describes the format."""

from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec

from samplecomp.classes.files.json_format import class_from_json, class_to_json
from samplecomp.classes.graphical import GraphicalClass, parse_ugm
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.evidence import Evidence, Unchecked
from samplecomp.core.kind import Kind
from samplecomp.core.result import Result
from samplecomp.core.schema import WrittenKind, WrittenRow, kind_to_json, table_from_json, table_to_json
from samplecomp.core.scheme import Recipe, Scheme
from samplecomp.core.table import TableScheme
from samplecomp.reductions.catalogue import rebuild
from samplecomp.runtime.errors import InputError, VerificationError
from samplecomp.solver.standing import consistent

FORMAT = 1


class _Scheme(msgspec.Struct, forbid_unknown_fields=True):
    table: list[WrittenRow] | None = None
    name: str | None = None
    parameters: dict[str, Any] = {}


class _Document(msgspec.Struct, rename={"concepts": "class"}):
    status: str
    lower: int | None
    upper: int | None
    certified: bool
    concepts: dict[str, Any]
    kind: WrittenKind
    scheme: Any
    evidence: Any
    method: str
    verified: bool
    seed: int
    seconds: float
    size: int | None = None
    enough: bool | None = None
    model: str | None = None


def to_document(result: Result) -> dict[str, Any]:
    concepts, kind = result.concepts, result.kind
    document: dict[str, Any] = {"format": FORMAT, **_claims(result)}
    if result.asked is not None:
        document |= {"size": result.asked, "enough": result.enough}
    document |= {"method": result.method, "verified": result.verified, "seed": result.seed}
    document |= {"seconds": round(result.seconds, 4), "version": _version()}
    document["kind"] = kind_to_json(kind)
    needs_rows = isinstance(result.scheme, TableScheme) or not isinstance(result.evidence, Unchecked | None)
    if isinstance(concepts, GraphicalClass) and not isinstance(result.scheme, TableScheme):
        document["model"] = concepts.spec
    document["class"] = class_to_json(concepts) if needs_rows or "model" not in document else {"name": concepts.name}
    document["scheme"] = None if result.scheme is None else _scheme_to_json(result.scheme)
    document["evidence"] = msgspec.to_builtins(result.evidence)
    return document


@cache
def _version() -> str:
    return version("samplecomp")


def _claims(result: Result) -> dict[str, Any]:
    return {name: getattr(result, name) for name in ("status", "lower", "upper", "certified")}


def _scheme_to_json(scheme: Scheme) -> dict[str, Any]:
    if not isinstance(scheme, TableScheme):
        if scheme.recipe is None:
            raise InputError("this scheme has no recipe to save; samplecomp.tabulate turns it into a table")
        return {"name": scheme.recipe.name, "parameters": scheme.recipe.parameters}
    return {"table": table_to_json(scheme)}


def from_document(document: object) -> Result:
    """The result in a document. Its stated bounds must be those of its scheme and evidence; `verify` checks those."""
    if not isinstance(document, dict) or "format" not in document or "status" not in document:
        raise InputError("this is not a samplecomp result")
    if document["format"] != FORMAT:
        raise InputError(f"this result has format {document['format']!r:.20}, and this version reads format {FORMAT}")
    try:
        saved = msgspec.convert(document, _Document)
    except msgspec.ValidationError as error:
        raise InputError(f"the result is incomplete: {error!s:.200}") from None
    concepts, kind = _class_of(saved), saved.kind.read()
    try:
        written = msgspec.convert(saved.scheme, _Scheme | None)
        evidence = msgspec.convert(saved.evidence, Evidence | None)
        scheme = None if written is None else _scheme_of(concepts, kind, written)
    except (msgspec.ValidationError, InputError) as error:
        raise VerificationError(f"the scheme or the evidence is damaged: {error!s:.200}") from None
    result = Result(
        concepts, kind, scheme, evidence, saved.method, saved.verified, saved.size, saved.seed, saved.seconds
    )
    for name, backed in {**_claims(result), "enough": result.enough}.items():
        if (stated := getattr(saved, name)) != backed:
            raise VerificationError(f"`{name}` says {stated!s:.40}, but the scheme and the evidence give {backed}")
    return consistent(result)


def _class_of(saved: _Document) -> ConceptClass:
    if saved.model is None:
        return class_from_json(saved.concepts)
    concepts = parse_ugm(saved.model.removeprefix("ugm:"))
    concepts.name = str(saved.concepts.get("name", concepts.name))
    if "concepts" in saved.concepts:  # The evidence numbers the rows in the saved order.
        table = class_from_json(saved.concepts).table
        if set(map(bytes, table)) != set(map(bytes, concepts.table)):
            raise VerificationError(f"the saved concepts are not those of {saved.model}")
        concepts.table = table
    return concepts


def _scheme_of(concepts: ConceptClass, kind: Kind, written: _Scheme) -> Scheme:
    if written.table is None:
        scheme = rebuild(concepts, Recipe(written.name or "", written.parameters))
        if scheme.kind != kind:
            raise VerificationError(f"the construction is {scheme.kind}, and the result says {kind}")
        return scheme
    return table_from_json(concepts, kind, written.table)
