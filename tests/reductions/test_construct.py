import json

import pytest
from scheme_definitions import check, samples_of

from samplecomp import InputError, Kind, Result, TableScheme, VerificationError, load, open_result, save, solve, verify
from samplecomp.reductions.construct import construct, constructions
from samplecomp.reductions.ordering import table_with_triggers
from samplecomp.reductions.theorems import derive, inflate
from samplecomp.report.result import verdict
from samplecomp.schemes.constructions.learners import littlestone

PLAIN = "thresholds:3"
CLASSES = {
    "tree-paths": "tree:1",
    "ugm-path": "ugm:2,2,2:0-1,1-2",
    **dict.fromkeys(["R5.3", "R5.4"], "robust(thresholds:3, line:1)"),
}


def reopened(result, tmp_path):
    save(result, tmp_path / "result.json")
    return verify(open_result(tmp_path / "result.json"))


@pytest.mark.parametrize("name", constructions())
def test_every_name_gives_a_verified_scheme_that_survives_saving(name, tmp_path):
    concepts = load(CLASSES.get(name, "ugm:2,2" if name.startswith("ugm") else PLAIN))
    if name == "inflated-piecewise":
        concepts = inflate(concepts, "R3.2").binary
    result = construct(concepts, name, epsilon="1/2" if name.startswith("R4") else None)
    assert result.verified and isinstance(result.scheme, TableScheme) == (name not in ("R3.13", "R4.9"))
    again = reopened(result, tmp_path)
    assert (again.upper, again.kind) == (result.upper, result.kind)
    assert concepts.n_points > 6 or check(again.scheme) == check(result.scheme)


@pytest.mark.parametrize(
    ("theorem", "goal"), [("R3.2", {}), ("R3.13", {}), ("R4.5", {"epsilon": 0.5}), ("R4.9", {"epsilon": 1, "loss": 2})]
)
@pytest.mark.parametrize("tabulated", [False, True])
def test_a_recipe_rebuilds_the_very_same_scheme(theorem, goal, tabulated, tmp_path):
    concepts = load("random-real:6,2")
    inflated = inflate(concepts, theorem, **goal).binary
    scheme = derive(
        concepts, theorem, construct(inflated, "halving").scheme if tabulated else littlestone(inflated), **goal
    )
    again = reopened(Result(concepts, scheme.kind, scheme), tmp_path).scheme
    assert ("table" in scheme.recipe.parameters["scheme"]) == tabulated
    for sample in samples_of(concepts):
        message = scheme.compress(sample)
        assert again.compress(sample) == message and again.reconstruct(message) == scheme.reconstruct(message)


def test_a_scheme_too_large_to_verify_says_so_and_still_works(tmp_path):
    result = reopened(construct(load("piecewise:30,3"), "R3.2", binary="inflated-piecewise"), tmp_path)
    assert not result.verified and not result.certified
    sample = {x: 2 * (x > 11) for x in range(0, 30, 2)}
    predictor = result.scheme.reconstruct(result.scheme.compress(sample))
    assert all(predictor[x] == label for x, label in sample.items())


@pytest.mark.parametrize(
    ("spec", "name", "binary"),
    [
        ("piecewise:24,2", "piecewise", None),
        ("inflate(piecewise:7,3, R3.2)", "inflated-piecewise", None),
        ("piecewise:21,2", "R3.7", "inflated-piecewise"),
    ],
)
@pytest.mark.slow
def test_too_many_samples_but_few_messages_still_give_a_verified_stable_table(spec, name, binary, tmp_path):
    result = reopened(construct(load(spec), name, binary=binary), tmp_path)
    assert result.verified and result.kind.stable and isinstance(result.scheme, TableScheme)


def test_a_stable_scheme_below_the_vc_dimension_has_no_triggers():
    assert table_with_triggers(solve(load("cube:2"), Kind(stable=True)).scheme, 100) is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved["scheme"]["table"].pop(),
        lambda saved: saved.update(epsilon="1/100"),
        lambda saved: saved["scheme"].update(table=None, name="R4.9"),
        lambda saved: saved.pop("loss"),
    ],
)
def test_a_damaged_agnostic_recipe_does_not_verify(damage, tmp_path):
    path = tmp_path / "result.json"
    save(construct(load("random-real:6,2"), "R4.9", binary="halving", epsilon="1/4"), path)
    document = json.loads(path.read_text())
    damage(document["scheme"]["parameters"])
    path.write_text(json.dumps(document))
    with pytest.raises(VerificationError):
        verify(path)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("nothing", {}, "no construction"),
        ("halving", {"binary": "stable"}, "not a reduction"),
        ("R3.7", {"binary": "proper"}, "needs a binary scheme that is stable"),
        ("R3.7", {"binary": 3}, "takes a samplecomp.Scheme"),
        ("R3.7", {"keep": 1}, "no parameter"),
    ],
)
def test_bad_requests(name, options, words):
    with pytest.raises(InputError, match=words):
        construct(load(PLAIN), name, **options)


def test_a_construction_reads_as_a_scheme_and_not_as_a_least_size():
    assert verdict(construct(load(PLAIN), "thresholds")) == "A scheme of size 1, stable labelled"
    assert verdict(construct(load(PLAIN), "thresholds", agnostic=True)) == "An agnostic scheme of size 1, labelled"


@pytest.mark.parametrize(
    ("name", "wrong"), [("closure", {"kind": "x"}), ("halving", {"labelled": "no"}), ("row-number", {"count_bits": 2})]
)
def test_a_parameter_of_the_wrong_type(name, wrong):
    with pytest.raises(InputError, match="must be"):
        construct(load(PLAIN), name, **wrong)
