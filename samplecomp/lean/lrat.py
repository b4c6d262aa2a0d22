"""From DRAT to LRAT: for each step of a proof, the clauses through which unit propagation derives it.

python-sat writes no hints, and the proof checker gives none. Lean checks these, so they need no trust.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from samplecomp.lean.propagation import HINTS, Propagator, replay
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import VerificationError
from samplecomp.runtime.limits import checkpoint, require_memory

_STEPS_PER_CALL = 2_000
_BYTES_PER_CHARACTER = 30
_BYTES_PER_HINT = 50


class Lrat(NamedTuple):
    """`clauses` are the formula's and then the proof's. Those of the latter that matter have `hints`, in order."""

    clauses: list[list[int]]
    hints: dict[int, list[int]]


def elaborate(formula: list[list[int]], proof: str) -> Lrat:
    """The last clause with hints is empty.

    >>> elaborate([[1, 2], [1, -2], [-1, 2], [-1, -2]], "1 0\\n0\\n").hints
    {4: [1, 0], 5: [4, 3, 2]}
    """
    require_memory(len(proof) * _BYTES_PER_CHARACTER, "the proof for Lean")
    clauses, steps = _parse(formula, proof)
    state = Propagator.for_clauses(clauses)
    run = replay.sized(len(state.literals) + 1_000 * (len(clauses) - len(formula)))
    hints, done = np.empty(2 * len(state.trail), np.int32), 0
    while not state.spans[-1, 1]:
        checkpoint()
        if state.counts[HINTS] + 2 * len(state.trail) > len(hints):
            require_memory(len(hints) * _BYTES_PER_HINT, "the proof for Lean")
            hints = np.concatenate([hints, hints, hints, hints])
        some = steps[done : done + _STEPS_PER_CALL]
        taken = run(state, some, len(formula), hints)
        if taken < 0 or not len(some):
            raise VerificationError("a step of the SAT solver's proof does not follow; please report this as a bug")
        done += taken

    needed, waiting = {}, [len(clauses) - 1]
    while waiting:
        if (clause := waiting.pop()) >= len(formula) and clause not in needed:
            checkpoint()
            needed[clause] = hints[slice(*state.spans[clause])][::-1].tolist()
            waiting += needed[clause]
    return Lrat(clauses, dict(sorted(needed.items())))


def _parse(formula: list[list[int]], proof: str) -> tuple[list[list[int]], Array]:
    """All clauses, ending with an empty one, and the steps: a clause's number adds it, the complement deletes it."""
    clauses, steps = list(formula), list(range(len(formula)))
    present: dict[frozenset[int], list[int]] = {}
    for number, clause in enumerate(formula):
        present.setdefault(frozenset(clause), []).append(number)
    for line in chain(proof.splitlines(), ["0"]):
        checkpoint()
        clause = list(map(int, line.removeprefix("d").split()))[:-1]
        if not line.startswith("d"):
            present.setdefault(frozenset(clause), []).append(len(clauses))
            steps.append(len(clauses))
            clauses.append(clause)
            if not clause:
                break
        elif copies := present.get(key := frozenset(clause)):
            steps.append(~copies.pop())
            if not copies:
                del present[key]
    return clauses, np.array(steps, np.int64)
