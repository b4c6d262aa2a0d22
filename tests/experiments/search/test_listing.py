import math
from itertools import permutations, product

import numpy as np
import pytest

from samplecomp import ConceptClass, load, vc_dimension
from samplecomp.classes.symmetry.graph import fingerprint
from samplecomp.classes.symmetry.relabellings import Symmetry
from samplecomp.experiments.search.batch import maximal
from samplecomp.experiments.search.spaces.listing import Listing
from samplecomp.experiments.search.spaces.sampling import Sampler
from samplecomp.experiments.search.spaces.space import Space
from samplecomp.experiments.search.spaces.streams import graphical_classes
from samplecomp.experiments.search.spaces.universe import Universe, group

pytestmark = pytest.mark.slow


def listed(listing):
    return np.vstack([band.classes(piece) for band in listing.in_bands() for piece in band.pieces()])


@pytest.mark.parametrize(("n", "expected"), [(1, 2), (2, 5), (3, 21), (4, 401), (5, 1_228_157)])
def test_binary_classes_match_oeis_a000616(n, expected):
    listing = Listing(Universe(n), Symmetry.LABELS, 2**n)
    assert len(listed(listing)) == listing.count() == expected


def test_without_flips_they_match_oeis_a003180():
    assert [len(listed(Listing(Universe(n), Symmetry.POINTS, 2**n))) + 1 for n in (1, 2, 3, 4)] == [4, 12, 80, 3984]


@pytest.mark.parametrize("symmetry", Symmetry)
@pytest.mark.parametrize(("name", "n"), [("binary", 3), ("multiclass", 2), ("partial", 2), ("real", 2), ("robust", 2)])
def test_the_listing_and_the_canonical_form_agree_on_every_class(name, n, symmetry):
    space = Space.of(name, None, None)
    n_rows = space.universe(n).n_rows
    members = (np.arange(1, 1 << n_rows)[:, None] >> np.arange(n_rows) & 1).astype(bool)
    every = {fingerprint(each.concepts(m), symmetry) for each in space.universes(n, Symmetry.NONE) for m in members}
    once = [
        fingerprint(each.concepts(member), symmetry)
        for each in space.universes(n, symmetry)
        for member in listed(Listing(each, symmetry, n_rows))
    ]
    assert sorted(once) == sorted(every)


@pytest.mark.parametrize("universe", [Universe(4), Universe(2, partial=True)])
def test_caps_and_maximality(universe):
    def vc(member):
        return vc_dimension(universe.concepts(member)).value

    every = listed(Listing(universe, Symmetry.LABELS, universe.n_rows))
    for most_vc, most_concepts in [(0, 9), (1, 4), (2, 9)]:
        expected = {member.tobytes() for member in every if vc(member) <= most_vc and member.sum() <= most_concepts}
        assert (
            set(map(np.ndarray.tobytes, listed(Listing(universe, Symmetry.LABELS, most_concepts, most_vc)))) == expected
        )
    rows = np.eye(universe.n_rows, dtype=bool)
    expected = [all(vc(member | row) > d for row in rows[~member]) for member in every for d in [vc(member)]]
    assert maximal(universe, every).tolist() == expected


def test_six_points_use_the_whole_word():
    # Pairs of concepts differ in 1 to 6 points, and OEIS A034198 counts 16 triples.
    sizes = listed(Listing(Universe(6), Symmetry.LABELS, 3)).sum(axis=1)
    assert np.bincount(sizes).tolist() == [0, 1, 6, 16]


def test_the_robust_space_has_every_digraph_and_no_single_flips():
    space = Space.of("robust", None, None)
    assert [len(list(space.universes(n, Symmetry.LABELS))) for n in (1, 2, 3)] == [1, 3, 16]
    assert len(group(Universe(2, perturbations=((0, 1), (1,))), Symmetry.LABELS)) == 2


def test_reversal_needs_evenly_spaced_labels():
    for labels, same in [((0, 1, 2), True), ((0, 1, 5), False)]:
        one, other = (fingerprint(ConceptClass(np.array([[1], [i]]), labels), Symmetry.REVERSAL) for i in (0, 2))
        assert (one == other) == same


