import itertools
import math
import random
from fractions import Fraction

import networkx
import pytest

from samplecomp.classes import families
from samplecomp.classes.families.registry import FAMILIES
from samplecomp.classes.load import load
from samplecomp.classes.operation_syntax import OPERATIONS
from samplecomp.runtime.errors import InputError, OutOfTime, TooLargeError
from samplecomp.runtime.limits import within


def labellings(n, labels=2):
    return list(itertools.product(range(labels), repeat=n))


def rows(source):
    return set(load(source).rows())


def shatters_some(concepts, size):
    subsets = itertools.combinations(range(len(next(iter(concepts)))), size)
    return any(len({tuple(row[x] for x in subset) for row in concepts}) == 2**size for subset in subsets)


def runs(row):
    return [label for label, _ in itertools.groupby(row)]


@pytest.mark.parametrize("entry", [*FAMILIES.values(), *OPERATIONS.values()], ids=lambda entry: entry.name)
def test_every_listed_example_loads_under_its_own_name(entry):
    assert load(entry.example).name == entry.example


@pytest.mark.parametrize("n", range(1, 7))
def test_line_and_cube_families_match_their_definitions(n):
    every = labellings(n)
    assert load(f"cube:{n}").rows() == every
    assert load(f"thresholds:{n}").rows() == [row for row in every if list(row) == sorted(row)]
    assert load(f"singletons:{n}").rows() == [row for row in every if sum(row) == 1]
    for k in range(5):
        assert load(f"at-most:{k},{n}").rows() == [row for row in every if sum(row) <= k]
        assert load(f"intervals:{n},{k}").rows() == [row for row in every if sum(runs(row)) <= k]
        assert rows(f"piecewise:{n},3,{k + 1}") == {row for row in labellings(n, 3) if len(runs(row)) <= k + 1}


def test_warmuth():
    expected = ["00101", "00111", "01001", "01010", "01110", "10010", "10011", "10100", "11001", "11100"]
    assert load("warmuth").rows() == load(expected).rows()


@pytest.mark.parametrize("d", [1, 2, 3])
def test_boolean_families(d):
    strings = labellings(d)
    assert rows(f"parities:{d}") == {
        tuple(sum(a * b for a, b in zip(mask, x, strict=True)) % 2 for x in strings) for mask in strings
    }
    allowed = itertools.product([(), (0,), (1,), (0, 1)], repeat=d)
    assert rows(f"monomials:{d}") == {
        tuple(all(bit in bits for bit, bits in zip(x, term, strict=True)) for x in strings) for term in allowed
    }


def test_tree_marks_the_right_turns_of_every_path():
    expected = set()
    for node in range(15):
        row = [0] * 15
        while node:
            node, right = divmod(node - 1, 2)
            row[node] = right
        expected.add(tuple(row))
    assert rows("tree:3") == expected
    assert rows("tree:0") == {(0,)}


@pytest.mark.parametrize("seed", range(25))
def test_geometry_on_degenerate_points(seed):
    choose = random.Random(seed)
    points = [(choose.randrange(4), choose.randrange(4)) for _ in range(choose.randint(1, 8))]
    # Normals of points in a 4 x 4 grid have entries up to 3, so their mediants, up to 6, meet every order.
    cuts = set()
    for a, b in itertools.product(range(-6, 7), repeat=2):
        heights = [a * x + b * y for x, y in points]
        cuts |= {tuple(height >= level for height in heights) for level in [*heights, math.inf]}
    assert set(families.halfplanes(points).rows()) == cuts
    stretched = [(Fraction(x, 3) + 10**30, f"0.{y}") for x, y in points]
    assert set(families.halfplanes(stretched).rows()) == cuts
    boxes = itertools.product(range(4), repeat=4)
    inside = {tuple(a <= x <= b and c <= y <= d for x, y in points) for a, b, c, d in boxes}
    assert set(families.rectangles(points).rows()) == inside


def test_geometric_counts():
    assert load("halfplanes:12,seed=3").n_concepts == 12 * 11 + 2
    assert load("halfplanes:(0.1,0.1),(0.2,0.2),(0.3,0.3)").n_concepts == 6
    assert load("halfplanes:3x3").n_concepts == 58
    assert load("rectangles:2x3x2").n_concepts == 3 * 6 * 3 + 1
    assert rows("rectangles:(1),(2),(7/2),(4)") == rows("intervals:4")


