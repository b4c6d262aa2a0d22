"""Refuting a stable scheme on a few points, chosen so that many of their samples differ in one label only."""

from collections.abc import Generator, Iterator
from itertools import combinations, count
from random import Random

import numpy as np

from samplecomp.checking.bounds import part_of
from samplecomp.core.concept_class import first_occurrences
from samplecomp.core.evidence import Counting, Density, Part, Proof
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint
from samplecomp.solver.attack import Steps, Target
from samplecomp.solver.counting import counting_bound, density_bound
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.stable.cdcl import SPARE_EXAMPLES, decide
from samplecomp.solver.stable.core import core_of
from samplecomp.solver.stable.cover import find_cover
from samplecomp.solver.workspace import Workspace

_MOST_POINTS = 12
_CHAINS = 4
_MOST_CANDIDATES = 200
_MOST_SUBSETS = 40
_MOST_ROWS = 2_000
_MOST_IDLE_ROUNDS = 3
_MOVES_PER_SAMPLE = 30
_CONFLICTS = 100_000


def dense_restrictions_attack(target: Target) -> Steps:
    """Grow the restriction for as long as the local search serves it, and then hand it to SAT."""
    work, size = target.work, target.size
    concepts, kind, rng = work.problem.concepts, work.problem.kind, work.rng("dense restrictions")
    for patience in count(1) if kind.stable and not concepts.is_robust else ():
        undecided = 0
        for points in _dense_domains(work.problem, size, rng):
            if isinstance(points, Cost):
                yield points
                continue
            rows = tuple(first_occurrences(concepts.table[:, list(points)]).tolist())
            part = Workspace(Problem(part_of(concepts, kind, points, rows), kind), rng.getrandbits(30))
            outcome = yield from _refute(part, size, patience)
            if not isinstance(outcome, bool):
                at_every_size = outcome.refutes >= len(points) and not kind.count_bits
                yield Part(concepts.n_points if at_every_size else outcome.refutes, points, rows, outcome)
                return
            if (undecided := undecided + (not outcome)) > 1:
                break
        if not undecided and patience >= _MOST_IDLE_ROUNDS:
            return


def _refute(part: Workspace, size: int, patience: int) -> Generator[Cost, None, Counting | Density | Proof | bool]:
    """The evidence, or else whether the short samples can be served."""
    yield Cost(1_000)
    if counted := density_bound(part, size) or counting_bound(part, size):
        return counted
    core = yield from core_of(part, size)
    longest = size + SPARE_EXAMPLES
    if (yield from find_cover(core, size, part.seed, longest, patience * _MOVES_PER_SAMPLE)) is not None:
        return True
    yield from core.up_to(longest)
    outcome = yield from decide(part, core, size, patience * _CONFLICTS)
    return outcome is not None if outcome is None or isinstance(outcome, list) else outcome


def _dense_domains(problem: Problem, size: int, rng: Random) -> Iterator[tuple[int, ...] | Cost]:
    """For each number of points short of all, the best of a few sets that are grown and then improved by swaps."""
    rows = problem.maximal[rng.sample(range(len(problem.maximal)), min(len(problem.maximal), _MOST_ROWS))]
    if problem.n_points <= size + 2:
        return
    chains = [rng.sample(range(problem.n_points), size + 1) for _ in range(_CHAINS)]
    for length in range(size + 2, min(problem.n_points, max(_MOST_POINTS, size + 2) + 1)):
        for chain in chains:
            for _ in range(length + 1):
                del chain[: len(chain) + 1 - length]
                others = [x for x in range(problem.n_points) if x not in chain]
                candidates = rng.sample(others, min(len(others), _MOST_CANDIDATES))
                subsets = _some_subsets(chain, size + 1, _MOST_SUBSETS, rng)
                yield Cost(200 + 0.02 * len(rows) * len(candidates) * len(subsets) * (size + 3))
                gains = sum(_pressure(rows, subset, candidates) for subset in subsets)
                chain.append(candidates[np.argmax(gains)])
        totals = [
            sum(_pressure(rows, subset[1:], subset[:1]) for subset in _some_subsets(chain, size + 2, 250, rng))
            for chain in chains
        ]
        yield tuple(sorted(chains[np.argmax(totals)]))


def _some_subsets(points: list[int], length: int, most: int, rng: Random) -> list[list[int]]:
    subsets = list(map(list, combinations(points, length)))
    return rng.sample(subsets, min(len(subsets), most))


def _pressure(rows: Array, points: list[int], candidates: list[int]) -> Array:
    """For each candidate beside `points`, the cube of the number of examples that their samples must keep.

    The cube makes a few crowded sets count for more than many loose ones.
    """
    checkpoint()
    salts = np.random.default_rng(0).integers(1, 2**62, len(points) + 1)
    terms = [(rows[:, [x]] + 1) * salt for x, salt in zip(points, salts, strict=False)]
    terms.append((rows[:, candidates] + 1) * salts[-1])
    defined = (rows[:, points] >= 0).all(axis=1)[:, None] & (rows[:, candidates] >= 0)
    hashes = sum(terms)
    patterns = np.sort(np.stack([hashes, *(hashes - term for term in terms)]) * defined, axis=1)
    distinct = (patterns[:, 1:] != patterns[:, :-1]).sum(axis=1)
    return np.asarray((distinct[0] - distinct[1:]).sum(axis=0) ** 3.0)
