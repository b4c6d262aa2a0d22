"""Losses and agnostic regression: the solver and the encoding against an oracle written from the definitions."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import loss_oracle as oracle
import pytest

from samplecomp import ConceptClass, Kind, load, resume, solve, verify
from samplecomp.checking.tables import verify_table
from samplecomp.core.schema import to_document
from samplecomp.core.scheme import Message
from samplecomp.encodings import Encoding
from samplecomp.encodings.losses.messages import LossMessages
from samplecomp.encodings.losses.problem import LossProblem
from samplecomp.runtime.errors import InputError, TooLargeError, VerificationError
from samplecomp.solver.attack import Found
from samplecomp.solver.losses import local
from samplecomp.storage.document import from_document

QUESTIONS = {
    "sup": {"agnostic": True},
    "short-sup": {"agnostic": True, "max_sample": 2},
    "l1": {"loss": 1, "max_sample": 3},
    "l2": {"loss": 2, "max_sample": 3},
    "agnostic-l1": {"agnostic": True, "loss": 1, "max_sample": 3},
    "agnostic-l2": {"agnostic": True, "loss": 2, "max_sample": 3},
}
SIDES = {
    "plain": {},
    "ordered": {"ordered": True},
    "repeats": {"repeats": True},
    "bit": {"bits": 1},
    "counted": {"count_bits": True},
    "sequences": {"repeats": True, "count_bits": True},
}
L1 = Kind(agnostic=True, loss=1, epsilon=0, max_sample=3)


def of(rows):
    return ConceptClass.from_rows(row.split(",") for row in rows.split())


def seeded_case(name, **fields):
    rng = random.Random(f"{name}{fields}")
    fields = QUESTIONS[name] | fields
    labels = rng.choice([["0", "1/2", "1"], ["0", "1/3", "1"], ["0", "1"]])
    n_points = 2 if fields.get("agnostic") else 3
    cells = labels + ["*"] * (not fields.get("agnostic") and rng.random() < 0.4)
    rows = [rng.choices(cells, k=n_points) for _ in range(rng.randint(2, 6))] + [rng.choices(labels, k=n_points)]
    concepts = ConceptClass.from_rows(rows)
    grid = 2 if set(concepts.labels) <= {0, 1} else None
    return concepts, Kind(epsilon=rng.choice(["0", "0", "1/20", "1/6"]), grid=grid, **fields)


def assert_serves_every_sample(scheme):
    concepts, kind = scheme.concepts, scheme.kind
    for sample in oracle.samples_of(concepts, kind):
        message = scheme.compress(sample[::-1])
        assert tuple(message) in set(oracle.messages_of(kind, sample, scheme.size))
        assert oracle.loss_of(kind, scheme.reconstruct(message), sample) <= oracle.most_loss(concepts, kind, sample)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("name", QUESTIONS)
def test_the_least_size_is_the_oracles(name, side):
    for labelled, proper in product([True, False], repeat=2):
        concepts, kind = seeded_case(name, labelled=labelled, proper=proper, **SIDES[side])
        result, least = solve(concepts, kind), oracle.least_size(concepts, kind)
        assert (result.lower, result.upper, result.certified) == (least, least, True), (concepts.rows(), kind)
        if result.scheme is not None and labelled != proper:
            assert_serves_every_sample(verify(from_document(to_document(result))).scheme)


@pytest.mark.parametrize("backend", ["sat", "cpsat", "mip"])
@pytest.mark.parametrize("name", ["short-sup", "l2", "agnostic-l1"])
def test_each_back_end_agrees_and_only_sat_certifies(name, backend):
    for proper in (False, True):
        concepts, kind = seeded_case(name, proper=proper)
        result, least = solve(concepts, kind, backend=backend), oracle.least_size(concepts, kind)
        assert (result.lower, result.upper) == (least, least)
        assert result.certified == (backend == "sat" or least == 0)


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_local_search_finds_a_least_scheme_from_a_small_pool(name, monkeypatch):
    monkeypatch.setattr(local, "_FIRST_USES", 10)
    for proper in (False, True):
        concepts, kind = seeded_case(name, proper=proper, count_bits=True)
        search = local.LossSearch(LossMessages(LossProblem(concepts, kind), solve(concepts, kind).upper), seed=1)
        found = next(step for step, _ in zip(search.attack(), range(50), strict=False) if isinstance(step, Found))
        verify_table(found.scheme)


@pytest.mark.parametrize(
    ("rows", "kind", "changed", "sizes"),
    [
        ("0 1", Kind(epsilon="1/2"), {"loss": 1, "max_sample": 1}, (0, 1)),
        ("0 1", Kind(epsilon="1/2", loss=1, max_sample=1), {"grid": 2}, (1, 0)),
        ("0 1/4 1/2 3/4 1", Kind(epsilon=0), {"agnostic": True}, (1, 2)),
        ("0 1/2 1", Kind(epsilon="1/4", loss=1, max_sample=2), {"loss": 2}, (1, 0)),
    ],
)
def test_each_option_changes_the_size_of_a_fixed_case(rows, kind, changed, sizes):
    assert (solve(of(rows), kind).upper, solve(of(rows), replace(kind, **changed)).upper) == sizes


def test_impossible_needs_more_than_a_refutation_at_the_number_of_points():
    one_point = of("0 1/4 1/2 3/4 1")
    result = solve(one_point, Kind(agnostic=True, epsilon=0), size=1)
    assert (result.evidence.refutes, result.lower) == (1, 2)
    squares = Kind(agnostic=True, loss=2, epsilon=0, max_sample=4)
    assert solve(one_point, squares).status == "impossible"
    assert oracle.least_size(one_point, squares) is None
    assert solve(one_point, replace(squares, repeats=True)).status == "optimal"


@pytest.mark.parametrize("seed", range(3))
def test_the_size_grows_with_the_sample_and_with_agnostic_samples(seed):
    concepts = load(f"random-real:8,3,grid=2,seed={seed}")
    for fields in ({"loss": 1, "epsilon": "1/8"}, {"epsilon": 0}):
        realizable, agnostic = (
            [solve(concepts, Kind(agnostic=agnostic, max_sample=m, **fields)).upper for m in (1, 2, 3, 4)]
            for agnostic in (False, True)
        )
        assert realizable == sorted(realizable)
        assert agnostic == sorted(agnostic)
        assert all(a >= r for a, r in zip(agnostic, realizable, strict=True))


@pytest.mark.parametrize("backend", ["auto", "sat"])
def test_a_class_without_examples_has_size_0(backend):
    for rows, kind in [(["**"], replace(L1, agnostic=False)), ([""], L1), ([""], Kind(agnostic=True, epsilon=0))]:
        assert solve(ConceptClass.from_rows(rows), kind, backend=backend).upper == 0


def test_numbers_past_64_bits_stay_exact():
    concepts, tiny = of("0 1/3 2/3 1"), Fraction(1, 3**100)
    sizes = [
        solve(concepts, Kind(loss=100, epsilon=e, max_sample=2)).upper for e in (2**100 * tiny, (2**100 - 1) * tiny)
    ]
    assert sizes == [0, 1]


def test_a_run_is_fixed_by_its_seed_and_goes_on_from_a_start():
    concepts = load("random-real:10,4,grid=3,seed=1")
    first, again = solve(concepts, L1, seed=3), solve(concepts, L1, seed=3)
    assert list(first.scheme.rows()) == list(again.scheme.rows())
    assert first.evidence == again.evidence
    assert verify(resume(solve(concepts, L1, size=0))).upper == first.upper
    shorter = solve(concepts, replace(L1, max_sample=2, bits=1), start=first, size=first.upper)
    assert shorter.method == "the starting scheme"
    unlabelled = solve(concepts, replace(L1, labelled=False, bits=4))
    assert solve(concepts, replace(L1, bits=4), start=unlabelled, size=3).method == "the starting scheme"
    with pytest.raises(VerificationError, match="no message serves"):
        solve(concepts, L1, start=solve(concepts, replace(L1, max_sample=1)))


def test_the_encoding_takes_constraints_and_minimises():
    concepts, nothing = of("0,0 1/2,1/2 1,1"), Message(())
    for proper in (False, True):
        encoding = Encoding(concepts, replace(L1, proper=proper), 1)
        encoding.add_clause([encoding.predicts(nothing, 1, "1/2")])
        encoding.add_clause([encoding.uses([(0, 0), (1, 1), (0, 0)], Message(((0, 0),)))])
        scheme = encoding.solve(minimise=encoding.predictor_count())
        assert scheme.reconstruct(nothing)[1] == Fraction(1, 2)
        assert len({row.predicts for row in scheme.rows()}) == 3
        assert len(encoding.solve("cpsat", minimise=encoding.message_count())) == 5
        assert len(encoding.samples) == len(oracle.samples_of(concepts, L1))


@pytest.mark.parametrize(
    ("spec", "kind", "error", "words"),
    [
        ("cube:2", replace(L1, stable=True), InputError, "stable does not combine"),
        ("random:9,3,undefined=0.4", L1, InputError, r"has \*"),
        ("random-real:9,40", Kind(agnostic=True, epsilon=0), TooLargeError, "samples or more"),
        ("random-real:3000,60", replace(L1, agnostic=False, max_sample=4), TooLargeError, "samples or more"),
        ("random-real:9,5", replace(L1, max_sample=10**9), TooLargeError, "samples or more"),
    ],
)
def test_refusals(spec, kind, error, words):
    with pytest.raises(error, match=words):
        solve(load(spec), kind)


@pytest.mark.parametrize(
    ("sample", "words"),
    [([], "at least one"), ([(0, 0)] * 4, "at most 3"), ([(0, "1/3")], "no label"), ([(0, 0), (1, 1)], "no concept")],
)
def test_compress_takes_only_the_samples_of_the_question(sample, words):
    with pytest.raises(InputError, match=words):
        solve(of("0,0 1,1"), replace(L1, agnostic=False)).scheme.compress(sample)


@pytest.mark.parametrize("kind", [replace(L1, epsilon=0), Kind(agnostic=True, epsilon=0, grid=1)], ids=str)
def test_an_exact_start_under_a_loss_is_refused_by_name_for_a_realizable_question(kind):
    concepts = load("cube:2")
    with pytest.raises(InputError, match=r"the start is .* and gives no scheme that is labelled"):
        solve(concepts, start=solve(concepts, kind))
