import random

import pandas
import pytest

import samplecomp
from samplecomp import ConceptClass, InputError, load
from samplecomp.classes import operations

NAMED = ConceptClass.from_rows(["00", "01", "00", "11"], point_names="xy", concept_names=["a", "b", "c", "d"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "name,x,y\na,0,0\nb,0,1\nc,0,0\nd,1,1\n"),
        ("a.txt", "a 00\nb 01\nc 00\nd 11\n"),
        ("a.sets", "points: x y\na = {}\nb: y\n'c': {}\nd := {x, y}\n"),
        ("a.cxt", "B\n\n4\n2\n\na\nb\nc\nd\nx\ny\n..\n.X\n..\nXX\n"),
        ("a.json", '{"concepts": ["00", "01", "00", "11"], "concept_names": ["a", "b", "c", "d"]}'),
    ],
)
def test_each_reader_keeps_the_names_of_merged_rows(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    concepts = load(tmp_path / name)
    assert (concepts.rows(), concepts.concept_names) == (NAMED.rows(), ("a = c", "b", "d"))
    assert load(tmp_path / name, labels="0,1,2").concept_names == ("a = c", "b", "d")


def test_rows_that_merge_over_a_missing_value():
    document = {"concepts": ["1?", "01", "10"], "concept_names": ["a", "b", "c"]}
    assert load(document, missing=0).concept_names == ("a = c", "b")


def test_a_frame_names_its_concepts_by_its_index():
    frame = pandas.DataFrame({"x": [0, 1], "y": [1, 1]})
    assert load(frame).concept_names is None
    assert load(frame.set_axis(["p", "q"])).concept_names == ("p", "q")


def test_names_follow_their_rows():
    assert operations.subclass(NAMED, [2, 0]).concept_names == ("d", "a = c")
    assert operations.restrict(NAMED, ["y"]).concept_names == ("a = c", "b = d")
    assert operations.flip(NAMED).concept_names == NAMED.concept_names
    dual = operations.dual(NAMED)
    assert (dual.point_names, dual.concept_names) == (NAMED.concept_names, NAMED.point_names)
    square = operations.power(NAMED, 2)
    assert square.concept_names[square.rows().index((0, 1, 1, 1))] == "(b, d)"


def test_numbers_as_names_do_not_hide_the_columns_of_the_dual():
    assert operations.dual(ConceptClass.from_rows(["01", "11"], concept_names=[1, 2])).point_names is None


@pytest.mark.filterwarnings("ignore:a .csv file cannot hold")
def test_awkward_names_are_written_so_that_they_read_back(tmp_path):
    pool = ["", " a", "a, b", "a;b", 'say "x"', "# 1", "=1", "total", "concept", "name", "0", "1", "c0", "c1", "h0"]
    pool += ["h1", "a\nb", "{x}", "é", "'q", "?", "a|b", "x", "(a, b)", "01", "p hs", "% a"]
    choose = random.Random(0)
    for names in [["c0", "c1"], ["h0", "h1"], ["0", "1"], *([choose.choice(pool) for _ in "ab"] for _ in range(150))]:
        concepts = ConceptClass.from_rows(["01", "11"], concept_names=names)
        for suffix in ("txt", "json", "csv"):
            samplecomp.save_class(concepts, tmp_path / f"a.{suffix}")
            again = load(tmp_path / f"a.{suffix}")
            assert again.rows() == concepts.rows(), (names, suffix)
            assert again.concept_names == tuple(names) or (suffix, again.concept_names) == ("csv", None), names


def test_a_class_without_names_gains_none(tmp_path):
    for suffix in ("txt", "csv"):
        samplecomp.save_class(load("balls:karate,1"), tmp_path / f"a.{suffix}")
        assert load(tmp_path / f"a.{suffix}").concept_names is None


def test_too_few_names():
    with pytest.raises(InputError, match="2 concepts need 2 names"):
        load({"concepts": ["0", "1"], "concept_names": ["a"]})
