"""Sets of points with many samples, for classes whose sets of points are too many to rank."""

from collections.abc import Iterator

import numpy as np

from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.workspace import Workspace

_MOST_CANDIDATES = 200
_MICROSECONDS_PER_CELL = 0.03


def grown_domains(
    work: Workspace, most_points: int, width: int = 4, most_cells: int = 1_000_000
) -> Iterator[list[int] | Cost]:
    """A beam search of this `width`, one point at a time. On a larger table it judges by some random rows."""
    problem, rng = work.problem, work.rng("domains")
    rows, most_rows = problem.maximal, most_cells // (min(problem.n_points, _MOST_CANDIDATES) + 1)
    if len(rows) > most_rows:
        rows = rows[rng.sample(range(len(rows)), most_rows)]
    beam: list[tuple[list[int], Array]] = [([], np.zeros(len(rows), np.int64))]
    for _ in range(min(problem.n_points, most_points)):
        grown = {}
        for points, patterns in beam:
            checkpoint()
            others = [x for x in range(problem.n_points) if x not in points]
            candidates = rng.sample(others, min(len(others), _MOST_CANDIDATES))
            columns = rows[:, candidates].T
            keys = np.where((patterns < 0) | (columns < 0), -1, patterns * problem.radix + columns)
            for x, score, own_keys in zip(candidates, _scores(keys), keys, strict=True):
                grown[frozenset([*points, x])] = score, own_keys
            yield Cost(100 + 3 * len(candidates) + _MICROSECONDS_PER_CELL * keys.size)
        best = sorted(grown, key=lambda domain: grown[domain][0], reverse=True)[:width]
        beam = [(sorted(domain), _renumbered(grown[domain][1])) for domain in best]
        yield from (points for points, _ in beam)


def _scores(keys: Array) -> Iterator[tuple[int, int]]:
    """For each row of keys: how many distinct samples they name, and then how evenly they split the concepts."""
    ranked = np.sort(keys, axis=1)
    starts = np.diff(ranked, axis=1, prepend=-2) != 0
    places = np.arange(keys.shape[1])
    equal_pairs = (places - np.maximum.accumulate(starts * places, axis=1)).sum(axis=1)
    return zip((starts & (ranked >= 0)).sum(axis=1).tolist(), (-equal_pairs).tolist(), strict=True)


def _renumbered(keys: Array) -> Array:
    distinct, numbers = np.unique(keys, return_inverse=True)
    return np.asarray(numbers - (distinct[0] < 0))
