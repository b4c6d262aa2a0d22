"""The classes that the theorems of "Sample Compression Scheme Reductions" reduce a class to."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from samplecomp.classes.building import revised
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label, to_label
from samplecomp.core.question import Question, Setting
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.limits import require_memory

MOST_BINARY_POINTS = 20_000

SETTINGS: dict[str, Setting] = {
    **dict.fromkeys(("R3.2", "R3.5", "R3.7", "R3.13"), "multiclass"),
    **dict.fromkeys(("R4.2", "R4.4", "R4.5", "R4.7", "R4.8", "R4.9"), "regression"),
    **dict.fromkeys(("R5.3", "R5.4"), "robust"),
}
EXACT = ("R4.7", "R4.8")
"""The regression theorems that make no error, and so need no epsilon."""
_ALIASES = {"R3.9": "R3.7", "R3.11": "R3.7"}
_PREMISES = {
    "multiclass": "a class without perturbation sets, and no epsilon",
    "regression": "a class without perturbation sets, and an epsilon (0 for an exact scheme)",
    "robust": "a class with perturbation sets",
}


def inflated(concepts: ConceptClass, theorem: str, epsilon: Fraction | float | str | None = None) -> ConceptClass:
    """The class for which this theorem needs a scheme.

    >>> inflated(ConceptClass.from_rows(["ab", "cc"]), "R3.2").rows()
    [(1, 0, 0, 0, 1, 0), (0, 0, 1, 0, 0, 1)]
    """
    theorem = known_theorem(theorem)
    kind = Kind(epsilon=0 if epsilon is None and theorem in EXACT else epsilon)
    require_setting(concepts, theorem, kind)
    if SETTINGS[theorem] == "robust" or theorem == "R4.8":
        return bare_table(concepts)
    if SETTINGS[theorem] == "multiclass" or theorem == "R4.7":
        return by_tests(concepts, *label_tests(concepts))
    return by_tests(concepts, *threshold_tests(concepts, kind.tolerance))


def theorem_id(name: str) -> str:
    return _ALIASES.get(name.upper(), name.upper())


def known_theorem(name: str) -> str:
    if theorem_id(name) not in SETTINGS:
        raise InputError(f"there is no reduction {name!r:.60}; the reductions are {', '.join(SETTINGS)}")
    return theorem_id(name)


def setting_of(concepts: ConceptClass, kind: Kind) -> Setting:
    setting = Question(concepts, kind).setting
    if concepts.is_robust and not concepts.is_binary:
        raise InputError(f"the robust reductions are for two labels, and {concepts.name} has {len(concepts.labels)}")
    return setting


def require_setting(concepts: ConceptClass, theorem: str, kind: Kind) -> None:
    if (setting := setting_of(concepts, kind)) != SETTINGS[theorem]:
        raise InputError(f"{theorem} needs {_PREMISES[SETTINGS[theorem]]}; here the setting is {setting}")


def require_unit_labels(concepts: ConceptClass) -> None:
    for label in (concepts.labels[0], concepts.labels[-1]):
        if isinstance(label, str) or not 0 <= label <= 1:
            raise InputError(f"this needs labels from 0 to 1, and {concepts.name} has {label!s:.60}; rescale them")


Tests = tuple[str, Sequence[Label], Array]
"""A relation, the values that a label is tested against, and for each label and value the outcome."""


def label_tests(concepts: ConceptClass) -> Tests:
    _require_few(concepts, len(concepts.labels))
    return "=", concepts.labels, np.eye(len(concepts.labels), dtype=np.int8)


def threshold_tests(concepts: ConceptClass, step: Fraction) -> Tests:
    """The thresholds are 1 and the multiples of `step` below it. At step 0 they are the class's labels."""
    _require_few(concepts, math.ceil(1 / step) + 1 if step else len(concepts.labels))
    grid = concepts.labels
    if step:
        require_unit_labels(concepts)
        grid = (*(to_label(i * step) for i in range(math.ceil(1 / step))), 1)
    levels = np.array([bisect_left(grid, label) for label in concepts.labels])
    return "<=", grid, (np.arange(len(grid)) >= levels[:, None]).astype(np.int8)


def by_tests(concepts: ConceptClass, relation: str, values: Sequence[Label], outcomes: Array) -> ConceptClass:
    """Column `x * len(values) + i` holds the outcome of the test of c(x) against `values[i]`."""
    n_points = concepts.n_points * len(values)
    require_memory(4 * n_points * concepts.n_concepts, "the inflated class")
    undefined = np.full((1, len(values)), -1, np.int8)
    table = np.vstack([outcomes, undefined])[concepts.table].reshape(concepts.n_concepts, n_points)
    names = [f"{concepts.point_name(x)}{relation}{value}" for x in range(concepts.n_points) for value in values]
    distinct = names if len(set(names)) == len(names) else None
    return ConceptClass(table, point_names=distinct, name=f"inflated({concepts.name})")


def bare_table(concepts: ConceptClass) -> ConceptClass:
    """The class without its perturbation sets."""
    return revised(concepts, concepts.table, perturbations=None, name=f"table({concepts.name})")


def _require_few(concepts: ConceptClass, per_point: int) -> None:
    if max(concepts.n_points, 1) * per_point > MOST_BINARY_POINTS:
        raise TooLargeError(f"inflating {concepts.name} would give over {MOST_BINARY_POINTS:,} points, the limit")
