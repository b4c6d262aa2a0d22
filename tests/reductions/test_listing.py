"""A derived table that is made from the binary table, against the derived scheme run on every sample."""

from dataclasses import replace

import pytest
from scheme_definitions import check, small_class

from samplecomp import Kind, TableScheme, VerificationError, construct, derive, inflate, load, save, solve, verify
from samplecomp.checking.schemes import verify_scheme
from samplecomp.checking.tables import verify_table
from samplecomp.encodings.problem import Problem
from samplecomp.reductions import engine
from samplecomp.schemes.convert import as_kind
from samplecomp.schemes.peeling.examples import Examples
from samplecomp.schemes.peeling.peeling import Peeling
from samplecomp.schemes.tabulate import tabulate

STABLE, PROPER = Kind(stable=True), Kind(proper=True)
ROUTES = [
    *[("R3.2", setting, None, Kind()) for setting in ("multiclass", "partial multiclass")],
    *[("R3.7", setting, None, STABLE) for setting in ("multiclass", "partial multiclass")],
    ("R3.5", "multiclass", None, PROPER),
    ("R4.2", "regression", "2/5", Kind()),
    ("R4.4", "regression", "1/3", PROPER),
    ("R4.5", "regression", "2/5", STABLE),
    ("R4.8", "regression", None, Kind()),
    ("R5.3", "robust", None, Kind()),
    ("R5.4", "robust", None, STABLE),
]


@pytest.fixture
def unlisted(monkeypatch):
    """Small classes take the path of large ones."""
    monkeypatch.setattr(engine, "_FEW_SAMPLES", 0)
    monkeypatch.setattr(engine, "tabulate_by_samples", None)
    monkeypatch.setattr(engine, "plainest", lambda table: table)


def peeled(concepts, kind):
    peeling = Peeling(Examples(Problem(concepts, replace(kind, stable=True))))
    while peeling.advance() is not None:
        pass
    return as_kind(peeling.scheme(), kind) if peeling.complete else None


def solved(concepts, kind):
    return solve(concepts, kind, time_limit=None).scheme


@pytest.mark.parametrize("binary_scheme", [peeled, solved])
@pytest.mark.parametrize(("theorem", "setting", "epsilon", "kind"), ROUTES)
def test_the_table_is_the_derived_scheme(theorem, setting, epsilon, kind, binary_scheme, unlisted):
    compared = 0
    for seed in range(6):
        concepts = small_class(setting, seed, most_points=6 if setting == "robust" else 3, most_rows=7)
        if (binary := binary_scheme(inflate(concepts, theorem, epsilon=epsilon).binary, kind)) is None:
            continue
        scheme = derive(concepts, theorem, binary, epsilon=epsilon)
        table, sent = tabulate(scheme), check(scheme)
        verify_table(table)
        assert table.kind == scheme.kind and (table.triggers is None) == (binary.triggers is None)
        assert all(table.decode(message) == scheme.decode(message) for message in sent.values())
        if table.triggers is not None or table.kind.stable:
            assert check(table) == sent and len(table) == len(set(sent.values()))
        compared += 1
    assert compared > 2


@pytest.mark.parametrize("kind", [Kind(labelled=False), Kind(bits=1), Kind(count_bits=True), Kind(ordered=True)])
@pytest.mark.parametrize(("theorem", "epsilon"), [("R3.2", None), ("R4.9", 1)])
def test_binary_tables_of_every_kind(theorem, epsilon, kind, unlisted):
    concepts = load("cube:2")
    binary = solved(inflate(concepts, theorem, epsilon=epsilon).binary, kind)
    assert verify_scheme(derive(concepts, theorem, binary, epsilon=epsilon))


@pytest.mark.parametrize(
    ("spec", "theorem", "epsilon"),
    [
        ("piecewise:24,3", "R3.2", None),
        ("piecewise:24,3", "R3.7", None),
        ("random-real:6,24", "R4.9", "1/4"),
        ("robust(intervals:30, line:2)", "R5.3", None),
        ("robust(intervals:30, line:2)", "R5.4", None),
    ],
)
def test_too_many_samples_to_list_are_verified_and_survive_saving(spec, theorem, epsilon, tmp_path):
    concepts = load(spec)
    binary = peeled(inflate(concepts, theorem, epsilon=epsilon).binary, STABLE)
    result = construct(concepts, theorem, binary=binary, epsilon=epsilon)
    assert result.verified and result.kind.stable == (theorem in ("R3.7", "R5.4"))
    save(result, tmp_path / "result.json")
    assert verify(tmp_path / "result.json").certified


def test_a_wrong_binary_table_gives_no_verified_scheme():
    concepts = load("robust(intervals:30, line:2)")
    binary = peeled(inflate(concepts, "R5.4").binary, STABLE)
    wrong = replace(binary, predicts=binary.predicts[::-1])
    assert isinstance(wrong, TableScheme)
    with pytest.raises(VerificationError):
        construct(concepts, "R5.4", binary=wrong)
