"""The clauses of a scheme under a rule."""

from samplecomp.encodings.constraints import Constraints, Uses
from samplecomp.encodings.diagram import Diagram
from samplecomp.runtime.bits import Array
from samplecomp.solver.rules.rule import Rule


class RuleFormula:
    """A free predictor is encoded without its fixed entries. They only bar its message from the samples they fail."""

    def __init__(self, rule: Rule) -> None:
        self._menu, self.constraints = rule.menu, Constraints(rule.problem, rule.menu.messages)
        self.formula, self.sendable = self.constraints.formula, rule.menu.offered
        if (picks := self.constraints.picks) is not None:
            self.sendable = self.sendable & (self._menu.suits & (picks != 0)).any(axis=1)
            self.formula.add_clauses(-picks[self.sendable[:, None] & ~self._menu.suits & (picks != 0), None])

    def serve(self, samples: Array, stable_within: Diagram | None) -> tuple[Array, Uses]:
        """For each sample a literal that demands it, and the messages that it may use."""
        demands = self.formula.new_variables(len(samples))
        uses = self.constraints.serve(samples, demands)
        sets = self._menu.examples.as_sets(samples)[1][uses.sample]
        barred = ~(self._menu.allows(sets, uses.message) & self.sendable[uses.message])
        self.formula.add_clauses(-uses.literal[barred, None])
        if stable_within is not None:
            self.constraints.stabilise(stable_within, samples, uses)
        return demands, uses
