"""The search on one named back end: the whole encoding at each size in turn."""

from samplecomp.backends.choice import Backend
from samplecomp.backends.sat import SatBackend
from samplecomp.core.evidence import Unchecked
from samplecomp.encodings.encoding import Encoding
from samplecomp.solver.board import Attack, Board, Found
from samplecomp.solver.certify import claim, proved


def backend_attack(board: Board, size: int, backend: Backend) -> Attack:
    concepts, kind = board.problem.concepts, board.problem.kind
    scheme = Encoding(concepts, kind, size).solve(backend, time_limit=None)
    if scheme is not None:
        yield Found(scheme, backend.name)
    elif isinstance(backend, SatBackend) and board.diagram is not None:
        yield proved(concepts, kind, claim(board, size, board.diagram.samples(), ()))
    else:
        yield Unchecked(size, backend.name)
