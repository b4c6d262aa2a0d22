import itertools

import networkx
import numpy as np
import pandas
import pytest

from samplecomp.classes.load import load
from samplecomp.classes.operations import dual, flip, permute, product, restrict, subclass
from samplecomp.classes.perturbations import robust, robust_on_graph
from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.errors import InputError

PARTIAL = ConceptClass.from_rows(["01*", "110", "0*0"], point_names="abc")
ROBUST = robust(PARTIAL, [[0, 1], [1], [2]])


def test_restriction_and_permutation_carry_names_and_perturbations():
    assert restrict(PARTIAL, ["c", 0]).rows() == [("*", 0), (0, 1), (0, 0)]
    assert load("restrict(cube:5, 4, 1..2)").point_names == ("4", "1", "2")
    moved = permute(ROBUST, "cba")
    assert (moved.point_names, moved.perturbations) == (("c", "b", "a"), ((0,), (1,), (1, 2)))
    assert np.array_equal(moved.example_table, ROBUST.example_table[:, ::-1])
    assert np.array_equal(restrict(ROBUST, "ab").example_table, ROBUST.example_table[:, :2])


def test_subclass_by_rows_and_by_examples():
    assert subclass(PARTIAL, [2, 0]).rows() == [(0, "*", 0), (0, 1, "*")]
    assert subclass(ROBUST, where={"b": 1}).rows() == [(0, 1, "*"), (1, 1, 0)]
    assert load("subclass(cube:3, 0=1, 2 = 0)").rows() == [(1, 0, 0), (1, 1, 0)]
    assert load("subclass(piecewise:2,3, 0)").labels == (0, 1, 2)


def test_flip_and_dual_leave_undefined_cells_alone():
    assert flip(PARTIAL, "bc").rows() == [(0, 0, "*"), (1, 0, 1), (0, "*", 1)]
    assert flip(load([[-1, 1]])).rows() == [(1, -1)]
    assert np.array_equal(flip(ROBUST, "ab").example_table < 0, ROBUST.example_table < 0)
    assert dual(PARTIAL).rows() == [(0, 1, 0), (1, 1, "*"), ("*", 0, 0)]


def test_product_joins_rows_labels_names_and_perturbations():
    words = load([["cat"], ["dog"]])
    joined = product(words, ROBUST)
    assert joined.rows() == [left + right for left, right in itertools.product(words.rows(), ROBUST.rows())]
    assert joined.point_names == ("1.0", "2.a", "2.b", "2.c")
    assert joined.perturbations == ((0,), (1, 2), (2,), (3,))
    assert load("power(cube:2, 3)").rows() == load("cube:6").rows()


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        (lambda: restrict(ROBUST, "ac"), "must also keep b"),
        (lambda: flip(ROBUST, "a"), "all or none"),
        (lambda: dual(ROBUST), "no dual"),
        (lambda: load("flip(piecewise:2,3)"), "has 3"),
        (lambda: permute(PARTIAL, "ab"), "all 3 points"),
        (lambda: restrict(PARTIAL, ["a", 0]), "twice"),
        (lambda: subclass(PARTIAL, [3]), "no row 3"),
        (lambda: subclass(ROBUST, where={"a": 0}), "no concept"),
        (lambda: load("robust(cube:3, cube:1)"), "power of 2"),
        (lambda: load("robust(cube:3, grid:2x2)"), "do not fill"),
        (lambda: load("robust(robust(cube:3, line:1), line:2)"), "already"),
        (lambda: load("restrict(intervals:5,2,3)"), "comma and a space"),
        (lambda: load("restrict(restrict(cube:5, 1-3), 0 1)"), "use its names"),
        (lambda: load("dual(warmuth"), "unbalanced"),
    ],
)
def test_what_has_no_meaning_is_refused(operation, message):
    with pytest.raises(InputError, match=message):
        operation()


