"""The one place where tests reach into the solver, to run its attacks one at a time."""

from functools import partial
from itertools import islice

from samplecomp.encodings.decoding import to_scheme
from samplecomp.encodings.problem import Problem
from samplecomp.solver.board import Board, Found
from samplecomp.solver.cdcl import cdcl_attack, symmetry_breaking_attack
from samplecomp.solver.counting import counting_bound, density_bound
from samplecomp.solver.fractional import fractional_attack
from samplecomp.solver.invariant import invariant_cdcl_attack, invariant_local_attack
from samplecomp.solver.local.attacks import local_attack
from samplecomp.solver.matching import matching_attack
from samplecomp.solver.parts import merged_attack, product_attack, restriction_attack
from samplecomp.solver.strategy import narrow
from samplecomp.solver.unserved import find_unserved
from samplecomp.solver.weight_table import weight_table_attack

_narrow_part = partial(narrow, whole=False)


def _unstable(case):
    return not case.kind.stable


def _free_and_exact(case):
    return not (case.kind.stable or case.kind.tolerance or case.kind.proper or case.kind.majority)


def _any(case):
    return True


# Name: the attack, the cases that it accepts, and whether the samples are listed for it.
ATTACKS = {
    "counting": (lambda board, size: filter(None, [counting_bound(board, size)]), _any, True),
    "density": (lambda board, size: filter(None, [density_bound(board, size)]), _any, True),
    "matching": (matching_attack, _any, True),
    "matching, unlisted": (matching_attack, _any, False),
    "fractional": (fractional_attack, _any, True),
    "weight table": (weight_table_attack, _any, True),
    "SAT": (cdcl_attack, _any, True),
    "SAT, unlisted": (cdcl_attack, _unstable, False),
    "SAT with symmetry breaking": (symmetry_breaking_attack, _any, True),
    "SAT under symmetry": (invariant_cdcl_attack, _unstable, True),
    "local search": (local_attack, _unstable, True),
    "local search, unlisted": (local_attack, _unstable, False),
    "local search under symmetry": (invariant_local_attack, _free_and_exact, True),
}


# These work through smaller classes, and may yield findings about any size.
PART_ATTACKS = {
    "merged points": lambda board, size: merged_attack(board, _narrow_part),
    "factors": lambda board, size: product_attack(board, _narrow_part, lambda: None),
    "restrictions": lambda board, size: restriction_attack(board, size, _narrow_part, _narrow_part),
}


def board_of(case, seed=0, listed=True):
    board = Board(Problem(case.concepts, case.kind), seed)
    if not listed:
        board.diagram = None
    return board


def accepts(name, case):
    return case.concepts.n_points > 0 and ATTACKS[name][1](case)


def first_finding(name, case, size, slices=30, seed=0):
    """The unverified scheme or evidence that an attack yields first, or None."""
    attack, _, listed = ATTACKS[name]
    for step in islice(attack(board_of(case, seed, listed), size), slices):
        if not isinstance(step, int | float):
            return step.scheme if isinstance(step, Found) else step
    return None


def part_findings(name, case, size, slices=60):
    steps = islice(PART_ATTACKS[name](board_of(case), size), slices)
    return [step.scheme if isinstance(step, Found) else step for step in steps if not isinstance(step, int | float)]


def gaps_of_random_predictors(case, size, rng):
    """A table with a random concept per message, and the samples that the gap finder says it leaves unserved."""
    board = board_of(case)
    problem, messages = board.problem, board.messages(size)
    predictors = problem.rows[problem.origins[messages.witness[messages.set_of]]]
    predictors[rng.randrange(len(predictors))] = problem.rows[rng.randrange(len(problem.rows))]
    predictors = predictors if case.kind.proper else predictors.clip(0)
    search = find_unserved(problem, messages, predictors, rng.choice([1, 5, 100]), rng)
    try:
        while True:
            next(search)
    except StopIteration as stop:
        rows = problem.labels_of(stop.value).tolist()
    gaps = [frozenset((x, case.concepts.labels[i]) for x, i in enumerate(row) if i >= 0) for row in rows]
    return to_scheme(problem, messages, predictors), gaps
