import io
import sys
from dataclasses import replace

import pytest
from command_line import command
from own_schemes import Ends

from samplecomp import ConceptClass, certify, complete, load, open_result, save, save_class, simplify, solve, verify
from samplecomp.cli.main import run
from samplecomp.storage.improving import save_improvement


@pytest.fixture
def saved(tmp_path, capsys):
    path = tmp_path / "cube.json"
    assert command(capsys, "solve", "cube:3", "--out", path).code == 0
    return path


def test_simplify_saves_a_result_with_both_ends(saved, tmp_path, capsys):
    shown = command(capsys, "simplify", saved, "--orbits", "--out", tmp_path / "simple.json")
    assert "Messages: 8, from" in shown.out and "no scheme has fewer" in shown.out
    assert sum(int(line.rpartition(" x")[2]) for line in shown.out.splitlines() if "->" in line) == 8
    simple = verify(tmp_path / "simple.json")
    assert (simple.status, len(simple.scheme), simple.evidence) == ("optimal", 8, open_result(saved).evidence)


def test_simplify_can_save_in_place(saved, capsys):
    document = command(capsys, "simplify", saved, "--fewest", "predictors", "--out", saved, "--json").document
    assert len({tuple(row["predicts"]) for row in document["scheme"]["table"]}) == 8
    assert len(verify(saved).scheme) == len(document["scheme"]["table"])


def test_simplify_checks_its_input(saved, capsys):
    saved.write_text(saved.read_text().replace("[1,1,1]", "[0,0,0]").replace("[1, 1, 1]", "[0, 0, 0]"))
    assert command(capsys, "simplify", saved).code in (1, 2)


def test_explain_covers_the_upper_end(capsys):
    assert "construction `maximum`" in command(capsys, "solve", "intervals:12", "--explain").out
    assert "`samplecomp simplify` looks for" in command(capsys, "solve", "halfplanes:8", "--explain").out


def test_complete_reads_lines_from_options_and_a_file(tmp_path, capsys):
    rule, out = tmp_path / "rule.txt", tmp_path / "completed.json"
    rule.write_text("# The square\n\n{0: 1} -> 1: 1\n{0: 0} -> never\n")
    arguments = ["complete", "cube:2", "--size", 1, "--fix", "{} -> 0 ?", "--rule", rule, "--forced"]
    document = command(capsys, *arguments, "--out", out, "--json").document
    assert (document["status"], document["samples"]) == ("completed", [])
    assert {"kept": [[0, 1]], "bits": "", "entries": [[0, 1], [1, 1]]} in document["forced"]
    result = verify(out)
    assert result.evidence is None and result.scheme.reconstruct({"kept": [[0, 1]]}) == (1, 1)


def test_complete_marks_unneeded_and_forced_entries(capsys):
    shown = command(
        capsys, "complete", "cube:2", "--size", 1, "--fix", "{} -> 00", "--fix", "{0:1}->11", "--forced"
    ).out
    assert "No sample needs the entries in brackets." in shown and "{1: 1} -> ? 1" in shown


def test_a_forbidden_rule_saves_nothing(tmp_path, capsys):
    shown = command(capsys, "complete", "cube:2", "--size", 1, "--never-keep", 0, "--out", tmp_path / "none.json")
    assert shown.code == 0 and "forbidden" in shown.out and not (tmp_path / "none.json").exists()


@pytest.mark.parametrize(
    "lines", [["0: 1 -> 11"], ["{0} -> 11"], ["{} -> 1"], ["{} -> 1 7"], ["{9: 1} -> 11"], ["{} -> 1?", "{} -> 0?"]]
)
def test_a_bad_line_is_one_error(lines, capsys):
    shown = command(capsys, "complete", "cube:2", "--size", 1, *(word for line in lines for word in ("--fix", line)))
    assert shown.code == 2 and shown.err.startswith("error: ") and shown.err.count("\n") == 1


@pytest.mark.parametrize("maker", ["simplify", "complete", "certify"])
def test_solve_keeps_a_saved_scheme_of_its_size_that_was_made_on_purpose(maker, tmp_path, capsys):
    path, concepts = tmp_path / "made.json", load("intervals:4")
    made = {
        "simplify": lambda: simplify(certify(Ends(4), decoder_only=True)),
        "complete": lambda: complete(concepts, size=2, predicts={(): "1111"}).result,
        "certify": lambda: certify(Ends(4)),
    }[maker]()
    save(made, path)
    assert command(capsys, "solve", "intervals:4", "--out", path).code == 0
    merged = verify(path)
    assert (merged.status, merged.method) == ("optimal", made.method)
    assert list(merged.scheme.rows()) == list(made.scheme.rows())


def test_another_command_saves_beside_a_simplified_scheme(saved, capsys):
    assert command(capsys, "simplify", saved, "--out", saved).code == 0
    before = saved.read_bytes()
    assert "other-1-cube.json" in command(capsys, "complete", "cube:3", "--size", 2, "--out", saved).err
    assert saved.read_bytes() == before


def test_a_completed_rule_is_replaced_by_the_next_and_simplified_in_place(tmp_path, capsys):
    path = tmp_path / "rule.json"
    for row in ("000", "111"):
        assert not command(capsys, "complete", "cube:3", "--size", 2, "--fix", f"{{}} -> {row}", "--out", path).err
    assert open_result(path).scheme.reconstruct({"kept": []}) == (1, 1, 1)
    assert command(capsys, "simplify", path, "--out", path).code == 0
    assert len(open_result(path).scheme) == 8 and list(tmp_path.iterdir()) == [path]


def test_a_longer_simplified_table_goes_beside_a_shorter_one(saved):
    longer = replace(open_result(saved), method="simplified")
    save(simplify(longer), saved)
    assert save_improvement(longer, saved, None, keep_scheme=True)[1].name == "other-1-cube.json"


def test_forbidden_says_what_it_rests_on(capsys):
    arguments = ["complete", "cube:2", "--size", 1, "--never-keep", 0]
    assert "rests on a checked DRAT proof" in command(capsys, *arguments).out
    assert command(capsys, *arguments, "--json").document["rests_on"] == "proof"


def test_a_rule_names_points_as_tables_print_them(tmp_path, capsys):
    path = tmp_path / "class.json"
    save_class(ConceptClass.from_rows(["00", "11"], point_names=["(0, 1)", "a: b"]), path)
    shown = command(capsys, "complete", path, "--size", 1, "--fix", "{(0, 1): 1} -> a: b: 0", "--fix", "{} -> never")
    assert "forbidden" in shown.out


def test_json_and_exports_are_utf8_in_an_ascii_locale(tmp_path, monkeypatch):
    path, result = tmp_path / "class.json", tmp_path / "result.json"
    save_class(ConceptClass.from_rows(["00", "11"], point_names=["Zoë", "b"]), path)
    save(solve(load(path)), result)
    for arguments in (["show", path, "--json"], ["export", "scheme", result, "--format", "csv"]):
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "ascii", "backslashreplace"))
        assert run(list(map(str, arguments))) == 0
        assert '"Zoë"' in written.getvalue().decode()
