"""Lower bounds that count: samples against messages, and for stable schemes, examples that must be kept.

Both need the samples on one domain to exclude each other, which distinct ones do unless epsilon is positive.
"""

import numpy as np

from samplecomp.core.evidence import Counting, Density
from samplecomp.core.kind import BY_EXAMPLE, Feature
from samplecomp.runtime.bits import Array
from samplecomp.runtime.bitsets import members
from samplecomp.schemes.counting import count_messages
from samplecomp.solver.workspace import Workspace

_SUPPORTED = BY_EXAMPLE & ~Feature.TOLERANCE


def messages_inside(work: Workspace, size: int) -> Array:
    """For each set of points, how many messages its samples could form."""
    assert work.traces is not None
    problem, traces = work.problem, work.traces
    return count_messages.sized(traces.size * problem.n_points)(traces, problem.slots(size), problem.kind.labelled)


def samples_inside(work: Workspace) -> Array:
    """For each set of points, the samples on it or on part of it."""
    assert work.traces is not None
    n_points = work.problem.n_points
    return count_messages.sized(work.traces.size * n_points)(work.traces, np.ones(n_points + 1, np.int64), True)


def counting_bound(work: Workspace, lower: int) -> Counting | None:
    """The best counting bound, on the fewest points, if it refutes `lower`."""
    if work.traces is None or work.problem.features not in _SUPPORTED:
        return None
    best = None
    for size in range(lower, work.problem.largest_size + 1):
        messages = messages_inside(work, size)
        crowded = np.flatnonzero(messages < work.traces)
        if not len(crowded):
            break
        domain = int(crowded[np.bitwise_count(crowded).argmin()])
        best = size, list(members(domain)), int(messages[domain])
    if best is None:
        return None
    size, points, count = best
    return Counting(size, work.clash(points, work.rows_on(points)), count)


def density_bound(work: Workspace, lower: int) -> Density | None:
    """The densest one-inclusion graph over all domains, if it refutes `lower`."""
    traces, problem = work.traces, work.problem
    if traces is None or not problem.kind.stable or problem.kind.tolerance:
        return None
    # Dropping x merges the samples that differ only there. With `*` this undercounts, which is safe.
    forced = np.zeros(len(traces), np.int64)
    for x in range(problem.n_points):
        halves = traces.reshape(-1, 2, 1 << x)
        forced.reshape(-1, 2, 1 << x)[:, 1] += halves[:, 1] - halves[:, 0]
    needed = -(-forced // np.maximum(traces, 1))
    best = np.flatnonzero(needed == needed.max())
    domain = int(best[np.bitwise_count(best).argmin()])
    if needed[domain] <= lower:
        return None
    points = list(members(domain))
    return Density(int(needed[domain]) - 1, work.clash(points, work.rows_on(points)), int(forced[domain]))


def tight_domains(work: Workspace, size: int) -> list[int]:
    """The sets of points, smallest first, that have exactly as many clashing samples as messages."""
    problem = work.problem
    # With `*`, a labelled message inside a domain need not lie in any sample on the whole of it.
    if work.traces is None or problem.kind.tolerance or (problem.kind.labelled and problem.maximal.min(initial=0) < 0):
        return []
    tight = np.flatnonzero(messages_inside(work, size) == work.traces)
    return sorted(tight.tolist(), key=int.bit_count)
