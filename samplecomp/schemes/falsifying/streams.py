"""Samples worth trying. Each is a sample of the question by the way it is made."""

import math
import random
from collections.abc import Iterable, Iterator
from itertools import chain, combinations, count, product

import numpy as np

from samplecomp.checking.definitions import is_right
from samplecomp.checking.question_samples import longest_sample, samples_of_length
from samplecomp.classes.graphical import GraphicalClass
from samplecomp.classes.graphical.separator import evaluate
from samplecomp.core.concept_class import ConceptClass, Example, Sample
from samplecomp.core.kind import Kind
from samplecomp.core.question import label_set
from samplecomp.core.table import Row
from samplecomp.runtime.limits import checkpoint

_MOST_REMEMBERED = 2_000
_TRAPS_PER_ROW = 3
_LONGEST_REPEATING = 1_000


class Streams:
    """`shortest_first` ends once it has given every sample. The `adversarial` streams may repeat themselves."""

    def __init__(self, concepts: ConceptClass, kind: Kind, rng: random.Random) -> None:
        self._concepts, self._kind, self._rng = concepts, kind, rng
        self._longest = longest_sample(concepts, kind)
        self._labels = label_set(concepts, kind)
        self._rows: list[tuple[Row, Sample]] = []

    def shortest_first(self) -> Iterator[Sample]:
        for length in range(1 if self._kind.loss else 0, self._longest + 1):
            samples = self._of_length(length)
            if (first := next(samples, None)) is None:
                return
            yield from chain([first], samples)

    def _of_length(self, length: int) -> Iterator[Sample]:
        if self._concepts.listable:
            yield from samples_of_length(self._concepts, self._kind, length)
            return
        for points in combinations(range(self._concepts.n_points), length):
            for labels in product(self._concepts.labels, repeat=length):
                checkpoint()
                if self._concepts.realizes(sample := tuple(zip(points, labels, strict=True))):
                    yield sample

    def adversarial(self) -> list[Iterator[Sample]]:
        streams = [self._whole_concepts(), self._random_parts(), self._traps()]
        return [filter(None, stream) if self._kind.loss else stream for stream in streams]  # A mean needs an example.

    def _whole_concepts(self) -> Iterator[Sample]:
        """A whole concept tries a predictor at every point at once."""
        if not self._concepts.listable:
            return (self._fitted(self._some_concept()) for _ in count())
        order = np.random.default_rng(self._rng.getrandbits(64)).permutation(self._concepts.n_concepts)
        return (self._fitted(self._concept(number)) for number in order)

    def _random_parts(self) -> Iterator[Sample]:
        """Parts of concepts at every scale: even ones, ones that are thinner in some labels, and runs of points."""
        rng = self._rng
        while True:
            examples = self._some_concept()
            match rng.randrange(4):
                case 0:
                    shares = {label: rng.random() ** 2 for label in dict.fromkeys(label for _, label in examples)}
                    examples = [example for example in examples if rng.random() < shares[example[1]]]
                case 1:
                    length = self._some_length(len(examples))
                    examples = examples[rng.randint(0, len(examples) - length) :][:length]
                case _:
                    examples = rng.sample(examples, self._some_length(len(examples)))
            yield self._fitted(examples)

    def remember(self, rows: Iterable[tuple[Row, Sample]]) -> None:
        """Give the traps these rows to aim at, each with a sample that sent it."""
        self._rows += rows
        if len(self._rows) > 2 * _MOST_REMEMBERED:
            self._rows = self._rng.sample(self._rows, _MOST_REMEMBERED)

    def _traps(self) -> Iterator[Sample]:
        """Samples that hold what a row keeps, and one example that it gets wrong. They must not send its message."""
        concepts, kind, rng = self._concepts, self._kind, self._rng
        while concepts.listable:
            (message, predictor, _), sample = rng.choice(self._rows)
            kept = [each for each in sample if (each if kind.labelled else each[0]) in message.kept]
            base = rng.choice([kept, list(sample)])
            around = np.flatnonzero(concepts.consistent(base))
            examples = self._concept(rng.choice(around)) if len(around) else self._some_concept()
            wrong = [example for example in examples if not is_right(concepts, kind, predictor, *example)]
            right = sorted(set(examples) - set(wrong))
            yield self._fitted(base)
            for example in rng.sample(wrong, min(len(wrong), _TRAPS_PER_ROW)):
                yield self._fitted([*base, example])
            yield self._fitted(right + rng.sample(wrong, min(len(wrong), 1)))

    def _concept(self, number: int) -> list[Example]:
        labels = self._concepts.labels
        return [(x, labels[i]) for x, i in enumerate(self._concepts.example_table[number].tolist()) if i >= 0]

    def _some_concept(self) -> list[Example]:
        concepts, rng = self._concepts, self._rng
        if concepts.listable:
            return self._concept(rng.randrange(concepts.n_concepts))
        # A sum of clique tables that takes both signs is log P - log Q for two distributions of the model.
        assert isinstance(concepts, GraphicalClass)
        tables = np.random.default_rng(rng.getrandbits(64)).integers(1 << 30, size=concepts.model.n_cells)
        values = evaluate(tables, concepts.model.all_cells)
        return list(enumerate((values >= rng.choice(values)).astype(int).tolist()))

    def _some_length(self, most: int) -> int:
        """From 1 to `most`, with each order of magnitude as likely as the next."""
        return min(most, int(math.exp(self._rng.uniform(0, math.log(most + 1)))))

    def _fitted(self, examples: list[Example]) -> Sample:
        """A sample of the question from these examples. They are a concept's, unless it is agnostic regression."""
        kind, rng = self._kind, self._rng
        if kind.weighs_errors and kind.agnostic:
            noise = self._some_length(min(self._longest, 2 * self._concepts.n_points))
            points = [x for x, _ in examples] if examples and rng.random() < 0.5 else range(self._concepts.n_points)
            examples = [*examples, *((rng.choice(points), rng.choice(self._labels)) for _ in range(noise))]
        distinct = sorted(set(examples))
        chosen = distinct if len(distinct) <= self._longest else rng.sample(distinct, self._longest)
        if kind.loss and chosen:
            spare = min(self._longest, _LONGEST_REPEATING) - len(chosen)
            favourites = rng.sample(chosen, self._some_length(len(chosen)))
            return tuple(sorted(chain(chosen, rng.choices(favourites, k=rng.randint(0, max(spare, 0))))))
        return tuple(sorted(chosen))
