"""Whether spans leave a sample out, one concept at a time. The samples of a concept are the subsets of its points."""

import numpy as np

from samplecomp.checking.coverage import ABSENT, Overlap, Spans, marked
from samplecomp.checking.definitions import Example
from samplecomp.checking.kernels.boxes import BitTable
from samplecomp.checking.kernels.splitting import uncovered_subset
from samplecomp.core.example_index import ExampleIndex
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import unpack_words
from samplecomp.runtime.limits import checkpoint

_MOST_MARKED_POINTS = 20


def unserved_in_some_concept(offered: Array, spans: Spans) -> list[Example] | None:
    if spans.owners is not None and offered.shape[1] > _MOST_MARKED_POINTS:
        _require_disjoint(spans, spans.owners)
    for number, concept in enumerate(offered):
        checkpoint()
        if (points := _within_concept(concept, spans, offered[:number])) is not None:
            return [(x, int(concept[x])) for x in points]
    return None


def _within_concept(concept: Array, spans: Spans, earlier: Array) -> list[int] | None:
    """The points of an unserved sample of this concept."""
    points = np.flatnonzero(concept >= 0)
    agreeing = np.flatnonzero(((spans.insists == concept) | (spans.insists < 0)).all(axis=1))
    allows = spans.accepts[spans.values[agreeing], concept]
    usable = (allows | ~spans.keeps[agreeing]).all(axis=1)
    keeps, allows = spans.keeps[agreeing[usable]][:, points], allows[usable][:, points]
    owners = None if spans.owners is None else spans.owners[agreeing[usable]]
    if len(points) > _MOST_MARKED_POINTS:
        # The samples of the earlier concepts are known to be served, so each of those concepts counts as a span too.
        shared = earlier[:, points] == concept[points]
        subset = uncovered_subset(np.vstack([np.zeros_like(shared), keeps]), np.vstack([shared, allows]), len(shared))
        return None if subset is None else points[subset].tolist()
    present = 2
    subsets = BitTable(len(points), 2)
    subsets.mark(np.full((1, len(points)), present | ABSENT))
    digits = subsets.first_missing_from(marked(present * allows | ABSENT * ~keeps, 2, owners))
    return None if digits is None else points[np.flatnonzero(digits)].tolist()


def _require_disjoint(spans: Spans, owners: Array) -> None:
    """Two spans share a sample exactly when each allows the examples that the other keeps.

    A span with an owner lies below one sample, which is its `values`.
    """
    below = ExampleIndex(spans.values, spans.accepts.shape[1] - 1)
    kept_points = np.argsort(~spans.keeps, axis=1, kind="stable")[:, : spans.keeps.sum(axis=1).max()]
    is_kept = np.take_along_axis(spans.keeps, kept_points, axis=1)
    kept_labels = np.take_along_axis(spans.values, kept_points, axis=1)
    for i, sample in enumerate(spans.values):
        checkpoint()
        own = below.number[kept_points[i], kept_labels[i]][is_kept[i]]
        allowing = np.flatnonzero(unpack_words(np.bitwise_and.reduce(below.spaces[own]), i))
        allowed = ((sample[kept_points[allowing]] == kept_labels[allowing]) | ~is_kept[allowing]).all(axis=1)
        if (owners[allowing[allowed]] != owners[i]).any():
            raise Overlap(owners[i])
