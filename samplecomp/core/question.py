"""A class and a kind of scheme: all that the least size depends on."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from samplecomp.core.concept_class import ConceptClass, require_class
from samplecomp.core.kind import Feature, Kind
from samplecomp.core.labels import Label, label_order, to_label
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError

Setting = Literal["multiclass", "regression", "robust"]
_CLASS_FEATURES = {
    Feature.MULTICLASS: "more than two labels",
    Feature.PARTIAL: "partial concepts, with *",
    Feature.ROBUST: "perturbation sets",
}


class Question:
    """What is the least size of a scheme of this kind for this class? A kind that means nothing there is refused."""

    def __init__(self, concepts: ConceptClass, kind: Kind = Kind()) -> None:
        require_class(concepts)
        if kind.majority and (not concepts.is_binary or concepts.is_partial):
            raise InputError(f"majority votes need a binary class without *, which {concepts.name} is not")
        if kind.epsilon is not None and not concepts.is_numeric:
            raise InputError(f"epsilon needs numeric labels, and {concepts.name} has {concepts.labels[-1]!r:.60}")
        if kind.epsilon is not None and concepts.is_robust:
            raise InputError(f"{concepts.name} has perturbation sets, which do not combine with epsilon")
        self.concepts, self.kind = concepts, kind

    @property
    def setting(self) -> Setting:
        """What "right on an example" means here. Binary and partial classes count as multiclass."""
        return "robust" if self.concepts.is_robust else "multiclass" if self.kind.epsilon is None else "regression"

    @cached_property
    def features(self) -> Feature:
        features = self.kind.features
        for feature, present in (
            (Feature.MULTICLASS, not self.concepts.is_binary),
            (Feature.PARTIAL, self.concepts.is_partial),
            (Feature.ROBUST, self.concepts.is_robust),
        ):
            if present:
                features |= feature
        return features

    def require_within(self, supported: Feature, what: str) -> None:
        """Refuse the question, in the name of `what`, unless all its features are supported."""
        for feature in self.features & ~supported:
            if feature in _CLASS_FEATURES:
                raise InputError(f"{what} does not support {_CLASS_FEATURES[feature]}, as in {self.concepts.name}")
            raise InputError(f"{what} does not support schemes that are {self.kind}")

    def labels_near(self, values: Sequence[Label], radius: Fraction | None = None) -> tuple[Array, Array]:
        """For each value, the indices of the first and the last label within `radius`, by default the tolerance.

        Both arrays end with an entry for `*`, which like any value near no label has first > last.
        """
        labels, index = self.concepts.labels, self.concepts.label_index
        radius = self.kind.tolerance if radius is None else radius
        runs = [
            (bisect_left(labels, value - radius), bisect_right(labels, value + radius) - 1)
            if radius and not isinstance(value, str)
            else (index.get(value, 0), index.get(value, -1))
            for value in values
        ]
        first, last = np.array([*runs, (0, -1)], np.int32).T
        return first, last

    def is_right(self, predictors: Array, near: tuple[Array, Array], points: Array, labels: Array) -> Array:
        """`[p, i]`: whether predictor p is right on the example at `points[i]` with the label index `labels[i]`.

        A predictor holds indices into some values, and `near` is what `labels_near` gives for those values.
        """
        first, last = near
        said = self.concepts.where_constant(predictors)[:, points]
        return np.asarray((first[said] <= labels) & (labels <= last[said]))


@lru_cache(maxsize=8)
def label_set(concepts: ConceptClass, kind: Kind) -> tuple[Label, ...]:
    """Y: the class's labels and the grid, in ascending order."""
    grid = [to_label(Fraction(step, kind.grid)) for step in range(kind.grid + 1)] if kind.grid else []
    return tuple(sorted({*concepts.labels, *grid}, key=label_order))


def most_kept(concepts: ConceptClass, kind: Kind) -> int:
    """The most distinct examples, or points if unlabelled, that a sample offers a message."""
    per_point = len(label_set(concepts, kind)) if kind.weighs_errors and kind.agnostic and kind.labelled else 1
    return kind.longest_sample(concepts.n_points * per_point)
