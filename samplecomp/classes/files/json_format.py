"""The JSON class format, which holds everything about a class. Saved results embed it."""

from decimal import Decimal
from functools import cache
from typing import Any

import msgspec
import numpy as np

from samplecomp.classes.building import require_size, table_over
from samplecomp.classes.concept_class import ConceptClass
from samplecomp.classes.files.reading import Reading, require_few_cells
from samplecomp.classes.files.stated import without_gaps, without_ignored
from samplecomp.classes.labels import UNDEFINED, label_order, label_to_json, to_label
from samplecomp.classes.perturbations import MOST_PERTURBATIONS
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.json_text import refuse_duplicate_keys
from samplecomp.runtime.limits import require_memory

FORMAT = 1


class _Document(msgspec.Struct, forbid_unknown_fields=True):
    """Unknown fields are refused: a misspelt `perturbations` would silently change the setting."""

    concepts: list[list[Any] | str]
    points: list[str | int] | None = None
    labels: list[Any] | None = None
    perturbations: list[list[int]] | None = None
    name: str = "class"
    description: str = ""
    format: int = FORMAT


def class_to_json(concepts: ConceptClass) -> dict[str, Any]:
    """A document from which `class_from_json` rebuilds exactly this class."""
    labels = [label_to_json(label) for label in concepts.labels]
    name = concepts.name.encode(errors="replace").decode()  # A file's name need not be UTF-8, but JSON must be.
    document: dict[str, Any] = {"format": FORMAT, "name": name, "labels": labels}
    if concepts.point_names is not None:
        document["points"] = list(concepts.point_names)
    if concepts.perturbations is not None:
        document["perturbations"] = [list(points) for points in concepts.perturbations]
    document["concepts"] = np.array([*labels, UNDEFINED], object)[concepts.table].tolist()
    return document


def class_from_json(document: object, name: str | None = None, reading: Reading | None = None) -> ConceptClass:
    """The class in a decoded JSON document. `name` replaces the document's own.

    >>> class_from_json({"concepts": [[0, "1/2"], [0, "*"]], "labels": [0, "1/2", 1]}).labels
    (0, Fraction(1, 2), 1)
    """
    try:
        given = msgspec.convert(document, _Document)
    except msgspec.ValidationError as error:
        raise InputError(f"{name or 'the class'}: {error!s:.200}") from None
    name = name or given.name
    if given.format != FORMAT:
        raise InputError(f"{name} has class format {given.format}, and this version reads format {FORMAT}")
    if not given.concepts:
        raise InputError(f"{name}: a class needs at least one concept")
    require_size(len(given.concepts), max(map(len, given.concepts)), name)
    if sum(map(len, given.perturbations or ())) > MOST_PERTURBATIONS:
        raise TooLargeError(f"{name}: perturbation sets may have at most {MOST_PERTURBATIONS:,} members in all")
    _check_labels(given, name)
    plain = ConceptClass.from_rows(given.concepts, name=name)
    labels = plain.labels if given.labels is None else sorted(set(map(to_label, given.labels)), key=label_order)
    names = None if given.points is None else [str(point) for point in given.points]
    concepts = ConceptClass(
        table_over(plain, labels), labels, point_names=names, perturbations=given.perturbations, name=name
    )
    reading = reading or Reading()
    concepts = without_ignored(concepts, reading)
    return without_gaps(concepts, reading) if given.labels is None else concepts


def _check_labels(given: _Document, name: str) -> None:
    """Refuse too many labels before any is parsed, and say where a bad one stands."""
    seen: set[object] = set()
    for number, row in enumerate([given.labels or [], *given.concepts]):
        place = f"{name}, concept {number}" if number else f"{name}, labels"
        try:
            new = set(row) - seen
        except TypeError:
            raise InputError(f"{place}: a label cannot be a list or an object") from None
        if new:
            seen |= new
            require_size(0, 0, name, len(seen))
            try:
                for label in new:
                    to_label(label)
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
        if isinstance(row, str) and not new.isdisjoint(",;./"):
            raise InputError(f"{place}: a string is a row of one-character labels; write other rows as lists")


def decode_json(text: str, name: str, *, is_result: bool = False) -> object:
    """The document, with its decimals exact. A result may outgrow the limits on a class, as its table does."""
    containers, items = text.count("[") + text.count("{"), text.count(",")
    if is_result:
        require_memory(250 * containers + 30 * items, "reading the result")
    else:
        require_few_cells(name, containers, items)
    try:
        refuse_duplicate_keys(text)
        return msgspec.json.Decoder(float_hook=cache(Decimal)).decode(text)
    except RecursionError:
        raise TooLargeError(f"{name}: the JSON is nested too deeply") from None
    except (msgspec.DecodeError, ArithmeticError, InputError) as error:
        raise InputError(f"{name}: {error!s:.200}") from None


def parse_json(text: str, name: str, reading: Reading | None = None) -> ConceptClass:
    """The class in a JSON file: a class document, a bare list of rows, or a saved result."""
    document = decode_json(text, name)
    if isinstance(document, list):
        document = {"concepts": document}
    elif isinstance(document, dict) and "concepts" not in document:
        document = document.get("class", document)
    return class_from_json(document, name, reading)
