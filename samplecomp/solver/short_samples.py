"""Proving that no size is enough.

A sample of at most k examples has the same messages at size k as at any larger size, unless bits are counted. So if
such samples cannot be served when they may keep everything, no scheme exists.
"""

import numpy as np

from samplecomp.backends.sat import Sat
from samplecomp.checking.reference import reference_clauses
from samplecomp.solver.attack import Steps, Target
from samplecomp.solver.cdcl import search
from samplecomp.solver.certify import claim, proved, tight_clashes
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.stable.core import Core

_MICROSECONDS_PER_CLAUSE = 3.0
_SETTING_UP = 500


def short_samples_attack(target: Target) -> Steps:
    """Refute the largest size, at which a message may keep every point, on ever longer samples."""
    work, problem = target.work, target.problem
    short = Core(work.examples)
    for length in range(1, min(target.size + 1, problem.longest) + 1):
        yield from short.up_to(length)
        n_messages = int(problem.slots(length).max()) * 2**length
        clauses_per_sample = n_messages * length + (len(problem.rows) if problem.restricted else 0)
        yield Cost(_SETTING_UP + _MICROSECONDS_PER_CLAUSE * len(short) * clauses_per_sample)
        tight = tuple(clash for clash in tight_clashes(work, length) if len(clash.points) <= length)
        samples = np.concatenate([work.examples.as_digits(level.members) for level in short.levels])
        attempt = claim(work, max(problem.n_points, target.size), samples, tight)
        if not (yield from search(Sat(reference_clauses(problem.concepts, problem.kind, attempt)))):
            yield proved(problem.concepts, problem.kind, attempt)
            return
