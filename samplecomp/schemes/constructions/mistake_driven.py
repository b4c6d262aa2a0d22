"""Keep the first example that the current predictor gets wrong, until there is none.

The predictor depends only on the set of kept examples, so the decoder needs no order. An unkept example was never the
first mistake, so the scheme is stable. This works in every setting.
"""

from collections.abc import Callable, Iterator

import numpy as np

from samplecomp.core.concept_class import ConceptClass, Sample
from samplecomp.core.kind import Kind
from samplecomp.core.labels import UNDEFINED
from samplecomp.core.question import Question
from samplecomp.core.scheme import Message, Predictor, Recipe
from samplecomp.core.table import ListingScheme, TableScheme
from samplecomp.runtime.bits import Array
from samplecomp.schemes.constructions.listing import Budget, served_samples, table_of, with_triggers
from samplecomp.schemes.constructions.version_spaces import VersionSpaces
from samplecomp.schemes.triggered import needs_triggers

Learner = Callable[[VersionSpaces, Array, Array], Array]
"""`learner(offers, kept, spaces)` gives a row of label indices for each row of example numbers and its version space.

It must be right on the kept examples, whatever their order.
"""

_REMEMBERED_BYTES = 16 << 20


class MistakeDriven(ListingScheme):
    """`learner` makes at most `mistakes` mistakes. For an unlabelled kind it may err only on the label `missed`."""

    def __init__(
        self, concepts: ConceptClass, kind: Kind, learner: Learner, mistakes: int, recipe: Recipe, missed: int = 1
    ) -> None:
        self._question = Question(concepts, kind)
        self._near = self._question.labels_near(concepts.labels)
        self.concepts, self.kind, self.recipe = concepts, kind, recipe
        self.size = min(mistakes, int((concepts.example_table >= 0).sum(axis=1).max()))
        self._learner, self._missed = learner, missed
        self._offers = VersionSpaces(concepts.example_table, len(concepts.labels))
        self._mistakes_after: dict[bytes, Array] = {}

    def _wrong(self, predicts: Array) -> Array:
        """For each predictor, whether it is wrong on each example."""
        return ~self._question.is_right(predicts, self._near, self._offers.points, self._offers.labels)

    def _predict(self, kept: Array) -> Array:
        return self._learner(self._offers, kept[None], self._offers.consistent(kept[None]))

    def _mistakes(self, kept: Array) -> Array:
        """Many samples begin with the same mistakes, so the first answers are remembered."""
        if (wrong := self._mistakes_after.get(kept.tobytes())) is None:
            wrong = self._wrong(self._predict(kept))[0]
            if len(self._mistakes_after) * (200 + len(wrong)) < _REMEMBERED_BYTES:
                self._mistakes_after[kept.tobytes()] = wrong
        return wrong

    def encode(self, sample: Sample) -> Message:
        examples = self._offers.numbers((x, self.concepts.label_index[label]) for x, label in sample)
        kept: list[int] = []
        while len(wrong := np.flatnonzero(self._mistakes(examples[kept])[examples])):
            kept.append(int(wrong[0]))
        return Message(tuple(sample[i] if self.kind.labelled else sample[i][0] for i in sorted(kept)))

    def decode(self, message: Message) -> Predictor:
        if self.kind.labelled:
            kept = [(x, self.concepts.label_index.get(label, -1)) for x, label in message.kept]
        else:
            kept = [(x, self._missed) for x in message.kept]
        written = (*self.concepts.labels, UNDEFINED)
        return tuple(written[label] for label in self._predict(self._offers.numbers(kept))[0].tolist())

    def list_messages(self, most_rows: int, stable: bool) -> TableScheme:
        offers, budget = self._offers, Budget(self._offers, most_rows)
        # A sample reaches a message only if it holds no example that would have been an earlier first mistake.
        kept, reachable = np.zeros((1, 0), np.intp), np.ones((1, len(offers)), bool)
        levels, predictors, allowed = [], [], []
        while len(kept):
            next_kept, next_reachable = [], []
            for chunk in offers.chunks(len(kept)):
                spaces = offers.consistent(kept[chunk])
                predictors.append(self._learner(offers, kept[chunk], spaces))
                wrong = self._wrong(predictors[-1])
                parents, mistakes = offers.possible(spaces, wrong & reachable[chunk])
                budget.spend(len(parents))
                earlier = offers.points < offers.points[mistakes, None]
                next_kept.append(np.column_stack([kept[chunk][parents], mistakes]))
                next_reachable.append(reachable[chunk][parents] & ~(wrong[parents] & earlier))
                reachable[chunk] &= ~wrong
            levels.append(kept)
            allowed.append(reachable)
            kept, reachable = np.vstack(next_kept), np.vstack(next_reachable)
        triggered = needs_triggers(self.concepts)
        served = None
        if stable and not triggered:
            served = served_samples(self.concepts, offers, self._served(levels, allowed))
        predicts = np.vstack(predictors).astype(np.int32)
        table = table_of(self.concepts, self.kind, offers, levels, predicts, self.concepts.labels, served)
        return with_triggers(table, offers, levels, stable) if triggered else table

    def _served(self, levels: list[Array], allowed: list[Array]) -> Iterator[tuple[Array, Array]]:
        for kept, examples in zip(levels, allowed, strict=True):
            for chunk in self._offers.chunks(len(kept)):
                yield self._offers.consistent(kept[chunk]), examples[chunk]
