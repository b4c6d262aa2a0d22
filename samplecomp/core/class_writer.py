"""From a class to its JSON document. `verify` writes nothing, so it does not load this."""

from typing import Any

import numpy as np

from samplecomp.core.class_document import FORMAT
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.labels import UNDEFINED, label_to_json, to_label


def class_to_json(concepts: ConceptClass, *, annotated: bool = True) -> dict[str, Any]:
    """A document from which `class_from_json` rebuilds exactly this class. Its annotations change no answer."""
    labels = [label_to_json(label) for label in concepts.labels]
    name = concepts.name.encode(errors="replace").decode()  # A file's name need not be UTF-8, but JSON must be.
    document: dict[str, Any] = {"format": FORMAT, "name": name, "labels": labels}
    if concepts.point_names is not None:
        document["points"] = list(concepts.point_names)
    if concepts.perturbations is not None:
        document["perturbations"] = [list(points) for points in concepts.perturbations]
    document["concepts"] = np.array([*labels, UNDEFINED], object)[concepts.table].tolist()
    return document | annotations(concepts) if annotated else document


def annotations(concepts: ConceptClass) -> dict[str, Any]:
    places = [[label_to_json(to_label(value)) for value in point] for point in concepts.coordinates or ()]
    fields = {"coordinates": places, "shape": concepts.shape, "concept_names": list(concepts.concept_names or ())}
    return {field: value for field, value in fields.items() if value}
