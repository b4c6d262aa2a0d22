import dataclasses
from fractions import Fraction

import pytest
from scheme_definitions import check, samples_of

from samplecomp import ConceptClass, InputError, Kind, compare, load, reduce, solve
from samplecomp.reductions.theorems import THEOREMS, binary_kind, inflate
from samplecomp.report.comparison import comparison_table, print_comparison, reduction_cells
from samplecomp.report.pictures.comparison import plot_comparison

MULTICLASS = ConceptClass.from_rows(["aa", "ab", "ba", "bb", "cc"])
REAL = ConceptClass.from_rows([[0, 0], [0, 1], [1, 0], [1, 1], [0.5, 0.5]])
ROBUST = load("robust(intervals:4, line:1)")
FOUR = ["any", "proper", "majority", "stable"]


@pytest.mark.parametrize(
    ("concepts", "goal", "theorems", "kinds"),
    [
        (MULTICLASS, {}, ["R3.2", "R3.5", "R3.5", "R3.7"], FOUR),
        (MULTICLASS, {"agnostic": True}, ["R3.13"] * 4, FOUR),
        (ConceptClass.from_rows(["a*", "bc", "cc"]), {}, ["R3.2", "R3.5", "R3.7"], ["any", "proper", "stable"]),
        (REAL, {"epsilon": "1/2"}, ["R4.2", "R4.4", "R4.4", "R4.5", "R4.7", "R4.8"], [*FOUR, "stable", "any"]),
        (REAL, {"epsilon": 1, "loss": 2, "agnostic": True}, ["R4.9"] * 2, ["any", "stable"]),
        (ROBUST, {}, ["R5.3", "R5.4"], ["any", "stable"]),
    ],
)
def test_each_row_agrees_with_a_solve_of_its_own_and_with_the_definitions(concepts, goal, theorems, kinds):
    report = reduce(concepts, **goal)
    assert [(row.theorem, row.binary_kind) for row in report.rows] == list(zip(theorems, kinds, strict=True))
    for row in report.rows:
        optimum = solve(inflate(concepts, row.theorem, **goal).binary, binary_kind(row.binary_kind)).upper
        assert (
            row.verified
            and row.binary_certified
            and row.binary_lower == row.binary_upper == row.bound_points == optimum
        )
        sent = check(row.scheme).values()
        assert row.derived_points == max(len(kept) for kept, _ in sent) <= row.bound_points
        assert row.derived_bits == max(len(bits) for _, bits in sent) <= row.bound_bits
    assert len(report.own_optima) == (0 if "loss" in goal else 3)
    for optimum in report.own_optima:
        assert optimum.certified
        assert optimum.lower == optimum.upper == solve(concepts, optimum.kind).upper


@pytest.mark.parametrize(
    ("concepts", "theorem", "goal", "bits_per_point"),
    [
        (MULTICLASS, "R3.2", {}, 2 + 1),
        (REAL, "R4.2", {"epsilon": "1/4"}, 3 + 1),
        (REAL, "R4.2", {"epsilon": "1/9", "loss": 2}, 2 + 1),
        (REAL, "R4.4", {"epsilon": "1/4"}, 2),
        (REAL, "R4.9", {"epsilon": "1/2", "loss": 2}, 3 + 2),
        (ROBUST, "R5.3", {}, 2 + 1),
    ],
)
def test_the_formulas(concepts, theorem, goal, bits_per_point):
    row = compare(concepts, theorem, **goal)
    assert row.dimension == 2 and row.bound_bits == bits_per_point * row.binary_upper > 0


def test_the_report_is_frozen_and_has_the_public_fields():
    report = reduce(REAL, "1/3", theorems=["r4.2"])
    document = report.to_json()
    assert report.direct.kind == Kind(epsilon=Fraction(1, 3))
    assert document["rows"][0].keys() >= {
        *("theorem", "dimension", "binary_kind", "binary_lower", "binary_upper", "verified"),
        *("derived_points", "derived_bits", "bound_points", "bound_bits"),
    }
    assert document["direct"].keys() >= {"lower", "upper"} <= document["direct_count_bits"].keys()
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.rows = ()


