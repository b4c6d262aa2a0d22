import random
from dataclasses import replace

import numpy as np
import pytest
from rule_oracle import RuledQuestion
from small_cases import SETTINGS, random_case

from samplecomp import (
    InputError,
    Interrupted,
    Kind,
    OutOfTime,
    Result,
    VerificationError,
    load,
    needed_entries,
    orbits,
    simplify,
    solve,
    verify,
    verify_scheme,
)
from samplecomp.schemes.constructions.catalogue import CONSTRUCTIONS
from samplecomp.solver.rules.shrinking import Shrinker
from samplecomp.solver.rules.tables import count_predictors

COUNTS = {"messages": len, "predictors": count_predictors}


def solved_cases(setting, count, **options):
    rng = random.Random(f"simplify {setting} {count}")
    for _ in range(count):
        case = random_case(rng, setting, **options)
        case.kind = replace(case.kind, **rng.choice([{}] * 5 + [{"max_sample": 2}, {"repeats": True}]))
        if (result := solve(case.concepts, case.kind)).scheme is not None:
            yield case, result


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("count", [2, pytest.param(40, marks=pytest.mark.slow)])
def test_any_kind_stays_a_scheme_and_gets_no_worse(setting, count):
    for case, result in solved_cases(setting, count):
        for fewest, counted in COUNTS.items():
            simple = simplify(result, fewest=fewest)
            assert case.fault(simple.scheme) is None, case
            assert (simple.kind, simple.upper, simple.evidence) == (result.kind, result.upper, result.evidence)
            assert counted(simple.scheme) <= counted(result.scheme), case


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("count", [2, pytest.param(30, marks=pytest.mark.slow)])
def test_a_tiny_class_gets_the_fewest_messages_that_there_are(setting, count):
    for case, result in solved_cases(setting, count, points=2):
        fewer = len(simplify(result).scheme) - 1
        assert not RuledQuestion(case, result.upper).completes(most_messages=fewer), case


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_needed_entries_are_those_that_the_samples_of_a_row_depend_on(setting):
    for case, result in solved_cases(setting, 10):
        table = result.scheme
        row_of = {table.message(row): row for row in range(len(table))}
        expected = np.zeros(table.predicts.shape, bool)
        for sample in case.oracle.samples:
            expected[row_of[table.compress(sample)], [z for x, _ in sample for z in case.oracle.perturbations[x]]] = 1
        lists_longer_samples = case.kind.stable and case.kind.max_sample
        needed = needed_entries(result)
        assert (needed >= expected if lists_longer_samples else needed == expected).all(), case


@pytest.mark.parametrize(("spec", "kind"), [("random:30,20", Kind(stable=True)), ("thresholds:34", Kind(max_sample=1))])
def test_unneeded_entries_of_a_wide_table_can_all_change(spec, kind):
    table = solve(load(spec), kind, size=6).scheme
    needed = needed_entries(table)
    assert not needed.all()
    assert verify_scheme(replace(table, predicts=np.where(needed, table.predicts, 1 - table.predicts)))


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("count", [2, pytest.param(30, marks=pytest.mark.slow)])
def test_each_generator_maps_the_table_to_itself(setting, count):
    for case, result in solved_cases(setting, count):
        table = simplify(result).scheme
        found = orbits(table)
        assert sorted(row for orbit in found.rows for row in orbit) == list(range(len(table)))
        for points, labels in found.generators:
            for message, predictor, _ in table.rows():
                kept = [
                    (points[i[0]], labels[i[0]].get(i[1], i[1])) if case.kind.labelled else points[i]
                    for i in message.kept
                ]
                image = table.reconstruct(message._replace(kept=kept))
                assert [image[z] for z in points] == [labels[x].get(y, y) for x, y in enumerate(predictor)], case


def test_the_two_by_three_model_gets_one_message_per_concept():
    result = solve(load("ugm:2,3"))
    assert len(verify(simplify(result)).scheme) == result.concepts.n_concepts == 45


@pytest.mark.slow
@pytest.mark.parametrize("proper", [False, True])
def test_twelve_halfplanes_shrink_by_half(proper):
    assert len(simplify(solve(load("halfplanes:12"), Kind(proper=proper))).scheme) <= 140


@pytest.mark.slow
def test_a_stable_scheme_shrinks():
    result = solve(load("halfplanes:8"), Kind(stable=True))
    assert len(verify(simplify(result)).scheme) < 0.8 * len(result.scheme)


@pytest.mark.slow
def test_a_table_with_triggers_shrinks_and_keeps_them(monkeypatch):
    concepts = load("halfplanes:17")
    result = solve(concepts, start=CONSTRUCTIONS["peeling"].build(concepts), size=3)

    def stop_before_the_search_on_samples(*_):
        raise OutOfTime

    monkeypatch.setattr(Shrinker, "_search_from", stop_before_the_search_on_samples)
    simple = verify(simplify(result)).scheme
    assert simple.triggers is not None and len(simple) < len(result.scheme)


def test_among_equals_the_more_symmetric_wins_and_a_seed_fixes_it():
    result = solve(load("cube:3"))
    first, second = simplify(result, seed=3), simplify(result, seed=3)
    assert len(first.scheme) == 8 > len(orbits(first).rows)
    assert list(first.scheme.rows()) == list(second.scheme.rows())


@pytest.mark.parametrize("fewest", COUNTS)
@pytest.mark.parametrize("fields", [{"loss": 1, "max_sample": 2}, {"agnostic": True}])
def test_a_kind_that_weighs_errors_is_simplified(fields, fewest):
    result = solve(load("thresholds:3"), Kind(epsilon="1/4", **fields))
    simple = verify(simplify(result, fewest=fewest))
    assert COUNTS[fewest](simple.scheme) <= COUNTS[fewest](result.scheme)
    table, needed = simple.scheme, needed_entries(simple)
    assert verify_scheme(replace(table, predicts=np.where(needed, table.predicts, 0)))


def test_a_closed_form_becomes_a_table():
    scheme = CONSTRUCTIONS["piecewise"].build(load("intervals:6"))
    simple = simplify(Result(scheme.concepts, scheme.kind, scheme))
    assert simple.verified and len(simple.scheme) == scheme.concepts.n_concepts


def test_the_time_limit_and_ctrl_c_leave_a_scheme(monkeypatch):
    result = solve(load("warmuth"))
    assert simplify(result, time_limit=1e-9).scheme is result.scheme

    def press_ctrl_c(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Shrinker, "symmetric", press_ctrl_c)
    with pytest.raises(Interrupted) as stop:
        simplify(result)
    assert len(verify(stop.value.result).scheme) < len(result.scheme)


def test_bad_input_is_refused():
    result = solve(load("cube:2"))
    with pytest.raises(InputError, match="messages or predictors"):
        simplify(result, fewest="bits")
    with pytest.raises(InputError, match="holds none"):
        simplify(replace(result, scheme=None))
    with pytest.raises(VerificationError):
        simplify(replace(result, scheme=replace(result.scheme, predicts=result.scheme.predicts * 0)))
