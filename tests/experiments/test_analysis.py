from dataclasses import replace
from pathlib import Path

import pytest

from samplecomp.experiments.bench import Benchmark, Record
from samplecomp.experiments.bench.analysis import contradictions, speed_ups
from samplecomp.report.bench import bench_document, bench_tables, write_bench_reports
from samplecomp.report.bench_plots import cactus_plot, size_plot


def record(name, method, status="optimal", seconds=1.0, **fields):
    fixed = {"key": "", "class_digest": name, "setting": "binary", "points": 5, "seed": 0, "memory_mb": 0}
    usual = {"kind": "labelled", "time_limit": 60} | ({"lower": 2, "upper": 2} if status == "optimal" else {})
    return Record(name=name, method=method, status=status, seconds=seconds, **fixed, **usual | fields)


def benchmark(*records, baseline=("old",)):
    return Benchmark("title", list(baseline), Path(), list(records))


RACE = benchmark(
    *(record("quick", "old", seconds=0.9), record("quick", "new", seconds=0.0001)),
    *(record("slow", "old", seconds=8), record("slow", "new", seconds=0.5)),
    *(record("capped", "old", "timeout", 60.4), record("capped", "new", seconds=0.6)),
    *(record("lost", "old", seconds=6), record("lost", "new", "crash", 0.01)),
    *(record("crashed", "old", "memory", 9), record("crashed", "new", seconds=0.001)),
    *(record("gave up", "old", "bounded", 2), record("gave up", "new", seconds=0.001)),
    *(record("slow", "old", seconds=4, kind="unlabelled"), record("slow", "new", seconds=2, kind="unlabelled")),
)


def test_speed_ups_charge_time_outs_and_failures():
    labelled, unlabelled, both = speed_ups(RACE)
    assert (labelled.group, labelled.instances, labelled.capped) == ("binary, labelled", 3, 1)
    assert labelled.unsolved == ["lost"]
    assert labelled.geometric_mean == pytest.approx((16 * 100 * 0.1) ** (1 / 3))
    assert unlabelled.geometric_mean == pytest.approx(2)
    assert (both.group, both.geometric_mean) == ("all", pytest.approx(320**0.25))


def test_the_fastest_baseline_counts():
    records = [record("a", "old", seconds=8), record("a", "older", seconds=4), record("a", "new", seconds=2)]
    assert [found.least for found in speed_ups(benchmark(*records, baseline=["old", "older"]))] == [2]


@pytest.mark.parametrize(
    ("status", "fields", "contradicts"),
    [
        ("optimal", {"lower": 3, "upper": 3}, True),
        ("bounded", {"lower": 0, "upper": 1}, True),
        ("impossible", {}, True),
        ("wrong", {}, True),
        ("bounded", {"lower": 1, "upper": 4}, False),
        ("timeout", {}, False),
        ("optimal", {"lower": 3, "upper": 3, "kind": "unlabelled"}, False),
    ],
)
def test_contradictions(status, fields, contradicts):
    assert len(contradictions(benchmark(record("a", "old"), record("a", "new", status, **fields)))) == contradicts


SIZES = benchmark(
    record("a", "new", certified=True, vc=3, note="open elsewhere"),
    record("b", "new", "bounded", lower=1, upper=4, certified=True, vc=3),
    record("b", "old"),
    record("c", "new", "bounded", lower=2, upper=3, certified=True, vc=4),
    record("d", "new", "impossible", certified=True, vc=1),
    record("e", "new", "timeout", 60),
    record("f", "new", "bounded", lower=2, certified=True),
)


def test_the_table_of_sizes_marks_what_is_not_certified():
    rows = bench_tables(SIZES)["sizes"].rows
    assert [row[4] for row in rows] == ["2", "2 (uncertified)", "2 to 3", "impossible", "?", "at least 2"]
    assert rows[0][5] == "open elsewhere"


def test_plots_show_only_what_was_solved():
    old, new = cactus_plot(RACE).axes[0].lines
    assert (list(old.get_ydata()), new.get_label()) == ([0.9, 4, 6, 8], "new: 6 of 7, 6 uncertified")
    axes = size_plot(SIZES).axes[0]
    assert axes.collections[0].get_offsets().tolist() == [[3, 2]]
    assert axes.lines[1].get_xydata().tolist() == [[4, 2], [4, 3]]


def test_every_output_names_an_uncertified_optimum(tmp_path):
    both = replace(benchmark(record("a", "new", certified=True, vc=2), record("b", "old", vc=3)), folder=tmp_path)
    write_bench_reports(both)
    assert [found["verdict"] for found in bench_document(both)["records"]] == ["optimal", "optimal (uncertified)"]
    for name in ("records.csv", "report.md", "report.tex"):
        assert (tmp_path / name).read_text().count("uncertified") == 1
    (ring,) = (line for line in size_plot(both).axes[0].lines if line.get_label() == "uncertified")
    assert ring.get_xydata().tolist() == [[3, 2]]


@pytest.mark.parametrize("baseline", [record("a", "old", seconds=30), record("a", "old", "timeout", 60)])
def test_failing_under_a_short_limit_is_no_speed_up(baseline):
    (found,) = speed_ups(benchmark(baseline, record("a", "new", "timeout", 2, time_limit=2)))
    assert found.geometric_mean == 1
