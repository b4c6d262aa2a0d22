"""The exporter, without Lean."""

import re
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from command_line import command

from samplecomp import (
    ConceptClass,
    InputError,
    Kind,
    Result,
    VerificationError,
    certify,
    construct,
    export_lean,
    load,
    open_result,
    save,
    solve,
)
from samplecomp.core.evidence import Counting, Unchecked
from samplecomp.lean.masks import Layout

SAVED = Path(__file__).parents[1] / "storage"
SHIPPED = {path.name: path.read_text("utf-8") for path in (files("samplecomp.lean") / "SampleComp").iterdir()}


@pytest.fixture(scope="module")
def cube():
    return solve(load("cube:3"))


def statement(result, folder):
    return (export_lean(result, folder).folder / "Statement.lean").read_text("utf-8")


def test_nothing_is_assumed_or_swapped_for_other_code(cube, tmp_path):
    export_lean(cube, tmp_path)
    written = [path.read_text("utf-8") for path in tmp_path.glob("*.lean")]
    forbidden = r"\b(sorry|admit|axiom|implemented_by|extern|unsafe|opaque|partial def|set_option|native_decide)\b"
    assert len(SHIPPED) > 10 and not re.findall(forbidden, "\n".join([*SHIPPED.values(), *written]))


def test_the_definitions_fit_on_a_page_and_stand_alone(cube, tmp_path):
    assert len(SHIPPED["Definitions.lean"].splitlines()) <= 66 and "import" not in SHIPPED["Definitions.lean"]
    for text in (SHIPPED["Sanity.lean"], statement(cube, tmp_path)):
        assert re.findall("^import .*", text, re.MULTILINE) == ["import SampleComp.Definitions"]


def test_the_claim_is_that_of_the_result(cube, tmp_path):
    weaker = replace(cube, evidence=Counting(0, cube.evidence.clash, 1))
    for number, (result, claim) in enumerate(
        [
            (cube, "LeastSize concepts kind 2"),
            (replace(cube, evidence=None), "HasScheme concepts kind 2"),
            (replace(cube, scheme=None), "NeedsAtLeast concepts kind 2"),
            (weaker, "NeedsAtLeast concepts kind 1 ∧ HasScheme concepts kind 2"),
            (solve(ConceptClass.from_rows("012"), Kind(labelled=False)), "∀ k, ¬ HasScheme concepts kind k"),
            (solve(ConceptClass.from_rows(["01"])), "LeastSize concepts kind 0"),
        ]
    ):
        assert statement(result, tmp_path / str(number)).endswith(f"def claim : Prop := {claim}\n")


@pytest.mark.parametrize(
    "spec, body",
    [
        ("product(cube:1, cube:2)", "Total c"),
        ("at-most:2,4", "Total c ∧ (row c).count 1 ≤ 2"),
        ("singletons:3", "Total c ∧ (row c).count 1 = 1"),
        ("thresholds:3", "Total c ∧ (1, 0) ∉ (row c).zip (row c).tail"),
        ("intervals:4", "Total c ∧ ((row c).zip ((row c).tail ++ [0])).count (1, 0) ≤ 1"),
        ("piecewise:3,3", "Total c ∧ ((row c).zip (row c).tail).countP (fun (a, b) => a ≠ b) < 2"),
        ("subclass(cube:3, 1-7)", "row c ∈ rows"),
        ("flip(thresholds:3, 1)", "row c ∈ rows"),
    ],
)
def test_a_family_is_told_by_its_rows_and_not_by_its_name(spec, body, tmp_path):
    concepts = load(spec)
    named_a_cube = ConceptClass(concepts.table[::-1], concepts.labels, name=f"cube:{concepts.n_points}")
    assert f"  fun c => {body}\n" in statement(solve(named_a_cube), tmp_path)


def test_a_partial_class_is_a_table_with_a_number_for_undefined(tmp_path):
    text = statement(solve(ConceptClass.from_rows(["0*", "1*", "*0", "*1"]), Kind(proper=True)), tmp_path)
    assert "  [0, 2],\n  [1, 2],\n  [2, 0],\n  [2, 1]]" in text
    assert "{ labelled := true, proper := true, stable := false }" in text


def test_names_appear_only_in_comments_of_one_line(tmp_path):
    name = 'marker -/ "\\\n\r\u2028marker'
    export_lean(solve(ConceptClass.from_rows([[name], ["b"]], point_names=[name], name=name)), tmp_path)
    lines = [line for path in tmp_path.glob("*.*") for line in path.read_text("utf-8").splitlines() if "marker" in line]
    assert len(lines) == 3 and all(line.startswith("-- ") and line.isascii() for line in lines)


