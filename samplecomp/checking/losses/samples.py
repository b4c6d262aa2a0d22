"""The samples of a question, and how much a predictor may lose on each, in whole numbers.

Example number e is the point e // |Y| with the label Y[e % |Y|]. A sample is a row of example numbers that ascend,
padded with -1. A predictor's total on it is the sum of its errors |h(x) - y|^P, or under the sup loss the largest
|h(x) - y|. The predictor serves the sample if that is within the budget: the best concept's total, plus epsilon for
each example of a mean. The best concept's total on a realizable sample is 0.

Under the sup loss, only samples with at most two labels per point are listed. A label between two others changes no
predictor's largest error, so the larger sample is served by the message of the smaller.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from samplecomp.core.concept_class import ConceptClass, Sample, distinct_rows
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label
from samplecomp.core.losses import require_meaningful
from samplecomp.core.question import label_set
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint, require_memory

_CELLS_AT_ONCE = 1 << 21
_TRIED_SETS = 16


class Losses:
    """Numbers count in steps of 1 / `unit`, fine enough for the labels and for any further `values` to be predicted."""

    def __init__(self, concepts: ConceptClass, kind: Kind, values: Sequence[Label] = ()) -> None:
        require_meaningful(concepts, kind)
        self.concepts, self.kind, self.labels = concepts, kind, label_set(concepts, kind)
        self.n_examples = concepts.n_points * len(self.labels)
        self.longest = (kind.max_sample or 0) if kind.loss else kind.longest_sample(2 * concepts.n_points)
        self.combine = np.add if kind.loss else np.maximum
        numbers = [Fraction(number) for number in (*self.labels, *values, *[kind.tolerance] * (not kind.loss))]
        self.unit = math.lcm(*(number.denominator for number in numbers))
        worst = self.whole(max(numbers) - min(numbers)) ** (kind.loss or 1)
        self._over_any_budget = self.longest * worst + self.allowance(self.longest) + 1
        largest = max((self.longest + 1) * self._over_any_budget, *(abs(self.whole(number)) for number in numbers))
        self.integers = np.int64 if largest < 2**60 else object  # Python's own integers never overflow.
        self._bytes_each = 8 if self.integers is np.int64 else 40 + largest.bit_length() // 7

    def whole(self, number: Label) -> int:
        return int(Fraction(number) * self.unit)

    def allowance(self, length: int) -> int:
        """Epsilon as part of a total. Totals are whole numbers, so rounding down changes no comparison."""
        kind = self.kind
        return math.floor(kind.tolerance * (length * self.unit**kind.loss if kind.loss else self.unit))

    def errors(self, values: Sequence[Label], predictors: Array) -> Array:
        """`[h, e]`: the error of predictor h on example e, with a last column of zeros for the padding.

        A predictor holds indices into `values`, or -1 for `*`, which serves no sample.
        """
        cells = len(values) * len(self.labels) + len(predictors) * self.n_examples
        require_memory(3 * cells * self._bytes_each, "the errors of the predictors")
        said, meant = (np.array([self.whole(y) for y in ys], self.integers) for ys in (values, self.labels))
        by_value = np.full((len(said) + 1, len(meant)), self._over_any_budget, self.integers)
        by_value[:-1] = abs(said[:, None] - meant) ** (self.kind.loss or 1)
        errors = np.zeros((len(predictors), self.n_examples + 1), self.integers)
        errors[:, :-1] = by_value[predictors].reshape(len(predictors), self.n_examples)
        return errors

    @cached_property
    def concept_errors(self) -> Array:
        return self.errors(self.concepts.labels, self.concepts.table)

    def totals(self, errors: Array, samples: Array) -> Array:
        """The total on each sample, for one row of `errors` or for each."""
        totals = np.zeros((*errors.shape[:-1], len(samples)), self.integers)
        for examples in samples.T:
            totals = self.combine(totals, errors.take(examples, axis=-1))
        return totals

    def spelled(self, sample: Array) -> Sample:
        return tuple((e // len(self.labels), self.labels[e % len(self.labels)]) for e in sample.tolist() if e >= 0)

    def listed(self) -> tuple[Array, Array]:
        """Every sample, the short ones first, and its budget."""
        self._refuse_a_hopeless_list()
        samples, budgets = [np.zeros((1, 0), np.int32)], [np.array([self.allowance(0)], self.integers)]
        count = 1
        while len(samples) <= self.longest and len(samples[-1]):
            longer, best = [], []
            for some, their_best in self._extended(samples[-1]):
                count += len(some)
                self._require_room(count, len(samples))
                longer.append(some)
                best.append(their_best)
            budgets.append(np.concatenate(best) + self.allowance(len(samples)))
            samples.append(np.concatenate(longer))
        table, start = np.full((count, len(samples) - 1), -1, np.int32), 0
        for length, some in enumerate(samples):
            table[start : start + len(some), :length] = some
            start += len(some)
        first = 1 if self.kind.loss else 0  # The empty sample has no mean.
        return table[first:], np.concatenate(budgets)[first:]

    def _extended(self, samples: Array) -> Iterator[tuple[Array, Array]]:
        """In batches, the samples that have one more example at the end, and the best concept's total on each."""
        examples, errors = np.arange(self.n_examples, dtype=np.int32), self.concept_errors
        points = examples // len(self.labels)
        batch = 1 + _CELLS_AT_ONCE // errors.size
        for start in range(0, len(samples), batch):
            checkpoint()
            some = samples[start : start + batch]
            best = self.combine(self.totals(errors, some)[:, :, None], errors[:, None, :-1]).min(axis=0)
            fits = np.ones(best.shape, bool) if self.kind.agnostic else best == 0
            if some.shape[1] >= 1:
                fits &= examples >= some[:, -1:] if self.kind.loss else examples > some[:, -1:]
            if some.shape[1] >= 2 and not self.kind.loss:
                fits &= points != points[some[:, -2:-1]]
            shorter, added = np.nonzero(fits)
            yield np.column_stack([some[shorter], examples[added]]), best[fits]

    def _refuse_a_hopeless_list(self) -> None:
        """Count some of the samples, by formula and on a few sets of points, to refuse far too many at once."""
        concepts, n_labels = self.concepts, len(self.labels)
        offered = self.n_examples if self.kind.agnostic else int((concepts.table >= 0).sum(axis=1).max())
        count = 0
        for length in range(1, self.longest + 1 if offered else 0):
            if self.kind.loss:
                count += math.comb(offered + length - 1, length)
            for doubled in range(0 if self.kind.loss else length // 2 + 1):
                single = length - 2 * doubled
                places = math.comb(concepts.n_points, doubled + single) * math.comb(doubled + single, doubled)
                count += places * math.comb(n_labels, 2) ** doubled * n_labels**single
            self._require_room(count, length)
        if not self.kind.agnostic and self.longest <= concepts.n_points:
            rng = np.random.default_rng(0)
            some = (concepts.table[:, rng.choice(concepts.n_points, self.longest, False)] for _ in range(_TRIED_SETS))
            labellings = sum(len(distinct_rows(rows[(rows >= 0).all(axis=1)])) for rows in some)
            self._require_room(math.comb(concepts.n_points, self.longest) * labellings // _TRIED_SETS, self.longest)

    def _require_room(self, count: int, length: int) -> None:
        each = 24 * length + 12 * self.concepts.n_points + 8 * self._bytes_each + self.n_examples
        require_memory(count * each, f"listing {count:,} samples or more")
