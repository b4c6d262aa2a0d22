"""A user's scheme at every entry point that takes a scheme or a result."""

import pytest
from own_schemes import Ends, as_code

import samplecomp
from samplecomp import InputError, Kind, OutOfTime, TooLargeError, VerificationError, certify, load, solve

SLIP = ((1, 4), 2)
SLIP_SAMPLE = [(1, 1), (2, 1), (4, 1)]


def test_it_is_saved_exported_and_searched_from(tmp_path):
    scheme = Ends(6, stable=True, proper=True)
    result = certify(scheme)
    assert (result.lower, result.upper, result.certified, result.method) == (0, 2, True, "Ends")
    samplecomp.save(result, tmp_path / "ends.json")
    assert samplecomp.verify(tmp_path / "ends.json").scheme.compress(SLIP_SAMPLE) == scheme.compress(SLIP_SAMPLE)
    assert samplecomp.export(scheme, format="csv") == samplecomp.export(result.scheme, format="csv")
    assert samplecomp.resume(result).status == "optimal"
    for start in (scheme, result):
        assert solve(load("intervals:6"), start=start, size=2).method == "the starting scheme"


@pytest.mark.parametrize(
    "check",
    [certify, samplecomp.verify_scheme, samplecomp.tabulate, lambda each: solve(each.concepts, start=each)],
)
def test_a_slip_is_refused_with_its_sample(check):
    with pytest.raises(VerificationError) as caught:
        check(Ends(6, SLIP))
    assert set(SLIP_SAMPLE) <= set(caught.value.sample)


def test_too_many_samples_point_to_falsify():
    for check in (certify, samplecomp.verify_scheme, lambda each: solve(each.concepts, start=each)):
        with pytest.raises(TooLargeError, match="falsify"):
            check(Ends(30))
    with pytest.raises(TooLargeError, match="limit is 100"):
        certify(Ends(6), most_samples=100)


def test_it_reports_progress_and_keeps_its_time_limit():
    lines = []
    certify(Ends(9), progress=lines.append)
    assert "sample 4,096 of 7,424" in lines[0]
    with pytest.raises(OutOfTime, match="nothing is verified"):
        certify(Ends(16), time_limit=0.01)


def test_the_decoder_alone_is_verified_without_listing_samples():
    result = certify(Ends(20, stable=True), decoder_only=True)
    assert (result.upper, result.kind, result.method) == (2, Kind(), "the decoder of Ends")
    with pytest.raises(VerificationError) as caught:
        certify(Ends(20, SLIP), decoder_only=True)
    assert set(SLIP_SAMPLE) <= set(caught.value.sample)


def test_a_decoder_may_raise_on_messages_that_no_sample_needs():
    ends = Ends(6)

    def without(label):
        return as_code(
            ends, decode=lambda message: ends.decode(message) * (1 // (label not in dict(message.kept).values()))
        )

    assert len(certify(without(0), decoder_only=True).scheme) == 22
    with pytest.raises(VerificationError, match=r"no message serves.*ZeroDivisionError"):
        certify(without(1), decoder_only=True)


def test_a_reduction_takes_it():
    colours = load("examples/colours.csv")
    binary = samplecomp.construct(samplecomp.inflate(colours, "R3.7").binary, "proper-halving").scheme
    for given in (as_code(binary), certify(as_code(binary))):
        row = samplecomp.compare(colours, "R3.7", given)
        assert (row.binary_kind, row.binary_upper, row.verified) == ("stable", binary.size, True)
        assert 0 < row.binary_lower <= row.binary_upper
        assert samplecomp.construct(colours, "R3.7", binary=given).certified
    blind = as_code(binary, decode=lambda message: colours.n_points * len(colours.labels) * [0])
    with pytest.raises(VerificationError, match="wrong at point"):
        samplecomp.compare(colours, "R3.7", blind)
    with pytest.raises(InputError, match="another class"):
        samplecomp.compare(colours, "R3.2", Ends(3))


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda scheme: samplecomp.save(scheme, "unwritten.json"), "save takes a Result.*certify"),
        (samplecomp.resume, "resume takes a Result.*certify"),
        (samplecomp.verify, "verify takes a Result.*certify"),
        (samplecomp.explain, "explain takes a Result.*certify"),
        (samplecomp.with_fewer_samples, "with_fewer_samples takes a Result.*certify"),
        (lambda scheme: samplecomp.export_proof(scheme, "unwritten"), "export_proof takes a Result.*certify"),
        (lambda scheme: samplecomp.construct(scheme.concepts, scheme), "construct.*certify"),
        (lambda scheme: samplecomp.construct(scheme, "halving"), "construct.*certify"),
        (lambda scheme: samplecomp.compare(scheme, "R3.2"), "compare.*binary="),
        (lambda scheme: samplecomp.compare(scheme.concepts, scheme), "binary="),
        (solve, "solve.*start="),
        (lambda scheme: solve(scheme.concepts, scheme), "solve.*start="),
        (lambda scheme: certify(type(scheme)), r"certify takes an instance.*Ends\(...\)"),
        (lambda scheme: samplecomp.falsify(scheme.concepts), "falsify takes a samplecomp.Scheme"),
        (lambda scheme: samplecomp.falsify(as_code(scheme, size=None)), "falsify needs Written.size"),
        (lambda scheme: certify(samplecomp.Result(scheme.concepts, scheme.kind)), "holds none"),
    ],
)
def test_a_misplaced_scheme_is_refused_by_name(call, advice):
    with pytest.raises(InputError, match=advice):
        call(Ends(3))