@pytest.mark.parametrize(
    "fields",
    [
        {"bits": 1},
        {"count_bits": True},
        {"ordered": True},
        {"repeats": True},
        {"majority": 3},
        {"max_sample": 1},
        {"agnostic": True},
        {"epsilon": 0},
        {"epsilon": "1/4", "loss": 1, "max_sample": 2},
    ],
)
def test_other_kinds_are_refused(fields, tmp_path):
    with pytest.raises(InputError, match="the Lean definitions cover"):
        export_lean(Result(load("cube:2"), Kind(**fields)), tmp_path / "out")
    assert not any(tmp_path.iterdir())


def test_a_robust_class_and_an_empty_result_are_refused(tmp_path):
    with pytest.raises(InputError, match="perturbation sets"):
        export_lean(Result(load("robust(cube:2, line:1)"), Kind()), tmp_path)
    with pytest.raises(InputError, match="neither end"):
        export_lean(Result(load("cube:2"), Kind()), tmp_path)


def test_an_end_that_is_not_certified_is_left_out(cube, tmp_path):
    project = export_lean(replace(cube, evidence=Unchecked(1, "CP-SAT")), tmp_path)
    assert project.claim == "There is a scheme of size 2."
    assert project.left_out == ("the lower end is left out: it rests on the bare word of CP-SAT",)


def test_a_false_result_is_not_exported(cube, tmp_path):
    false = replace(cube, scheme=replace(cube.scheme, predicts=cube.scheme.predicts * 0))
    with pytest.raises(VerificationError):
        export_lean(false, tmp_path / "out")
    assert not any(tmp_path.iterdir())


def test_no_file_is_overwritten(cube, tmp_path):
    (tmp_path / "Proof.lean").write_text("mine")
    for taken in (tmp_path, tmp_path / "Proof.lean"):
        with pytest.raises(InputError, match="not an empty folder"):
            export_lean(cube, taken)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_large_result_is_compiled_unless_the_kernel_is_asked_for(tmp_path):
    result = open_result(SAVED.parents[1] / "benchmarks" / "results" / "cube-10-labelled.json.gz")
    for kernel in (False, True):
        project = export_lean(result, tmp_path / str(kernel), kernel=kernel)
        assert project.by_kernel == kernel != ("native_decide" in (project.folder / "Proof.lean").read_text("utf-8"))


@pytest.mark.parametrize(
    "rows, checker",
    [
        (["01" * 13], "table_sound"),
        (["a" * 100], "cover_sound"),
    ],
)
def test_one_message_on_many_samples_is_not_small(rows, checker, tmp_path):
    """The kernel would keep gigabytes of marks, and 100 points are too many to split on."""
    assert not export_lean(solve(ConceptClass.from_rows(rows)), tmp_path).by_kernel
    assert checker in (tmp_path / "Proof.lean").read_text("utf-8")


def test_the_marks_of_many_concepts_are_kept_short_by_splitting(tmp_path):
    rows = [f"{number:016b}".replace("1", "*") for number in range(150)]
    export_lean(solve(ConceptClass.from_rows(rows)), tmp_path)
    split = int(re.search(r"table_sound listed (\d+)", (tmp_path / "Proof.lean").read_text("utf-8"))[1])
    assert len(rows) * 3 ** (16 - split) < 10**8


def test_looking_up_each_predictor_in_a_long_table_is_not_small(tmp_path):
    scheme = construct(load("subclass(cube:9, 1-320)"), "proper-halving", kind=Kind(proper=True)).scheme
    weaker = construct(scheme.concepts, "proper-halving", kind=Kind()).scheme
    assert not export_lean(certify(scheme), tmp_path / "proper").by_kernel
    assert export_lean(certify(weaker), tmp_path / "any").by_kernel


def test_masks_past_the_memory_limit_are_refused():
    with pytest.raises(InputError, match="the data for Lean"):
        Layout(1, 10**7, labelled=True).masks(np.zeros((10**6, 1), np.int32))


def test_the_command(cube, tmp_path, capsys):
    save(cube, tmp_path / "cube.json")
    code, out, _ = command(capsys, "export", "lean", tmp_path / "cube.json", "--out", tmp_path / "cube")
    assert code == 0 and "Theorem: The least size is 2." in out and (tmp_path / "cube" / "lakefile.toml").exists()
    for result, folder in ((tmp_path / "cube.json", "cube"), (SAVED / "format-2" / "loss-refutation.json", "loss")):
        code, out, err = command(capsys, "export", "lean", result, "--out", tmp_path / folder)
        assert (code, out, err.count("\n")) == (2, "", 1)
