"""Which attacks run on a problem, when each joins, and what share of the time it gets.

An attack joins when the others have used about what it needs to get going, so an easy problem never pays for it.
Delays are in the estimated microseconds that attacks report.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple

from samplecomp.backends.choice import Backend
from samplecomp.core.result import Result
from samplecomp.schemes.constructions.starting import starting_schemes
from samplecomp.solver.board import MOST_SEARCHED_POINTS, Attack, Board, Found
from samplecomp.solver.cdcl import cdcl_attack, symmetry_breaking_attack
from samplecomp.solver.counting import counting_bound, density_bound
from samplecomp.solver.direct import backend_attack
from samplecomp.solver.fractional import fractional_attack
from samplecomp.solver.invariant import invariant_cdcl_attack, invariant_local_attack
from samplecomp.solver.local.attacks import MOST_LISTED_SAMPLES, local_attack
from samplecomp.solver.matching import matching_attack
from samplecomp.solver.parts import merged_attack, product_attack, restriction_attack
from samplecomp.solver.portfolio import Plan, Portfolio
from samplecomp.solver.standing import settled, with_finding
from samplecomp.solver.weight_table import weight_table_attack

Aim = Literal["find", "refute"]

# SAT settles a problem with this few samples sooner than numba loads.
_TINY = 250
_TINY_HEAD_START = 150_000
_SMALL = 1_000
_SLOW_TO_START = 1_000_000
_UNLISTED = 2_000_000
_FAVOUR = 20


class _Entry(NamedTuple):
    name: str
    attack: Callable[[Board, int], Attack]
    aim: Aim
    delay: float
    share: float
    applies: object = True


def narrow(
    board: Board, result: Result, backend: Backend | None = None, *, aim: Aim | None = None, whole: bool = True
) -> Iterator[float | Result]:
    """Ever better results, and the costs between them.

    `aim` favours the attacks on one end. The search of a part, which is not `whole`, takes no parts of its own.
    """
    for bound in (counting_bound, density_bound):
        if not settled(result) and (evidence := bound(board, result.lower or 0)) is not None:
            yield (result := with_finding(result, evidence))
    # Where the local search usually wins at once, it goes first. Elsewhere there should soon be some scheme to show.
    quick = result.kind.labelled and not result.kind.stable and _TINY < _n_samples(board) < _SLOW_TO_START
    delay = 2 * _easy(board) + 3_000 if quick and backend is None else 0

    def upper() -> int | None:
        return portfolio.result.upper

    general = [Plan("constructions", partial(_constructions, board, upper), delay=delay)]
    if backend is None and whole:
        general += [
            Plan("merged points", partial(merged_attack, board, narrow), delay=min(delay, 5_000) + 1, share=8),
            Plan("factors", partial(product_attack, board, _narrow_part, upper), delay=4 * delay + 20_000, share=0.3),
        ]
    planner = partial(_plans, board, aim, whole) if backend is None else partial(_backend_plans, board, backend)
    portfolio: Portfolio = Portfolio(result, general, planner)
    yield from portfolio.run()
    if not settled(portfolio.result) and portfolio.refusal and backend is not None:
        raise portfolio.refusal


_narrow_part = partial(narrow, whole=False)
_restrictions = partial(restriction_attack, finding=_narrow_part, refuting=partial(_narrow_part, aim="refute"))


def _n_samples(board: Board) -> int:
    return _UNLISTED if board.diagram is None else board.diagram.n_samples


def _easy(board: Board) -> float:
    """What the local search needs on an easy instance."""
    return min(_n_samples(board), MOST_LISTED_SAMPLES) / 4 + 10


def _constructions(board: Board, upper: Callable[[], int | None]) -> Attack:
    for name, scheme in starting_schemes(board.problem.concepts, board.problem.kind, upper):
        yield Found(scheme, name)


def _backend_plans(board: Board, backend: Backend, result: Result, size: int) -> list[Plan]:
    if size != result.lower:
        return []
    matching = Plan("matching", partial(matching_attack, board, size), size, share=1e9)
    return [matching, Plan(backend.name, partial(backend_attack, board, size, backend), size, delay=1.0)]


def _entries(board: Board, lowest: bool, whole: bool) -> list[_Entry]:
    problem, kind, easy = board.problem, board.problem.kind, _easy(board)
    wait = _TINY_HEAD_START if _n_samples(board) <= _TINY else 0
    small = _n_samples(board) <= _SMALL
    counted = board.traces is not None and not kind.tolerance
    searchable = problem.n_points <= MOST_SEARCHED_POINTS
    movable = searchable and not kind.stable
    has_orbits = movable and board.diagram is not None and not kind.tolerance and not problem.restricted
    # A group that the user names goes first.
    keen = 1 if board.named_group is None else _FAVOUR
    return [
        _Entry(
            "matching", matching_attack, "refute", wait + (2 * easy + 2_000) * counted, 0.25 if counted else 8, lowest
        ),
        _Entry(
            "SAT",
            cdcl_attack,
            "refute",
            0 if kind.stable or wait else 4 * easy + (3_000 if small else 50_000),
            1 if small else 0.3,
            searchable,
        ),
        _Entry("local search", local_attack, "find", wait + (not counted), 0.1 if wait else 1, movable),
        _Entry(
            "local search under symmetry",
            invariant_local_attack,
            "find",
            (small * _TINY_HEAD_START + min(2 * easy + 10_000, 300_000)) / keen,
            keen * (0.3 if small else 1),
            has_orbits,
        ),
        _Entry("SAT under symmetry", invariant_cdcl_attack, "find", (10 * easy + 500_000) / keen, 0.2 * keen, movable),
        _Entry("weight table", weight_table_attack, "refute", 3 * easy + 80_000, 2, lowest and not small),
        _Entry("fractional bound", fractional_attack, "refute", 10 * easy + 500_000, 0.1, searchable),
        _Entry("restrictions", _restrictions, "refute", 20 * easy + 700_000, 0.5, lowest and whole),
        _Entry(
            "SAT with symmetry breaking",
            symmetry_breaking_attack,
            "refute",
            2 * _TINY_HEAD_START if small else 20 * easy + 1_000_000,
            3 if small else 0.2,
            lowest and searchable,
        ),
    ]


def _plans(board: Board, aim: Aim | None, whole: bool, result: Result, size: int) -> list[Plan]:
    # Sizes above the lower end only narrow an interval, unless that end is refuted, so they come later and slower.
    rank = size - (result.lower or 0)
    slower = 1 if size == result.asked else 4**rank
    later = rank and _easy(board) + 20_000
    plans = []
    for entry in _entries(board, rank == 0, whole):
        if entry.applies:
            delay = (entry.delay + later) * slower / (_FAVOUR if aim == entry.aim else 1)
            share = entry.share / slower / (_FAVOUR if aim not in (None, entry.aim) else 1)
            plans.append(Plan(entry.name, partial(entry.attack, board, size), size, delay, share))
    return plans
