"""Agnostic schemes (Theorems 3.13 and 4.9): find a concept of least loss, and compress a sample that it realizes.

No finite set of agnostic samples can verify a black box, since repeats are unbounded. For this wrapper, verifying
`inner` on its realizable samples proves every agnostic one. Under the zero-one loss the output is right wherever the
best concept is. In regression it is within the goal's step of that concept at each sampled point, and the decoder never
sees a kept label.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from samplecomp.classes.inflated import require_unit_labels
from samplecomp.core.compressing import best_part
from samplecomp.core.concept_class import ConceptClass, Example, SampleLike
from samplecomp.core.labels import UNDEFINED
from samplecomp.core.scheme import Message, Predictor, Scheme
from samplecomp.reductions.goal import Goal
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.limits import checkpoint
from samplecomp.schemes.constructions.recast import recast


class Agnostic(Scheme):
    """Its samples may repeat and contradict themselves. The loss exceeds the least in the class by at most epsilon."""

    agnostic = True

    def __init__(self, inner: Scheme, goal: Goal) -> None:
        require_agnostic(inner.concepts, goal)
        if inner.kind.tolerance > (goal.step or 0):
            raise InputError(f"a scheme that is {inner.kind} is too coarse for this goal: {goal}")
        self._regression = goal.epsilon is not None
        if self._regression and inner.kind.labelled:
            inner = recast(inner, replace(inner.kind, labelled=False, stable=False, bits=0, count_bits=True))
        self.concepts, self.inner, self.goal, self.size = inner.concepts, inner, goal, inner.size
        self.premises = (inner,)
        self.kind = replace(inner.kind, labelled=inner.kind.labelled or self._regression, stable=False)

    def compress(self, sample: SampleLike) -> Message:
        examples = self.concepts.examples(sample)
        for x, label in set(examples):
            place = f"the label {label!s:.60} of point {self.concepts.point_name(x)}"
            if label == UNDEFINED or (self._regression and isinstance(label, str)):
                raise InputError(f"{place} is not a {'number' if self._regression else 'label'}")
            if _needs_unit_labels(self.goal) and not 0 <= Fraction(label) <= 1:
                raise InputError(f"{place} is outside 0 to 1, where the bound on the l_p loss holds")
        return self.encode(examples)

    def encode(self, sample: Sequence[Example]) -> Message:
        concepts = self.concepts
        if not self._regression:
            return self.inner.encode(best_part(concepts, sample))
        best = concepts.example_table[least_loss(concepts, sample, self.goal)].tolist()
        first = dict(reversed(sample))
        points, bits = self.inner.encode(tuple((x, concepts.labels[best[x]]) for x in sorted(first)))
        return Message(tuple((x, first[x]) for x in points), bits)

    def decode(self, message: Message) -> Predictor:
        if self._regression:
            message = Message(tuple(x for x, _ in message.kept), message.bits)
        return self.inner.decode(message)


def require_agnostic(concepts: ConceptClass, goal: Goal) -> None:
    """Refuse a class on which the best concept cannot be found, or on which the bound would not hold."""
    if not concepts.listable:
        raise TooLargeError(f"an agnostic scheme tries every concept, and {concepts.name} has too many to list")
    if goal.epsilon is not None and concepts.is_partial:
        raise InputError(f"agnostic regression needs a value at every point, and {concepts.name} has *")
    if _needs_unit_labels(goal):
        require_unit_labels(concepts)


def _needs_unit_labels(goal: Goal) -> bool:
    return bool(goal.epsilon) and goal.power is not None


def least_loss(concepts: ConceptClass, sample: Sequence[Example], goal: Goal) -> int:
    """The first row of least regression loss, counting repeats, in exact arithmetic.

    >>> least_loss(ConceptClass.from_rows(["0", "1"]), [(0, 0), (0, 1), (0, 1)], Goal.of(0, loss=1))
    1
    """
    counts = Counter(sample)
    seen = defaultdict(list)
    for (x, label), count in counts.items():
        seen[x].append((Fraction(label), count))
    losses = np.zeros(concepts.n_concepts, object)
    for x, labels in seen.items():
        used, rows = np.unique(concepts.table[:, x], return_inverse=True)
        here = np.array([_loss_at(Fraction(concepts.labels[i]), labels, goal) for i in used.tolist()], object)[rows]
        losses = np.maximum(losses, here) if goal.power is None else losses + here
    return int(losses.argmin())


def _loss_at(value: Fraction, labels: list[tuple[Fraction, int]], goal: Goal) -> Fraction:
    checkpoint()
    if goal.power is None:
        return max(abs(value - label) for label, _ in labels)
    return sum((count * abs(value - label) ** int(goal.power) for label, count in labels), Fraction())
