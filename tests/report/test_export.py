import csv
import io
import sys
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from shown import NAMES, ODD, ODD_SCHEME, read_html

import samplecomp
from samplecomp import InputError, Kind, Result, load
from samplecomp.core.evidence import Unchecked
from samplecomp.report.export import export


def rows(subject, **options):
    return list(csv.reader(io.StringIO(export(subject, format="csv", **options))))


def test_a_scheme_lists_each_message_with_its_predictor():
    scheme = samplecomp.solve(load("intervals:3"), Kind(labelled=False)).scheme
    header, *body = rows(scheme)
    assert header == ["message", "0", "1", "2"] and len(body) == len(scheme) and body[0][0] == "{}"
    for message, *predictor in body:
        kept = message.strip("{}").replace(",", " ").split()
        assert scheme.reconstruct({"kept": kept}) == tuple(map(int, predictor))


def test_results_say_what_each_end_rests_on():
    solved = samplecomp.solve(load("cube:2"), Kind(labelled=False))
    results = [
        solved,
        replace(solved, scheme=None),
        replace(solved, evidence=Unchecked(1, "cpsat")),
        replace(solved, evidence=None, verified=False),
        samplecomp.solve(load(["a", "b", "c"]), Kind(labelled=False)),
    ]
    assert [row[2:] for row in rows(iter(results), verify=False)[1:]] == [
        ["2", "counting", "verified scheme"],
        ["at least 2", "counting", ""],
        ["2 (not certified)", "not certified", "verified scheme"],
        ["at most 2 (not certified)", "trivial", "theorem, not certified"],
        ["impossible", "counting", ""],
    ]
    assert rows(solved)[1][:2] == ["cube:2", "unlabelled"]


def test_a_comparison_ends_with_the_optima():
    report = samplecomp.reduce(load(["aa", "ab", "bc", "cc"]), theorems=["R3.7"])
    assert [(row[0], row[4]) for row in rows(report)[1:]] == [
        ("R3.7", "1 + 0"),
        ("least, no bits", "1"),
        ("least, with bits", "1"),
        ("least, with bits and repeats", "1"),
    ]


def test_names_stay_text():
    assert rows(ODD_SCHEME)[0] == ["message", "'=1+1", *NAMES[1:]]
    markdown = MarkdownIt().enable("table").render(export(ODD_SCHEME, format="md"))
    for page in (export(ODD_SCHEME, format="html"), markdown):
        texts, tags = read_html(page)
        assert texts[1:8] == ["message", *NAMES] and not tags & {"b", "i"}


def test_refusals(tmp_path):
    for arguments, options in [(["a.json"], {}), ([ODD], {}), ([[]], {"format": "x"}), ([[], tmp_path / "a.doc"], {})]:
        with pytest.raises(InputError):
            export(*arguments, **options)
    assert not list(tmp_path.iterdir())


def test_an_agnostic_construction_names_the_loss_and_the_epsilon_that_it_keeps():
    result = samplecomp.construct(load("cube:2"), "halving", epsilon="1/4", loss=2, agnostic=True)
    assert rows(result)[1][1].endswith("at epsilon 1/8 on realizable samples; agnostic, l_2 loss, epsilon 1/4")


def test_by_kind_keeps_every_cell_honest():
    cube, letters = load("cube:2"), load(["a", "b", "c"], name="letters")
    solved = samplecomp.solve(cube, Kind(labelled=False))
    results = [
        solved,
        replace(samplecomp.solve(cube), evidence=Unchecked(0, "cpsat")),
        samplecomp.solve(letters, Kind(labelled=False)),
        replace(solved, kind=Kind(proper=True), evidence=Unchecked(0, "cpsat")),
        Result(load("robust(thresholds:3, line:1)", name="near"), Kind()),
        Result(load("ugm:9,9"), Kind()),
    ]
    assert rows(results, by_kind=True, verify=False) == [
        ["class", "VC dimension", "unlabelled", "labelled", "proper labelled"],
        ["cube:2", "2", "2", "1 (not certified)", "1 to 2 (not certified)"],
        ["letters", "1 (graph dimension)", "impossible", "", ""],
        ["near", "1 (without perturbations)", "", "at least 0", ""],
        ["ugm:9,9", "17", "", "at least 0", ""],
    ]


def test_by_kind_merges_neither_classes_nor_results():
    first, reordered, other = (samplecomp.solve(load(each)) for each in (["00", "11"], ["11", "00"], ["01"]))
    assert rows([first, other, replace(reordered, scheme=None)], by_kind=True)[1:] == [
        ["class (1 of 2 with this name)", "1", "1; at least 1"],
        ["class (2 of 2 with this name)", "0", "0"],
    ]


def test_only_the_chosen_names_are_latex():
    results = [Result(load("cube:1", name=name), Kind()) for name in ("H", "$H$")]
    options = {"latex_names": {"H": r"$\mathcal{H}_1$", "labelled": r"\textsc{lsc}"}}
    for by_kind in (False, True):
        text = export(results, by_kind=by_kind, **options)
        assert r"{$\mathcal{H}_1$} &" in text and r"\$H\$ &" in text and r"{\textsc{lsc}}" in text
    assert rows(results, **options) == rows(results)
    text = export(ODD_SCHEME, latex_names={"<b>": "$x_1$"})
    assert r"\{{$x_1$}: \textless{}b\textgreater{}\}" in text and "& {$x_1$} &" in text
    for names in ({"G": "x"}, {"H": "$x"}, {"H": "}{"}, {"H": "5%"}, {"H": "a & b"}, {"H": "a\\"}, {"H": 1}):
        with pytest.raises(InputError):
            export(results, latex_names=names)


def test_a_proper_scheme_names_its_predictors_also_in_a_dataframe():
    concepts = load({"concepts": [[0, "1/2"], [1, "*"], [0, "1/2"]], "concept_names": ["a", "b", "c"]})
    result = samplecomp.solve(concepts, Kind(proper=True))
    header, *body = rows(result.scheme)
    assert header == ["message", "0", "1", "concept"]
    assert {tuple(row[1:]) for row in body} == {("0", "1/2", "a = c"), ("1", "*", "b")}
    frame = samplecomp.to_dataframe(result)
    assert frame.index.names == ["message", "concept"] and list(frame.index) == [(row[0], row[3]) for row in body]
    assert set(frame.itertuples(index=False, name=None)) == set(concepts.rows())
    assert samplecomp.to_dataframe(ODD_SCHEME).loc["{}", "<b>"] == NAMES[-2]


def test_a_dataframe_without_pandas(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(InputError, match="pip install pandas"):
        samplecomp.to_dataframe(ODD_SCHEME)
