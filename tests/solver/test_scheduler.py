"""The scheduler and the portfolio, with made-up attacks."""

from collections import Counter
from itertools import islice, repeat
from types import SimpleNamespace

import pytest

from samplecomp import Kind, Result, TooLargeError, VerificationError, load, solve
from samplecomp.solver.attack import Found
from samplecomp.solver.portfolio import Plan, Portfolio
from samplecomp.solver.scheduler import Cost, Scheduler


def turns(scheduler, count, costs):
    for _ in range(count):
        yield (name := scheduler.current)
        scheduler.charge(Cost(costs[name]))


def test_work_is_shared_out_by_cost_and_not_by_turn():
    scheduler, costs = Scheduler(), {"long slices": 30, "short slices": 10, "a third": 10}
    for name in costs:
        scheduler.join(name, delay=0, share=1 / 3 if name == "a third" else 1)
    taken = Counter(turns(scheduler, 500, costs))
    assert [taken[name] * costs[name] for name in costs] == pytest.approx([3000, 3000, 1000], rel=0.02)


def test_a_latecomer_waits_for_its_delay_and_is_not_paid_back():
    scheduler = Scheduler()
    scheduler.join("a", delay=0, share=1)
    scheduler.join("b", delay=35, share=1)
    assert "".join(turns(scheduler, 10, {"a": 10, "b": 10})) == "aaaabababa"


def test_small_shares_grow_in_a_long_run():
    scheduler, costs = Scheduler(), {"favourite": 10_000, "outsider": 10_000}
    scheduler.join("favourite", delay=0, share=1)
    scheduler.join("outsider", delay=0, share=0.01)
    early, _, late = (Counter(turns(scheduler, count, costs))["outsider"] for count in (100, 10_000, 100))
    assert early <= 2 and late >= 30


def test_decided_sizes_are_dropped_and_open_ones_go_on_where_they_were():
    cube = load("cube:5")
    done = solve(cube, Kind(labelled=False))
    begun = Counter()

    def attack(size):
        begun[size] += 1
        yield Cost(1_000)
        if size == 2:
            yield done.evidence
        yield from repeat(Cost(1_000))

    def planner(result, size, rank):
        return [Plan("made up", lambda: attack(size), size)]

    portfolio = Portfolio(Result(cube, done.kind), [], planner, largest_size=5)
    list(islice(portfolio.run(), 50))
    assert portfolio.result.lower == 5
    assert begun == {0: 1, 1: 1, 2: 1, 5: 1}


def test_the_search_also_works_down_from_the_upper_end():
    singletons = load("singletons:9")
    kind = Kind(proper=True, stable=True)
    planned = {}

    def planner(result, size, rank):
        planned[size] = rank
        return []

    loose = SimpleNamespace(size=8)
    list(Portfolio(Result(singletons, kind, loose), [], planner, largest_size=6).run())
    assert planned == {0: 0, 1: 1, 2: 2, 6: 1}


def test_a_refusal_retires_one_attack_and_a_false_finding_stops_the_run():
    cube = load("cube:2")
    scheme = solve(cube).scheme

    def greedy():
        raise TooLargeError("too large")

    general = [Plan("greedy", greedy), Plan("honest", lambda: iter([Found(scheme, "honest")]))]
    portfolio = Portfolio(Result(cube, Kind()), general, lambda *_: [], largest_size=2)
    assert [step.upper for step in portfolio.run()] == [1]
    assert portfolio.refusal is not None
    with pytest.raises(VerificationError):
        list(Portfolio(Result(cube, Kind(labelled=False)), general, lambda *_: [], largest_size=2).run())
