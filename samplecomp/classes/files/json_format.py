"""Class files in JSON."""

from collections.abc import Mapping

from samplecomp.classes.files.reading import Reading, require_few_cells
from samplecomp.classes.files.stated import as_stated, without_ignored
from samplecomp.core.class_document import class_from_json
from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.json_text import decode_json


def decode_class_json(text: str, name: str) -> object:
    require_few_cells(name, text.count("[") + text.count("{"), text.count(","))
    return decode_json(text, name)


def read_document(document: object, name: str | None, reading: Reading) -> ConceptClass:
    """The class in a decoded class document. One that lists its labels has no missing-value marks."""
    concepts = class_from_json(document, name)
    states_labels = isinstance(document, Mapping) and document.get("labels") is not None
    return without_ignored(concepts, reading) if states_labels else as_stated(concepts, reading)


def parse_json(text: str, name: str, reading: Reading | None = None) -> ConceptClass:
    """The class in a JSON file: a class document, a bare list of rows, or a saved result."""
    document = decode_class_json(text, name)
    if isinstance(document, list):
        document = {"concepts": document}
    elif isinstance(document, dict) and "concepts" not in document:
        document = document.get("class", document)
    return read_document(document, name, reading or Reading())