def test_without_time_every_row_still_has_a_scheme_and_an_interval():
    concepts = load("random:30,10,labels=3")
    report = reduce(concepts, time_limit=1e-6)
    assert len(report.rows) == 4
    sample = dict(enumerate(concepts.rows()[7]))
    for row in report.rows:
        assert row.binary_lower < row.binary_upper and not row.verified and row.derived_points is None
        assert not row.binary_certified and reduction_cells(row)["binary size"].endswith(", not certified")
        assert row.scheme.reconstruct(row.scheme.compress(sample)) == concepts.rows()[7]


def test_a_kind_that_the_theorem_does_not_take():
    with pytest.raises(InputError, match="proper or majority"):
        compare(MULTICLASS, "R3.5", "stable")


@pytest.mark.parametrize(("theorem", "bits"), [("R4.2", 5), ("R4.5", 2), ("R4.7", 2), ("R4.8", 2)])
def test_an_agnostic_regression_row_pays_for_the_labels_that_its_decoder_reads(theorem, bits):
    row = compare(REAL, theorem, epsilon="1/2", agnostic=True)
    messages = [row.scheme.compress(sample) for sample in samples_of(REAL)]
    assert row.bound_bits == row.binary_upper * bits
    assert 0 < row.derived_bits == max(len(message.bits) for message in messages) <= row.bound_bits
    assert row.derived_size == max(len(message.kept) + len(message.bits) for message in messages)


@pytest.mark.parametrize(
    ("goal", "kind"),
    [
        (
            {"epsilon": "1/4", "loss": 2, "max_sample": 2, "theorems": ["R4.2"]},
            Kind(epsilon="1/4", loss=2, max_sample=2),
        ),
        ({"epsilon": "1/2", "theorems": ["R4.9"]}, Kind(epsilon="1/2", agnostic=True)),
        ({"agnostic": True, "theorems": ["R3.7"]}, Kind(agnostic=True)),
    ],
)
def test_the_own_least_size_is_for_the_loss_that_was_asked_for(goal, kind, capsys):
    report = reduce(REAL, **goal)
    assert (report.direct.kind, report.direct.upper) == (kind, solve(REAL, kind).upper)
    print_comparison(report)
    assert f"Least size of the class itself, {kind}" in " ".join(capsys.readouterr().out.split())


def test_an_impossible_own_size_is_shown_as_such():
    report = reduce(ConceptClass.from_rows([[0], [0.25], [0.5], [0.75], [1]]), "1/256", 2, True, max_sample=4)
    assert (report.direct.lower, report.direct.upper) == (None, None)
    assert "impossible" in [row[4] for row in comparison_table(report).rows]
    assert any("impossible" in line.get_label() for line in plot_comparison(report).axes[0].lines)


def test_no_view_shows_the_least_size_for_another_loss(capsys):
    report = reduce(REAL, epsilon="1/4", loss=2, theorems=["R4.2"])
    document = report.to_json()
    assert document["direct"] is document["direct_count_bits"] is None
    print_comparison(report)
    assert "Least size" not in capsys.readouterr().out
    assert len(comparison_table(report).rows) == len(report.rows)
    assert not plot_comparison(report).axes[0].lines


@pytest.mark.parametrize("theorem", THEOREMS)
def test_the_operation_gives_the_class_of_each_theorem(theorem):
    spec, epsilon = {
        "3": ("random:6,3,labels=3", None),
        "4": ("random-real:6,3,grid=5", "1/3"),
        "5": ("robust(intervals:4, line:1)", None),
    }[theorem[1]]
    written = load(f"inflate({spec}, {theorem.lower()}{f', {epsilon}' if epsilon else ''})")
    binary = inflate(load(spec), theorem, epsilon=epsilon).binary
    assert (written.rows(), written.point_names, written.is_robust) == (binary.rows(), binary.point_names, False)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "the syntax is"),
        (", R9", "no reduction"),
        (", R4.2", "and an epsilon"),
        (", R3.2, 1/2", "no epsilon"),
        (", R5.3", "perturbation sets"),
        (", R4.2, half", "epsilon"),
        (", R4.2, 1/2, 1", "at most one epsilon"),
        (", R4.2, 1e-9", "the limit"),
    ],
)
def test_the_operation_refuses(arguments, words):
    with pytest.raises(InputError, match=words):
        load(f"inflate(cube:2{arguments})")
