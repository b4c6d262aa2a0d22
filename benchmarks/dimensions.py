"""Time `vc_dimension` against a numpy loop over subsets, on low-dimensional classes.

Run `python benchmarks/dimensions.py`. Both sides start from the table, and must give the same dimension.
"""

import time
from collections.abc import Callable, Iterator
from itertools import combinations
from statistics import geometric_mean

import numpy as np

from samplecomp.classes.dimensions import vc_dimension
from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.bits import Array

TARGET = 20


def numpy_vc(concepts: ConceptClass) -> int:
    """Sizes rise, and each stops at its first shattered set. A subset's labellings are counted without sorting."""
    columns = np.ascontiguousarray(concepts.table.T).astype(np.uint8)
    shifted = [columns << place for place in range(8)]

    def shattered(points: tuple[int, ...]) -> bool:
        codes = columns[points[0]].copy()
        for place in range(1, len(points)):
            codes |= shifted[place][points[place]]
        return np.count_nonzero(np.bincount(codes)) == 1 << len(points)

    size = 0
    while any(map(shattered, combinations(range(concepts.n_points), size + 1))):
        size += 1
    return size


def samplecomp_vc(concepts: ConceptClass) -> int | None:
    return vc_dimension(concepts).value


def classes() -> Iterator[ConceptClass]:
    rng = np.random.default_rng(0)

    def built(name: str, table: Array) -> ConceptClass:
        return ConceptClass(table[:, rng.permutation(table.shape[1])], name=name)

    def sparse(n_points: int, most: int, n_rows: int) -> Array:
        return rng.random((n_rows, n_points)).argsort(axis=1) < rng.integers(most - 1, most + 1, (n_rows, 1))

    def switches(n_points: int, count: int, n_rows: int) -> Array:
        return (rng.integers(0, n_points + 1, (n_rows, count, 1)) <= np.arange(n_points)).sum(axis=1) % 2

    def halfspaces(points: Array, n_rows: int) -> Array:
        values = rng.normal(size=(n_rows, points.shape[1])) @ points.T
        return values > rng.uniform(values.min(axis=1), values.max(axis=1))[:, None]

    plane = rng.normal(size=(40, 2))
    corners = np.sort(rng.normal(size=(8000, 2, 1, 2)), axis=1)
    yield built("sets of up to 3", sparse(30, 3, 20_000))
    yield built(
        "discs and their complements", halfspaces(np.column_stack([plane, (plane**2).sum(axis=1)]) / [1, 1, 3], 10_000)
    )
    yield built("three switches", switches(40, 3, 6000))
    yield built("rectangles", ((corners[:, 0] <= plane) & (plane <= corners[:, 1])).all(axis=2))
    yield built("two intervals", switches(32, 4, 5000))
    yield built("halfspaces in 3D", halfspaces(rng.normal(size=(35, 3)), 10_000))
    yield built("halfspaces in 4D", halfspaces(rng.normal(size=(30, 4)), 8000))
    yield built("five switches", switches(30, 5, 4000))


def timed(search: Callable[[ConceptClass], int | None], concepts: ConceptClass) -> tuple[int | None, float]:
    start = time.process_time()
    return search(concepts), time.process_time() - start


def main() -> None:
    *_, largest = classes()
    print(f"The first call, which loads numba, took {timed(samplecomp_vc, largest)[1]:.2f} s. The rest are warm.\n")
    print("| Class | Points | Concepts | VC | numpy (s) | samplecomp (s) | Speed-up |\n|---|---|---|---|---|---|---|")
    ratios = []
    for concepts in classes():
        value, ours = timed(samplecomp_vc, concepts)
        expected, theirs = timed(numpy_vc, concepts)
        if value != expected:
            raise SystemExit(f"{concepts.name}: samplecomp says {value}, and numpy says {expected}")
        ratios.append(theirs / ours)
        cells = [concepts.name, concepts.n_points, concepts.n_concepts, value, f"{theirs:.2f}", f"{ours:.4f}"]
        print("|", " | ".join(map(str, cells)), f"| {ratios[-1]:.0f} |", flush=True)
    print(f"\nGeometric mean {geometric_mean(ratios):.0f}, least {min(ratios):.0f}; the target is {TARGET}.")


if __name__ == "__main__":
    main()
