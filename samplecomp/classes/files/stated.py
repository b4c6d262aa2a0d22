"""The options of `load` on a class that came as labels, and not as cells: from JSON, an array or sets."""

import numpy as np

from samplecomp.classes import operations
from samplecomp.classes.building import from_codes
from samplecomp.classes.files.cell_labels import GAPS
from samplecomp.classes.files.reading import ALL_LABELS, Reading
from samplecomp.core.class_document import table_over
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.labels import UNDEFINED, label_order
from samplecomp.runtime.errors import InputError


def without_gaps(concepts: ConceptClass, reading: Reading) -> ConceptClass:
    """With marks such as `?` replaced by what `missing` says."""
    words = [label for label in concepts.labels if isinstance(label, str)]
    marks = {word for word in words if word.lower() in GAPS}
    others = len(concepts.labels) - len(marks)
    # Among words that hardly repeat, no table over shared labels lies behind a mark.
    unshared = len(words) > len(marks) and others > 2 and concepts.table.size < 2 * others
    if not marks or (unshared and reading.missing is None and "?" not in marks):
        return concepts
    try:
        meanings = [reading.meaning_of_gap(str(label)) if label in marks else label for label in concepts.labels]
    except InputError as error:
        raise InputError(f"{concepts.name}: {error}") from None
    plain = from_codes(concepts.table, [*meanings, UNDEFINED], concepts.name)
    return _like(concepts, plain)


def without_ignored(concepts: ConceptClass, reading: Reading) -> ConceptClass:
    kept = reading.kept_columns(concepts.n_points, concepts.point_names or ()) if reading.ignore else None
    if kept is None or len(kept) == concepts.n_points:
        return concepts
    rest = operations.restrict(concepts, kept)
    rest.name = concepts.name
    only_there = set(np.unique(concepts.table).tolist()) - set(np.unique(rest.table).tolist())
    meanings = [UNDEFINED if i in only_there else label for i, label in enumerate(rest.labels)]
    return _like(rest, from_codes(rest.table, [*meanings, UNDEFINED], rest.name))


def over_stated_labels(concepts: ConceptClass, reading: Reading) -> ConceptClass:
    """With `labels` as its labels, and the one for `missing` if it needs that."""
    if reading.labels in (frozenset(), {ALL_LABELS}, set(concepts.labels)):
        return concepts
    labels = sorted(reading.labels | {label for label in concepts.labels if label == reading.missing}, key=label_order)
    return _like(concepts, ConceptClass(table_over(concepts, labels), labels))


def _like(concepts: ConceptClass, plain: ConceptClass) -> ConceptClass:
    names, sets = concepts.point_names, concepts.perturbations
    return ConceptClass(plain.table, plain.labels, point_names=names, perturbations=sets, name=concepts.name)
