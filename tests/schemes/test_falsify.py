"""`falsify` against the definitions: it finds a failure just when there is one, and reports only real ones."""

import pickle
import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice

import loss_oracle
import numpy as np
import pytest
from oracle import between
from own_schemes import Ends, Written, as_code
from small_cases import SETTINGS, Case, random_case

from samplecomp import InputError, Kind, Message, VerificationError, certify, construct, falsify, load, solve
from samplecomp.checking.question_samples import count_every_sample, every_sample
from samplecomp.core.losses import checked_sample
from samplecomp.schemes.falsifying.streams import Streams

REAL = load("random-real:5,2,grid=2,seed=1")
LOSSES = [
    Kind(agnostic=True, loss=1, epsilon=0, max_sample=3),
    Kind(loss=2, epsilon="1/9", max_sample=3, grid=4),
    Kind(agnostic=True, epsilon="1/8"),
    Kind(agnostic=True, epsilon="1/4", max_sample=2, labelled=False, bits=2, proper=True),
]


def with_a_slip(scheme, samples, rng):
    """The scheme with one other message or one other prediction, which may leave it right."""
    odd_sample, sent = rng.choice(samples), scheme.encode(rng.choice(samples))
    if rng.random() < 0.5:
        return as_code(scheme, encode=lambda sample: sent if sample == odd_sample else scheme.encode(sample))
    predictor = list(scheme.decode(sent))
    predictor[rng.randrange(len(predictor))] = rng.choice(scheme.concepts.labels)
    return as_code(scheme, decode=lambda message: tuple(predictor) if message == sent else scheme.decode(message))


def fails(case, scheme, sample):
    kind, message = case.kind, scheme.encode(sample)
    predictor = scheme.decode(message)
    kept = frozenset(each for each in sample if (each if kind.labelled else each[0]) in message.kept)
    if len(kept) < len(set(message.kept)) or not case.oracle.is_right(predictor, sample):
        return True
    if (kind.proper or kind.majority) and predictor not in case.oracle.predictors:
        return True
    inside = between(kept, frozenset(sample)) if kind.stable else []
    return any(scheme.encode(tuple(sorted(other))) != message for other in inside)


def loses(scheme, sample):
    kind, message = scheme.kind, scheme.encode(sample)
    predictor = scheme.decode(message)
    if message not in loss_oracle.messages_of(kind, sample, scheme.size):
        return True
    too_much = loss_oracle.loss_of(kind, predictor, sample) > loss_oracle.most_loss(REAL, kind, sample)
    return too_much or (kind.proper and predictor not in REAL.rows())


def agrees(scheme, failing):
    """Whether the scheme fails, once it is asserted that `falsify` and `certify` name one of the `failing` samples."""
    found = falsify(scheme, time_limit=None)
    if not failing:
        assert found is None and certify(scheme).certified
        return False
    assert tuple(found) in failing
    assert not any(part in failing for length in range(len(found)) for part in combinations(found, length))
    with pytest.raises(VerificationError) as caught:
        certify(scheme)
    assert tuple(caught.value.sample) in failing
    return True


@pytest.mark.parametrize("setting", SETTINGS)
def test_it_agrees_with_the_definitions(setting, n_cases=4):
    rng, verdicts = random.Random(setting), set()
    for _ in range(n_cases):
        case = random_case(rng, setting)
        extras = [
            {},
            {"max_sample": 2},
            {"repeats": True},
            {"agnostic": not case.kind.stable and setting != "regression"},
        ]
        case = Case(case.rows, replace(case.kind, **rng.choice(extras)), case.perturbations)
        if (sound := solve(case.concepts, case.kind).scheme) is None:
            continue
        samples = sorted((tuple(sorted(sample)) for sample in case.oracle.samples), key=repr)
        for scheme in [sound, *(with_a_slip(sound, samples, rng) for _ in range(6))]:
            verdicts.add(agrees(scheme, {sample for sample in samples if fails(case, scheme, sample)}))
    assert verdicts == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize("setting", SETTINGS)
def test_it_agrees_on_many_more(setting):
    test_it_agrees_with_the_definitions(setting, n_cases=100)


@pytest.mark.parametrize("kind", LOSSES, ids=str)
def test_it_agrees_with_the_definitions_of_losses(kind):
    rng, sound, samples = random.Random(0), solve(REAL, kind).scheme, loss_oracle.samples_of(REAL, kind)
    assert sorted(every_sample(REAL, kind)) == sorted(samples)
    assert [count_every_sample(REAL, kind, len(samples) - less) for less in (0, 1)] == [len(samples), None]
    schemes = [as_code(sound), *(with_a_slip(sound, samples, rng) for _ in range(5))]
    assert {agrees(each, {sample for sample in samples if loses(each, sample)}) for each in schemes} == {True, False}


