"""Derived schemes against the brute-force definitions, from binary schemes of every shape."""

from fractions import Fraction
from itertools import count

import pytest
from scheme_definitions import check, small_class

from samplecomp import ConceptClass, InputError, Kind, Message, Scheme, TooLargeError, VerificationError, load, solve
from samplecomp.checking.schemes import verify_scheme
from samplecomp.reductions.goal import Goal
from samplecomp.reductions.theorems import derive, inflate
from samplecomp.schemes.constructions.catalogue import CONSTRUCTIONS

ANY = ["halving", "littlestone", "row-number", "proper-halving"]
PROPER, STABLE = ["row-number", "proper-halving"], ["halving", "littlestone", "proper-halving"]
CASES = [
    *[("R3.2", setting, None, ANY) for setting in ("multiclass", "partial multiclass")],
    *[("R3.5", setting, None, PROPER) for setting in ("multiclass", "partial multiclass")],
    ("R3.5", "multiclass", None, ["boosting"]),
    *[("R3.7", setting, None, STABLE) for setting in ("multiclass", "partial multiclass")],
    *[("R4.2", "regression", epsilon, ANY) for epsilon in ("0", "2/5", "3")],
    *[("R4.4", "regression", epsilon, [*PROPER, "boosting"]) for epsilon in ("0", "1/3")],
    *[("R4.5", "regression", epsilon, STABLE) for epsilon in ("0", "2/5")],
    ("R4.7", "regression", None, STABLE),
    ("R4.8", "regression", None, ANY),
    ("R5.3", "robust", None, ANY),
    ("R5.4", "robust", None, STABLE),
]
THREE_LABELS = ConceptClass.from_rows(["aa", "ab", "bc", "cc", "ca"])


def derived(concepts, theorem, name, **goal):
    return derive(concepts, theorem, CONSTRUCTIONS[name].build(inflate(concepts, theorem, **goal).binary), **goal)


@pytest.mark.parametrize(("theorem", "setting", "epsilon", "names"), CASES)
def test_a_derived_scheme_is_all_that_its_kind_and_bounds_claim(theorem, setting, epsilon, names):
    for seed in range(5):
        for name in names:
            scheme = derived(small_class(setting, seed), theorem, name, epsilon=epsilon)
            assert scheme.kind.stable == (theorem in ("R3.7", "R4.5", "R4.7", "R5.4"))
            assert scheme.kind.tolerance == Fraction(epsilon or 0)
            for kept, bits in check(scheme).values():
                assert len(kept) <= scheme.most_points and len(bits) <= scheme.most_bits


class Backwards(Scheme):
    """A user's scheme that keeps the whole sample, last first, and can be decoded only in that order."""

    kind = Kind(ordered=True, bits=1)

    def __init__(self, concepts):
        self.concepts, self.size = concepts, concepts.n_points

    def encode(self, sample):
        return Message(sample[::-1], "1")

    def decode(self, message):
        assert message == (tuple(sorted(message.kept, reverse=True)), "1")
        return tuple(dict(message.kept).get(x, 1) for x in range(self.concepts.n_points))


def test_a_users_ordered_scheme_pays_for_its_order_in_bits():
    scheme = derive(THREE_LABELS, "R3.2", Backwards(inflate(THREE_LABELS, "R3.2").binary))
    assert scheme.kind == Kind(count_bits=True) and scheme.recipe is None
    assert check(scheme)[((0, "a"),)].bits == "001" + "011" + "100" + "100100" + "1"


@pytest.mark.parametrize(
    "kind", [Kind(), Kind(labelled=False), Kind(bits=1), Kind(count_bits=True), Kind(ordered=True), Kind(stable=True)]
)
def test_solved_schemes_of_every_kind(kind):
    concepts = ConceptClass.from_rows(["00", "01", "10", "11"])
    binary = solve(inflate(concepts, "R3.2").binary, kind).scheme
    check(derive(concepts, "R3.2", binary))


