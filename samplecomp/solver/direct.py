"""The search on one named back end: the whole encoding at each size in turn."""

from samplecomp.backends.choice import Backend
from samplecomp.backends.sat import SatBackend
from samplecomp.core.evidence import Unchecked
from samplecomp.encodings.encoding import Encoding
from samplecomp.solver.attack import Found, Steps, Target
from samplecomp.solver.certify import claim, proved


def backend_attack(target: Target, backend: Backend) -> Steps:
    work, size = target.work, target.size
    concepts, kind = work.problem.concepts, work.problem.kind
    scheme = Encoding(concepts, kind, size).solve(backend, time_limit=None)
    if scheme is not None:
        yield Found(scheme, backend.name)
    elif isinstance(backend, SatBackend) and work.diagram is not None:
        yield proved(concepts, kind, claim(work, size, work.diagram.samples(), ()))
    else:
        yield Unchecked(size, backend.name)
