"""Fewer messages for a table with triggers. Each trigger's range of samples moves as one, so none is ever listed."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from samplecomp.core.table import TableScheme, Triggers
from samplecomp.runtime.bits import Array
from samplecomp.solver.rules.search import MenuSearch
from samplecomp.solver.rules.tables import example_numbers
from samplecomp.solver.scheduler import Cost


class RangeSearch(MenuSearch):
    def take_up(self, triggers: Triggers) -> None:
        examples = self.menu.examples
        sets = example_numbers(examples, triggers.points, triggers.labels)
        self._triggers, self._ranges, self.samples = triggers, examples.ranges(sets), examples.as_digits(sets)

    def _large_sets(self) -> Array:
        return self._ranges

    def _unserved(self) -> Generator[Cost, None, Array]:
        yield from ()
        return self.samples[:0]

    def table(self) -> TableScheme:
        items, messages = self.menu.uses(self.samples)
        covers = self.in_use[messages] & ~(self._ranges[items] & ~self.right[messages]).any(axis=1)
        message_of = np.full(len(self.samples), len(self.in_use))
        np.minimum.at(message_of, items[covers], messages[covers])
        sent = np.isin(np.arange(len(self.in_use)), message_of)
        triggers = self._triggers._replace(rows=(np.cumsum(sent) - 1)[message_of])
        return replace(self.menu.table(self.predictors(), sent), triggers=triggers)
