"""The class as the statement gives it: by its definition if it is a simple family, or else as a table.

A family is recognised by its rows, whatever its name. Lean then lists it itself, and compares.
"""

import math
from typing import NamedTuple

import numpy as np

from samplecomp.core.concept_class import ConceptClass
from samplecomp.lean.masks import Layout

_MOST_LISTED_CELLS = 3_000


class StatedClass(NamedTuple):
    """`body` says in Lean that `c` is a concept. `theorem` ties that to the `masks`, which the cube does without."""

    about: str
    body: str
    theorem: str
    masks: list[int] | None
    work: float
    rows: str = ""
    """For a table, the definition of `rows`."""


def stated_class(concepts: ConceptClass, layout: Layout) -> StatedClass:
    table = concepts.table
    # One row is plainest as a table. As a cube with one label, it could be too wide for the check of a cube's samples.
    may_be_family = len(table) > 1 and not concepts.is_partial
    if may_be_family and len(table) == layout.m**layout.n:
        return StatedClass("Every labelling of the points.", "Total c", "lists_cube", None, 0)
    work: float = table.size * layout.m
    if may_be_family and (family := _family(concepts)):
        about, condition, name = family
        masks = layout.masks(table[np.lexsort(table.T[::-1])])
        return StatedClass(about, f"Total c ∧ {condition}", f"lists_family ({name})", masks, work * (1 + layout.n / 4))
    cells = np.where(table < 0, layout.m, table).tolist()
    about = "The rows of the table." + (f" A {layout.m} stands for an undefined cell." if concepts.is_partial else "")
    if table.size <= _MOST_LISTED_CELLS:
        rows = "[\n" + ",\n".join(f"  {row}" for row in cells) + "]"
    else:
        rows, work = 'readRows "\\\n' + "\n".join(" ".join(map(str, row)) for row in cells) + '"', math.inf
    return StatedClass(about, "row c ∈ rows", "lists_rows", layout.masks(table), work, rows)


def _family(concepts: ConceptClass) -> tuple[str, str, str] | None:
    """Words, the condition on `row c`, and the name in `Families.lean`.

    The rows are distinct, so they are a whole family if all meet its condition and they are as many as it has.
    """
    table, n, m = concepts.table, concepts.n_points, len(concepts.labels)
    neighbours = "(row c).zip (row c).tail"

    def at_most(chosen: int, among: int, ways: int = 1) -> int:
        return sum(math.comb(among, count) * ways**count for count in range(chosen + 1))

    if m == 2:
        ones = (table == 1).sum(axis=1)
        falls = np.diff(table, axis=1, append=0) < 0
        most_ones, most_runs = int(ones.max()), int(falls.sum(axis=1).max())
        if len(table) == n + 1 and not falls[:, :-1].any():
            return "Thresholds: no 1 is followed by a 0.", f"(1, 0) ∉ {neighbours}", "thresholds"
        if len(table) == n and (ones == 1).all():
            return "Singletons: exactly one point has the label 1.", "(row c).count 1 = 1", "singletons"
        if len(table) == at_most(most_ones, n):
            about = f"At most {most_ones} of the points have the label 1."
            return about, f"(row c).count 1 ≤ {most_ones}", f"atMost {most_ones}"
        if len(table) == at_most(2 * most_runs, n):
            about = (
                f"Unions of intervals, at most {most_runs}: each ends at a 1 that is followed by a 0, or by nothing."
            )
            condition = f"((row c).zip ((row c).tail ++ [0])).count (1, 0) ≤ {most_runs}"
            return about, condition, f"intervals {most_runs}"
    pieces = int((np.diff(table, axis=1) != 0).sum(axis=1).max()) + 1
    if len(table) == m * at_most(pieces - 1, n - 1, m - 1):
        about = f"Piecewise constant: the label changes fewer than {pieces} times."
        return about, f"({neighbours}).countP (fun (a, b) => a ≠ b) < {pieces}", f"piecewise {pieces}"
    return None
