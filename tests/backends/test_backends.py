"""Every back end against a truth table, and the proof checker against false proofs."""

import random
from itertools import combinations, product

import numpy as np
import pytest

from samplecomp import OutOfTime
from samplecomp.backends.choice import get_backend
from samplecomp.backends.formula import Formula
from samplecomp.backends.sat import find_proof, solver_names
from samplecomp.checking.drat import proof_fault
from samplecomp.runtime.limits import within


def random_formula(rng):
    """A formula over variables 2 to 7, whose rows may repeat or negate a literal, and its models."""
    formula = Formula()
    variables = formula.new_variables(6).tolist()
    literals = [*variables, *(-v for v in variables)]
    clauses = [rng.choices(literals, k=rng.randint(1, 3)) for _ in range(rng.randint(0, 8))]
    limits = [(rng.choices(literals, k=rng.randint(1, 8)), rng.randint(0, 4)) for _ in range(2)]
    for clause in clauses:
        formula.add_clauses(np.array([clause]))
    for row, bound in limits:
        formula.add_at_most(np.array([row]), bound)
    models = [
        true
        for true in map(set, product(*((v, -v) for v in variables)))
        if all(true & set(clause) for clause in clauses)
        and all(sum(literal in true for literal in row) <= bound for row, bound in limits)
    ]
    return formula, models, rng.choices(literals, k=4)


@pytest.mark.parametrize("name", ["sat", "cpsat", "mip"])
def test_least_models_agree_with_a_truth_table(name):
    rng, verdicts = random.Random(0), set()
    for _ in range(60):
        formula, models, costly = random_formula(rng)
        found = get_backend(name).solve(formula, costly)
        verdicts.add(found is None)
        assert (found is None) == (not models)
        if models:
            assert {v if v in found else -v for v in range(2, 8)} in models
            assert sum(v in found for v in costly) == min(sum(v in model for v in costly) for model in models)
    assert verdicts == {True, False}


def pigeonhole(pigeons, holes):
    formula = Formula()
    sits = formula.new_variables(pigeons, holes)
    formula.add_clauses(sits)
    for pair in combinations(range(pigeons), 2):
        formula.add_clauses(-sits[list(pair)].T)
    return formula


@pytest.mark.parametrize("name", solver_names())
def test_every_bundled_solver_finds_a_model(name):
    formula = pigeonhole(3, 3)
    model = get_backend(name).solve(formula)
    assert all(model.intersection(clause) for clause in formula.clauses())


@pytest.mark.parametrize("name", ["sat", "kissat404"])
def test_a_time_out_is_not_a_verdict(name):
    with pytest.raises(OutOfTime), within(0.3):
        get_backend(name).solve(pigeonhole(40, 39))


@pytest.mark.parametrize("holes", [1, 4, 7], ids=["at loading", "short", "long"])
def test_a_proof_holds_for_its_formula_and_for_no_satisfiable_one(holes):
    clauses = list(pigeonhole(holes + 1, holes).clauses())
    proof = find_proof(clauses)
    assert proof_fault(clauses, proof) is None
    for dropped in (1, len(clauses) - 1):
        satisfiable = clauses[:dropped] + clauses[dropped + 1 :]
        assert find_proof(satisfiable) is None
        assert proof_fault(satisfiable, proof) is not None


@pytest.mark.parametrize("padding", [0, 1000], ids=["short", "long"])
def test_no_random_proof_refutes_a_satisfiable_formula(padding):
    rng, literals = random.Random(0), [1, 2, 3, 4, -1, -2, -3, -4]
    for _ in range(500):
        true = {rng.choice([v, -v]) for v in (1, 2, 3)}
        clauses = [c for _ in range(8) if true & set(c := rng.choices(literals, k=rng.randint(1, 3)))]
        steps = [["d"] * (rng.random() < 0.3) + rng.choices(literals, k=rng.randint(1, 2)) for _ in range(3)]
        steps.insert(rng.randrange(3), ["d", *rng.choice([*clauses, [1]])])
        proof = "9 -9 0\n" * padding + "".join(" ".join(map(str, step)) + " 0\n" for step in steps) + "0\n"
        assert proof_fault(clauses, proof) is not None, (clauses, steps)
