"""Each exported format, read by a solver's own parser."""

import re
import subprocess
import sys

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver
from small_cases import Case, cube, rows_of

from samplecomp import InputError, Kind, Message, VerificationError
from samplecomp.encodings import Encoding, read_model, write_encoding

CASES = [
    Case(cube(3), Kind()),
    Case(rows_of("000 101 110"), Kind(labelled=False, proper=True)),
    Case(rows_of("001 010 111"), Kind(labelled=False, majority=2)),
    Case(rows_of("000 011 101 110"), Kind(stable=True)),
    Case([("a b", "é"), ("a b", "line\nbreak"), ("*", "a b"), ("é", "é")], Kind(count_bits=True, ordered=True)),
    Case(rows_of("00 12 31 23"), Kind(epsilon="1/2")),
    Case(rows_of("000 011 110 111"), Kind(labelled=False, bits=1), [[0, 1], [1], [2]]),
]

# In a process of its own, because OR-Tools brings another copy of SCIP.
SCIP = """
import sys, pyscipopt
for path in sys.argv[1:]:
    model = pyscipopt.Model()
    model.hideOutput()
    model.readProblem(path)
    model.optimize()
    assert model.getStatus() in ("optimal", "infeasible")
    if model.getNSols():
        model.writeBestSol(path + ".out")
"""


def by_python_sat(paths):
    for path in paths:
        formula = CNF(from_file=str(path))
        assert f"p cnf {formula.nv} {len(formula.clauses)}\n" in path.read_text()
        with Solver(bootstrap_with=formula.clauses) as solver:
            if solver.solve():
                answer(path).write_text(f"s SATISFIABLE\nv {' '.join(map(str, solver.get_model()))} 0\n")


def by_or_tools(paths):
    from ortools.linear_solver.python import model_builder

    for path in paths:
        model, solver = model_builder.Model(), model_builder.Solver("scip")
        assert model.import_from_mps_file(str(path))
        if (status := solver.solve(model)) == model_builder.SolveStatus.OPTIMAL:
            answer(path).write_text("".join(f"{v.name} {solver.value(v)}\n" for v in model.get_variables()))
        else:
            assert status == model_builder.SolveStatus.INFEASIBLE


def by_scip(paths):
    subprocess.run([sys.executable, "-c", SCIP, *paths], check=True)


def answer(path):
    return path.with_name(path.name + ".out")


@pytest.mark.parametrize(
    ("suffix", "solver"),
    [("cnf", by_python_sat), ("mps", by_or_tools), ("opb", by_scip), ("lp", by_scip), ("mps", by_scip)],
)
def test_an_outside_solver_agrees_on_both_sides_of_the_optimum(suffix, solver, tmp_path):
    files = {}
    for number, case in enumerate(CASES):
        for size in (case.least - 1, case.least):
            path, encoding = tmp_path / f"{number}-{size}.{suffix}", Encoding(case.concepts, case.kind, size)
            spare = encoding.new_variable("in a clause that always holds")
            encoding.add_clause([spare, -spare])
            write_encoding(encoding, path)
            files[path] = case, size
    solver(list(files))
    for path, (case, size) in files.items():
        assert answer(path).exists() == (size == case.least), (case, size)
        if size == case.least:
            assert case.fault(Encoding(case.concepts, case.kind, size).decode(read_model(answer(path))), size) is None


def test_dimacs_names_its_variables(tmp_path):
    encoding = Encoding(CASES[0].concepts, Kind(), 1)
    write_encoding(encoding, tmp_path / "cube.cnf")
    text, message = (tmp_path / "cube.cnf").read_text(), encoding.messages[2]
    assert message.kept == ((0, 1),)
    assert f"c var {encoding.predicts(message, 2, 1)}: {{0:1}} predicts 1 at 2\n" in text
    assert f"c var {encoding.uses({0: 1, 1: 0}, message)}: {{0:1,1:0}} uses {{0:1}}\n" in text


