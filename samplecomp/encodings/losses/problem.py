"""A question under a loss, as costs that add up."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from samplecomp.checking.losses.samples import Losses
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label, to_label
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint, require_memory

_CELLS_AT_ONCE = 1 << 22


class LossProblem:
    """A predictor takes one option in each of some choices: one of `values` at each point, or if proper one concept.

    On sample s, option v of choice x costs `costs[terms[s, x], v]`. The predictor serves s if its costs add up to at
    most `budgets[s]`. A token is what a message keeps: an example's number, or a point if unlabelled. `tokens[s]` lists
    the sample's distinct ones in ascending order, padded with -1. The samples with the fewest come first.
    """

    def __init__(self, concepts: ConceptClass, kind: Kind) -> None:
        self.concepts, self.kind, self.losses = concepts, kind, Losses(concepts, kind)
        self.n_labels = len(self.losses.labels)
        self.n_tokens = self.losses.n_examples if kind.labelled else concepts.n_points
        samples, budgets = self.losses.listed()
        tokens, n_distinct = _distinct(samples if kind.labelled else samples // self.n_labels)
        order = np.argsort(n_distinct, kind="stable")
        self.samples, self.tokens = samples.take(order, axis=0), tokens.take(order, axis=0)
        self.n_distinct, self.budgets = n_distinct[order], budgets[order]
        checkpoint()
        price: Callable[[], tuple[tuple[Label, ...], Array, Array]]
        price = self._price_concepts if kind.proper else self._price_labels if kind.loss else self._price_windows
        self.values, self.terms, self.costs = price()
        if kind.proper or not kind.loss:  # An option costs 1 if it alone loses too much, and otherwise nothing.
            self.budgets, self.costs = np.zeros(len(samples), np.int64), self.costs.astype(np.int64)
        self.n_choices, self.n_options = self.terms.shape[1], self.costs.shape[1]

    def __len__(self) -> int:
        return len(self.samples)

    def serves(self, samples: Array, predictors: Array) -> Array:
        """Whether each predictor serves the sample whose number stands at its place."""
        cells = self.terms.take(samples, axis=0) * np.int64(self.n_options) + predictors
        return np.asarray(sum(self.costs.take(cells.T)) <= self.budgets[samples], bool)

    def _price_concepts(self) -> tuple[tuple[Label, ...], Array, Array]:
        errors = self.losses.concept_errors
        require_memory(len(self) * len(errors) * 10, "the concepts that serve each sample")
        too_much = np.empty((len(self), len(errors)), bool)
        batch = 1 + _CELLS_AT_ONCE // len(errors)
        for start in range(0, len(self), batch):
            checkpoint()
            some = slice(start, start + batch)
            too_much[some] = (self.losses.totals(errors, self.samples[some]) > self.budgets[some]).T
        return self.concepts.labels, np.arange(len(self), dtype=np.int32)[:, None], too_much

    def _price_labels(self) -> tuple[tuple[Label, ...], Array, Array]:
        """A term stands for the labels that a sample gives a point. Each example leads from one term to the next."""
        labels, n_points = self.losses.labels, self.concepts.n_points
        everywhere = np.repeat(np.arange(len(labels))[:, None], n_points, axis=1)
        errors = self.losses.errors(labels, everywhere)[:, : len(labels)].T
        terms, costs = np.zeros((len(self), n_points), np.int32), np.zeros((1, len(labels)), errors.dtype)
        for examples in self.samples.T:
            checkpoint()
            longer = np.flatnonzero(examples >= 0)
            points, given = np.divmod(examples[longer], len(labels))
            cells = longer * n_points + points
            steps, numbers = renumbered(terms.take(cells) * np.int64(len(labels)) + given)
            require_memory((len(costs) + len(steps)) * len(labels) * 32, "the costs of the labels")
            terms.put(cells, len(costs) + numbers)
            costs = np.concatenate([costs, costs[steps // len(labels)] + errors[steps % len(labels)]])
        return labels, terms, costs

    def _price_windows(self) -> tuple[tuple[Label, ...], Array, Array]:
        """A term stands for a window: the values within a sample's budget of all the labels that it gives a point."""
        labels = [self.losses.whole(label) for label in self.losses.labels]
        radii, radius_of = np.unique(self.budgets, return_inverse=True)
        # One more than the index of the least and the greatest label, or 0. A spare column takes the padding.
        least, greatest = np.zeros((2, len(self), self.concepts.n_points + 1), np.int32)
        rows = np.arange(len(self))
        for extreme, columns in ((greatest, self.samples.T), (least, self.samples.T[::-1])):
            for examples in columns:
                checkpoint()
                extreme[rows, examples // len(labels)] = examples % len(labels) + 1
        shape = (len(radii), len(labels) + 1, len(labels) + 1)
        keys, terms = renumbered(np.ravel_multi_index((radius_of[:, None], least[:, :-1], greatest[:, :-1]), shape))
        windows = [
            (max(labels[last - 1] - radius, labels[0]), labels[first - 1] + radius)
            if first
            else (labels[0], labels[-1])
            for radius, first, last in zip(
                radii[keys // shape[1] ** 2].tolist(), *np.unravel_index(keys, shape)[1:], strict=True
            )
        ]
        windows = windows or [(labels[0], labels[-1])]  # A class may have no points.
        values = _piercing_values(windows)
        require_memory(len(windows) * len(values) * 24, "the costs of the values")
        outside = np.array([[not low <= value <= high for value in values] for low, high in windows])
        return tuple(to_label(Fraction(value, self.losses.unit)) for value in values), terms, outside


def _piercing_values(windows: list[tuple[int, int]]) -> list[int]:
    """Values such that windows with a common point have one of them in common: the lower ends just before upper ones.

    >>> _piercing_values([(0, 4), (1, 2), (3, 5)])
    [1, 3]
    """
    ends = sorted({(end, is_upper) for window in windows for is_upper, end in enumerate(window)})
    return [ends[i][0] for i in range(len(ends) - 1) if ends[i][1] < ends[i + 1][1]]


def _distinct(tokens: Array) -> tuple[Array, Array]:
    """Rows that ascend, without their repeats, and how many tokens each then has."""
    distinct = np.full((len(tokens), tokens.shape[1] + 1), -1, np.int32)
    counts, previous, rows = np.zeros(len(tokens), np.int16), -1, np.arange(len(tokens))
    for column in tokens.T:
        checkpoint()
        new = column > previous
        distinct[rows, counts] = np.where(new, column, -1)
        counts, previous = counts + new, np.maximum(previous, column)
    return distinct[:, : counts.max(initial=0)], counts


def renumbered(keys: Array) -> tuple[Array, Array]:
    """The distinct keys in ascending order, and each key's place among them. Small keys need no sorting."""
    if keys.max(initial=0) > 8 * keys.size + 10_000:
        distinct, places = np.unique(keys, return_inverse=True)
        return distinct, places.reshape(keys.shape).astype(np.int32)
    present = np.bincount(keys.ravel()) > 0
    return np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1)[keys]
