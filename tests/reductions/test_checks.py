import re
from pathlib import Path

import pytest

from samplecomp import InputError, Message
from samplecomp.cli.main import run
from samplecomp.reductions import agnostic, codes, inflation
from samplecomp.reductions.checks import appendices, pools, reductions
from samplecomp.reductions.checks.run import check
from samplecomp.reductions.checks.statement import Expected, Finding, Statement
from samplecomp.schemes.constructions.mistake_driven import MistakeDriven

pytestmark = pytest.mark.slow

STATEMENTS = (*reductions.STATEMENTS, *appendices.STATEMENTS)
AS_PRINTED = {
    "R3.2": "{(a=0, 0)} and {(a=0, 0), (a=1, 1)}",
    "R3.12": "with 3 pieces",
    "R4.2": "get the same code",
    "R4.9": "l_1 loss 3/4, not 1/2",
    "R5.3": "needs size 1",
    "RA.3": "100 and 110 both keep {(0, 1), (2, 0)}",
    "RA.5": "is wrong at node",
    "RB.1": "{00, 11, 12} and the sample {(0, 1)} it keeps point 1",
    "RB.3": "{000, 001, 010} point 0",
    "RC.1": "n = 2 gives 0.170",
    "RD.7": "outdegree 2",
}


@pytest.fixture(autouse=True)
def fewer_classes(monkeypatch):
    monkeypatch.setattr(pools, "_RANDOM_PER_DEPTH", 3)
    everything = pools.multiclass
    monkeypatch.setattr(pools, "multiclass", lambda depth, seed: list(everything(depth, seed))[::-4])


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.id)
def test_each_statement_comes_out_as_expected(statement):
    (outcome,) = check(statement.id, seed=1).outcomes
    assert outcome.passed, outcome.summary
    assert (statement.expected is Expected.FAILS_AS_PRINTED) == (statement.id in AS_PRINTED)
    assert AS_PRINTED.get(statement.id, "") in (outcome.finding.counterexample or "")


def forgetful(encode):
    return lambda self, sample: Message(encode(self, sample).kept[:-1])


@pytest.mark.parametrize(
    ("theorem", "owner", "name", "broken"),
    [
        *[
            (theorem, MistakeDriven, "encode", forgetful)
            for theorem in ("R3.2", "R3.5", "R3.7", "R4.5", "R5.4", "RA.2")
        ],
        ("R3.2", codes.Positions, "write", lambda write: lambda self, example, at: write(self, example, at[:1])),
        ("R4.2", codes, "lg", lambda lg: lambda count: lg(count) + 1),
        ("R4.4", inflation.BoundaryOnly, "block", lambda block: lambda self, x, y: block(self, x, y)[:1]),
        ("R5.4", inflation.ByPerturbation, "block", lambda block: lambda self, x, y: [(x, y)]),
        ("R3.13", agnostic, "best_part", lambda best: lambda of, sample: best(of, set(sample))),
        ("R4.9", agnostic, "least_loss", lambda best: lambda of, sample, goal: 0),
    ],
)
def test_a_broken_binary_scheme_or_reduction_fails_the_check(theorem, owner, name, broken, monkeypatch, capsys):
    monkeypatch.setattr(owner, name, broken(getattr(owner, name)))
    assert run(["check", theorem]) == 1
    assert "FAILED: on the class" in capsys.readouterr().out


def test_a_missing_counterexample_is_a_failure():
    assert not Statement("R0", "", Expected.FAILS_AS_PRINTED, lambda depth, seed: Finding(1)).run().passed


def test_the_bound_on_the_graph_dimension():
    published = [0, 2, 6, 10, 14, 18, 22, 27, 31, 35, 39, 44, 48, 52, 57]
    assert list(map(appendices.most_graph_dimension, range(15))) == published


def test_choosing_statements():
    assert [outcome.statement.id for outcome in check(["ra.4", "RB.2", "G3.4"]).outcomes] == ["RA.4", "RB.3", "G3.4"]
    assert check("R4.1", depth=2).outcomes[0].finding.checked > check("R4.1").outcomes[0].finding.checked
    with pytest.raises(InputError, match="there is no check"):
        check("R3.3")


def test_the_docs_name_every_check():
    page = (Path(__file__).parents[2] / "docs" / "theorems.md").read_text()
    assert set(re.findall(r"`(R[0-9A-D]\.\d+)`", page)) == {statement.id for statement in STATEMENTS}