@pytest.mark.parametrize(
    "text",
    [
        "c 7 conflicts\ns SATISFIABLE\nv 1 -2\nv 3 -4 0\n",
        "c 7 conflicts\r\ns SATISFIABLE\r\nv 1 -2\r\nv 3 -4 0\r\n",
        "SAT\n1 -2 3 -4 0\n",
        "s SATISFIABLE\nv x1 -x2 x3 -x4\n",
        "objective value: 0\nx1     1 \t(obj:0)\nx3     0.9999999 \t(obj:0)\n",
        "# Objective value = 0\nx1 1\nx2 -0\nx3 1e+00\nx4 1e-09\n",
        "Optimal - objective value 0.00000000\n      0 x1   1   0\n      1 x2   0   0\n      2 x3   1   0\n",
        "Status:     INTEGER OPTIMAL\n   1 x1    *    1    0    1 \n   2 x2  *  0  0  1 \n   3 x3  *  1  0  1",
        "c Status:     INTEGER OPTIMAL\ns mip 2 3 o 0\ni 1 1\ni 2 1\nj 1 1\nj 2 0\nj 3 1\ne o f\n",
        "Model status\nOptimal\n\nFeasible\nObjective 0\n# Columns 3\nx1 1\nx2 0\nx3 1\n# Rows 1\nr2 1\n",
        "Model status\nOptimal\n\nFeasible\nObjective 0\n# Columns -2\nx1 1 0\nx3 1 2\n",
        "Columns\n  0   0   1   1   Integer   x1\n  1   0   1   -0   Integer   x2\n  2   0   1   1   Integer   x3\n",
        "c 0 unsatisfiable cores\ns SATISFIABLE\nv 1 -2 3 0\n",
    ],
)
def test_the_ways_that_solvers_write_a_model(text, tmp_path):
    (tmp_path / "model").write_bytes(text.encode())
    assert set(read_model(tmp_path / "model")) - {0} == {1, 3}


@pytest.mark.parametrize(
    "text",
    [
        "s UNSATISFIABLE\n",
        "UNSAT\n",
        "Infeasible - objective value 0.00000000\n      0 x1   1   0\n      1 x2   0.5   0\n",
        "Integer infeasible - objective value 0.00000000\n      0 x1   1   0\n",
        "Status:     INTEGER EMPTY\n     1 x1    *    0    0    1 \n",
        "c Status:     INTEGER EMPTY\ns mip 2 1 n 0\nj 1 0\n",
        "Model status\nInfeasible\n\n# Primal solution values\nNone\n",
        "Columns\n  0   0   1      Integer   x1\n\nModel status: Infeasible\n",
        "solution status: infeasible\nno solution available\n",
    ],
)
def test_an_outside_refutation_is_reported_as_not_certified(text, tmp_path):
    (tmp_path / "model").write_text(text)
    with pytest.raises(InputError, match="none exists, which is not a certified bound"):
        read_model(tmp_path / "model")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\0",
        "c 0 unsatisfiable cores\ns UNKNOWN\n",
        "Stopped on time (no integer solution - continuous used) - objective value 0\n      0 x1   1   0\n",
        "Status:     INTEGER UNDEFINED\n     1 x1    *    0    0    1 \n        SOLUTION IS INFEASIBLE\n",
    ],
)
def test_a_solver_that_gave_up_has_refuted_nothing(text, tmp_path):
    (tmp_path / "model").write_text(text)
    with pytest.raises(InputError, match=r"holds no model$"):
        read_model(tmp_path / "model")


@pytest.mark.parametrize("suffix", ["lp", "mps"])
def test_variables_first_appear_in_their_own_order(suffix, tmp_path):
    """GLPK's plain solutions name a variable only by that position. In LP files it also demands an objective."""
    encoding = Encoding(CASES[0].concepts, Kind(), 1)
    encoding.new_variable("in no constraint")
    encoding.add_clause([encoding.new_variable("last")])
    write_encoding(encoding, tmp_path / f"cube.{suffix}")
    text = (tmp_path / f"cube.{suffix}").read_text()
    before_the_end = text.partition("Subject To" if suffix == "lp" else "RHS")[0]
    first_seen = dict.fromkeys(map(int, re.findall(r"\bx(\d+)", before_the_end)))
    assert list(first_seen) == list(range(1, encoding.formula.n_variables + 1))
    assert max(map(len, text.splitlines())) <= 255


@pytest.mark.parametrize(
    "forbid",
    [
        lambda encoding, literal: encoding.add_clause([-literal]),
        lambda encoding, literal: encoding.add_at_most([literal], 0),
        lambda encoding, literal: encoding.add_at_least([-literal], 1),
    ],
)
def test_a_model_from_before_a_constraint_is_rejected(forbid):
    encoding = Encoding(CASES[0].concepts, Kind(), 2)
    with Solver(bootstrap_with=encoding.formula.clauses()) as solver:
        assert solver.solve()
        model = solver.get_model()
    empty = Message(kept=())
    predicted = encoding.decode(model).reconstruct(empty)[0]
    forbid(encoding, encoding.predicts(empty, 0, predicted))
    with pytest.raises(VerificationError, match="breaks a constraint"):
        encoding.decode(model)
    assert encoding.solve().reconstruct(empty)[0] != predicted
