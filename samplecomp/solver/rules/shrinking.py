"""Local searches from a table that is not stable to tables with fewer messages, fewer predictors or more symmetry.

Each yields the tables that it finds, and gives up after a counted amount of work without one.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, product

import numpy as np

from samplecomp.classes.symmetry.graph import Attachment
from samplecomp.core.concept_class import distinct_rows
from samplecomp.core.table import TableScheme
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import TooLargeError
from samplecomp.runtime.limits import checkpoint, require_memory
from samplecomp.solver.group import Group
from samplecomp.solver.rules.menu import Menu
from samplecomp.solver.rules.mirror import Mirror, fixed_predictor
from samplecomp.solver.rules.ranges import RangeSearch
from samplecomp.solver.rules.search import MenuSearch, finish
from samplecomp.solver.rules.tables import message_numbers, predictors_in_digits
from samplecomp.solver.symmetry import automorphisms, random_subgroups
from samplecomp.solver.workspace import Workspace

_LEAST_PATIENCE, _MOST_PATIENCE = 10_000, 3_000_000
"""In microseconds. Between them it grows with the square of the number of messages."""
_PATIENCE_PER_PAIR = 50
_HASTE = 8
"""A bold step, or one of many alike, gets this much less patience."""
_MOST_GROUPS, _DRAWS = 14, 12
_MOST_FAILURES = 16
_LARGEST_ORDERS = 3, 64


class Shrinker:
    """The searches share a pool of samples. No scheme has fewer than `floor` messages."""

    def __init__(self, work: Workspace, menu: Menu, floor: int) -> None:
        self._work, self._floor, self._rng = work, floor, work.rng("simplify")
        self.menu, self._samples = menu, work.problem.maximal[:0]
        self._patience = np.clip(_PATIENCE_PER_PAIR * len(menu.messages) ** 2, _LEAST_PATIENCE, _MOST_PATIENCE)

    def fewer_messages(self, table: TableScheme) -> Iterator[TableScheme]:
        """Where any predictor will do, the concepts alone get a try first: lean schemes use little else."""
        menu = self.menu
        if table.triggers is not None and len(table) > self._floor:
            ranges = RangeSearch(menu, *self._start_from(menu, table), self._rng)
            ranges.take_up(table.triggers)
            for smaller in self._descend(ranges, len(table), self._patience / _HASTE):
                yield (table := smaller)
        stages = [(menu, self._patience)]
        if not len(menu.palette) and self._floor > 1:
            with suppress(TooLargeError):
                stages.insert(0, (menu.with_palette(menu.problem.rows), self._patience / 2))
        for stage, patience in stages:
            if len(table) > self._floor:
                search = self._search_from(stage, table)
                for smaller in self._descend(search, len(table), patience):
                    yield (table := smaller)
                self._samples = search.samples

    def fewer_predictors(self, table: TableScheme) -> Iterator[TableScheme]:
        """Do without some of the predictors, the rarest first, and never without the last one for a concept."""
        problem, step, failures = self._work.problem, 1, 0
        tried: set[bytes] = set()
        while failures < _MOST_FAILURES:
            palette, counts = np.unique(predictors_in_digits(problem, table), axis=0, return_counts=True)
            rarest_first = np.argsort(counts, kind="stable")
            spare = [p for p in self._spare(palette, rarest_first) if bytes(palette[p]) not in tried]
            if not spare:
                return
            step = min(step, len(spare)) if tried or failures else len(spare)
            menu = self.menu.with_palette(np.delete(palette, spare[:step], axis=0))
            search = self._search_from(menu, table)
            found = finish(search.cover(len(menu.messages), self._patience / _HASTE))
            self._samples = search.samples
            if found:
                yield (table := search.table())
                step, failures = 2 * step, min(failures, 1)
            else:
                tried |= {bytes(palette[spare[0]])} if step == 1 else set()
                step, failures = max(1, step // 4), failures + 1

    def _spare(self, palette: Array, order: Array) -> list[int]:
        """Rows of the palette, in this order, that can all go while each sample still has a predictor."""
        examples, problem = self.menu.examples, self._work.problem
        samples = problem.maximal if problem.longest == problem.n_points else self._samples
        sets, wrong = examples.as_sets(samples)[1], ~examples.right_on(palette)
        require_memory(len(palette) * len(sets), "pairing the predictors with the concepts")
        serves = np.empty((len(palette), len(sets)), bool)
        for row, words in zip(serves, wrong, strict=True):
            checkpoint()
            row[:] = ~(sets & words).any(axis=1)
        left = serves.sum(axis=0)
        spare: list[int] = []
        for p in order.tolist():
            if (left > serves[p]).all() and len(spare) + 1 < len(palette):
                left -= serves[p]
                spare.append(p)
        return spare

    def symmetric(self, best_count: Callable[[], int]) -> Iterator[TableScheme]:
        """Tables that a group leaves unchanged, with no more messages than the best so far."""
        if self._work.problem.kind.ordered:  # A group would move the kept examples and not their order.
            return
        groups = self._groups()
        for group in groups[:: -(-len(groups) // _MOST_GROUPS) or 1]:
            if not (mirror := Mirror.of(self.menu, group)).menu.offered[0]:
                continue
            search = MenuSearch(mirror.menu, *mirror.start(), mirror.menu.offered, self._rng, mirror)
            if finish(search.cover(best_count(), self._patience / _HASTE)):
                yield (table := search.table())
                yield from self._descend(search, len(table), self._patience / _HASTE)

    def _groups(self) -> list[Group]:
        """Subgroups of different kinds that fix some predictor, as the empty message asks. The largest come first."""
        problem, found = self._work.problem, {}
        if not self._work.automorphisms:
            return []
        # Few subgroups of a large group fix a predictor, so some are drawn from those that fix a concept.
        concept = problem.rows[self._rng.randrange(len(problem.rows))]
        cells = np.flatnonzero(concept[:, None] == np.arange(problem.radix))
        marker = Attachment(np.column_stack([np.full_like(cells, problem.choices.size), cells]), [0])
        sources = filter(None, [self._work.automorphisms, automorphisms(problem, marker)])
        for generators, order in product(sources, _LARGEST_ORDERS):
            for group in islice(random_subgroups(problem, generators, self._rng, 1, order), _DRAWS):
                if (fixed_predictor(problem, group.cells) >= 0).all():
                    found[group.fingerprint()] = group
        return sorted(found.values(), key=len, reverse=True)

    def _descend(self, search: MenuSearch, count: int, patience: float) -> Iterator[TableScheme]:
        step = max(1, (count - self._floor) // 4)
        while count > self._floor:
            step = min(step, count - self._floor)
            if finish(search.cover(count - step, patience if step == 1 else patience / _HASTE)):
                yield (table := search.table())
                count = len(table)
            elif not (step := step // 2):
                return

    def _search_from(self, menu: Menu, table: TableScheme) -> MenuSearch:
        search = MenuSearch(menu, *self._start_from(menu, table), self._rng)
        search.add(self._samples)
        return search

    def _start_from(self, menu: Menu, table: TableScheme) -> tuple[Array, Array, Array]:
        """The first state of a search. The rows whose predictor is not in the palette start out of use."""
        problem, messages = menu.problem, menu.messages
        predictors = problem.rows[problem.origins[messages.witness[messages.set_of]]]
        numbers = message_numbers(problem, messages, table)
        predictors[numbers[numbers >= 0]] = predictors_in_digits(problem, table)[numbers >= 0]
        in_use, picks = np.isin(np.arange(len(messages)), numbers), np.zeros(len(messages), int)
        if len(menu.palette):
            number = {bytes(row): p for p, row in enumerate(menu.palette.astype(np.int32))}
            picks = np.array([number.get(bytes(row), -1) for row in predictors])
            in_use, predictors = in_use & (picks >= 0), menu.palette[picks]
        return menu.examples.right_on(predictors), picks, in_use


def palette_for(work: Workspace, table: TableScheme) -> Array:
    """The predictors that the kind allows, as far as they can be listed, with the table's. No rows if any will do."""
    if not work.problem.restricted:
        return work.problem.rows[:0]
    return distinct_rows(np.concatenate([work.examples.admissible, predictors_in_digits(work.problem, table)]))
