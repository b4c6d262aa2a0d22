"""A kernel that may be interpreted gives the same answer as when it is compiled."""

import math

import pytest
from attacks import ATTACKS, accepts, first_finding
from small_cases import SETTINGS, Case, cube, random_cases

from samplecomp import Kind, Scheme, load, verify_scheme
from samplecomp.checking.bounds import verify_evidence
from samplecomp.runtime.jit import Kernel

pytestmark = pytest.mark.slow

MOSTLY_SAT = ("SAT", "crowded restrictions", "short samples")


def findings(name, cases):
    found = []
    for case in (case for case in cases if accepts(name, case)):
        for size in {max(0, case.least - 1), case.least}:
            finding = first_finding(
                name, case, size, slices=4 if name in ("local search", "local search under symmetry") else 25
            )
            if isinstance(finding, Scheme):
                assert verify_scheme(finding)
                finding = case.table(finding)
            elif finding is not None:
                verify_evidence(case.concepts, case.kind, finding)
            found.append(finding)
    return found


@pytest.mark.parametrize("name", [name for name in ATTACKS if not any(word in name for word in MOSTLY_SAT)])
def test_interpreted_and_compiled_kernels_agree(name, monkeypatch):
    cases = [case for setting in SETTINGS for case in random_cases(setting, 2, "jit") if case.least is not None]
    cases += [Case(cube(3), Kind(stable=True)), Case(cube(4), Kind()), Case(load("warmuth").rows(), Kind())]
    monkeypatch.setattr(Kernel, "sized", lambda kernel, steps: kernel)
    compiled = findings(name, cases)
    monkeypatch.setattr(Kernel, "sized", lambda kernel, steps: kernel._function if steps < math.inf else kernel)
    assert findings(name, cases) == compiled
    assert any(compiled)