@pytest.mark.parametrize("n", [1, 9, 110])
def test_graph_classes_ignore_weights_and_stop_at_components(n):
    graph = networkx.gnm_random_graph(n, n, seed=n)
    networkx.set_edge_attributes(graph, 7, "weight")
    hops = dict(networkx.all_pairs_shortest_path_length(graph))

    def ball(centre, radius):
        return tuple(hops[centre].get(v, math.inf) <= radius for v in graph)

    assert set(families.balls(graph).rows()) == {ball(v, r) for v in graph for r in set(hops[v].values())}
    assert set(families.balls(graph, 10**30).rows()) == {ball(v, n) for v in graph}
    assert set(families.neighbourhoods(graph).rows()) == {ball(v, 1) for v in graph}
    assert set(families.neighbourhoods(graph, closed=False).rows()) == {
        tuple(u in graph[v] for u in graph) for v in graph
    }


def test_graphs_by_name_and_in_graph6():
    assert rows("balls:g6=IheA@GUAo") == rows("balls:petersen")
    assert load("balls:cycle-20").n_concepts == 20 * 10 + 1
    assert rows("neighborhoods:path-3") == {(1, 1, 0), (1, 1, 1), (0, 1, 1)}
    assert families.balls(networkx.Graph([("u", "v")])).point_names == ("u", "v")


@pytest.mark.parametrize(("d", "n"), [(0, 3), (1, 5), (2, 6), (3, 6), (3, 3)])
def test_random_maximal_classes_are_maximal(d, n):
    for seed in range(3):
        concepts = rows(f"maximal:{d},{n},seed={seed}")
        assert shatters_some(concepts, d)
        assert not shatters_some(concepts, d + 1)
        assert all(shatters_some(concepts | {row}, d + 1) for row in set(labellings(n)) - concepts)


def test_random_classes_have_the_size_asked_for_and_follow_the_seed():
    for spec in ["random:40,9", "random:40,4,labels=3", "random:40,5,undefined=0.3", "random-real:40,6,grid=3"]:
        assert load(spec).n_concepts == 40
        assert load(spec).rows() == load(f"{spec},seed=0").rows() != load(f"{spec},seed=1").rows()
    assert load("random:40,5,undefined=0.3").is_partial
    assert load("random-real:3,3,grid=2").labels == (0, Fraction(1, 2), 1)
    assert rows("random:64,6") == rows("cube:6")


@pytest.mark.parametrize(
    "spec",
    [
        *["cube:40", "cube:" + "9" * 30, "thresholds:1000000", "intervals:1000,500", "at-most:999999999,999999999"],
        *["singletons:99999", "parities:99", "monomials:30", "tree:99", "piecewise:50,50,50", "maximal:10,20"],
        *["maximal:2,999999999999", "random:999999999,50", "random-real:2,2,grid=999999999", "halfplanes:99999"],
        *["rectangles:999x999", "balls:complete-999999", "balls:hypercube-99", "balls:grid-0x999999999"],
        *["power(warmuth, 99)", "power(tree:0, 999999999999)", "product(cube:15, cube:15)", "dual(cube:17)"],
        *["restrict(warmuth, 0-999999999)", "dual(" * 40 + "warmuth" + ")" * 40, "dual(" * 99999],
    ],
    ids=lambda spec: spec[:30],
)
def test_oversized_requests_are_refused(spec):
    with pytest.raises(TooLargeError):
        load(spec)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("cube", "N is missing .*cube:N"),
        ("cube:-1", "whole number"),
        ("cube:3,4", "too many"),
        ("warmouth", "did you mean warmuth"),
        ("random:5,2", "only 4"),
        ("random:5,5,sed=1", "'sed' is unknown"),
        ("maximal:4,3", "cannot have"),
        ("halfplanes:(0,0),(1)", "point 2 has 1"),
        ("balls:nothing", "petersen"),
        ("absent.csv", "no file 'absent.csv'"),
    ],
)
def test_mistakes_are_named(spec, message):
    with pytest.raises(InputError, match=message):
        load(spec)


def test_long_generation_keeps_the_time_limit():
    with pytest.raises(OutOfTime), within(0.01):
        families.random_maximal(5, 16)
