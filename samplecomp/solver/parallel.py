"""The portfolio on several cores. This process goes on with its search, and helpers with other seeds join it."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from samplecomp.core.result import Result
from samplecomp.runtime.isolated import race
from samplecomp.solver.attack import Known
from samplecomp.solver.portfolio import Plan
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.seat import Seat
from samplecomp.solver.strategy import narrow
from samplecomp.solver.workspace import Workspace

_ALONE_MICROSECONDS = 100_000
"""A helper takes half a second to start, so it is of no use to an easy problem."""
_BETWEEN_POLLS, _POLL_SECONDS = Cost(5_000), 0.0002


def narrow_in_parallel(work: Workspace, result: Result, workers: int) -> Iterator[Cost | Result]:
    with ExitStack() as helpers:
        seat = Seat(0, workers)

        def listening(known: Known) -> list[Plan]:
            return [Plan(f"{workers} workers", partial(_listen, work, known, seat, helpers), delay=_ALONE_MICROSECONDS)]

        yield from narrow(work, result, seat=seat, extra_plans=listening)


def _listen(work: Workspace, known: Known, seat: Seat, helpers: ExitStack) -> Iterator[Cost | Result]:
    """Pass on what the helpers find. They start again when the lower end rises, since most of their work is at it."""
    start = None
    while start is None or known().lower != start.lower:
        start = known()
        tasks = [
            partial(_help, Workspace(work.problem, work.seed + number, work.named_group), start, number, seat.workers)
            for number in range(1, seat.workers)
        ]
        try:
            for report in helpers.enter_context(closing(race(tasks, idle_seconds=_POLL_SECONDS))):
                seat.in_company |= report is not None
                yield _adopted(start, report) if isinstance(report, Result) else _BETWEEN_POLLS
                if known().lower != start.lower:
                    break
        finally:  # If a helper has died, this process does all the work again.
            seat.in_company = False
            helpers.close()


def _help(work: Workspace, result: Result, number: int, workers: int) -> Iterator[Result | bool]:
    """True once the helper is at work, and then its checked results."""
    steps = narrow(work, result, seat=Seat(number, workers, in_company=True))
    yield True
    yield from (step for step in steps if isinstance(step, Result))


def _adopted(result: Result, report: Result) -> Result:
    """`report`, about the caller's own class instead of the helper's copy of it."""
    if report.scheme is not None:
        object.__setattr__(report.scheme, "concepts", result.concepts)
    return replace(report, concepts=result.concepts, seed=result.seed)
