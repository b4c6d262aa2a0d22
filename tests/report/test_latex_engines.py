"""The LaTeX exports under real engines. `.ci/latex` installs them, and fails if any of these tests is skipped."""

import shutil
import subprocess

import pytest
from shown import NAMES, ODD_SCHEME, long_scheme

import samplecomp
from samplecomp import ConceptClass, Kind, Result, export, load

pytestmark = pytest.mark.slow

AWKWARD = [*NAMES, "a_b", "100%", "R&D", "#1", "~^", 'say "x"', "Müller–Škoda", "ε ≤ ½", "概念", "a\nb", "", " "]  # noqa: RUF001
LONG = [
    "halfplanes:" + ",".join(f"({x},{x * x})" for x in range(30)),
    "W" * 90,
    "data/" * 30,
    "概念" * 20,
    "of a " * 40,
]
KINDS = [
    *(
        Kind(labelled=labelled, proper=proper, stable=stable)
        for labelled in (1, 0)
        for proper in (0, 1)
        for stable in (0, 1)
    ),
    Kind(epsilon="1/8", loss=2, max_sample=3, grid=4, agnostic=True),
]


def named(names, kinds=KINDS[:1]):
    return [Result(ConceptClass.from_rows(["0"], name=name), kind) for name in names for kind in kinds]


def awkward_scheme():
    names = [*AWKWARD, *LONG]
    concepts = ConceptClass(load(f"thresholds:{len(names)}").table[1:], point_names=names, concept_names=names)
    return samplecomp.solve(concepts, Kind(proper=True)).scheme


def every_character():
    codes = [*range(0x180), *range(0x391, 0x3CA), 0x301, 0x436, *range(0x2010, 0x2030), 0x2264, 0x4E2D, 0xFEFF, 0x1F600]
    return named([chr(code) * 2 for code in codes])


TABLES = {
    "characters": lambda: export(every_character()),
    "awkward results": lambda: export(named([*AWKWARD, *LONG], KINDS[-2:]), verify=False),
    "wide and long by kind": lambda: export(
        named([*AWKWARD, *LONG, *map(str, range(60))], KINDS), by_kind=True, verify=False
    ),
    "names in LaTeX": lambda: export(
        named("HG"), by_kind=True, latex_names={"H": r"$\mathcal{H}_{\le 2}$", "G": "[1]"}
    ),
    "points in LaTeX": lambda: export(ODD_SCHEME, latex_names={"<b>": r"$x_1$"}),
    "awkward scheme": lambda: export(awkward_scheme()),
    "wide and long scheme": lambda: export(long_scheme(130, 60)),
    "reductions": lambda: export(samplecomp.reduce(load(["aa", "ab", "bc", "cc"]))),
    "nothing": lambda: export([]) + "\n" + export([], by_kind=True),
}


@pytest.mark.parametrize("engine", ["pdflatex", "lualatex"])
@pytest.mark.parametrize("table", TABLES)
def test_the_table_compiles_and_fits_the_page(table, engine, tmp_path):
    if not shutil.which(engine):
        pytest.skip(f"needs {engine}")
    (tmp_path / "table.tex").write_text(TABLES[table](), encoding="utf-8")
    preamble = r"\documentclass{article}\setlength\textwidth{6in}\setlength\parindent{0pt}"
    (tmp_path / "paper.tex").write_text(preamble + r"\begin{document}\input{table}\end{document}")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout[-2000:]
    assert [line for line in done.stdout.splitlines() if "Overfull" in line] == []
    assert (tmp_path / "paper.pdf").stat().st_size
