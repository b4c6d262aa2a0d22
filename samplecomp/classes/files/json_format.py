"""Class files in JSON."""

from samplecomp.classes.files.reading import require_few_cells
from samplecomp.core.class_document import class_from_json
from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.json_text import decode_json


def parse_json(text: str, name: str) -> ConceptClass:
    """The class in a JSON file: a class document, a bare list of rows, or a saved result."""
    require_few_cells(name, text.count("[") + text.count("{"), text.count(","))
    document = decode_json(text, name)
    if isinstance(document, list):
        document = {"concepts": document}
    elif isinstance(document, dict) and "concepts" not in document:
        document = document.get("class", document)
    return class_from_json(document, name)