@pytest.mark.parametrize(
    ("concepts", "kind"),
    [
        (load("random:30,12,labels=3,undefined=0.3"), Kind()),
        (load("intervals:12"), Kind(max_sample=3, labelled=False)),
        (Case(load("intervals:12").rows(), Kind(), [[x, min(x + 1, 11)] for x in range(12)]).concepts, Kind()),
        (load("ugm:2,2,2,2,2,2"), Kind()),
        *((load("random-real:20,9,seed=1"), kind) for kind in LOSSES),
    ],
    ids=str,
)
def test_every_stream_stays_within_the_question(concepts, kind):
    streams = Streams(concepts, kind, random.Random(0))
    first = next(sample for sample in streams.shortest_first() if sample)
    kept = first[:1] if kind.labelled else (first[0][0],)
    streams.remember([((Message(kept), concepts.labels[:1] * concepts.n_points, None), first)])
    for stream in (streams.shortest_first(), *streams.adversarial()):
        for sample in islice(stream, 40):
            assert sample == (checked_sample(concepts, kind, sample) if kind.weighs_errors else concepts.sample(sample))
            assert len(sample) <= (kind.max_sample or len(sample))


@pytest.mark.parametrize("stable", [False, True])
@pytest.mark.parametrize(("wrong", "label"), [(3, 0), (23, 1)])
def test_a_slip_at_one_of_forty_points_shrinks_to_three_examples(wrong, label, stable):
    found = falsify(Ends(40, ((17, 29), wrong), stable=stable), most_samples=20_000, time_limit=None)
    assert found == sorted([(17, 1), (29, 1), (wrong, label)])
    assert f"wrong at point {wrong}" in found.reason
    copy = pickle.loads(pickle.dumps(found))
    assert (copy, copy.reason, copy.error.sample) == (found, found.reason, found)


def test_a_failure_that_only_long_samples_show_is_found_and_shrunk():
    ends = Ends(60, stable=True)
    tired = as_code(ends, encode=lambda sample: ends.encode(sample[:25]))
    assert len(falsify(tired)) == 26

    def keep_a_zero_of_a_long_sample(sample):
        return Message(sample[:1]) if len(sample) > 9 and not any(y for _, y in sample) else ends.encode(sample)

    fickle = as_code(
        ends, encode=keep_a_zero_of_a_long_sample, decode=lambda message: ends.decode(ends.encode(message.kept))
    )
    found = falsify(fickle)
    assert len(found) == 10 and "not stable" in found.reason


def test_a_pass_is_called_a_test_and_a_seed_fixes_the_samples():
    def tried(seed):
        ends, seen, lines = Ends(40), [], []
        spy = as_code(ends, encode=lambda sample: seen.append(sample) or ends.encode(sample))
        assert falsify(spy, most_samples=1500, seed=seed, progress=lines.append) is None
        assert "1,500 samples" in lines[-1] and "a test, not a verification" in lines[-1]
        return seen

    assert tried(1) == tried(1) != tried(2)
    assert falsify(Ends(40), time_limit=0.05) is None


def test_an_exception_comes_with_its_sample():
    ends = Ends(30)
    found = falsify(as_code(ends, encode=lambda sample: ends.encode(sample) if sample[0] else None))
    assert found == [] and found and "IndexError" in found.reason
    assert isinstance(found.error.__cause__, IndexError)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"encode": lambda sample: None}, "returns None from encode"),
        ({"encode": lambda sample: Message([list(each) for each in sample])}, "from encode"),
        ({"decode": lambda message: None}, "returns None from decode"),
        ({"decode": lambda message: ["no"] * 30}, "not a label"),
        ({"decode": lambda message: (1 // 0 for _ in range(30))}, "ZeroDivisionError"),
        ({"size": 1}, "passes its size"),
        ({"kind": Kind(labelled=False)}, "its kind keeps points"),
        ({"kind": Kind(bits=2)}, "0 bits instead of 2"),
    ],
)
def test_a_malformed_scheme_is_explained(changes, reason):
    assert reason in falsify(as_code(Ends(30), **changes)).reason


def test_a_decoder_that_peeks_at_the_sample_is_caught():
    last = {}
    cheat = Written(
        load("cube:3"), Kind(), 0, lambda s: last.update(s) or Message(()), lambda _: [last.get(x, 0) for x in range(3)]
    )
    assert "depends on more than the message" in falsify(cheat).reason


def test_arrays_and_floats_are_read_as_labels():
    concepts = Case([[Fraction(1, 10)], [Fraction(3, 10)]], Kind()).concepts
    middle = Written(concepts, Kind(epsilon=0.1), 0, lambda sample: ([], ""), lambda message: np.array([0.2]))
    assert falsify(middle) is None and certify(middle).scheme.predictor(0) == (Fraction(1, 5),)


def test_a_class_too_large_to_list():
    scheme = construct(load("ugm:2,2,2,2,2,2"), "ugm-proper").scheme
    assert not scheme.concepts.listable and falsify(scheme, most_samples=150) is None
    zeros = as_code(scheme, decode=lambda message: (0,) * 64)
    assert falsify(zeros) == [] and "not proper" in falsify(zeros).reason


@pytest.mark.parametrize("options", [{"seed": -1}, {"most_samples": 0}, {"time_limit": -1}])
def test_a_bad_budget_is_refused(options):
    with pytest.raises(InputError):
        falsify(Ends(3), **options)


def test_the_verdict_is_said_even_just_after_a_line_of_progress(monkeypatch):
    monkeypatch.setattr("samplecomp.schemes.falsifying.search._SAMPLES_PER_REPORT", 1)
    lines = []
    assert falsify(solve(load("intervals:4")), most_samples=20, progress=lines.append) is None
    assert lines[-1].endswith("This is a test, not a verification.")
