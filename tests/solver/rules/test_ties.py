from samplecomp import explain, load, solve
from samplecomp.report.upper_end import RULES
from samplecomp.schemes.constructions.catalogue import CONSTRUCTIONS
from samplecomp.solver import strategy
from samplecomp.solver.rules import ties


def test_a_construction_wins_a_tie():
    result = solve(load("intervals:12"))
    assert (result.method, len(result.scheme), result.status, result.verified) == ("maximum", 79, "optimal", True)
    assert RULES["maximum"][0] in explain(result, upper=True)


def test_it_also_wins_where_the_search_has_to_raise_the_lower_end(monkeypatch):
    monkeypatch.setattr(strategy, "with_rule_of_size", lambda result, size: result)
    assert solve(load("intervals:12")).method == "maximum"


def test_a_starting_scheme_is_kept():
    concepts = load("intervals:8")
    start = solve(concepts, start=CONSTRUCTIONS["peeling"].build(concepts))
    assert start.method == "the starting scheme"


def test_nothing_is_built_where_no_construction_can_tie(monkeypatch):
    monkeypatch.setattr(ties, "starting_schemes", None)
    assert [solve(load(spec)).upper for spec in ("halfplanes:9", "cube:5", "ugm:2,3")] == [2, 2, 2]


def test_every_rule_in_words_belongs_to_a_construction():
    assert set(RULES) <= set(CONSTRUCTIONS)
