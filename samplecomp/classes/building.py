"""What every builder of classes shares: the steps from arrays and sets to a class."""

import math
import operator
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.labels import UNDEFINED, Label, label_order, to_label
from samplecomp.core.sizes import require_size
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.limits import checkpoint


def capped_power(base: int, exponent: int) -> int:
    """`base ** exponent`, or else a number past every limit that is quick to compute."""
    return int(base ** min(exponent, 64))


def count_subsets(n: int, most: int) -> int:
    """The number of sets of at most `most` out of n things."""
    return sum(math.comb(n, size) for size in range(most + 1))


def whole(value: Any, what: str, least: int = 0) -> int:
    """`value`, which must be an integer of at least `least`."""
    if not isinstance(value, int | np.integer) or value < least:
        raise InputError(f"{what} must be a whole number, {least} or more, not {value!r:.60}")
    return operator.index(value)


def binary_digits(numbers: Array, width: int) -> Array:
    """One row per 64-bit number: its last `width` bits, the highest first."""
    leading = (numbers << 64 - width).astype(">u8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(leading, axis=1, count=width).view(np.int8)


def sorted_rows(table: Array) -> Array:
    """The rows of a 0/1 table in lexicographic order, without repeats."""
    packed = np.ascontiguousarray(np.packbits(table, axis=1))
    return table[np.unique(packed.view(np.dtype((np.void, packed.shape[1]))).ravel(), return_index=True)[1]]


def own_names(points: Iterable[object]) -> list[str] | None:
    """The points' names, or None if they are just the column numbers."""
    names = [str(point) for point in points]
    return None if all(name == str(x) for x, name in enumerate(names)) else names


def revised(concepts: ConceptClass, table: Array, **changes: Any) -> ConceptClass:
    """Another table, with all that `concepts` says of its labels, points and rows, but for `changes`."""
    fields = ("labels", "point_names", "perturbations", "name", "coordinates", "shape", "concept_names")
    return ConceptClass(table, **{field: getattr(concepts, field) for field in fields} | changes)


def from_codes(
    codes: Array,
    meanings: Sequence[Label],
    name: str,
    point_names: Sequence[str] | None = None,
    concept_names: Sequence[str] | None = None,
) -> ConceptClass:
    """The class with `meanings[codes[c, x]]` in each cell. Meanings may repeat, and may be `*`."""
    alphabet = ConceptClass.from_rows([meanings], name=name)
    return ConceptClass(
        alphabet.table[0][codes], alphabet.labels, point_names=point_names, name=name, concept_names=concept_names
    )


def from_array(array: Array, name: str, missing: Label | None = None) -> ConceptClass:
    """The class with this array of labels. A masked cell is undefined, and NaN stands for `missing`."""
    if array.ndim != 2 or not len(array) or array.dtype.kind not in "biufU":
        raise InputError(
            f"{name}: expected numbers or text with a row per concept and a column per point, "
            f"not {array.dtype} of shape {array.shape}"
        )
    require_size(len(array), array.shape[1], name)
    cells, masked = np.asarray(array), np.ma.getmaskarray(array)
    values = np.unique(cells[~masked])
    require_size(len(array), array.shape[1], name, len(values))
    meanings: list[Label] = []
    for value in values:
        if value == value:
            meanings.append(to_label(value))
        elif missing is None:
            row, column = np.argwhere(np.isnan(cells) & ~masked)[0]
            raise InputError(f"{name}: cell [{row}, {column}] is NaN; pass --missing '*' if that means undefined")
        else:
            meanings.append(missing)
    return from_codes(np.where(masked, len(values), np.searchsorted(values, cells)), [*meanings, UNDEFINED], name)


def from_sets(
    sets: Iterable[Iterable[Hashable]],
    points: Iterable[Hashable] | None = None,
    name: str = "class",
    concept_names: Sequence[str] | None = None,
) -> ConceptClass:
    """The indicator functions of `sets`, on `points` or else on their sorted union.

    >>> concepts = from_sets([{"b"}, {"a", "b"}, set()])
    >>> concepts.point_names, concepts.rows()
    (('a', 'b'), [(0, 1), (1, 1), (0, 0)])
    """
    members = [set(elements) for elements in sets]
    ground = in_order(set().union(*members)) if points is None else list(points)
    require_size(len(members), len(ground), name)
    column = {point: x for x, point in enumerate(ground)}
    table = np.zeros((len(members), len(ground)), np.int8)
    for row, elements in zip(table, members, strict=True):
        checkpoint()
        try:
            row[[column[element] for element in elements]] = 1
        except KeyError as stray:
            raise InputError(f"{name}: {stray!s:.60} is in a set but not among the points") from None
    return ConceptClass(table, point_names=own_names(ground), name=name, concept_names=concept_names)


def in_order(points: Iterable[Any]) -> list[Any]:
    """Numbers by value, also when they are written as text, then everything else by its text."""

    def key(point: object) -> tuple[tuple[bool, Label], str]:
        return label_order(to_label(str(point).strip() or UNDEFINED)), str(point)

    return sorted(points, key=key)
