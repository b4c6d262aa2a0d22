"""Refuting a stable scheme on a few crowded points. A scheme for the class would give one for those."""

import math
from collections.abc import Generator
from itertools import count

from samplecomp.checking.bounds import part_of
from samplecomp.core.concept_class import first_occurrences
from samplecomp.core.evidence import Counting, Density, Part
from samplecomp.core.result import rules_out_every_size
from samplecomp.encodings.problem import Problem
from samplecomp.solver.attack import Steps, Target
from samplecomp.solver.counting import counting_bound, density_bound
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.stable.cdcl import Outcome, decide
from samplecomp.solver.stable.core import SPARE_EXAMPLES, core_of
from samplecomp.solver.stable.cover import CoverSearch
from samplecomp.solver.stable.crowded import crowded_domains
from samplecomp.solver.workspace import Workspace

_MOST_POINTS = 12
_MOST_SHARE = 0.75
"""Of the points. A larger part is hardly easier than the class."""
_MOST_UNDECIDED = 2
_MOST_IDLE_ROUNDS = 3
_MOVES_PER_SAMPLE = 30
_CONFLICTS = 100_000
_SETTING_UP = Cost(2_000)


def crowded_restrictions_attack(target: Target) -> Steps:
    """Try ever larger restrictions until a few stay undecided, and then start again with more patience."""
    work, size = target.work, target.size
    if not work.problem.kind.stable:
        return
    concepts, kind, rng = work.problem.concepts, work.problem.kind, work.rng("crowded restrictions")
    worthwhile = min(_MOST_POINTS, math.ceil(_MOST_SHARE * concepts.n_points))
    most_points = min(concepts.n_points - 1, max(worthwhile, size + 2))
    served: set[tuple[int, ...]] = set()
    for patience in count(1):
        undecided = 0
        for points in crowded_domains(work.problem, size, most_points, rng):
            if isinstance(points, Cost):
                yield points
                continue
            if points in served:
                continue
            rows = tuple(first_occurrences(concepts.table[:, list(points)]).tolist())
            part = part_of(concepts, kind, points, rows)
            outcome = yield from _decide_part(Workspace(Problem(part, kind), rng.getrandbits(30)), size, patience)
            if isinstance(outcome, list):
                served.add(points)
            elif outcome is not None:
                refutes = concepts.n_points if rules_out_every_size(part, kind, outcome) else outcome.refutes
                yield Part(refutes, points, rows, outcome)
                return
            elif (undecided := undecided + 1) == _MOST_UNDECIDED:
                break
        if not undecided and patience >= _MOST_IDLE_ROUNDS:
            return


def _decide_part(part: Workspace, size: int, patience: int) -> Generator[Cost, None, Counting | Density | Outcome]:
    """Only the short samples count. The local search goes first, since it serves them far sooner than SAT does."""
    yield _SETTING_UP
    if counted := density_bound(part, size) or counting_bound(part, size):
        return counted
    core = yield from core_of(part, size)
    if not core.levels:
        return []
    yield from core.up_to(size + SPARE_EXAMPLES)
    search = CoverSearch(core, size, part.seed)
    if (yield from search.point_by_point(patience * _MOVES_PER_SAMPLE)):
        return search.uses()
    return (yield from decide(part, core, size, patience * _CONFLICTS))
