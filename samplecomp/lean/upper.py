"""The certificate for an upper end: a scheme as ranges of samples that share a message."""

import math
from collections.abc import Sequence

import numpy as np

from samplecomp.checking.definitions import offered
from samplecomp.checking.kernels.ranges import completions, extensions
from samplecomp.core.example_index import sorted_index
from samplecomp.core.kind import Kind
from samplecomp.core.table import TableScheme, Triggers
from samplecomp.lean.certificate import Certificate, text_of
from samplecomp.lean.cover import cover_proof
from samplecomp.lean.masks import Layout, Range, mask_of
from samplecomp.runtime.bitsets import members, unpack_words
from samplecomp.schemes.triggered import plainest

_MOST_MARKS = 8_000
"""Lean holds this many bits for each range and each concept."""
_MOST_MARKS_IN_ALL = 100_000_000
"""A small table may have more for each, so that it needs no splitting."""
_MOST_SPLIT_POINTS = 12
_MARKS_PER_STEP = 800_000
"""The kernel keeps every number that it computes. This many bits take as much memory as a step of other work."""


def upper_certificate(table: TableScheme, layout: Layout, concepts: list[int] | None) -> Certificate:
    """`concepts` are the masks that Lean holds of the class, or None for the cube."""
    table = plainest(table)
    ranges = _row_ranges(table, layout)
    if table.triggers is not None:
        return _from_triggers(table, table.triggers, ranges, layout)
    if table.kind.stable and table.served is not None:
        served = zip(table.served.rows.tolist(), layout.masks(table.served.samples), strict=True)
        ranges = [ranges[row]._replace(allows=sample) for row, sample in served]
    # A row that is wrong on what it keeps serves no sample.
    ranges = sorted((each for each in ranges if not each.kept & ~each.allows), key=lambda each: layout.shown(each.kept))
    n_concepts = 1 if concepts is None else len(concepts)  # Lean takes the cube in one piece.
    most_marks = max(_MOST_MARKS, _MOST_MARKS_IN_ALL // (len(ranges) + n_concepts))
    split = max(0, layout.n - int(math.log(most_marks, layout.m + 1)))
    if split > _MOST_SPLIT_POINTS and concepts is not None:
        clauses, steps = cover_proof(ranges, concepts, layout)
        data = f"Cover.mk ({_ranges_text(ranges)})\n  (readLines {clauses})\n  (readLines {steps})"
        return Certificate("Cover", "cover_sound", "Cover", data, math.inf)
    work = _table_work(table.kind, layout, len(ranges), n_concepts, split)
    return Certificate("Table", "table_sound", "List Range", _ranges_text(ranges), work, (split,))


def _table_work(kind: Kind, layout: Layout, n_ranges: int, n_concepts: int, split: int) -> float:
    comparisons = kind.stable * n_ranges + (kind.stable or kind.proper) * n_concepts
    steps = n_ranges * (layout.n * layout.m + 2**split + comparisons / 8)
    # Each range and concept takes a large number for each branch, and a few to make its marks.
    numbers = (n_ranges + n_concepts) * (2**split + 2 * (layout.m + 2))
    marks: int = (layout.m + 1) ** (layout.n - split)
    return float(steps + numbers * marks / _MARKS_PER_STEP)


def _row_ranges(table: TableScheme, layout: Layout) -> list[Range]:
    """For each row, all the samples that it could serve. An unlabelled row keeps the labels that it predicts."""
    rows = np.arange(len(table))[:, None]
    labels = table.predicts[rows, table.kept_points] if table.kept_labels is None else table.kept_labels
    kept = np.full((len(table), layout.n + 1), -1, np.int32)  # One spare column takes the padding.
    kept[rows, table.kept_points] = labels
    predictors = layout.masks(table.predicts)
    is_whole = np.all((labels >= 0) | (table.kept_points < 0), axis=1)
    # An unlabelled row that predicts `*` at a kept point is as useless as one that is wrong there.
    return [
        Range(mask, predictor, predictor) if whole else Range(1, 0, predictor)
        for mask, predictor, whole in zip(layout.masks(kept[:, :-1]), predictors, is_whole, strict=True)
    ]


def _from_triggers(table: TableScheme, triggers: Triggers, by_row: list[Range], layout: Layout) -> Certificate:
    """A range allows just the examples that may occur with its triggers, so that a stable scheme's stay apart."""
    index = sorted_index(offered(table.concepts), layout.m)
    sets = np.where(triggers.points >= 0, index.number[triggers.points, triggers.labels], -1)
    may_occur = extensions(index, sets) & ~completions(sets, len(index))
    bit_of = index.points * layout.m + index.labels
    peeled: list[tuple[int, int]] = []
    later: list[tuple[int, int]] = []
    numbers: dict[int, int] = {}
    ranges: list[Range] = []
    peeling = table.kind.stable
    for examples, row, words in zip(sets, triggers.rows.tolist(), may_occur, strict=True):
        trigger = mask_of(bit_of[examples[examples >= 0]].tolist())
        allows = mask_of(bit_of[unpack_words(words, len(index))].tolist())
        if trigger & ~allows:  # It is no sample, or holds an earlier trigger.
            continue
        peeling &= trigger == by_row[row].kept
        if peeling:
            peeled.append((trigger, by_row[row].predicts))
            continue
        number = numbers.setdefault(row, len(ranges))
        if number == len(ranges):
            ranges.append(by_row[row]._replace(allows=0))
        ranges[number] = ranges[number]._replace(allows=ranges[number].allows | allows)
        later.append((trigger, number))
    first, second = (text_of([tag, *members(trigger)] for trigger, tag in some) for some in (peeled, later))
    data = f"{{\n  peeled := readTagged {first}\n  later := readTagged {second}\n  ranges := {_ranges_text(ranges)} }}"
    return Certificate("Triggers", "triggers_sound", "Triggers", data, math.inf)


def _ranges_text(ranges: Sequence[Range]) -> str:
    return f"readTriples Range.mk {text_of(ranges)}"
