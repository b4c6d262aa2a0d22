"""How several workers share out the attacks.

The attacks that find schemes are random, so every worker runs them with its own seed. Those that refute would repeat
each other, so each has a home with one worker, and gets the work there that the others would have given it.
"""

from dataclasses import dataclass

from samplecomp.solver.attack import Steps
from samplecomp.solver.scheduler import charged

_SLOWDOWN_AWAY_FROM_HOME = 20


@dataclass
class Seat:
    """Worker `number` of so many. Until it is `in_company`, it works as if it were alone."""

    number: int
    workers: int
    in_company: bool = False

    def sharing(self, steps: Steps, refuter: int, n_refuters: int) -> Steps:
        """The steps of one of the refuting attacks, charged by whether its home is here."""
        homes = min(self.workers, n_refuters)
        factor = 1 / homes if refuter % homes == self.number % homes else _SLOWDOWN_AWAY_FROM_HOME
        return charged(steps, lambda cost: cost * factor if self.in_company else cost)
