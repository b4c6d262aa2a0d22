"""The JSON class format, which holds everything about a class. Saved results embed it."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.labels import Label, label_order, to_label
from samplecomp.core.sizes import MOST_PERTURBATIONS, require_size
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError, TooLargeError

FORMAT = 1


class _Document(msgspec.Struct, forbid_unknown_fields=True):
    """Unknown fields are refused: a misspelt `perturbations` would silently change the setting."""

    concepts: list[list[Any] | str]
    points: list[str | int] | None = None
    labels: list[Any] | None = None
    perturbations: list[list[int]] | None = None
    coordinates: list[list[Any]] | None = None
    shape: str | None = None
    concept_names: list[str | int] | None = None
    name: str = "class"
    description: str = ""
    format: int = FORMAT


def class_from_json(document: object, name: str | None = None) -> ConceptClass:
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
    plain = ConceptClass.from_rows(given.concepts, name=name, concept_names=given.concept_names)
    labels = plain.labels if given.labels is None else sorted(set(map(to_label, given.labels)), key=label_order)
    names = None if given.points is None else [str(point) for point in given.points]
    return ConceptClass(
        table_over(plain, labels), labels, point_names=names, perturbations=given.perturbations, name=name,
        coordinates=given.coordinates, shape=given.shape, concept_names=plain.concept_names,
    )  # fmt: skip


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


def table_over(concepts: ConceptClass, labels: Sequence[Label]) -> Array:
    """The class's table as indices into other labels, which must include those that it uses."""
    index = {label: i for i, label in enumerate(labels)}
    table: Array = np.array([*(index.get(label, -2) for label in concepts.labels), -1], np.int32)[concepts.table]
    if (table == -2).any():
        stray = concepts.labels[concepts.table[table == -2][0]]
        raise InputError(f"{concepts.name}: a concept uses the label {stray}, which is not among the labels")
    return table
