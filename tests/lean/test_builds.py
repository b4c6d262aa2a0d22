"""Real exports, built by Lean. `.ci/lean` installs it."""

import os
import random
import re
import shutil
import subprocess
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from attacks import accepts, first_finding
from forged import on_kept_examples, proved, with_every_aid
from small_cases import Case, random_case, rows_of

from samplecomp import ConceptClass, Kind, Result, construct, export_lean, load, open_result, solve
from samplecomp.core.evidence import Weights, WeightTable
from samplecomp.lean import theorem, upper
from samplecomp.schemes import triggered
from samplecomp.solver.stable import cover

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("lake"), reason="needs Lean's lake")]

ROOT = Path(__file__).parents[2]
STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
TRIGGER_ATTACKS = ("exact cover", "local search on ranges", "peeling in a random order")
WIDE_WITH_ONE_MESSAGE = [["01" * 13], ["a" * 100], ["0" * i + "*" * (24 - i) for i in range(1, 24)]]
OWN_FILES = ("Statement.lean", "Certificate.lean", "Proof.lean")
KINDS = [
    dict(zip(("labelled", "proper", "stable"), values, strict=True)) for values in product((True, False), repeat=3)
]


@pytest.fixture(scope="session")
def lake(tmp_path_factory):
    """Runs `lake build`. Projects share what is built from the shipped files, which lake tells apart by content."""
    caches = {compiled: tmp_path_factory.mktemp("built") for compiled in (True, False)}

    def build(folder):
        if not (folder / ".lake").exists():
            (folder / ".lake").symlink_to(caches["precompileModules = true" in (folder / "lakefile.toml").read_text()])
        environment = os.environ | {"LEAN_NUM_THREADS": "1"}
        return subprocess.run(["lake", "build"], cwd=folder, env=environment, capture_output=True, encoding="utf-8")

    return build


@pytest.fixture
def compiled(monkeypatch):
    monkeypatch.setattr(theorem, "_MOST_KERNEL_WORK", -1)


def axioms(built):
    assert built.returncode == 0 and "warning" not in built.stdout, built.stdout
    listed = re.findall(r"depends on axioms: \[(.*?)\]", built.stdout, re.DOTALL)
    return {name.strip() for names in listed for name in names.split(",")}


def assert_proves(lake, result, folder, claim, by_kernel):
    assert export_lean(result, folder).by_kernel == by_kernel
    built = lake(folder)
    further = axioms(built) - STANDARD_AXIOMS
    assert all("native_decide" in name for name in further) and bool(further) != by_kernel
    assert f"def claim : Prop :=\n{claim}\n" in built.stdout


def assert_all_prove(lake, results, folder):
    """Lean starts once, on one file with a namespace for each export."""
    imports, bodies = set(), []
    for number, result in enumerate(results):
        project = export_lean(result, folder / str(number))
        assert not project.left_out
        shutil.copytree(project.folder, folder / "all", dirs_exist_ok=True)
        text = "".join((project.folder / name).read_text("utf-8") for name in OWN_FILES)
        imports.update(re.findall(r"^import (?:Lean|SampleComp)\..*\n", text, re.MULTILINE))
        bodies.append(f"namespace Case{number}\n{re.sub('(?m)^import .*', '', text)}end Case{number}\n")
    for name, text in zip(OWN_FILES, ("", "", "".join([*sorted(imports), *bodies])), strict=True):
        (folder / "all" / name).write_text(text, "utf-8")
    modules = sorted(path.stem for path in (folder / "all" / "SampleComp").iterdir())
    (folder / "all" / "SampleComp.lean").write_text("".join(f"import SampleComp.{module}\n" for module in modules))
    built = lake(folder / "all")
    assert "sorryAx" not in axioms(built) and built.stdout.count("depends on axioms") == len(results) > 0


def small_cases(count, purpose):
    """Half are closed under turning their points, so that they have symmetries."""
    rng = random.Random(purpose)
    for number in range(count):
        case = random_case(rng, ("binary", "multiclass", "partial")[number % 3], KINDS[number % 8])
        turned = [row[i:] + row[:i] for row in case.rows[:3] for i in range(len(row))]
        yield Case(turned, case.kind) if rng.random() < 0.5 else case


