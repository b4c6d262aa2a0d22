import json

import pytest
from command_line import command

import samplecomp


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "letters.json").write_text('{"concepts": [["a", "a"], ["a", "b"], ["b", "c"], ["c", "c"]]}')
    samplecomp.save(samplecomp.solve(samplecomp.load("cube:2")), "result.json")
    return tmp_path / "result.json"


@pytest.mark.parametrize(
    "arguments",
    [
        "class warmuth",
        "graph cube:5 --point 0 --point 3",
        "scheme result.json --beside-class",
        "model ugm:2,2,3:0-1,1-2",
        "reduce letters.json --theorem R3.7",
    ],
)
def test_each_picture_is_written(arguments, capsys, tmp_path):
    outcome = command(capsys, "plot", *arguments.split(), "--title", "$my^$ title", "--out", "a.svg")
    assert (outcome.code, outcome.out) == (0, "Wrote a.svg\n")
    assert "$my^$ title" in (tmp_path / "a.svg").read_text()


def test_tables_go_to_standard_output_or_a_file(capsys, tmp_path):
    assert r"cube:2 & labelled & 1 & counting" in command(capsys, "export", "results", "result.json").out
    assert "| R3.7 |" in command(capsys, "export", "reduce", "letters.json", "--theorem", "R3.7", "--format", "md").out
    assert command(capsys, "export", "scheme", "result.json", "--out", "a.csv").code == 0
    assert (tmp_path / "a.csv").read_text().startswith('"message","0","1"\n')


@pytest.mark.parametrize("arguments", ["export results --out a.tex", "export scheme", "plot scheme --out a.png"])
def test_a_wrong_scheme_never_reaches_a_paper(arguments, saved, capsys, tmp_path):
    document = json.loads(saved.read_text())
    for row in document["scheme"]["table"]:
        row["predicts"] = [0, 0]
    saved.write_text(json.dumps(document))
    outcome = command(capsys, *arguments.split(), saved.name)
    assert (outcome.code, outcome.out) == (1, "") and "result.json" in outcome.err
    assert not list(tmp_path.glob("a.*"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("plot class warmuth --out a.gif", ".png, .svg or .pdf"),
        ("plot class warmuth --out a.png --dpi 99999", "dots an inch"),
        ("plot class warmuth --out nowhere/a.png", "cannot write"),
        ("plot class ugm:9,9,9 --out a.png", "too many concepts"),
        ("plot graph warmuth --point x --out a.png", "no point 'x'"),
        ("plot scheme letters.json --out a.png", "not a samplecomp result"),
        ("plot scheme result.json --message 0 --out a.png", "such as 0=1"),
        ("plot scheme result.json --message 0=1,1=1 --out a.png", "never sends"),
        ("plot scheme result.json --sample 7=1 --out a.png", "no point"),
        ("export results result.json --latex cube:3 x", "no name in this table"),
        ("export results result.json --out a.doc", ".tex, .csv, .md or .html"),
        ("export results result.json --format word", "no table format"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause, capsys):
    outcome = command(capsys, *arguments.split())
    assert outcome.code == 2 and cause in outcome.err and outcome.err.count("\n") == 1


def test_results_by_kind_with_a_name_in_latex(capsys):
    outcome = command(capsys, "export", "results", "result.json", "--by-kind", "--latex", "cube:2", "$Q_2$")
    assert r"{$Q_2$} & 2 & 1 \\" in outcome.out


def test_concept_names_reach_every_view(capsys, tmp_path):
    (tmp_path / "named.csv").write_text("name,x,y\nflu,0,1\nwell,0,0\ncold,0,1\n")
    for arguments in [
        "show named.csv",
        "solve named.csv --proper --table --out named.json",
        "verify named.json --table",
        "export scheme named.json",
        "show named.json",
    ]:
        assert "flu = cold" in command(capsys, *arguments.split()).out, arguments
    (tmp_path / "sample.csv").write_text("y,1\n")
    message = command(capsys, "compress", "named.json", "sample.csv", "--json").out
    assert "flu = cold" in command(capsys, "reconstruct", "named.json", message).out
    for arguments in ("class named.csv", "scheme named.json --sample sample.csv"):
        assert command(capsys, "plot", *arguments.split(), "--out", "a.svg").code == 0
        assert "flu = cold" in (tmp_path / "a.svg").read_text()
