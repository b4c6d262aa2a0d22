"""`complete`: a scheme that obeys a rule given in part, or samples that forbid one."""

from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from samplecomp.checking.bounds import verify_evidence
from samplecomp.checking.results import with_scheme
from samplecomp.classes.building import whole
from samplecomp.core.concept_class import ConceptClass, Sample
from samplecomp.core.kind import Kind
from samplecomp.core.labels import Label
from samplecomp.core.methods import COMPLETED
from samplecomp.core.question import Question
from samplecomp.core.result import Result
from samplecomp.core.scheme import Message, Scheme
from samplecomp.core.table import TableScheme
from samplecomp.encodings.diagram import Diagram
from samplecomp.encodings.problem import Problem
from samplecomp.runtime import limits
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError, OutOfTime, TooLargeError
from samplecomp.solver.counting import counting_bound
from samplecomp.solver.matching import first_bounds
from samplecomp.solver.rules.exact import RuleSat
from samplecomp.solver.rules.needs import needs_of, without_unsent_rows
from samplecomp.solver.rules.proving import prove_forbidden
from samplecomp.solver.rules.rule import Allow, Predicts, Rule
from samplecomp.solver.rules.search import MenuSearch, finish
from samplecomp.solver.rules.stable import by_exact_cover
from samplecomp.solver.scheduler import Cost, Scheduler
from samplecomp.solver.workspace import Workspace

_MOST_EAGER_CLAUSES = 30_000
_MOST_FORCING_CLAUSES = 2_000_000
_SAT_DELAY, _SAT_SHARE = 50_000, 0.5

Search = Generator[Cost, None, TableScheme | RuleSat]
"""It ends with a table, or with a solver that has refuted its samples."""
Attempt = Generator[Cost, None, TableScheme | RuleSat | None]


@dataclass(frozen=True, repr=False)
class Completion:
    """What became of a rule. `result` holds the scheme if there is one, and never a lower bound.

    `samples` cannot all be served under the rule. That `rests_on` a checked count, a checked DRAT proof, or only the
    SAT solver's word. `forced` maps each message that every completion sends to the values that they all give it, by
    column. It is None unless it was asked for and found in time.
    """

    result: Result
    size: int
    samples: tuple[Sample, ...] = ()
    forced: dict[Message, dict[int, Label]] | None = None
    rests_on: Literal["count", "proof", "solver"] | None = None

    @property
    def scheme(self) -> Scheme | None:
        return self.result.scheme

    @property
    def status(self) -> Literal["completed", "forbidden", "undecided"]:
        return "completed" if self.scheme is not None else "forbidden" if self.samples else "undecided"

    def __repr__(self) -> str:
        return f"<Completion for {self.result.concepts.name}, {self.result.kind}, size {self.size}: {self.status}>"


def complete(
    concepts: ConceptClass,
    kind: Kind = Kind(),
    *,
    size: int,
    predicts: Predicts | None = None,
    allow: Allow | None = None,
    never_keep: Collection[Any] = (),
    never_send: Collection[Any] = (),
    forced: bool = False,
    time_limit: float | None = limits.DEFAULT_TIME_LIMIT,
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
) -> Completion:
    """Look for a scheme of at most this size that obeys a rule.

    `predicts` gives some messages' entries, as a mapping or as a function of the message. A message is sent only if
    `allow(message)` holds, it is not in `never_send`, and it keeps no example with a label in `never_keep`.

    >>> square = ConceptClass.from_rows(["00", "01", "10", "11"])
    >>> complete(square, size=1, predicts={(): "00"}).status, complete(square, size=1, never_keep=[0]).status
    ('completed', 'forbidden')
    """
    Question(concepts, kind)
    if kind.weighs_errors:
        raise InputError("a rule cannot be completed under a loss, nor in agnostic regression; Encoding takes those")
    size = whole(size, "the size")
    for name, given in (("never_keep", never_keep), ("never_send", never_send)):
        if isinstance(given, str | Message) or not isinstance(given, Collection):
            raise InputError(f"{name} must be a list, not {given!r:.60}")
    answer = Completion(Result(concepts, kind, seed=seed), size)
    with limits.within(time_limit), limits.reporting(progress), suppress(OutOfTime):
        work = Workspace(Problem(concepts, kind), seed)
        rule = Rule(work.examples, size, predicts, allow, never_keep, never_send)
        for better in _answers(answer, work, rule, forced):
            answer = better
    return answer


def _answers(answer: Completion, work: Workspace, rule: Rule, forced: bool) -> Iterator[Completion]:
    """Ever better ones, so that the time limit loses little."""
    n_clauses = _count_clauses(work, rule)
    if forced and n_clauses > _MOST_FORCING_CLAUSES:
        raise TooLargeError(f"{work.problem.concepts.name} has too many samples to find the forced entries")
    is_tiny = n_clauses <= _MOST_EAGER_CLAUSES
    if not is_tiny and (clash := _outnumbering_samples(work, rule.size)):  # Counting is too hard for SAT.
        yield replace(answer, samples=clash, rests_on="count")
        return
    found = finish(_by_length(work, rule) if is_tiny else _search(work, rule))
    if isinstance(found, RuleSat):
        limits.progress("the rule fails: looking for few samples that show it")
        for samples in found.ever_fewer_forbidding():
            yield (answer := replace(answer, samples=_spelled(work.problem, samples), rests_on="solver"))
        with suppress(TooLargeError):
            prove_forbidden(rule, samples)
            yield replace(answer, rests_on="proof")
        return
    limits.progress("checking the scheme on every sample")
    yield (answer := replace(answer, result=with_scheme(answer.result, found, COMPLETED)))
    if not (sent := needs_of(work.examples, found).sent).all():
        lean = without_unsent_rows(found, sent)
        yield (answer := replace(answer, result=with_scheme(answer.result, lean, COMPLETED)))
    if forced:
        limits.progress("finding the forced entries")
        sat = finish(_with_samples_up_to(work, rule, work.problem.longest))
        yield replace(answer, forced={rule.messages[message]: values for message, values in sat.forced()})