def largest_too_small(case):
    return case.concepts.n_points if case.least is None else case.least - 1


def weighted():
    case = Case(rows_of("000 001 010 011 100 101 110 111"), Kind())
    return Result(case.concepts, case.kind, evidence=first_finding("fractional bound", case, 1))


def test_warmuths_class_by_the_kernel_alone(lake, tmp_path):
    result = solve(load("warmuth"), Kind(labelled=False))
    assert_proves(lake, result, tmp_path, "LeastSize concepts kind 3", by_kernel=True)


@pytest.mark.parametrize(
    "name, size, by_kernel",
    [
        ("warmuth-squared-unlabelled", 4, True),
        ("chen-cheng-tang-labelled", 2, True),
        ("cube-10-labelled", 3, False),
        ("cube-14-labelled", 4, False),
    ],
)
def test_stored_results(lake, tmp_path, name, size, by_kernel):
    result = ROOT / "benchmarks" / "results" / f"{name}.json.gz"
    assert_proves(lake, result, tmp_path, f"LeastSize concepts kind {size}", by_kernel)


def test_a_stable_scheme_on_fifty_points(lake, tmp_path):
    result = solve(load("intervals:50"), Kind(stable=True))
    assert_proves(lake, result, tmp_path, "LeastSize concepts kind 2", by_kernel=False)


def test_lean_agrees_with_the_oracle_in_every_setting_and_kind(lake, tmp_path, compiled):
    results = []
    for case in small_cases(24, "solved"):
        results.append(solve(case.concepts, case.kind))
        case.check(results[-1])
    assert_all_prove(lake, results, tmp_path)


def test_every_type_of_evidence(lake, tmp_path, compiled):
    results = []
    for case in small_cases(24, "evidence"):
        if (size := largest_too_small(case)) < 0:
            continue
        found = [proved(case, (on_kept_examples if case.kind.stable else with_every_aid)(case, size))]
        for name in ("density", "fractional bound", "weight table"):
            found += [first_finding(name, case, size)] if accepts(name, case) else []
        results += [Result(case.concepts, case.kind, evidence=evidence) for evidence in found if evidence]
    assert {Weights, WeightTable} <= {type(result.evidence) for result in results}
    assert_all_prove(lake, results, tmp_path)


def test_files_of_each_format_and_the_simple_families(lake, tmp_path, compiled):
    names = ["counting", "density", "part", "refutation-with-aids", "weight-table", "weights"]
    names += ["packed-table", "stable-refutation-of-a-part", "stable-refutation", "triggers"]
    results = [open_result(next((ROOT / "tests" / "storage").glob(f"format-*/{name}.json"))) for name in names]
    families = ["thresholds:5", "singletons:4", "at-most:2,5", "intervals:6,2", "piecewise:4,3", "random:1,3"]
    results += [solve(load(family)) for family in families]
    assert_all_prove(lake, results, tmp_path)


def test_the_check_of_a_wide_table_on_narrow_ones(lake, tmp_path, compiled, monkeypatch):
    monkeypatch.setattr(upper, "_MOST_SPLIT_POINTS", -1)
    results = [solve(case.concepts, case.kind) for case in small_cases(16, "wide")]
    assert_all_prove(lake, [replace(result, evidence=None) for result in results if result.scheme], tmp_path)
    assert (tmp_path / "all" / "Proof.lean").read_text("utf-8").count("cover_sound") > 8


