"""Burmeister .cxt formal contexts: each object is a concept, and each attribute a point."""

import re

import numpy as np

from samplecomp.classes.building import own_names
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.sizes import require_size
from samplecomp.runtime.errors import InputError

_OPENING = re.compile(r"\s*B[ \t]*\n(?:.*\n)??\s*([0-9]{1,9})[ \t]*\n\s*([0-9]{1,9})[ \t]*\n(?![ \t]*[0-9]+[ \t]*\n\n)")
_MARKS = str.maketrans("Xx.?", "\1\1\0\2")


def parse_context(text: str, name: str) -> ConceptClass:
    """`X` is 1, `.` is 0, and `?` is undefined."""
    opening = _OPENING.match(text, 0, 10_000)
    if not opening:
        raise InputError(f"{name}: a context starts with B, a line for its name, and the two counts")
    n_objects, n_attributes = int(opening[1]), int(opening[2])
    require_size(n_objects, n_attributes, name)
    numbered = enumerate(text[opening.end() :].split("\n"), opening[0].count("\n") + 1)
    lines = [(number, line.strip()) for number, line in numbered if line.strip()]
    if len(lines) != 2 * n_objects + n_attributes or not n_objects or not n_attributes:
        raise InputError(
            f"{name}: {n_objects} objects and {n_attributes} attributes need {2 * n_objects + n_attributes} lines "
            f"of names and crosses (at least one of each), and there are {len(lines)}"
        )
    for number, row in lines[-n_objects:]:
        if len(row) != n_attributes or row.strip("Xx.?"):
            raise InputError(f"{name}, line {number}: expected {n_attributes} marks X, . or ?, not {row!r:.60}")
    marks = "".join(row for _, row in lines[-n_objects:]).translate(_MARKS).encode()
    table = np.array([0, 1, -1], np.int8)[np.frombuffer(marks, np.uint8).reshape(n_objects, n_attributes)]
    objects, attributes = (
        own_names(line for _, line in part) for part in (lines[:n_objects], lines[n_objects:-n_objects])
    )
    return ConceptClass(table, point_names=attributes, name=name, concept_names=objects)
