"""The options of `load` on a class that came as labels, and not as cells: from JSON, an array or sets."""

import numpy as np

from samplecomp.classes import operations
from samplecomp.classes.building import revised
from samplecomp.classes.files.cell_labels import GAPS
from samplecomp.classes.files.reading import ALL_LABELS, Reading
from samplecomp.core.class_document import table_over
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.labels import UNDEFINED, Label, label_order
from samplecomp.runtime.failures import naming


def as_stated(concepts: ConceptClass, reading: Reading) -> ConceptClass:
    """Without the ignored columns, and with marks such as `?` replaced by what `missing` says."""
    concepts = without_ignored(concepts, reading)
    marks = [label for label in concepts.labels if isinstance(label, str) and label.lower() in GAPS]
    with naming(concepts.name):
        return _relabelled(concepts, {mark: reading.meaning_of_gap(mark) for mark in marks}) if marks else concepts


def without_ignored(concepts: ConceptClass, reading: Reading) -> ConceptClass:
    """Without the ignored columns, and the labels that only they use."""
    kept = reading.kept_columns(concepts.n_points, concepts.point_names or ()) if reading.ignore else None
    if kept is None or len(kept) == concepts.n_points:
        return concepts
    rest = operations.restrict(concepts, kept)
    rest.name = concepts.name
    only_there = np.setdiff1d(concepts.table, rest.table)
    return _relabelled(rest, {concepts.labels[i]: UNDEFINED for i in only_there if i >= 0})


def over_stated_labels(concepts: ConceptClass, reading: Reading) -> ConceptClass:
    """With `labels` as its labels, and the one for `missing` if it needs that."""
    if reading.labels in (frozenset(), {ALL_LABELS}, set(concepts.labels)):
        return concepts
    labels = sorted(reading.labels | {label for label in concepts.labels if label == reading.missing}, key=label_order)
    return revised(concepts, table_over(concepts, labels), labels=labels)


def _relabelled(concepts: ConceptClass, changes: dict[Label, Label]) -> ConceptClass:
    meanings = [changes.get(label, label) for label in concepts.labels]
    alphabet = ConceptClass.from_rows([[*meanings, UNDEFINED]], name=concepts.name)
    return revised(concepts, alphabet.table[0][concepts.table], labels=alphabet.labels)
