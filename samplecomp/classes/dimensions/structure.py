"""Whether a binary class is maximum, ample or intersection-closed. A time limit that passes raises `OutOfTime`."""

from collections import defaultdict
from math import comb

from samplecomp.classes.dimensions.settings import require_binary, require_total
from samplecomp.core.concept_class import ConceptClass, require_class
from samplecomp.core.example_index import label_columns
from samplecomp.runtime.bitsets import Column, members, pack
from samplecomp.runtime.limits import checkpoint, within


def is_maximum(concepts: ConceptClass, time_limit: float | None = None) -> bool:
    """Whether the class is as large as the Sauer-Shelah lemma allows for its VC dimension."""
    require_class(concepts)
    with within(time_limit):
        _require_set_system(concepts, "being maximum")
        dimension, allowed = 0, 1
        while allowed < concepts.n_concepts:
            dimension += 1
            allowed += comb(concepts.n_points, dimension)
        if allowed != concepts.n_concepts:
            return False
        if comb(concepts.n_points, dimension + 1) > allowed:  # Too many larger sets to try each.
            return _has_every_cube(set(pack(concepts.table ^ concepts.table[0])), range(concepts.n_points), dimension)
        shifted = _shifted_down(concepts)
        return max(map(int.bit_count, shifted)) == dimension and _shatters_only(concepts, shifted)


def is_ample(concepts: ConceptClass, time_limit: float | None = None) -> bool:
    """Whether the class shatters exactly as many sets as it has concepts; it never shatters fewer."""
    require_class(concepts)
    with within(time_limit):
        _require_set_system(concepts, "being ample")
        return _shatters_only(concepts, _shifted_down(concepts))


def is_intersection_closed(concepts: ConceptClass, time_limit: float | None = None) -> bool:
    """Whether any two concepts, as the sets of points with the later label, meet in a concept."""
    require_class(concepts)
    with within(time_limit):
        _require_set_system(concepts, "being intersection-closed")
        sets = set(pack(concepts.table))
        closure: set[int] = set()
        # From the largest down, only the sets that are not intersections of others have to be met with the rest.
        for generator in sorted(sets, key=int.bit_count, reverse=True):
            if generator not in closure:
                checkpoint()
                meets = {generator, *map(generator.__and__, closure)}
                if not meets <= sets:
                    return False
                closure |= meets
        return True


def _require_set_system(concepts: ConceptClass, notion: str) -> None:
    require_binary(concepts, notion)
    require_total(concepts, notion)


def _has_every_cube(corners: set[int], points: range, dimension: int) -> bool:
    """Whether each set of `dimension` points has a cube: concepts that agree elsewhere and label it in every way.

    A class with as many such sets as concepts is ample, so it shatters no other set.
    """
    if not corners or not dimension:
        return bool(corners)
    lower_ends: dict[int, set[int]] = defaultdict(set)
    for corner in corners:
        checkpoint()
        for x in members(corner >> points.start << points.start):
            if (lower := corner ^ 1 << x) in corners:
                lower_ends[x].add(lower)
    firsts = points[: len(points) - dimension + 1]
    return all(_has_every_cube(lower_ends[x], range(x + 1, points.stop), dimension - 1) for x in firsts)


def _shifted_down(concepts: ConceptClass) -> set[int]:
    """As many shattered sets as there are concepts, closed under subsets: the proof of Sauer's lemma by shifting."""
    sets = set(pack(concepts.table))
    for x in range(concepts.n_points):
        checkpoint()
        point = 1 << x
        moving = [held for held in sets if held & point and held ^ point not in sets]
        sets.difference_update(moving)
        sets.update(held ^ point for held in moving)
    return sets


def _shatters_only(concepts: ConceptClass, shattered: set[int]) -> bool:
    """If the class shatters any other set, it shatters one whose proper subsets are all in `shattered`."""
    columns, everything = label_columns(concepts.table, 2), (1 << concepts.n_concepts) - 1
    for known in shattered:
        checkpoint()
        for x in range(known.bit_length(), concepts.n_points):
            larger = known | 1 << x
            if (
                larger not in shattered
                and all(larger ^ 1 << y in shattered for y in members(known))
                and _shatters(everything, [columns[y] for y in members(larger)])
            ):
                return False
    return True


def _shatters(rows: int, columns: list[Column]) -> bool:
    checkpoint()
    if rows.bit_count() < 1 << len(columns):
        return False
    if not columns:
        return True
    return all(_shatters(rows & columns[0].get(label, 0), columns[1:]) for label in (1, 0))
