"""The public calls, handed a user's scheme where it does or does not belong."""

import inspect

import pytest
from own_schemes import Ends, as_code

import samplecomp
from samplecomp import InputError, TooLargeError


def first_parameter(name):
    call = getattr(samplecomp, name)
    return next(iter(inspect.signature(call).parameters), None) if inspect.isfunction(call) else None


def test_a_scheme_is_refused_where_a_class_or_a_report_belongs(tmp_path):
    names = [name for name in samplecomp.__all__ if first_parameter(name) in ("concepts", "report")]
    assert {"info", "vc_dimension", "save_class", "plot_comparison", "complete"} <= set(names)
    others = {"path": tmp_path / "class.json", "theorem": "thm1", "name": "halving"}
    for name in names:
        call = getattr(samplecomp, name)
        _, *needed = (p.name for p in inspect.signature(call).parameters.values() if p.default is p.empty)
        with pytest.raises(InputError):
            call(Ends(3), **{parameter: others.get(parameter, 1) for parameter in needed})


@pytest.mark.parametrize("name", ["export", "plot_scheme", "to_dataframe", "simplify", "orbits", "needed_entries"])
def test_a_malformed_scheme_is_refused(name):
    if name == "to_dataframe":
        pytest.importorskip("pandas")
    with pytest.raises(InputError, match=f"{name} needs Written.kind to be a Kind"):
        getattr(samplecomp, name)(as_code(Ends(3), kind=None))


@pytest.mark.parametrize("name", ["export", "plot_scheme"])
def test_too_many_samples_to_write_out_lead_to_certify(name):
    with pytest.raises(TooLargeError, match="certify"):
        getattr(samplecomp, name)(Ends(20))


def test_only_the_samples_of_the_kind_count_against_an_export():
    assert len(samplecomp.export(Ends(20, max_sample=1), format="csv").splitlines()) == 1 + 21


def test_simplify_certifies_a_scheme_first():
    simple = samplecomp.simplify(Ends(4))
    assert (simple.verified, simple.lower, simple.upper, len(simple.scheme)) == (True, 0, 2, 11)
    with pytest.raises(samplecomp.VerificationError):
        samplecomp.simplify(Ends(4, slip=((0, 2), 1)))


def test_a_scheme_is_not_explained_as_the_construction_that_it_is_named_after():
    result = samplecomp.certify(type("halving", (Ends,), {})(3))
    assert "construction" not in samplecomp.explain(result, upper=True)
