"""The local search for an exact cover, among the stable schemes that a rule allows. Failing proves nothing."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from samplecomp.core.table import TableScheme
from samplecomp.encodings.decoding import to_values
from samplecomp.runtime.bitsets import unpack_words
from samplecomp.solver.rules.menu import Menu
from samplecomp.solver.rules.needs import needs_of
from samplecomp.solver.rules.rule import Rule
from samplecomp.solver.rules.thinning import FOR_EVER, whole_core
from samplecomp.solver.scheduler import Cost
from samplecomp.solver.stable.cover import CoverSearch
from samplecomp.solver.stable.table import stable_table
from samplecomp.solver.workspace import Workspace


def by_exact_cover(work: Workspace, rule: Rule) -> Generator[Cost, None, TableScheme | None]:
    """None if some row of the cover has no listed predictor with its fixed entries."""
    menu, core = rule.menu, (yield from whole_core(work))
    search = _RuledCover(core, rule.size, work.rng("ruled cover").getrandbits(32))
    search.restrict_to(menu)
    yield from search.point_by_point()
    table = stable_table(core, search.uses())
    sent = np.array([rule.number(table.message(row)) for row in range(len(table))])
    if len(menu.palette):
        needed = needs_of(work.examples, table).examples
        fits = menu.suits[sent] & [~(words & ~menu.palette_right).any(axis=1) for words in needed]
        if not fits.any(axis=1).all():
            return None
        table = replace(table, predicts=to_values(work.problem, menu.palette[fits.argmax(axis=1)])[1])
    return rule.imposed_on(table, sent)


class _RuledCover(CoverSearch):
    def restrict_to(self, menu: Menu) -> None:
        cover, examples, messages = self._cover, menu.examples, menu.messages
        tokens = np.append(examples.points * messages.width + np.minimum(examples.digits, messages.width - 1), -1)
        kept_sets = messages.find(tokens[cover.members[: len(cover.messages)]])
        numbers = np.empty(len(cover.kept), np.int64)
        for (first, end), own_first in zip(cover.messages.tolist(), messages.first[kept_sets].tolist(), strict=True):
            numbers[first:end] = own_first + np.arange(end - first)
        cover.moved_at[~menu.offered[numbers]] = FOR_EVER
        self._cover = cover._replace(barred=~unpack_words(menu.permitted[numbers], len(examples)))
