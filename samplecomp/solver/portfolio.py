"""The portfolio: attacks on the sizes still open take turns, by the work that each has done."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

from samplecomp.core.result import Result
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import checkpoint, progress
from samplecomp.solver.board import Attack
from samplecomp.solver.standing import settled, with_finding


@dataclass
class Plan:
    """An attack joins once the others have had `delay` microseconds, and then gets `share` of a turn.

    It is dropped when its `size` is decided. One without a size runs to its end.
    """

    name: str
    begin: Callable[[], Attack]
    size: int | None = None
    delay: float = 0.0
    share: float = 1.0
    attack: Attack | None = field(default=None, repr=False)


Planner = Callable[[Result, int], list[Plan]]
"""The plans for a size, which is the lower end or a little above it."""

_SIZES_AT_ONCE = 3
# The longer the favourites fail, the less they are favoured: by this clock time, shares are at their square roots.
_EVENING_OUT = 10_000_000


class Portfolio:
    def __init__(self, result: Result, general: list[Plan], planner: Planner) -> None:
        self.result, self._planner = result, planner
        self.refusal: TooLargeError | None = None
        self._clock, self._order = 0.0, count()
        self._queue: list[tuple[float, int, Plan]] = []
        self._planned: dict[int, int] = {}
        self._add(general)

    def _add(self, plans: list[Plan]) -> None:
        for plan in plans:
            heapq.heappush(self._queue, (self._clock + plan.delay, next(self._order), plan))

    def _replan(self) -> None:
        """Drop the attacks on decided sizes, and move each open size up to its new rank."""
        result = self.result
        assert result.lower is not None
        top = result.lower + _SIZES_AT_ONCE - 1
        if not result.kind.count_bits:
            top = min(top, result.concepts.n_points)
        if result.upper is not None:
            top = min(top, result.upper - 1)
        sizes = list(range(result.lower, (top if result.asked is None else min(top, result.asked)) + 1))
        running = {(plan.size, plan.name): plan.attack for _, _, plan in self._queue if plan.attack is not None}
        moved = [size for rank, size in enumerate(sizes) if self._planned.get(size) != rank]
        self._queue = [
            entry for entry in self._queue if entry[2].size is None or entry[2].size in set(sizes) - set(moved)
        ]
        heapq.heapify(self._queue)
        for size in moved:
            self._planned[size] = size - result.lower
            plans = self._planner(result, size)
            for plan in plans:
                if (attack := running.get((size, plan.name))) is not None:
                    plan.attack, plan.delay = attack, 0.0
            self._add(plans)

    def run(self) -> Iterator[float | Result]:
        """Yield each better result, and the cost of each slice, until the question is settled or no attack is left."""
        planned_for = None
        while not settled(self.result):
            if planned_for is not self.result:
                self._replan()
                planned_for = self.result
            if not self._queue:
                return
            checkpoint()
            self._clock, order, plan = heapq.heappop(self._queue)
            upper = "?" if self.result.upper is None else self.result.upper
            at_size = "" if plan.size is None else f" at size {plan.size}"
            progress(f"size {self.result.lower} to {upper}: {plan.name}{at_size}")
            try:
                plan.attack = plan.attack or plan.begin()
                step = next(plan.attack, None)
                if step is not None and not isinstance(step, int | float):
                    self.result = with_finding(self.result, step)
            except TooLargeError as error:
                self.refusal, step = error, None
            except MemoryError:  # One attack's appetite must not cost the bounds found so far.
                self.refusal, step = TooLargeError(f"{plan.name} ran out of memory"), None
            if step is not None:
                cost = step if isinstance(step, int | float) else 0.0
                share = max(plan.share, plan.share ** (1 / (1 + self._clock / _EVENING_OUT)))
                heapq.heappush(self._queue, (self._clock + cost / share, order, plan))
                yield cost if self.result is planned_for else self.result
