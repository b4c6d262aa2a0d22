"""The verifier of schemes agrees with the oracle's checker, on sound tables and on damaged ones."""

import copy
import random
from collections import Counter

import pytest
from small_cases import SETTINGS, Case, random_cases, rows_of

from samplecomp import Kind, Result, VerificationError, solve, verify
from samplecomp.checking import by_concept, coverage
from samplecomp.core.labels import label_to_json
from samplecomp.core.schema import to_document
from samplecomp.storage.document import from_document


def damaged(case, table, rng):
    """The table after one small edit, which may leave it valid."""
    table, n = copy.deepcopy(table), case.concepts.n_points
    row, other, x = rng.choice(table), rng.choice(table), rng.randrange(n)
    label = label_to_json(rng.choice(case.concepts.labels))
    edits = ["predict"] * 4 + ["star", "copy", "drop", "repeat", "keep", "forget", "reverse", "bits"]
    match rng.choice(edits + ["unserve", "move", "share", "shrink", "grow"] * 2 * case.kind.stable):
        case "predict":
            row["predicts"][x] = rng.choice([label, "1/2", "-1/4"]) if case.kind.tolerance else label
        case "star":
            row["predicts"][x] = "*"
        case "copy":
            row["predicts"] = other["predicts"]
        case "drop":
            table.remove(row)
        case "repeat":
            table.append(row | {"predicts": other["predicts"]})
        case "keep":
            row["kept"].append([x, label] if case.kind.labelled else x)
        case "forget":
            row["kept"] = row["kept"][1:]
        case "reverse":
            row["kept"].reverse()
        case "bits":
            row["bits"] = rng.choice(["", "0", "1", "10", "2"])
        case "unserve":
            row["serves"].pop()
        case "move":
            other["serves"].insert(0, row["serves"].pop())
        case "share":
            other["serves"].append(rng.choice(row["serves"]))
        case "shrink":
            row["serves"][0] = row["serves"][0][1:]
        case "grow":
            row["serves"][0] = [pair for pair in row["serves"][0] if pair[0] != x] + [[x, label]]
    return table


def accepted(case, table):
    size = max((len(row["kept"]) + case.kind.count_bits * len(row["bits"]) for row in table), default=0)
    document = to_document(Result(case.concepts, case.kind))
    document |= {"scheme": {"table": table}, "upper": size, "status": "bounded" if size else "optimal"}
    try:
        verify(from_document(document))
    except VerificationError:
        return False
    return True


def compare(cases, edits):
    rng, verdicts = random.Random(0), Counter()
    for case in cases:
        if (scheme := solve(case.concepts, case.kind).scheme) is None:
            continue
        sound = case.table(scheme)
        assert accepted(case, sound)
        for table in (damaged(case, sound, rng) for _ in range(edits)):
            fault = case.oracle.fault(table, size=99)
            assert accepted(case, table) == (fault is None), (case, table, fault)
            verdicts[fault is None] += 1
    assert min(verdicts[True], verdicts[False]) > verdicts.total() / 20


@pytest.mark.parametrize("route", ["one table", "by concept", "by cases"])
@pytest.mark.parametrize("setting", SETTINGS)
def test_damaged_schemes(setting, route, monkeypatch):
    if route != "one table":
        monkeypatch.setattr(coverage, "_MOST_CELLS", 0)
    if route == "by cases":
        monkeypatch.setattr(by_concept, "_MOST_MARKED_POINTS", -1)
    stable = random_cases(setting, 2, route, fields={"stable": True})
    compare([*random_cases(setting, 8, route), *stable], edits=15)


@pytest.mark.parametrize("kind", [Kind(), Kind(stable=True), Kind(labelled=False, proper=True, bits=3)], ids=str)
def test_damaged_schemes_on_many_points_with_few_samples(kind):
    rng = random.Random(1)
    domains = [rng.sample([0, 1, 2, 21, 22, 23], 4) for _ in range(7)]
    compare([Case([tuple(rng.randint(0, 1) if x in on else "*" for x in range(24)) for on in domains], kind)], edits=60)


@pytest.mark.parametrize("n", [21, 70])
@pytest.mark.parametrize("stable", [False, True])
def test_wide_thresholds_need_every_row_and_every_prediction(n, stable):
    """Keep the last 1. Only the row of the 1 at x serves the sample of that threshold on all points."""
    rows = [[1] * ones + [0] * (n - ones) for ones in range(n + 1)]
    case, rng = Case(rows, Kind(stable=stable)), random.Random(n)
    table = [{"kept": [[ones - 1, 1]] * (ones > 0), "bits": "", "predicts": row} for ones, row in enumerate(rows)]
    if stable:
        table = [row | {"serves": [list(map(list, enumerate(row["predicts"])))]} for row in table]
    assert accepted(case, table)
    for number, x in [(n, n - 1), (0, n - 1), *((rng.randrange(n), rng.randrange(n)) for _ in range(3))]:
        assert not accepted(case, table[:number] + table[number + 1 :])
        wrong = copy.deepcopy(table)
        wrong[number]["predicts"][x] ^= 1
        assert not accepted(case, wrong)
    spare = table[1] | {"kept": [[0, 1], [1, 0]]}
    assert accepted(case, [*table, spare]) == (not stable)


@pytest.mark.parametrize(
    ("predicts", "voters", "valid"),
    [([0, 0, 0], 1, False), ([0, 0, 0], 2, True), ([1, 1, 0], 2, False), ([1, 1, 0], 9, False), ([1, 1, 1], 9, False)],
)
def test_votes_break_ties_towards_the_first_label(predicts, voters, valid):
    case = Case(rows_of("100 010 001"), Kind(majority=voters, bits=2))
    predictors = [*map(list, case.rows), predicts]
    assert accepted(case, [{"kept": [], "bits": f"{i:02b}", "predicts": h} for i, h in enumerate(predictors)]) == valid


@pytest.mark.parametrize(("value", "valid"), [("1/5", True), ("0.2", True), ("0.20000000000000000001", False)])
def test_the_tolerance_is_exact(value, valid):
    assert accepted(Case([[0.1], [0.3]], Kind(epsilon=0.1)), [{"kept": [], "bits": "", "predicts": [value]}]) == valid
