"""Rows share a predictor wherever one is right on all that their samples need."""

from dataclasses import replace

import numpy as np

from samplecomp.core.table import TableScheme
from samplecomp.encodings.decoding import to_values
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import unpack_words
from samplecomp.runtime.limits import checkpoint
from samplecomp.schemes.peeling.examples import Examples


def with_shared_predictors(examples: Examples, table: TableScheme, needed: Array, palette: Array) -> TableScheme:
    """Row r stays right on the examples `needed[r]`, so it can serve the same samples, and a stable table stays so.

    The predictors come from `palette` if it has rows.
    """
    largest_first = np.argsort(-np.bitwise_count(needed).sum(axis=1, dtype=int), kind="stable")
    share = _from_palette(examples, needed[largest_first], palette) if len(palette) else None
    digits = np.empty(table.predicts.shape, np.int32)
    digits[largest_first] = _merged(examples, needed[largest_first]) if share is None else share
    values, predicts = to_values(examples.problem, digits)
    return replace(table, values=values, predicts=predicts)


def _merged(examples: Examples, needed: Array) -> Array:
    """Each set joins the first group that it has no conflict with."""
    groups, group_of, count = np.zeros_like(needed), np.empty(len(needed), int), 0
    for row, words in enumerate(needed):
        checkpoint()
        rivals = np.bitwise_or.reduce(examples.conflicts[unpack_words(words, len(examples))], axis=0)
        group_of[row] = group = (groups[: count + 1] & rivals).any(axis=1).argmin()
        groups[group] |= words
        count = max(count, group + 1)
    return np.asarray(examples.predictors(groups[:count])[group_of])


def _from_palette(examples: Examples, needed: Array, palette: Array) -> Array:
    """Each set takes a predictor that is already taken if one will do."""
    wrong, taken, picks = ~examples.right_on(palette), np.zeros(len(palette), int), []
    for words in needed:
        checkpoint()
        picks.append(np.where((wrong & words).any(axis=1), -1, taken).argmax())
        taken[picks[-1]] += 1
    return np.asarray(palette[picks])
