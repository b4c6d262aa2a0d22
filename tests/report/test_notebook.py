import json
import pickle
from pathlib import Path

from shown import NAMES, ODD, ODD_SCHEME, long_scheme, read_html

import samplecomp
from samplecomp import Kind, load
from samplecomp.experiments.bench.records import Benchmark


def words(subject):
    return " | ".join(read_html(subject._repr_html_())[0])


def test_names_stay_text():
    for subject in (ODD, ODD_SCHEME, samplecomp.solve(ODD), Benchmark(ODD.name, [], Path(), [])):
        assert ODD.name in words(subject) and "i" not in read_html(subject._repr_html_())[1]
    assert " | ".join(NAMES * 2) in words(ODD)


def test_large_things_are_cut_and_say_so():
    assert "77 more rows and 68 more columns" in words(load("thresholds:100"))
    assert "19,976 more rows" in words(long_scheme(20_000, 9))
    assert len(long_scheme(20_000, 300)._repr_html_()) < 50_000


def test_showing_a_model_lists_no_concepts():
    concepts = load("ugm:4,4")
    assert words(concepts) == "ugm:4,4: 16 points, VC dimension 7" and "table" not in vars(concepts)


def test_a_robust_class_shows_its_perturbations():
    assert "U(0) = {0, 1}" in words(load({"concepts": [[0, "*"]], "perturbations": [[0, 1], [1]]}))


def test_results_and_reports():
    result = samplecomp.solve(load("cube:2"), Kind(labelled=False))
    assert "Least size, unlabelled: 2 (optimal)" in words(result) and "{0, 1}" in words(result)
    assert "R3.7 | graph" in words(samplecomp.reduce(load(["aa", "ab", "bc", "cc"]), theorems=["R3.7"]))
    assert "All as expected" in words(samplecomp.check("RA.3"))
    assert "Counterexample 1 of" in words(samplecomp.search("vc <= 0", points=1))


def test_info_is_a_plain_document_with_a_view():
    concepts = load({"concepts": ["00", "01", "11"], "concept_names": ["<i>", "b", "c"]})
    document = samplecomp.info(concepts)
    assert json.loads(json.dumps(document)) == document == pickle.loads(pickle.dumps(document))
    assert "VC dimension | 1 | shatters {" in words(document) and "row 1 (b) is hardest" in words(document)
    assert "concept | 0 | 1 | <i> | 0 | 0" in words(concepts)