def test_graphical_models():
    assert [len(list(graphical_classes(n, distinct=False))) for n in (3, 4, 6, 8)] == [2, 5, 9, 17]
    every, once = (
        [fingerprint(each, Symmetry.LABELS) for each in graphical_classes(10, distinct=distinct)]
        for distinct in (False, True)
    )
    assert sorted(once) == sorted(set(every))


def burnside(n_points, n_labels, partial, most):
    """The number of isomorphism types with 1, 2, ..., `most` concepts.

    Up to conjugacy, a symmetry renames the labels at one point of each cycle of points, and only the cycle type of
    that renaming matters.
    """
    rows = list(product(range(-partial, n_labels), repeat=n_points))
    types = {}
    for renaming in permutations(range(n_labels)):
        types.setdefault(tuple(sorted(map(len, cycles(dict(enumerate(renaming)))))), []).append((*renaming, -1))
    total, weights = np.zeros(most + 1, object), 0
    for order in permutations(range(n_points)):
        leaders = [cycle[0] for cycle in cycles(dict(enumerate(order)))]
        for chosen in product(types.values(), repeat=len(leaders)):
            at = {x: alike[0] for x, alike in zip(leaders, chosen, strict=True)}
            moves = {row: tuple(at[x][row[x]] if x in at else row[x] for x in order) for row in rows}
            fixed = np.array([1] + [0] * most, object)
            for cycle in cycles(moves):
                fixed[len(cycle) :] = fixed[len(cycle) :] + fixed[: -len(cycle)]
            weight = math.prod(map(len, chosen)) * math.factorial(n_labels) ** (n_points - len(leaders))
            total, weights = total + weight * fixed, weights + weight
    return (total[1:] // weights).tolist()


def cycles(moves):
    while moves:
        cycle = [next(iter(moves))]
        while (following := moves.pop(cycle[-1])) != cycle[0]:
            cycle.append(following)
        yield cycle


@pytest.mark.parametrize(
    ("n_points", "n_labels", "partial", "most"),
    [(2, 3, False, 9), (3, 4, False, 6), (2, 6, False, 36), (2, 6, True, 7), (2, 7, True, 5), (2, 8, False, 5)],
)
def test_many_labels_match_burnsides_lemma(n_points, n_labels, partial, most):
    listing = Listing(Universe(n_points, tuple(range(n_labels)), partial), Symmetry.LABELS, most)
    assert np.bincount(listed(listing).sum(axis=1))[1:].tolist() == burnside(n_points, n_labels, partial, most)


@pytest.mark.parametrize("n_labels", [8, 9, 33])
@pytest.mark.parametrize("partial", [False, True])
def test_on_one_point_only_the_number_of_labels_counts(n_labels, partial):
    universe = Universe(1, tuple(range(n_labels)), partial)
    assert len(listed(Listing(universe, Symmetry.LABELS, universe.n_rows))) == (n_labels + 1) * (1 + partial) - 1


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("name", ["binary", "partial", "robust"])
def test_samplers_give_maximal_classes(name, symmetric):
    for seed in range(10):
        universe, rng = Space.of(name, None, None).universe(5), np.random.default_rng(seed)
        sampler = Sampler(universe, rng, symmetric=symmetric, maximal=True, most_vc=2, most_concepts=universe.n_rows)
        member = sampler.completed(sampler.draw(sampler.draw()))
        assert vc_dimension(sampler.universe.concepts(member)).value == 2
        assert maximal(sampler.universe, member[None])[0]


def test_fingerprints_are_those_in_stored_folders():
    partial = load("random:5,3,labels=3,undefined=1/4,seed=1")
    robust = ConceptClass.from_rows(["001", "011", "110"], perturbations=[[0, 1], [1], [1, 2]])
    assert [[fingerprint(concepts, symmetry) for symmetry in Symmetry] for concepts in (partial, robust)] == [
        ["764b3d2ed12f2c9322c4", "0fb97d6366c93302194c", "fa6688bd2cd9bd25fe7b", "e9f9a5be47020df29211"],
        ["b5d54b0a4bae84f31f58", "df5fabbb84217b0f0a99", "42eb0ca043a841d10d28", "e482c2802244dcd7e556"],
    ]
