import csv
import io
import shutil
import subprocess
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from shown import NAMES, ODD, ODD_SCHEME, long_scheme, read_html

import samplecomp
from samplecomp import ConceptClass, InputError, Kind, Result, load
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


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_and_fits_the_page(tmp_path):
    characters = [chr(code) for code in [*range(0x180), *range(0x391, 0x3CA), 0x436, 0x2264, 0x4E2D, 0x1F600]]
    named = [Result(ConceptClass.from_rows(["0"], name=f"{c}{c}"), Kind()) for c in characters]
    report = samplecomp.reduce(load(["aa", "ab", "bc", "cc"]), theorems=["R3.7"])
    subjects = [ODD_SCHEME, long_scheme(130, 30), named, report, []]
    for number, subject in enumerate(subjects):
        export(subject, tmp_path / f"{number}.tex")
    body = "".join(f"\\input{{{number}}}\n\n" for number in range(len(subjects)))
    page = "\\setlength\\textwidth{6in}"
    (tmp_path / "paper.tex").write_text(f"\\documentclass{{article}}{page}\\begin{{document}}\n{body}\\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout[-2000:]


def test_an_agnostic_construction_names_the_loss_and_the_epsilon_that_it_keeps():
    result = samplecomp.construct(load("cube:2"), "halving", epsilon="1/4", loss=2, agnostic=True)
    assert rows(result)[1][1].endswith("at epsilon 1/8 on realizable samples; agnostic, l_2 loss, epsilon 1/4")
