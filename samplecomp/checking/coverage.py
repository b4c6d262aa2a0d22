"""Whether a table has a message for every sample.

A row can serve the samples that hold its kept examples and that its predictor gets right. That set is the row's span,
and the table is a scheme when its spans leave no sample out. There are three ways to see that, for ever wider classes.
"""

from typing import NamedTuple

import numpy as np

from samplecomp.checking.definitions import Example
from samplecomp.checking.kernels.boxes import BitTable
from samplecomp.checking.kernels.splitting import uncovered_subset
from samplecomp.core.example_index import ExampleIndex
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import unpack_words
from samplecomp.runtime.errors import VerificationError
from samplecomp.runtime.limits import checkpoint

_MOST_CELLS = 1 << 31
_MOST_MARKED_POINTS = 20
_MOST_MASKED_LABELS = 30
_ABSENT = 1
"""In a box, bit 0 of a point's mask allows a sample to lack the point, and bit y + 1 allows the label y."""


class Spans(NamedTuple):
    """Span i holds the samples that have an example wherever `keeps[i]` is set, and only examples that it allows.

    It allows label y at x when `accepts[values[i, x], y]`, and `insists[i, x]` is y or -1. Spans with different
    `owners` must not share a sample; None lifts that.
    """

    keeps: Array
    insists: Array
    values: Array
    accepts: Array
    owners: Array | None


def unserved_sample(offered: Array, spans: Spans) -> list[Example] | None:
    """A sample of some concept that lies in no span."""
    n_labels, n_points = spans.accepts.shape[1] - 1, offered.shape[1]
    cells = (n_labels + 1) ** n_points
    if n_labels <= _MOST_MASKED_LABELS and cells <= min(_MOST_CELLS, len(offered) << (n_points + 8)):
        return _among_all_concepts(offered, spans, n_labels)
    if spans.owners is not None and n_points > _MOST_MARKED_POINTS:
        _require_disjoint(spans, spans.owners)
    for number, concept in enumerate(offered):
        checkpoint()
        if (points := _within_concept(concept, spans, offered[:number])) is not None:
            return [(x, int(concept[x])) for x in points]
    return None


def _among_all_concepts(offered: Array, spans: Spans, n_labels: int) -> list[Example] | None:
    """Mark every sample in one table and every span in another, and compare the two."""
    # The last entry is for the label index -1, "no example".
    mask_of_label = np.append(2 << np.arange(n_labels), 0)
    samples = BitTable(offered.shape[1], n_labels + 1)
    samples.mark(mask_of_label[offered] | _ABSENT)

    right_labels = (spans.accepts @ mask_of_label)[spans.values]
    allowed_labels = np.where(spans.insists >= 0, right_labels & mask_of_label[spans.insists], right_labels)
    boxes = np.where(spans.keeps, allowed_labels, allowed_labels | _ABSENT)
    digits = samples.first_missing_from(_marked(boxes, n_labels + 1, spans.owners))
    return None if digits is None else [(x, digit - 1) for x, digit in enumerate(digits) if digit]


def _within_concept(concept: Array, spans: Spans, earlier: Array) -> list[int] | None:
    """The points of an unserved sample of this concept. Its samples are just the subsets of its points."""
    points = np.flatnonzero(concept >= 0)
    agreeing = np.flatnonzero(((spans.insists == concept) | (spans.insists < 0)).all(axis=1))
    allows = spans.accepts[spans.values[agreeing], concept]
    usable = (allows | ~spans.keeps[agreeing]).all(axis=1)
    keeps, allows = spans.keeps[agreeing[usable]][:, points], allows[usable][:, points]
    owners = None if spans.owners is None else spans.owners[agreeing[usable]]
    if len(points) > _MOST_MARKED_POINTS:
        # The samples of the earlier concepts are known to be served, so each of those concepts counts as a span too.
        shared = earlier[:, points] == concept[points]
        subset = uncovered_subset(np.vstack([np.zeros_like(shared), keeps]), np.vstack([shared, allows]))
        return None if subset is None else points[subset].tolist()
    present = 2
    subsets = BitTable(len(points), 2)
    subsets.mark(np.full((1, len(points)), present | _ABSENT))
    digits = subsets.first_missing_from(_marked(present * allows | _ABSENT * ~keeps, 2, owners))
    return None if digits is None else points[np.flatnonzero(digits)].tolist()


def _marked(boxes: Array, radix: int, owners: Array | None) -> BitTable:
    table = BitTable(boxes.shape[1], radix)
    met = table.mark(np.ascontiguousarray(boxes, np.int64), owners)
    if owners is not None and met >= 0:
        raise overlap(owners[met])
    return table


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
            raise overlap(owners[i])


def overlap(row: int) -> VerificationError:
    return VerificationError(f"the scheme is not stable: row {row} and an earlier row serve the same sample")
