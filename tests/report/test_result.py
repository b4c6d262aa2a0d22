from shown import ODD_SCHEME

from samplecomp import Kind, Result, explain, load
from samplecomp.core.evidence import Clash, Counting, Density, Part, Refutation, SampleRef, Weights
from samplecomp.report.explanation import lower_reason
from samplecomp.report.result import print_result

SAMPLES = (SampleRef(0, (0,)), SampleRef(1, (0,)))


def test_each_label_of_a_scheme_stands_under_its_point(capsys):
    print_result(Result(ODD_SCHEME.concepts, Kind(), scheme=ODD_SCHEME))
    header, *lines = capsys.readouterr().out.splitlines()[-3:]
    for line, row in zip(lines, ODD_SCHEME.rows(), strict=True):
        for name, label in zip(ODD_SCHEME.concepts.point_names, row.predicts, strict=True):
            assert line[header.index(name) :].startswith(label)


def test_a_density_bound_shows_both_counts():
    result = Result(load(["0", "1"]), Kind(stable=True), evidence=Density(0, Clash((0,), (0, 1)), 1))
    assert lower_reason(result).endswith("must keep 1 example in all, so one of them keeps more than 0")
    assert "Take 2 samples:\n  {0: 0}\n  {0: 1}" in explain(result) and "2 x 0 = 0" in explain(result)


def test_weights_are_listed():
    text = explain(Result(load(["0", "1"]), Kind(), evidence=Weights(0, SAMPLES, (2, 3), 3)))
    assert "{0: 1}  weight 3" in text and "weight 5" in text and "only 3" in text


def test_a_proof_names_every_sample_that_it_needs():
    tight = (Clash((0,), (0, 1)),)
    for symmetries in ((), ((1, 0),)):
        result = Result(load(["0", "1"]), Kind(), evidence=Refutation(0, SAMPLES[:1], tight, symmetries, b""))
        assert "Take 2 samples:" in explain(result) and "2 samples" in lower_reason(result)
        assert ("images" in explain(result)) == ("images" in lower_reason(result)) == bool(symmetries)


def test_a_part_is_argued_at_its_own_size():
    evidence = Part(2, (1,), (0, 1, 2), Counting(1, Clash((0,), (0, 1, 2)), 2))
    text = explain(Result(load(["aa", "ab", "ac"]), Kind(labelled=False), evidence=evidence))
    assert "any size" in text and "rule out size 1" in text and "{1: c}" in text
