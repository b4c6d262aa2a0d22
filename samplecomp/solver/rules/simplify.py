"""`simplify`: a scheme of the same size and kind that is easier to read."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from samplecomp.backends.sat import Sat
from samplecomp.checking.given import given_scheme
from samplecomp.checking.results import with_scheme
from samplecomp.core.methods import SIMPLIFIED
from samplecomp.core.result import Interrupted, Result
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import MOST_SAVED_ROWS, TableScheme
from samplecomp.encodings.encoding import Encoding
from samplecomp.encodings.problem import Problem
from samplecomp.runtime import limits
from samplecomp.runtime.errors import InputError, OutOfTime, TooLargeError
from samplecomp.schemes.certifying import certify
from samplecomp.schemes.constructions.catalogue import CONSTRUCTIONS
from samplecomp.schemes.constructions.starting import starting_schemes
from samplecomp.solver.cdcl import search
from samplecomp.solver.rules.menu import Menu
from samplecomp.solver.rules.needs import needs_of, without_unsent_rows
from samplecomp.solver.rules.orbits import orbits
from samplecomp.solver.rules.search import finish
from samplecomp.solver.rules.sharing import with_shared_predictors
from samplecomp.solver.rules.shrinking import Shrinker, palette_for
from samplecomp.solver.rules.tables import count_predictors, predictors_in_digits, table_in
from samplecomp.solver.rules.thinning import thinner_covers
from samplecomp.solver.workspace import Workspace

Fewest = Literal["messages", "predictors"]

_CONFLICTS = 20_000
_MOST_ENCODED_PAIRS = 150_000
"""Of a sample and a message, for a stable scheme. Other kinds have a better search, so SAT gets only tiny classes."""
_MOST_TINY_PAIRS = 20_000
_MOST_COUNTED_PAIRS = 300_000
"""Of a predictor and a message."""


def simplify(
    result: Result | Scheme,
    *,
    fewest: Fewest = "messages",
    time_limit: float | None = limits.DEFAULT_TIME_LIMIT,
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
) -> Result:
    """`result` with a verified scheme of the same kind and no larger size, with as few messages as are found.

    With `fewest="predictors"`, the distinct predictors count first. Among equals it takes the most symmetric. It stops
    when it no longer gains, or at the time limit. Ctrl-C raises `Interrupted`, which carries the best so far.
    A scheme without a result goes through `certify` first.

    >>> from samplecomp import load, solve
    >>> len(simplify(solve(load("cube:3"))).scheme)
    8
    """
    scheme = given_scheme(result, "simplify")
    if fewest not in ("messages", "predictors"):
        raise InputError(f"fewest must be messages or predictors, not {fewest!s:.60}")
    with limits.within(time_limit), limits.reporting(progress):
        return _simplified(result if isinstance(result, Result) else certify(scheme), fewest, seed)


def _simplified(result: Result, fewest: Fewest, seed: int) -> Result:
    began, run = time.perf_counter(), _Simplifier(result, fewest, seed)

    def best() -> Result:
        return replace(run.result, seconds=result.seconds + time.perf_counter() - began)

    try:
        with suppress(OutOfTime):
            run.improve()
    except KeyboardInterrupt:
        raise Interrupted(best()) from None
    return best()


def fewest_possible(result: Result) -> int:
    """A count of predictors, and so of messages, that every scheme reaches: one per concept, if each is a sample."""
    concepts, kind = result.concepts, result.kind
    exact = not (concepts.is_partial or concepts.is_robust or kind.tolerance or kind.weighs_errors)
    return concepts.n_concepts if exact and kind.longest_sample(concepts.n_points) == concepts.n_points else 1


class _Simplifier:
    """`result` is always checked, and no worse than before."""

    def __init__(self, result: Result, fewest: Fewest, seed: int) -> None:
        self.result, self._fewest, self._seed = result, fewest, seed
        self._n_orbits: int | None = None

    @cached_property
    def _work(self) -> Workspace:
        return Workspace(Problem(self.result.concepts, self.result.kind), self._seed)

    def improve(self) -> None:
        limits.progress("checking the scheme on every sample")
        self._table = table_in(self.result, "simplify")
        self.result = with_scheme(self.result, self._table, self.result.method)
        self._size, self._floor, given = self._table.size, fewest_possible(self.result), self._table
        kind = self.result.kind
        try:
            if kind.weighs_errors:
                self._take(self._by_sat(_MOST_ENCODED_PAIRS))
                return
            self._take_constructions()
            self._tidy(self._table)
            if kind.stable:
                self._search_stably()
            else:
                self._search_locally()
        except TooLargeError as error:
            if self._table is given and self._count(given) > self._floor:
                raise TooLargeError(f"this scheme is too large to simplify: {error}") from None

    def _count(self, table: TableScheme) -> int:
        return len(table) if self._fewest == "messages" else count_predictors(table)

    def _offer(self, table: TableScheme, method: str = SIMPLIFIED) -> None:
        """Take the table if it has less of what counts, then fewer rows, then fewer orbits, then fewer predictors."""
        new, old = ((self._count(each), len(each)) for each in (table, self._table))
        n_orbits = None
        if new == old:
            n_orbits, self._n_orbits = _count_orbits(table), self._n_orbits or _count_orbits(self._table)
            new, old = (n_orbits, count_predictors(table)), (self._n_orbits, count_predictors(self._table))
        if new < old:
            self.result = with_scheme(self.result, table, method)
            self._table, self._n_orbits = table, n_orbits
        limits.progress(f"{len(self._table):,} messages, {count_predictors(self._table):,} predictors")

    def _take(self, tables: Iterator[TableScheme]) -> None:
        for table in tables:
            self._offer(table)

    def _take_constructions(self) -> None:
        concepts, kind = self.result.concepts, self.result.kind
        most_rows = min(4 * len(self._table), MOST_SAVED_ROWS)
        for name in CONSTRUCTIONS:
            for _, scheme in starting_schemes(concepts, kind, lambda: self._size + 1, most_rows=most_rows, only=[name]):
                if isinstance(scheme, TableScheme):
                    self._offer(scheme, name)

    def _tidy(self, table: TableScheme) -> None:
        """Drop the rows that no sample sends, and let the others share predictors."""
        examples = self._work.examples
        sent, needed = needs_of(examples, table)
        if not sent.all():
            self._offer(table := without_unsent_rows(table, sent))
        if self._fewest == "predictors" and self._count(table) > self._floor:
            self._offer(with_shared_predictors(examples, table, needed[sent], palette_for(self._work, table)))

    def _search_stably(self) -> None:
        if self._count(self._table) > self._floor:
            for table in thinner_covers(self._work, self._size, self._floor):
                self._offer(table)
                self._tidy(table)
        with suppress(TooLargeError):
            self._take(self._by_sat(_MOST_ENCODED_PAIRS))

    def _search_locally(self) -> None:
        work = self._work
        menu = Menu.whole(work.examples, work.problem.slots(self._size), palette_for(work, self._table))
        shrinker = Shrinker(work, menu, self._floor)
        if self._fewest == "predictors":
            self._take(shrinker.fewer_predictors(self._table))
            self._tidy(self._table)
            with suppress(TooLargeError):
                self._take(self._by_sat(_MOST_TINY_PAIRS))
            shrinker.menu = menu.with_palette(np.unique(predictors_in_digits(work.problem, self._table), axis=0))
        self._take(shrinker.fewer_messages(self._table))
        self._take(shrinker.symmetric(lambda: len(self._table)))

    def _by_sat(self, most_pairs: int) -> Iterator[TableScheme]:
        """Ever lower counts on the whole encoding, while each takes few conflicts."""
        concepts, kind = self.result.concepts, self.result.kind
        if self._count(self._table) <= self._floor:
            return
        if not kind.weighs_errors:
            n_messages = self._work.most_messages(self._size)
            if self._work.diagram is None or self._work.n_samples * n_messages > most_pairs:
                raise TooLargeError(f"{concepts.name} has too many samples to count in SAT")
            if self._fewest == "predictors" and self._work.problem.n_predictors * n_messages > _MOST_COUNTED_PAIRS:
                raise TooLargeError(f"{concepts.name} has too many predictors to count among")
        encoding = Encoding(concepts, kind, self._size)
        counted = np.array([encoding.message_count() if self._fewest == "messages" else encoding.predictor_count()])
        while (most := self._count(self._table) - 1) >= self._floor:
            limits.require_memory(counted.size * most * 400, "counting in the SAT solver")
            formula = encoding.formula.copy()
            formula.add_at_most(counted, most)
            sat = Sat(formula.clauses(), seed=self._seed % 2**30)
            if not finish(search(sat, _CONFLICTS)):
                return
            yield encoding.decode(sat.model())
            if self._count(self._table) > most:
                return


def _count_orbits(table: TableScheme) -> int:
    try:
        return len(orbits(table).rows)
    except InputError:
        return len(table)
