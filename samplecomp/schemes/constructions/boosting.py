"""A majority-vote scheme by boosting. All weights are integers.

A voter is the first concept that agrees with a few examples of the sample. Each round finds one that is wrong on at
most a quarter of the weight, and triples the weights of its mistakes. The message keeps the examples of all voters,
and has one bit per voter and kept example that says whether that voter uses it.
"""

import numpy as np

from samplecomp.core.concept_class import ConceptClass, Sample
from samplecomp.core.kind import Kind
from samplecomp.core.scheme import Message, Predictor, Recipe, Scheme
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.limits import checkpoint


class Boosting(Scheme):
    """`kind.majority` bounds the voters, and `size` the kept examples plus the bits; most samples need far less."""

    def __init__(self, concepts: ConceptClass) -> None:
        # After t rounds the total weight is at most n 1.5^t, and an example that half the voters miss has 3^(t/2).
        voters = _steps_to_pass(concepts.n_points**2)
        # Each of a voter's examples rules out over a quarter of the concepts that are wrong on too much weight.
        kept = min(concepts.n_points, voters * _steps_to_pass(concepts.n_concepts - 1))
        self.concepts, self.recipe = concepts, Recipe("boosting", {})
        self.kind, self.size = Kind(majority=voters, count_bits=True), kept * (1 + voters)

    def encode(self, sample: Sample) -> Message:
        points = [x for x, _ in sample]
        wrong = self.concepts.table[:, points] != [self.concepts.label_index[label] for _, label in sample]
        weights, misses = np.ones(len(sample), object), np.zeros(len(sample), int)
        lessons: list[set[int]] = []
        while not lessons or (2 * misses >= len(lessons)).any():
            voter, lesson = _weak_voter(wrong, weights)
            lessons.append(lesson)
            misses += wrong[voter]
            weights[wrong[voter]] *= 3
        kept = sorted(set().union(*lessons))
        bits = "".join("01"[i in lesson] for lesson in lessons for i in kept)
        return Message(tuple(sample[i] for i in kept), bits)

    def decode(self, message: Message) -> Predictor:
        kept, bits = message
        n_voters = len(bits) // len(kept) if kept else 1
        if len(bits) != n_voters * len(kept) or not n_voters or not self.concepts.realizes(kept):
            raise InputError("this scheme never sends that message")
        uses = iter(bits)
        lessons = [[example for example in kept if next(uses) == "1"] for _ in range(n_voters)]
        voters = [self.concepts.consistent(lesson).argmax() for lesson in lessons]
        return tuple(self.concepts.labels[2 * ones > n_voters] for ones in self.concepts.table[voters].sum(0).tolist())


def _steps_to_pass(number: int) -> int:
    """The least t >= 1 with (4/3)^t > `number`."""
    steps = 1
    while 4**steps <= number * 3**steps:
        steps += 1
    return steps


def _weak_voter(wrong: Array, weights: Array) -> tuple[int, set[int]]:
    """A concept that misses at most a quarter of the weight, and examples whose first consistent concept it is."""
    total = int(weights.sum())
    bad = 4 * (wrong @ weights.astype(np.int64 if total < 2**60 else object)) > total
    alive, lesson = np.ones(len(wrong), bool), set()
    while bad[voter := int(alive.argmax())]:
        checkpoint()
        example = int(wrong[alive & bad].sum(axis=0).argmax())
        lesson.add(example)
        alive &= ~wrong[:, example]
    return voter, lesson