def _outnumbering_samples(work: Workspace, size: int) -> tuple[Sample, ...]:
    """Samples that exclude each other and have too few messages under any rule, if a quick count finds some."""
    if (bound := counting_bound(work, size) or next(first_bounds(work, size), None)) is None:
        return ()
    verify_evidence(work.problem.concepts, work.problem.kind, bound)
    rows = work.problem.concepts.rows()
    return tuple(tuple((x, rows[c][x]) for x in bound.clash.points) for c in bound.clash.concepts)


def _count_clauses(work: Workspace, rule: Rule) -> float:
    """Of the encoding with every sample."""
    if work.diagram is None or work.n_samples > _MOST_FORCING_CLAUSES // 10:
        return np.inf
    return rule.menu.messages.clause_count(work.diagram.samples(np.arange(work.n_samples)))


def _spelled(problem: Problem, samples: Array) -> tuple[Sample, ...]:
    labels, rows = problem.concepts.labels, problem.labels_of(samples).tolist()
    return tuple(sorted((tuple((x, labels[y]) for x, y in enumerate(row) if y >= 0) for row in rows), key=len))


def _with_samples_up_to(work: Workspace, rule: Rule, length: int) -> Generator[Cost, None, RuleSat]:
    problem, sat = work.problem, RuleSat(rule, work.seed)
    if (diagram := Diagram.of(problem.maximal, problem.radix, length)) is None:
        raise TooLargeError(f"{problem.concepts.name} has too many samples to complete a stable rule")
    yield from sat.demand(diagram.samples(), diagram if problem.kind.stable else None)
    return sat


def _by_length(work: Workspace, rule: Rule) -> Search:
    """SAT on all samples. A stable search tries the short ones first, which often refute."""
    longest = work.problem.longest
    for length in [*range(rule.size + 1, min(longest, rule.size + 4) * work.problem.kind.stable), longest]:
        sat = yield from _with_samples_up_to(work, rule, length)
        if not (yield from sat.decide()):
            return sat
    return sat.table()


def _search(work: Workspace, rule: Rule) -> Search:
    menu, problem = rule.menu, work.problem
    if not menu.offered[: menu.messages.first[1]].any():
        sat = yield from _with_samples_up_to(work, rule, 0)  # The empty sample has no message.
        yield from sat.decide()
        return sat
    if problem.kind.stable:
        return (yield from _in_turns(by_exact_cover(work, rule), _by_length(work, rule)))
    rows = problem.origins[menu.messages.witness[menu.messages.set_of]]
    if problem.restricted:
        picks = np.where(menu.suits[np.arange(len(rows)), rows], rows, menu.suits.argmax(axis=1))
        right = menu.palette_right[picks]
    else:
        picks, right = rows, work.examples.right_on(problem.rows[rows]) & menu.permitted | rule.sure
    local = MenuSearch(menu, right, picks, menu.offered, work.rng("complete"))
    return (yield from _in_turns(_by_local_search(rule, local), _by_growing_sat(work, rule, local)))


def _in_turns(local: Attempt, sat: Search) -> Search:
    """If one gives up or grows too large, the other goes on alone."""
    scheduler: Scheduler[Attempt] = Scheduler()
    scheduler.join(local, 0, 1)
    scheduler.join(sat, _SAT_DELAY, _SAT_SHARE)
    refusal = TooLargeError("the rule is too large to decide")
    while scheduler:
        limits.progress("local search" if scheduler.current is local else "SAT")
        try:
            scheduler.charge(cost := next(scheduler.current))
            yield cost
        except StopIteration as stop:
            if isinstance(stop.value, TableScheme | RuleSat):
                return stop.value
            scheduler.retire_current()
        except TooLargeError as error:
            refusal = error
            scheduler.retire_current()
    raise refusal


def _by_local_search(rule: Rule, local: MenuSearch) -> Search:
    yield from local.cover(len(rule.messages) + 1)
    return rule.imposed_on(local.table(), np.flatnonzero(local.sent()))


def _by_growing_sat(work: Workspace, rule: Rule, local: MenuSearch) -> Search:
    """It takes the samples that the local search finds hardest, and the shortest that its own model leaves out."""
    problem, rng = work.problem, work.rng("rule sat")
    # Paying in advance keeps a large encoding waiting until the local search has had as long.
    yield Cost(len(rule.messages) * problem.n_points * (1 + len(rule.menu.palette)))
    sat, samples = RuleSat(rule, work.seed), np.full((1, problem.n_points), -1, np.int32)
    while len(samples):
        wanted = 30 + len(sat.samples) // 10
        yield from sat.demand(np.concatenate([samples[:wanted], local.hardest(wanted)]))
        if not (yield from sat.decide()):
            return sat
        samples = yield from sat.unserved(10 * wanted, rng)
        samples = samples[np.argsort((samples >= 0).sum(axis=1), kind="stable")]
    return sat.table()