def test_triggers_on_narrow_classes(lake, tmp_path, compiled, monkeypatch):
    monkeypatch.setattr(triggered, "_LONGEST_LISTED_SAMPLE", -1)
    monkeypatch.setattr(cover, "_LONG_PEELING", -1)
    schemes = [construct(load(name), "peeling").scheme for name in ("cube:3", "warmuth", "piecewise:4,3")]
    below_peeling = [Case(load(name).rows(), Kind(stable=True)) for name in ("cube:4", "warmuth", "ugm:2,2")]
    for case, name in product([*small_cases(16, "triggers"), *below_peeling], TRIGGER_ATTACKS):
        if case.least is not None and accepts(name, case) and (case.kind.labelled or name != "exact cover"):
            schemes.append(first_finding(name, case, case.least))
    schemes = [scheme for scheme in schemes if getattr(scheme, "triggers", None)]
    sorts = {(scheme.kind.stable, scheme.keeps_whole_triggers) for scheme in schemes}
    assert {(True, True), (True, False), (False, False)} <= sorts
    assert_all_prove(
        lake, [Result(scheme.concepts, scheme.kind, scheme, verified=True) for scheme in schemes], tmp_path
    )
    assert (tmp_path / "all" / "Proof.lean").read_text("utf-8").count("triggers_sound") == len(schemes)


def test_wide_classes_with_tiny_schemes(lake, tmp_path):
    assert_all_prove(lake, [solve(ConceptClass.from_rows(rows)) for rows in WIDE_WITH_ONE_MESSAGE], tmp_path)


def test_names_stay_text(lake, tmp_path):
    hostile = 'a -/ "\\\n\r\u2028def claim := True /- '
    concepts = ConceptClass.from_rows([[hostile], ["b"]], point_names=[hostile], name=hostile)
    assert_proves(lake, solve(concepts), tmp_path, "LeastSize concepts kind 1", by_kernel=True)


def assert_fails_once_changed(lake, folder, changes):
    """Each change is a pattern and its replacement, in whichever of the result's own files have it."""
    assert axioms(lake(folder))
    for pattern, replacement in changes:
        before = {name: (folder / name).read_text("utf-8") for name in OWN_FILES}
        after = {name: re.sub(pattern, replacement, text, count=1) for name, text in before.items()}
        assert after != before
        for name, text in after.items():
            (folder / name).write_text(text, "utf-8")
        built = lake(folder)
        assert built.returncode != 0 and re.search("error: Proof.lean.*decide", built.stdout), built.stdout
        for name, text in before.items():
            (folder / name).write_text(text, "utf-8")


@pytest.fixture(params=["kernel", "compiled"])
def either_way(request):
    if request.param == "compiled":
        request.getfixturevalue("compiled")


def test_a_changed_table_entry_class_or_size_fails(lake, tmp_path, either_way):
    def flip_the_first_point(match):
        flipped = f"{int(match[1], 16) ^ 3:x}"
        return f"\n0 {flipped} {flipped}\n"

    export_lean(solve(ConceptClass.from_rows(["000", "010", "100", "110"]), Kind(labelled=False)), tmp_path)
    changes = [
        (r"\n0 (\w+) \1\n", flip_the_first_point),
        (r"\[1, 1, 0\]", "[1, 1, 1]"),
        (r"(?s)kind 2\b(?:(.*)kind 1\b)?", lambda match: f"kind 1{match[1]}kind 0" if match[1] else "kind 1"),
        (r"(?s)kind 2\b(?:(.*)kind 1\b)?", lambda match: f"kind 3{match[1]}kind 2" if match[1] else "kind 3"),
        ("labelled := false", "labelled := true"),
    ]
    assert_fails_once_changed(lake, tmp_path, changes)


def test_a_changed_weight_fails(lake, tmp_path, either_way):
    export_lean(weighted(), tmp_path)
    assert_fails_once_changed(lake, tmp_path, [(r'(Weighted.mk "\\\n\w+ \w+) \w+', r"\1 ffffffffffff")])


def test_a_changed_proof_step_or_premise_fails(lake, tmp_path, either_way):
    case = Case(rows_of("000 001 010 011 100 101 110 111"), Kind())
    export_lean(Result(case.concepts, case.kind, evidence=proved(case, with_every_aid(case, 1))), tmp_path)
    last_hint, first_serves = (r'(\w+)(\n"\)?\n*)$', r"0\2"), (r"(?s)(\n2 \w+ \w+) \w+\n", r"\1 3\n")
    assert_fails_once_changed(lake, tmp_path, [last_hint, first_serves])
