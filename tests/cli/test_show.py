import json

from samplecomp.classes.load import load
from samplecomp.cli.main import run


def test_families_are_listed_as_text_and_as_json(capsys):
    assert run(["families", "--json"]) == 0
    document = json.loads(capsys.readouterr().out)
    assert run(["families"]) == 0
    text = capsys.readouterr().out
    assert {"cube", "ugm", "warmuth"} <= {family["name"] for family in document["families"]}
    assert all(entry["syntax"] in text for entry in document["families"] + document["operations"])


def test_what_show_prints_is_a_class_file(capsys, tmp_path):
    spec = "robust(random-real:5,3, line:1)"
    assert run(["show", spec]) == 0
    (tmp_path / "shown.txt").write_text(capsys.readouterr().out)
    again = load(tmp_path / "shown.txt")
    assert (again.rows(), again.perturbations) == (load(spec).rows(), load(spec).perturbations)


def test_reading_options_and_notes(capsys, tmp_path):
    path = tmp_path / "class.csv"
    path.write_text("0,1\n1,1\n1,0\n")
    assert run(["show", str(path), "--json"]) == 0
    out, errors = capsys.readouterr()
    assert len(json.loads(out)["concepts"]) == 3
    assert not errors
    assert run(["show", str(path), "--header", "--out", str(tmp_path / "out.json")]) == 0
    assert not capsys.readouterr().err
    assert load(tmp_path / "out.json").rows() == [(1, 1), (1, 0)]
    assert run(["show", str(tmp_path / "out.json"), "--header"]) == 0
    assert capsys.readouterr().err.startswith("note: ")


def test_names_cannot_steer_the_terminal(capsys, tmp_path):
    (tmp_path / "class.json").write_text(json.dumps({"concepts": ["01"], "points": ["[red]", "\x1b[2J"]}))
    assert run(["show", str(tmp_path / "class.json")]) == 0
    out = capsys.readouterr().out
    assert "[red]" in out
    assert "\x1b" not in out


def test_bad_input_is_one_line_and_exit_code_2(capsys, tmp_path):
    for arguments in [["cube:40"], ["cub:3"], [str(tmp_path)], ["warmuth", "--out", str(tmp_path / "out.xlsx")]]:
        assert run(["show", *arguments]) == 2
        out, errors = capsys.readouterr()
        assert (out, errors.count("\n")) == ("", 1)
