"""The one place where tests reach into the solver, to run its attacks one at a time."""

from functools import partial
from itertools import islice, starmap

from samplecomp.core.kind import BY_EXAMPLE
from samplecomp.core.result import Result
from samplecomp.encodings.decoding import to_scheme
from samplecomp.encodings.problem import Problem
from samplecomp.solver import roster
from samplecomp.solver.attack import Found, Target
from samplecomp.solver.counting import counting_bound, density_bound
from samplecomp.solver.matching import first_bounds
from samplecomp.solver.parts import merged_attack, product_attack
from samplecomp.solver.peeling import peeling_attack
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.strategy import RESTRICTIONS, narrow
from samplecomp.solver.unserved import find_unserved
from samplecomp.solver.workspace import Workspace

_narrow_part = partial(narrow, whole=False)


def _nothing_known(target):
    return lambda: Result(target.problem.concepts, target.problem.kind)


def _instant(name, bound):
    def run(target):
        return filter(None, [bound(target.work, target.size)])

    return roster.Attack(name, run, "refute", BY_EXAMPLE, roster.Timing(1))


def _best_first_bound(work, size):
    return [None, *first_bounds(work, size)][-1]


_BOUNDS = {"counting": counting_bound, "density": density_bound, "first bounds": _best_first_bound}
ATTACKS = {attack.name: attack for attack in (*starmap(_instant, _BOUNDS.items()), *roster.ATTACKS)}

# These are not tied to one size.
PART_ATTACKS = {
    "merged points": lambda target: merged_attack(target.work, _narrow_part),
    "factors": lambda target: product_attack(target.work, _narrow_part, _nothing_known(target)),
    "peeling": lambda target: peeling_attack(target.work, _nothing_known(target)),
    "restrictions": lambda target: RESTRICTIONS.run(target) if RESTRICTIONS.applies(target.work) else (),
}


def target_of(case, size, listed=True):
    """Without `listed`, the attacks take the path that they take on a class with too many samples to number."""
    work = Workspace(Problem(case.concepts, case.kind), seed=0)
    if not listed:
        work.diagram = None
    return Target(work, size)


def accepts(name, case, listed=True):
    """What the attack declares. With its samples listed, a case is tried even if it is too small to be worth it."""
    work, attack = target_of(case, 0, listed).work, ATTACKS[name]
    declared = work.problem.features in attack.supports if listed else attack.applies(work)
    return case.concepts.n_points > 0 and declared


def _findings(steps, slices):
    found = (step for step in islice(steps, slices) if not isinstance(step, Cost))
    return (step.scheme if isinstance(step, Found) else step for step in found)


def first_finding(name, case, size, slices=30, listed=True):
    """The unverified scheme or evidence that an attack yields first, or None."""
    return next(_findings(ATTACKS[name].run(target_of(case, size, listed)), slices), None)


def part_findings(name, case, size, slices=60):
    return list(_findings(PART_ATTACKS[name](target_of(case, size)), slices))


def unserved_by_random_predictors(case, size, rng):
    """A table with a random concept per message, and the samples that the solver says it leaves unserved."""
    target = target_of(case, size)
    problem, messages = target.problem, target.messages
    predictors = problem.rows[problem.origins[messages.witness[messages.set_of]]]
    predictors[rng.randrange(len(predictors))] = problem.rows[rng.randrange(len(problem.rows))]
    predictors = predictors if case.kind.proper else predictors.clip(0)
    search = find_unserved(problem, messages, predictors, rng.choice([1, 5, 100]), rng)
    try:
        while True:
            next(search)
    except StopIteration as stop:
        rows = problem.labels_of(stop.value).tolist()
    found = [frozenset((x, case.concepts.labels[i]) for x, i in enumerate(row) if i >= 0) for row in rows]
    return to_scheme(problem, messages, predictors), found
