"""The portfolio on several cores. Each worker has its own seed, and what one finds restarts the others."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from samplecomp.checking.results import consistent
from samplecomp.core.result import Result
from samplecomp.runtime.isolated import race
from samplecomp.runtime.limits import progress
from samplecomp.solver.portfolio import interval_so_far
from samplecomp.solver.roster import Aim
from samplecomp.solver.strategy import narrow
from samplecomp.solver.workspace import Workspace

_ALONE_MICROSECONDS = 500_000


def narrow_in_parallel(work: Workspace, result: Result, workers: int) -> Iterator[Result]:
    spent = 0.0
    for step in narrow(work, result):  # Workers take a second to start, which an easy problem should not pay.
        if isinstance(step, Result):
            yield (result := step)
        elif (spent := spent + step) > _ALONE_MICROSECONDS:
            break
    while not result.settled:
        tasks = [
            partial(
                _work,
                Workspace(work.problem, work.seed + number, work.named_group),
                result,
                "refute" if number % 2 else "find",
            )
            for number in range(workers)
        ]
        with closing(race(tasks)) as reports:
            for report in reports:
                progress(f"{interval_so_far(result)}: {workers} workers")
                if report is not None:
                    yield (result := _adopted(result, report))
                    break
            else:
                return


def _work(work: Workspace, result: Result, aim: Aim) -> Iterator[Result | None]:
    """A worker's checked results, with None now and then to show that it lives."""
    spent = 0.0
    for step in narrow(work, result, aim=aim):
        if isinstance(step, Result):
            yield step
        elif (spent := spent + step) > _ALONE_MICROSECONDS:
            spent = 0.0
            yield None


def _adopted(result: Result, report: Result) -> Result:
    """`report`, about the caller's own class instead of the worker's copy of it."""
    if report.scheme is not None:
        object.__setattr__(report.scheme, "concepts", result.concepts)
    return consistent(replace(report, concepts=result.concepts))
