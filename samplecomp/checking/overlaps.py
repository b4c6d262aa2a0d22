"""The sample behind a failed check of stability. Nothing rests on this: the table is already rejected."""

import numpy as np

from samplecomp.checking.coverage import Spans
from samplecomp.checking.definitions import fault_on
from samplecomp.core.concept_class import ConceptClass


def overlap_fault(concepts: ConceptClass, spans: Spans, row: int) -> Exception:
    """It names a shortest sample that `row` shares. Two spans that meet do so in the union of their kept examples."""
    assert spans.owners is not None
    shared = []
    for own in np.flatnonzero(spans.owners == row):
        unions = spans.keeps | spans.keeps[own]
        meets = (~unions | (spans.values == spans.values[own])).all(axis=1) & (spans.owners != row)
        for other in np.flatnonzero(meets):
            sample = [(x, concepts.labels[spans.values[own, x]]) for x in np.flatnonzero(unions[other]).tolist()]
            shared.append((sample, spans.owners[other]))
    sample, other_row = min(shared, key=lambda each: len(each[0]))
    return fault_on(concepts, sample, f"the scheme is not stable: rows {other_row} and {row} both serve")
