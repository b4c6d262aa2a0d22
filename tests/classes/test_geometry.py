import hashlib
import itertools
import math
import random
from fractions import Fraction

import pytest

import samplecomp
from samplecomp import InputError, TooLargeError, load
from samplecomp.classes import families


def feasible(inequalities):
    """Whether some w has a.w > 0 for every row a, by Fourier-Motzkin elimination."""
    rows = set(map(tuple, inequalities))
    while rows and all(map(any, rows)):
        up, down = [a for a in rows if a[0] > 0], [a for a in rows if a[0] < 0]
        sums = [[p * -b[0] + q * a[0] for p, q in zip(a, b, strict=True)] for a in up for b in down]
        rows = {tuple(v // (math.gcd(*a) or 1) for v in a[1:]) for a in [*sums, *(a for a in rows if not a[0])]}
    return not rows


def separable(vectors, always=()):
    def signed(row):
        return [[v if label else -v for v in vector] for vector, label in zip(vectors, row, strict=True)]

    return {row for row in itertools.product((0, 1), repeat=len(vectors)) if feasible([*signed(row), *always])}


def crowded(seed, most_points):
    """Points of a small grid, so that many are repeated, collinear or cocircular."""
    choose = random.Random(seed)
    dimension, side = choose.choice([1, 2, 2, 3]), choose.choice([2, 3, 4])
    return [[choose.randrange(side) for _ in range(dimension)] for _ in range(choose.randint(1, most_points))]


def moved(points):
    return [[Fraction(value, 7) - 10**30 for value in point] for point in points]


@pytest.mark.parametrize("seed", range(40))
def test_halfspaces_and_discs_match_exact_elimination(seed):
    points = crowded(seed, 7)
    cuts = separable([[1, *point] for point in points])
    assert set(families.halfspaces(points).rows()) == set(families.halfspaces(moved(points)).rows()) == cuts
    lifted = [[1, *point, sum(v * v for v in point)] for point in points]
    inside = separable(lifted, [[0] * (len(points[0]) + 1) + [-1]])
    assert set(families.discs(points).rows()) == set(families.discs(moved(points)).rows()) == inside


@pytest.mark.parametrize("seed", range(40))
def test_squares_match_every_square_on_a_finer_grid(seed):
    points = crowded(seed, 9)
    inside = {(0,) * len(points)}
    for side in range(14):  # In quarters, as the corners are.
        runs = [{tuple(low <= 4 * v <= low + side for v in axis) for low in range(-14, 14)} for axis in zip(*points)]  # noqa: B905
        inside |= {tuple(map(all, zip(*sides, strict=True))) for sides in itertools.product(*runs)}
    assert set(families.squares(points).rows()) == set(families.squares(moved(points)).rows()) == inside


def test_published_counts():
    assert [load("halfspaces:" + "x".join("2" * d)).n_concepts for d in (2, 3, 4)] == [14, 104, 1882]
    for n, d in [(9, 1), (30, 3), (14, 4), (11, 7), (5, 9)]:
        assert load(f"halfspaces:{n},{d}").n_concepts == 2 * sum(math.comb(n - 1, i) for i in range(d + 1))
    assert load("discs:40").n_concepts == sum(math.comb(40, i) for i in range(4))
    dimensions = {"halfspaces:9,3": 4, "halfspaces:9,4": 5, "discs:12": 3, "squares:20": 3, "discs:9,3": 4}
    assert {spec: samplecomp.vc_dimension(load(spec)).value for spec in dimensions} == dimensions


def test_a_seed_keeps_its_class():
    table = load("halfplanes:12,seed=3").table
    assert hashlib.md5(table.tobytes()).hexdigest().startswith("769a1d")  # As in release 0.1.0.


def test_a_hair_decides():
    on_circle = [(5, 0), (3, 4), (-4, 3), (0, -5), (4, -3)]
    assert families.discs(on_circle).n_concepts == 5 * 4 + 2
    assert families.discs([(5 + Fraction(1, 10**40), 0), *on_circle[1:]]).n_concepts > 5 * 4 + 2
    assert load("discs:(0,0),(1/2,0),(0,1/3)").coordinates[1] == (Fraction(1, 2), 0)


def test_the_limit_looks_at_the_span_and_at_distinct_points():
    assert families.halfspaces([[x] * 40 for x in range(200)]).n_concepts == 400
    assert families.discs([[x % 2, x % 3] for x in range(300)]).n_concepts == load("discs:2x3").n_concepts
    for spec in ("halfspaces:60,5", "halfspaces:400,64", "discs:200", "squares:400", "squares:100,64"):
        with pytest.raises(TooLargeError):
            load(spec)


def test_operations_keep_the_coordinates_that_still_hold():
    whole = load("discs:5,seed=2")
    for spec, columns in [("restrict(%s, 3 1)", [3, 1]), ("permute(%s, 4-0)", [4, 3, 2, 1, 0])]:
        part = load(spec % whole.name)
        assert (part.coordinates, part.shape) == (tuple(whole.coordinates[x] for x in columns), "discs")
    for spec, shape in [("subclass(%s, 0=1)", "discs"), ("robust(%s, line:1)", "discs"), ("flip(%s, 0)", None)]:
        assert (load(spec % whole.name).coordinates, load(spec % whole.name).shape) == (whole.coordinates, shape)
    for spec in ("dual(discs:3)", "power(discs:3, 2)", "cube:2", "ugm:2,2"):
        assert load(spec).coordinates is None


def test_files_and_results_keep_the_coordinates(tmp_path):
    concepts = load("squares:(0,0),(1/3,-2),(0.1,1e30)")
    for name in ("a.txt", "a.json"):
        samplecomp.save_class(concepts, tmp_path / name)
    samplecomp.save(samplecomp.Result(concepts, samplecomp.Kind()), tmp_path / "result.json")
    again = [load(tmp_path / "a.txt"), load(tmp_path / "a.json"), samplecomp.verify(tmp_path / "result.json").concepts]
    assert {(each.coordinates, each.shape) for each in again} == {(concepts.coordinates, "squares")}
    assert (tmp_path / "result.json").read_text().startswith('{"format":2,')
    assert load(tmp_path / "a.txt", ignore=1).coordinates is None


@pytest.mark.parametrize("places", [[[0]], [[0], [0, 1]], [[0], ["x"]], [[0], [None]], [0, 1], [[], []]])
def test_bad_coordinates(places):
    with pytest.raises(InputError):
        load({"concepts": ["01"], "coordinates": places})
