"""Example 3.12, repaired: schemes for classes whose concepts are constant on a few runs of neighbouring columns."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from samplecomp.core.concept_class import ConceptClass, Example, Sample
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label
from samplecomp.core.scheme import Message, Predictor, Recipe, Scheme
from samplecomp.core.table import ListingScheme, TableScheme
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError
from samplecomp.schemes.constructions.listing import Budget, served_samples, table_of
from samplecomp.schemes.constructions.version_spaces import VersionSpaces


class RunStarts(ListingScheme):
    """Keep the first example of each run of equal labels: one per piece."""

    kind = Kind(stable=True)

    def __init__(self, concepts: ConceptClass) -> None:
        self.concepts, self.size, self.recipe = concepts, _most_pieces(concepts.table), Recipe("piecewise", {})

    def encode(self, sample: Sample) -> Message:
        return Message((*sample[:1], *(example for (_, before), example in pairwise(sample) if example[1] != before)))

    def decode(self, message: Message) -> Predictor:
        starts = dict(message.kept)
        if not all(label in self.concepts.label_index for label in starts.values()):
            raise InputError("this scheme never sends that message")
        label = next(iter(starts.values()), self.concepts.labels[0])
        return tuple(label := starts.get(x, label) for x in range(self.concepts.n_points))

    def list_messages(self, most_rows: int, stable: bool) -> TableScheme:
        concepts = self.concepts
        offers = VersionSpaces(concepts.table, len(concepts.labels))
        budget = Budget(offers, most_rows)
        budget.spend(len(offers))
        levels, predictors = [np.zeros((1, 0), np.intp)], [np.zeros((1, concepts.n_points), np.int32)]
        kept = np.arange(len(offers))[:, None]
        predicts = np.repeat(offers.labels[:, None].astype(np.int32), concepts.n_points, axis=1)
        while len(kept):
            levels.append(kept)
            predictors.append(predicts)
            found = []
            for chunk in offers.chunks(len(kept)):
                last = kept[chunk, -1:]
                follows = (offers.points > offers.points[last]) & (offers.labels != offers.labels[last])
                parents, starts = offers.possible(offers.consistent(kept[chunk]), follows)
                budget.spend(len(parents))
                found.append(np.stack([parents + chunk.start, starts]))
            parents, starts = np.hstack(found)
            kept, later = (
                np.column_stack([kept[parents], starts]),
                np.arange(concepts.n_points) >= offers.points[starts, None],
            )
            predicts = np.where(later, offers.labels[starts, None].astype(np.int32), predicts[parents])

        def allowed() -> Iterator[tuple[Array, Array]]:
            yield offers.everyone[None], np.zeros((1, len(offers)), bool)
            for kept, predicts in zip(levels[1:], predictors[1:], strict=True):
                for chunk in offers.chunks(len(kept)):
                    right = predicts[chunk][:, offers.points] == offers.labels
                    yield offers.consistent(kept[chunk]), right & (offers.points >= offers.points[kept[chunk, :1]])

        served = served_samples(concepts, offers, allowed()) if stable else None
        return table_of(concepts, self.kind, offers, levels, np.vstack(predictors), concepts.labels, served)


class RunEnds(Scheme):
    """For the inflated class, whose column `x * width + y` says whether a concept has label y at x: two per piece.

    Keep both ends of each run of positives with one label. The printed scheme stops there, and fails once a label
    returns. So a negative with that label between two such positives also cuts the run, and the leftmost one is kept.
    It stands for a piece without positives, which leaves room for it.
    """

    kind = Kind(stable=True)

    def __init__(self, concepts: ConceptClass) -> None:
        n_blocks = int(concepts.table[0].sum())
        inflated = len(concepts.labels) == 2 and n_blocks and not concepts.n_points % n_blocks
        if (
            not inflated
            or ((blocks := concepts.table.reshape(concepts.n_concepts, n_blocks, -1)).sum(axis=2) != 1).any()
        ):
            raise InputError(f"{concepts.name} is not an inflated class, with one 1 in each of some equal blocks")
        self.concepts, self.recipe = concepts, Recipe("inflated-piecewise", {})
        self.size = 2 * _most_pieces(blocks.argmax(axis=2))
        self._width = concepts.n_points // n_blocks

    def _positives(self, examples: Sample) -> list[int]:
        return [column for column, label in examples if label == self.concepts.labels[1]]

    def _joining(self, left: int, right: int) -> range | None:
        """The columns with the shared label of two positives that lie between them, if they share one."""
        return None if (right - left) % self._width else range(left + self._width, right, self._width)

    def encode(self, sample: Sample) -> Message:
        labels, positives = dict(sample), self._positives(sample)
        kept = {*positives[:1], *positives[-1:]}
        for left, right in pairwise(positives):
            between = self._joining(left, right)
            negatives = [column for column in between or () if column in labels]
            if between is None or negatives:
                kept.update((left, right), negatives[:1])
        return Message(tuple(example for example in sample if example[0] in kept))

    def decode(self, message: Message) -> Predictor:
        kept: tuple[Example, ...] = message.kept
        labels: dict[int, Label] = dict(kept)
        ones = set(positives := self._positives(kept))
        for left, right in pairwise(positives):
            between = self._joining(left, right) or ()
            if not any(column in labels for column in between):
                ones.update(between)
        return tuple(self.concepts.labels[column in ones] for column in range(self.concepts.n_points))


def _most_pieces(table: Array) -> int:
    return int(np.count_nonzero(np.diff(table, prepend=-1), axis=1).max())