@pytest.mark.parametrize(
    ("sets", "graph", "radius"),
    [
        ("line:0", networkx.path_graph(8), 0),
        ("line:2", networkx.path_graph(8), 2),
        ("cube:2", networkx.hypercube_graph(3), 2),
        ("grid:2x4", networkx.grid_2d_graph(2, 4), 1),
        ("grid:4x2,2,sup", networkx.strong_product(networkx.path_graph(4), networkx.path_graph(2)), 2),
        ("graph:cycle-8,3", networkx.cycle_graph(8), 3),
    ],
)
def test_perturbation_sets_are_balls(sets, graph, radius):
    graph = networkx.convert_node_labels_to_integers(graph, ordering="sorted")
    expected = tuple(tuple(sorted(networkx.ego_graph(graph, x, radius))) for x in range(8))
    assert load(f"robust(thresholds:8, {sets})").perturbations == expected


def test_a_directed_graph_on_some_names():
    assert robust_on_graph(PARTIAL, networkx.DiGraph([("c", "a")])).perturbations == ((0,), (1,), (0, 2))


@pytest.mark.parametrize(
    ("spec", "points", "concepts"),
    [
        ("product(at-most:1,3,cube:1)", 4, 8),
        ("product(at-most:1, 3, random:2,2,seed=1, warmuth)", 10, 80),
        ("product(halfplanes:(0,0), (1,1), balls:path-2,0)", 4, 8),
        ("restrict(intervals:5, 2, 3)", 2, 4),
        ("restrict(intervals:5,2, [0, 2, 4])", 3, 8),
        ("restrict(cube:5,0,1)", 2, 4),
        ("restrict(ugm:2,2, 0-2)", 3, 8),
        (" dual( power(cube:1,2) ) ", 4, 2),
    ],
)
def test_commas_of_families_inside_operations(spec, points, concepts):
    assert load(spec).table.shape == (concepts, points)


@pytest.mark.parametrize("name", ["my class (1).txt", "a,b, c.txt", "cube:3", "dual(x)", "2.txt", "it's.txt", "a).txt"])
def test_awkward_file_names(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text("011\n110\n")
    assert load(name).rows() == load(tmp_path / name).rows() == [(0, 1, 1), (1, 1, 0)]
    assert load(f"dual({name})").n_points == 2
    written = f'"{name}"' if name == "a).txt" else name
    assert load(f"product(intervals:1, {written}, {written})").table.shape == (8, 7)
    assert load(f"restrict({written}, 0, 1)").rows() == [(0, 1), (1, 1)]


def test_python_objects():
    expected = [(0, 1), (1, 1)]
    for source in [np.array(expected), np.array(expected, float), expected, iter(["01", "11"]), [{1}, {0, 1}]]:
        loaded = load(source)
        assert (loaded.rows(), loaded.point_names) == (expected, None)
    assert load(np.array([[0.1, np.nan]], np.float32), missing="*").rows() == load([["1/10", "*"]]).rows()
    assert load(np.ma.array(expected, mask=[[1, 0], [0, 0]])).rows() == [("*", 1), (1, 1)]
    frame = pandas.DataFrame({"who": ["p", "q"], "a": [1, 0], "b": [1.0, None]})
    for source in [frame, frame.set_index("who")]:
        loaded = load(source, missing="*")
        assert (loaded.point_names, loaded.rows()) == (("a", "b"), [(1, 1), (0, "*")])
    assert load(pandas.DataFrame([[0, 0], [1, 0], [2, 1]]), names=False).rows() == [(0, 0), (1, 0), (2, 1)]
    assert load(PARTIAL) is PARTIAL


@pytest.mark.parametrize(
    "source", [None, 3, [], [1, 2], [[0], {1}], np.zeros(3), np.zeros((0, 2)), np.array([[np.nan]]), [[None]], [[[0]]]]
)
def test_objects_that_are_no_class(source):
    with pytest.raises(InputError):
        load(source)
