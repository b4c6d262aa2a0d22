import pytest
from command_line import command

from samplecomp import open_result, verify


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
