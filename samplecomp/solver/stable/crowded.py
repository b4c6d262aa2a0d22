"""Small sets of points on which many samples differ in one label only, so that a stable scheme must keep much."""

import math
from collections.abc import Iterator
from itertools import combinations
from random import Random

import numpy as np

from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint
from samplecomp.solver.scheduler import Cost

_CHAINS = 4
_MOST_ROWS = 2_000
_MOST_CELLS = 20_000
"""Rows times candidates."""
_SUBSETS_PER_CANDIDATE = 40
_SUBSETS_PER_CHAIN = 250
_MICROSECONDS_PER_CELL = 0.02
_MICROSECONDS_PER_SUBSET = 50
_POWER = 3.0
"""With it, a few crowded subsets count for more than many loose ones."""


def crowded_domains(problem: Problem, size: int, most_points: int, rng: Random) -> Iterator[tuple[int, ...] | Cost]:
    """For each number of points from `size + 2` on, the best of a few chains of sets that grow by one point each."""
    if most_points < size + 2:
        return
    rows = problem.maximal[rng.sample(range(len(problem.maximal)), min(len(problem.maximal), _MOST_ROWS))]
    chains = [rng.sample(range(problem.n_points), size + 1) for _ in range(_CHAINS)]
    n_candidates = min(problem.n_points, _MOST_CELLS // len(rows))
    per_subset = _MICROSECONDS_PER_SUBSET + _MICROSECONDS_PER_CELL * len(rows) * n_candidates * (size + 3)
    for length in range(size + 2, most_points + 1):
        n_subsets = min(math.comb(length - 1, size + 1), _SUBSETS_PER_CANDIDATE)
        yield Cost(_CHAINS * (length + 1) * n_subsets * per_subset)
        for chain in chains:
            chain.append(_best_addition(rows, chain, size, n_candidates, rng))
            for _ in range(length):  # Each point in turn makes way for the best one, which may be itself.
                del chain[0]
                chain.append(_best_addition(rows, chain, size, n_candidates, rng))
        yield tuple(sorted(max(chains, key=lambda chain: _total_crowding(rows, chain, size, rng))))


def _best_addition(rows: Array, points: list[int], size: int, n_candidates: int, rng: Random) -> int:
    others = [x for x in range(rows.shape[1]) if x not in points]
    candidates = rng.sample(others, min(len(others), n_candidates))
    subsets = _some_subsets(points, size + 1, _SUBSETS_PER_CANDIDATE, rng)
    gains = sum(_crowding(rows, subset, candidates) for subset in subsets)
    return candidates[np.argmax(gains)]


def _total_crowding(rows: Array, points: list[int], size: int, rng: Random) -> float:
    subsets = _some_subsets(points, size + 2, _SUBSETS_PER_CHAIN, rng)
    return sum(_crowding(rows, others, [first]).item() for first, *others in subsets)


def _some_subsets(points: list[int], length: int, most: int, rng: Random) -> list[list[int]]:
    subsets = list(map(list, combinations(points, length)))
    return rng.sample(subsets, min(len(subsets), most))


def _crowding(rows: Array, points: list[int], candidates: list[int]) -> Array:
    """For each candidate beside `points`, a power of the number of examples that the samples on them must keep.

    That number is how many samples merge when one point is dropped, summed over the points. Samples are told apart
    by a hash, which is a sum with one term per point.
    """
    checkpoint()
    salts = np.random.default_rng(0).integers(1, 2**62, len(points) + 1)
    columns = [*(rows[:, [x]] for x in points), rows[:, candidates]]
    terms = [(column + 1) * salt for column, salt in zip(columns, salts, strict=True)]
    hashes = sum(terms)
    defined = (rows[:, points] >= 0).all(axis=1, keepdims=True) & (rows[:, candidates] >= 0)
    whole_and_shortened = np.stack([hashes, *(hashes - term for term in terms)]) * defined
    ranked = np.sort(whole_and_shortened, axis=1)
    distinct = (ranked[:, 1:] != ranked[:, :-1]).sum(axis=1)
    return np.asarray((distinct[0] - distinct[1:]).sum(axis=0) ** _POWER)
