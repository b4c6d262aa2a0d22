"""Labelled, unlabelled and proper schemes of size VC for every graph. None of them lists the concepts.

Each keeps the support of a least-norm separator whose offsets leave no ties. That support is unique and independent,
so it has at most `rank` points and does not change when other examples are dropped.
"""

import numpy as np

from samplecomp.classes.graphical import GraphicalClass
from samplecomp.classes.graphical.graphical_class import as_arrays
from samplecomp.classes.graphical.separator import Offsets, find_support, generic_signs, margin_values
from samplecomp.core.concept_class import Sample
from samplecomp.core.kind import Kind
from samplecomp.core.scheme import Message, Predictor, Scheme
from samplecomp.schemes.graphical.messages import kept_examples


class _SeparatorScheme(Scheme):
    concepts: GraphicalClass

    def __init__(self, concepts: GraphicalClass) -> None:
        self.concepts, self.size = concepts, concepts.known_vc

    def _support(self, sample: Sample, offsets: Offsets) -> Sample:
        support = find_support(self.concepts.model, *as_arrays(sample), offsets)
        assert support is not None, "the sample is realizable"
        return tuple(sample[i] for i in support.tolist())


class MarginScheme(_SeparatorScheme):
    """Keeps the support vectors of the hard-margin separator, with their labels."""

    kind = Kind(stable=True)

    def encode(self, sample: Sample) -> Message:
        return Message(self._support(sample, Offsets.UNIQUE_MARGIN))

    def decode(self, message: Message) -> Predictor:
        columns, labels = as_arrays(kept_examples(message))
        try:
            return tuple((margin_values(self.concepts.model, columns, labels) >= 0).astype(int).tolist())
        except ZeroDivisionError:  # Dependent points, which no sample sends.
            return (1,) * self.concepts.n_points


class ProperScheme(MarginScheme):
    """The margin scheme, whose predictor is a concept once it has a 1, and a rule for samples without one.

    Such a sample keeps one zero whose cyclic successor is unsampled, and gets the concept that is 1 only there. No
    other sample sends a single zero, because the separator of that message is positive nowhere.
    """

    kind = Kind(proper=True)

    def encode(self, sample: Sample) -> Message:
        labels = {label for _, label in sample}
        if labels != {0}:
            return super().encode(sample) if 0 in labels else Message(())
        sampled = {x for x, _ in sample}
        return Message((next((x, y) for x, y in sample if (x + 1) % self.concepts.n_points not in sampled),))

    def decode(self, message: Message) -> Predictor:
        points = range(self.concepts.n_points)
        if len(message.kept) == 1 and message.kept[0][1] == 0:
            successor = (message.kept[0][0] + 1) % len(points)
            return tuple(int(x == successor) for x in points)
        predicted = super().decode(message)
        return predicted if any(predicted) else (1,) * len(points)


class UnlabelledScheme(_SeparatorScheme):
    """The offsets do not depend on the labels, so the kept points alone give the separator.

    The sign of a kept point's multiplier is its label.
    """

    kind = Kind(labelled=False, stable=True)

    def encode(self, sample: Sample) -> Message:
        return Message(tuple(x for x, _ in self._support(sample, Offsets.GENERIC)))

    def decode(self, message: Message) -> Predictor:
        try:
            return tuple(generic_signs(self.concepts.model, np.array(message.kept, np.int64)).tolist())
        except ZeroDivisionError:  # Dependent points, which no sample sends.
            return (0,) * self.concepts.n_points


class ZerosScheme(Scheme):
    """For a complete graph, where a separator may rest on every point: keep the zeros, and predict 1 elsewhere."""

    def __init__(self, concepts: GraphicalClass, *, labelled: bool) -> None:
        self.concepts, self.size = concepts, concepts.known_vc
        self.kind = Kind(labelled=labelled, proper=True, stable=True)

    def encode(self, sample: Sample) -> Message:
        return Message(tuple((x, y) if self.kind.labelled else x for x, y in sample if y == 0))

    def decode(self, message: Message) -> Predictor:
        zeros = {x for x, y in kept_examples(message) if y == 0} if self.kind.labelled else set(message.kept)
        points = range(self.concepts.n_points)
        return tuple(int(x not in zeros or len(zeros) == len(points)) for x in points)
