"""The methods that a suite can time. All of this runs in a worker."""

import itertools
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from samplecomp.classes.dimensions import vc_dimension
from samplecomp.classes.load import load
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.result import Result
from samplecomp.experiments import textbook
from samplecomp.experiments.bench.case import Case
from samplecomp.experiments.bench.timing import UNTIMED_SECONDS, timed
from samplecomp.experiments.reduce import reduce
from samplecomp.runtime.errors import InputError, OutOfTime, TooLargeError
from samplecomp.runtime.limits import within
from samplecomp.solver.solve import solve
from samplecomp.storage.results import save

_GRACE_SECONDS = 10.0
_DESCRIBING_SECONDS = 5.0
_MOST_TEXTBOOK_POINTS = 30


@dataclass
class Measurement:
    """`fields` go into the record, and `saved` is a compressed result file."""

    times: list[float]
    fields: dict[str, Any] = field(default_factory=dict)
    saved: bytes | None = None


def measure(case: Case) -> Measurement:
    measurement = METHODS[case.method](case)
    with suppress(OutOfTime, TooLargeError), within(_DESCRIBING_SECONDS):
        concepts = case.fresh_class()
        measurement.fields["vc"] = vc_dimension(concepts).value if concepts.is_binary else None
        measurement.fields["concepts"] = concepts.n_concepts
    return measurement


def _solve(backend: str, case: Case) -> Measurement:
    _warm_up(backend)
    run = partial(solve, kind=case.kind, time_limit=case.time_limit, backend=backend, seed=case.seed)
    result, times = timed(case, lambda: partial(run, case.fresh_class()), _GRACE_SECONDS)
    fields = {"status": result.status, "lower": result.lower, "upper": result.upper, "certified": result.certified}
    return Measurement(times, fields | {"detail": result.method}, _compressed(result))


@cache
def _warm_up(backend: str) -> None:
    """Load the solver's code. Only `auto` also gets the larger class, on which MIP would need minutes."""
    solve(load("random:4,2,seed=77"), time_limit=UNTIMED_SECONDS / 3, backend=backend)
    if backend == "auto":
        solve(load("random:24,7,seed=77"), time_limit=UNTIMED_SECONDS / 3)


def _compressed(result: Result) -> bytes:
    """The bytes travel back with the outcome, as a cluster's workers may not see the folder."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "result.json.gz")
        save(result, path)
        return path.read_bytes()


def _textbook(solver: str, case: Case) -> Measurement:
    if case.subject.setting != "binary" or case.kind != Kind(labelled=case.kind.labelled):
        raise InputError("the textbook encoding is for plain labelled and unlabelled schemes of binary classes")
    if case.subject.n_points > _MOST_TEXTBOOK_POINTS:
        raise TooLargeError(
            f"the textbook encoding lists every point set, so it stops at {_MOST_TEXTBOOK_POINTS} points"
        )
    _textbook_run(load("warmuth"), True, solver)()
    size, times = timed(case, lambda: _textbook_run(case.fresh_class(), case.kind.labelled, solver), grace=0)
    return Measurement(times, {"status": "optimal", "lower": size, "upper": size})


def _textbook_run(concepts: ConceptClass, labelled: bool, solver: str) -> Callable[[], int]:
    """The call to time: the textbook encoding at each size from the counting bound up."""
    rows, n = [sum(label << x for x, label in enumerate(row)) for row in concepts.table.tolist()], concepts.n_points

    def least_size() -> int:
        sizes = itertools.count(textbook.counting_bound(rows, n, labelled))
        return next(k for k in sizes if textbook.satisfiable(textbook.clauses(rows, n, k, labelled), solver))

    return least_size


def _reduce(case: Case) -> Measurement:
    if case.kind != Kind(epsilon=case.kind.epsilon):
        raise InputError("reduce takes the kind labelled, with or without epsilon")
    _warm_up("auto")
    run = partial(reduce, epsilon=case.kind.epsilon, time_limit=case.time_limit, seed=case.seed)
    comparison, times = timed(case, lambda: partial(run, case.fresh_class()), _GRACE_SECONDS)
    direct = comparison.direct
    ends = {"lower": direct.lower, "upper": direct.upper} if direct else {}
    return Measurement(times, {"status": "done", "reductions": comparison.to_json(), **ends})


METHODS: dict[str, Callable[[Case], Measurement]] = {
    **{backend: partial(_solve, backend) for backend in ("auto", "sat", "cpsat", "mip")},
    "textbook": partial(_textbook, "kissat404"),
    "textbook-cadical": partial(_textbook, "cadical300"),
    "reduce": _reduce,
}