@pytest.mark.parametrize(
    ("theorem", "name", "epsilon"),
    [("R3.5", "littlestone", None), ("R3.7", "row-number", None), ("R4.4", "halving", 0.5), ("R4.5", "boosting", 0.5)],
)
def test_a_binary_scheme_of_the_wrong_kind_is_refused(theorem, name, epsilon):
    with pytest.raises(InputError, match=f"{theorem} needs a binary scheme that is"):
        derived(load("cube:2"), theorem, name, epsilon=epsilon)


def test_a_scheme_for_another_class_is_refused():
    with pytest.raises(InputError, match="another class"):
        derive(THREE_LABELS, "R3.2", CONSTRUCTIONS["halving"].build(load("cube:6")))


def test_a_false_claim_of_properness_is_caught():
    concepts = ConceptClass.from_rows(["0", "1"])
    binary = CONSTRUCTIONS["littlestone"].build(inflate(concepts, "R3.5").binary)
    binary.kind = Kind(proper=True)
    with pytest.raises(VerificationError, match="is wrong at point 0"):
        verify_scheme(derive(concepts, "R3.5", binary))


@pytest.mark.parametrize("theorem", ["R3.2", "R3.5", "R3.7"])
@pytest.mark.parametrize(
    "message", [([(0, "z")], ""), ([(0, "a"), (0, "b")], ""), ([(0, "a")], "11111"), ([(0, "b"), (1, "a")], "")]
)
def test_a_message_that_is_never_sent_is_refused(theorem, message):
    with pytest.raises(InputError, match="never sends"):
        derived(THREE_LABELS, theorem, "proper-halving").reconstruct(message)


def test_inflated_samples_and_names():
    inflation = inflate(ConceptClass.from_rows([[0, 0.5], [1, 0.25]], point_names="ab"), "R4.2", epsilon="2/5")
    assert inflation.binary.point_names[:4] == ("a<=0", "a<=2/5", "a<=4/5", "a<=1")
    assert inflation.inflate(((1, Fraction(1, 2)),)) == ((4, 0), (5, 0), (6, 1), (7, 1))


@pytest.mark.parametrize("power", [1, 2, 3, Fraction(3, 2)])
@pytest.mark.parametrize("epsilon", [Fraction(1, 8), Fraction(1, 9), Fraction(3, 100), Fraction(2)])
def test_the_l_p_step_is_the_coarsest_that_is_enough(power, epsilon):
    least = next(m for m in count(1) if m**power * epsilon >= 1 - 1e-12)
    assert Goal.of(epsilon, power).step == Fraction(1, least)


def test_a_large_p_needs_no_examples():
    scheme = derived(load("random-real:9,3"), "R4.2", "halving", epsilon="1/4", loss=2)
    assert set(check(scheme).values()) == {Message(())}


@pytest.mark.parametrize(
    ("spec", "theorem", "goal", "error", "words"),
    [
        ("cube:2", "R4.2", {}, InputError, "an epsilon"),
        ("cube:2", "R3.2", {"epsilon": 0}, InputError, "no epsilon"),
        ("cube:2", "R5.3", {}, InputError, "with perturbation sets"),
        ("cube:2", "R9.9", {}, InputError, "no reduction"),
        ("cube:2", "R3.2", {"loss": 2}, InputError, "needs an epsilon"),
        ("cube:2", "R4.2", {"epsilon": 0.1, "loss": 0.5}, InputError, "at least 1"),
        ("cube:2", "R4.9", {"epsilon": 0.1, "loss": 1.5}, InputError, "whole number"),
        ("cube:2", "R4.2", {"epsilon": "1e-30"}, TooLargeError, "20,000 points"),
        ("piecewise:2,3", "R4.2", {"epsilon": 0.5}, InputError, "from 0 to 1"),
        ("robust(piecewise:2,3, line:1)", "R5.3", {}, InputError, "two labels"),
    ],
)
def test_bad_requests(spec, theorem, goal, error, words):
    with pytest.raises(error, match=words):
        inflate(load(spec), theorem, **goal)
