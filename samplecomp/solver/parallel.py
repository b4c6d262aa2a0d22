"""The portfolio on several cores. Each worker has its own seed, and what one finds restarts the others."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from samplecomp.core.result import Result
from samplecomp.runtime.isolated import race
from samplecomp.runtime.limits import progress
from samplecomp.solver.board import Board
from samplecomp.solver.standing import consistent, settled
from samplecomp.solver.strategy import Aim, narrow

_ALONE_MICROSECONDS = 500_000


def narrow_in_parallel(board: Board, result: Result, workers: int) -> Iterator[Result]:
    spent = 0.0
    for step in narrow(board, result):  # Workers take a second to start, which an easy problem should not pay.
        if isinstance(step, Result):
            yield (result := step)
        elif (spent := spent + step) > _ALONE_MICROSECONDS:
            break
    while not settled(result):
        tasks = [
            partial(
                _work,
                Board(board.problem, board.seed + number, board.named_group),
                result,
                "refute" if number % 2 else "find",
            )
            for number in range(workers)
        ]
        with closing(race(tasks)) as reports:
            for report in reports:
                progress(f"size {result.lower} to {'?' if result.upper is None else result.upper}: {workers} workers")
                if report is not None:
                    yield (result := _adopted(result, report))
                    break
            else:
                return


def _work(board: Board, result: Result, aim: Aim) -> Iterator[Result | None]:
    """A worker's checked results, with None now and then to show that it lives."""
    spent = 0.0
    for step in narrow(board, result, aim=aim):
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
