"""SAT on which examples each sample keeps. Longer samples join in turn, since the short ones often refute."""

from collections.abc import Iterator

from samplecomp.backends.sat import Sat
from samplecomp.checking.kept import KeptEncoding
from samplecomp.checking.reference import Sample
from samplecomp.core.evidence import StableRefutation
from samplecomp.solver.attack import Found, Steps, Target
from samplecomp.solver.cdcl import search
from samplecomp.solver.certify import proved, symmetries, with_proof
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.stable.core import Core, core_of
from samplecomp.solver.stable.table import Use, as_mask, stable_table
from samplecomp.solver.workspace import Workspace

_MICROSECONDS_PER_CLAUSE = 3.0
_LEAST_SYMMETRIC_SAMPLES = 250
_QUICK_CONFLICTS = 4_000
_LOGGED_CONFLICTS = 200_000
_PATIENT_FROM = 3
"""Samples that are this much longer than the size get all the time that they need. Shorter ones get a quick try."""


def kept_attack(target: Target) -> Steps:
    """Complete. It solves the checker's own encoding, so a refutation needs no second run for its proof."""
    work, size = target.work, target.size
    concepts, kind = work.problem.concepts, work.problem.kind
    if not kind.stable:
        return
    core = yield from core_of(work.problem, size)
    for length in range(size + 1, max(size, concepts.n_points) + 2):
        yield from core.up_to(length)
        yield Cost(500 + _MICROSECONDS_PER_CLAUSE * sum(2 * level.members.size * length for level in core.levels))
        attempt = _claim(work, core, size)
        encoding = KeptEncoding(concepts, kind, attempt)
        sat = Sat(encoding.clauses, proof=True, seed=work.seed % 2**30)
        patient = core.complete or length >= size + _PATIENT_FROM
        verdict = yield from search(sat, _LOGGED_CONFLICTS if patient else _QUICK_CONFLICTS)
        if verdict is False:
            yield with_proof(attempt, sat.proof())
            return
        if verdict is None and patient:  # The log of a search that may never end would fill the disk.
            sat = Sat(encoding.clauses, seed=(work.seed + 1) % 2**30)
            verdict = yield from search(sat)
        if verdict is False:
            yield proved(concepts, kind, attempt)
            return
        if verdict and core.complete:
            yield Found(stable_table(core, _uses(core, encoding, set(sat.model()))), "SAT on kept examples")
            return


def _claim(work: Workspace, core: Core, size: int) -> StableRefutation:
    samples = tuple(ref for members in core.maximal() for ref in work.references(core.examples.samples(members)))
    generators = symmetries(work) if len(core) > _LEAST_SYMMETRIC_SAMPLES else ()
    return StableRefutation(size, samples, generators, b"")


def _uses(core: Core, encoding: KeptEncoding, model: set[int]) -> Iterator[Use]:
    """The checker's examples are in the same order as ours."""
    number = {example: place for place, example in enumerate(encoding.examples)}
    tops: dict[Sample, list[int]] = {}
    for sample, variables in encoding.kept.items():
        if all(kept in model for kept in encoding.kept_if_added[sample].values()):
            kept = tuple(example for example in sample if variables[example] in model)
            tops.setdefault(kept, []).append(as_mask(map(number.__getitem__, sample)))
    for kept, samples in tops.items():
        slot = next(slot for (_, slot), sends in encoding.uses[kept].items() if sends in model)
        yield as_mask(map(number.__getitem__, kept)), slot, samples
