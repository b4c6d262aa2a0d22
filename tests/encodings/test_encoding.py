"""The public encoding, against brute force."""

from itertools import product

import pytest
from small_cases import SETTINGS, Case, cube, random_cases, rows_of

from samplecomp import InputError, Kind, Message, OutOfTime, TooLargeError, VerificationError, load
from samplecomp.backends.sat import SatBackend
from samplecomp.encodings import Encoding

EMPTY = Message(())


def encoding_of(case, size):
    return Encoding(case.concepts, case.kind, size)


@pytest.mark.parametrize("setting", SETTINGS)
def test_an_encoding_is_satisfiable_exactly_from_the_optimum_on(setting):
    for case, size in product(random_cases(setting, 12, "encoding", points=3), [0, 1, 2, 3, 50]):
        encoding = encoding_of(case, size)
        assert set(map(frozenset, encoding.samples)) == set(case.oracle.samples)
        scheme = encoding.solve()
        assert (scheme is not None) == (case.least is not None and case.least <= size), (case, size)
        assert scheme is None or case.fault(scheme, size) is None


@pytest.mark.parametrize("backend", ["sat", "cpsat", "mip"])
@pytest.mark.parametrize("setting", SETTINGS)
def test_fewest_messages_and_fewest_predictors(setting, backend):
    compared = 0
    for fields in ({}, {"labelled": False}, {"proper": True}, {"labelled": False, "proper": True}):
        for case in random_cases(setting, 3, "fewest", fields=fields, points=2):
            encoding = encoding_of(case, 1)
            if (len(case.oracle.predictors) + 1) ** len(encoding.messages) > 8000:
                continue
            decoders = list(case.oracle.decoders(1))
            scheme = encoding.solve(backend, minimise=encoding.message_count())
            assert (scheme is None) == (not decoders), case
            if decoders:
                assert len(scheme) == min(map(len, decoders)), case
                scheme = encoding.solve(backend, minimise=encoding.predictor_count())
                fewest = min(len(set(decoder.values())) for decoder in decoders)
                assert len({row.predicts for row in scheme.rows()}) == fewest, case
                compared += 1
    assert compared >= 2


@pytest.mark.parametrize("kind", [Kind(), Kind(proper=True), Kind(majority=2), Kind(labelled=False)], ids=str)
def test_each_prediction_can_be_demanded_exactly_when_some_decoder_makes_it(kind):
    case = Case(rows_of("00 01 10"), kind)
    possible = {
        (kept, x, case.oracle.predictors[h][x])
        for decoder in case.oracle.decoders(1)
        for ((kept, _), h), x in product(decoder.items(), (0, 1))
        if not kind.labelled or case.oracle.is_right(case.oracle.predictors[h], kept)
    }
    for message, x, y in product(encoding_of(case, 1).messages, (0, 1), (0, 1)):
        encoding = encoding_of(case, 1)
        encoding.add_clause([encoding.predicts(message, x, y)])
        encoding.add_clause([encoding.sent(message)])
        scheme = encoding.solve()
        assert (scheme is not None) == ((message.kept, x, y) in possible)
        assert scheme is None or scheme.reconstruct(message)[x] == y


def test_a_stable_scheme_sends_the_message_that_is_demanded():
    for message in (EMPTY, Message(((0, 1),)), Message(((1, 0),))):
        encoding = Encoding(load("cube:2"), Kind(stable=True), 2)
        encoding.add_clause([encoding.uses({0: 1, 1: 0}, message)])
        assert encoding.solve().compress({0: 1, 1: 0}) == message


@pytest.mark.parametrize("backend", ["sat", "cpsat", "mip"])
def test_counting_constraints(backend):
    """The square has 5 messages of size 1, and its 4 concepts need one each."""
    for least, most, rows in [(0, 3, None), (0, 4, 4), (5, 5, 5), (6, 9, None), (0, -1, None)]:
        encoding = encoding_of(Case(cube(2), Kind()), 1)
        encoding.add_at_least(encoding.message_count(), least)
        encoding.add_at_most(encoding.message_count(), most)
        scheme = encoding.solve(backend)
        assert (None if scheme is None else len(scheme)) == rows


def test_own_variables_and_the_empty_clause():
    encoding = Encoding(load("cube:2"), Kind(), 1)
    switch = encoding.new_variable("all ones by default")
    for x in (0, 1):
        encoding.add_clause([-switch, encoding.predicts(EMPTY, x, 1)])
    encoding.add_clause([switch])
    encoding.add_clause([encoding.sent(EMPTY)])
    assert dict(encoding.variable_names())[switch] == "all ones by default"
    assert encoding.solve().reconstruct(EMPTY) == (1, 1)
    encoding.add_clause([])
    assert encoding.solve() is None


def test_bad_questions():
    encoding = Encoding(load("cube:2"), Kind(), 1)
    for ask in [
        lambda: encoding.predicts(EMPTY, 2, 0),
        lambda: encoding.predicts(EMPTY, 0, 2),
        lambda: encoding.predicts(Message(((0, 0), (1, 0))), 0, 0),
        lambda: encoding.uses({0: 0}, Message(((0, 1),))),
        lambda: encoding.add_clause([0]),
        lambda: encoding.add_clause([10**6]),
        lambda: encoding.add_clause([1.5]),
        lambda: encoding.solve("abacus"),
        lambda: Encoding(load("cube:2"), Kind(), -1),
    ]:
        with pytest.raises(InputError):
            ask()
    for model in ([], range(1, encoding.formula.n_variables + 1)):
        with pytest.raises(VerificationError):
            encoding.decode(model)


def test_limits():
    with pytest.raises(TooLargeError):
        Encoding(load("thresholds:40"), Kind(), 1)
    with pytest.raises(OutOfTime):
        Encoding(load("cube:6"), Kind(labelled=False), 5).solve(time_limit=0.2)


def test_at_the_time_limit_minimising_returns_its_best_so_far(monkeypatch):
    encoding = Encoding(load("cube:2"), Kind(), 2)
    assert len(encoding.solve(minimise=encoding.message_count())) == 4 and encoding.proved_least
    find_model, calls = SatBackend._find_model, []

    def only_once(backend, formula):
        calls.append(formula)
        if len(calls) > 1:
            raise OutOfTime
        return find_model(backend, formula)

    monkeypatch.setattr(SatBackend, "_find_model", only_once)
    assert len(encoding.solve(minimise=encoding.message_count())) >= 4 and not encoding.proved_least
    with pytest.raises(OutOfTime):
        encoding.solve(minimise=encoding.message_count())


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["sat", "cpsat", "mip"])
def test_each_back_end_has_a_best_so_far(backend):
    encoding = Encoding(load("warmuth"), Kind(), 2)
    assert 10 <= len(encoding.solve(backend, minimise=encoding.message_count(), time_limit=10)) <= 51
