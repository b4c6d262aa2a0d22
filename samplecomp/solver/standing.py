"""The best result so far, which takes in a finding only after the checkers have."""

from dataclasses import replace

from samplecomp.checking.bounds import verify_evidence
from samplecomp.checking.tables import verify_table
from samplecomp.core.evidence import Evidence, Unchecked
from samplecomp.core.result import Result
from samplecomp.core.table import TableScheme
from samplecomp.runtime.errors import VerificationError
from samplecomp.solver.board import Found


def improves(result: Result, finding: Found | Evidence) -> bool:
    if isinstance(finding, Found):
        return result.upper is None or finding.scheme.size < result.upper
    return result.lower is not None and finding.refutes >= result.lower


def with_finding(result: Result, finding: Found | Evidence) -> Result:
    """`result` after checking and taking in `finding`, or as it is if that is no better."""
    if not improves(result, finding):
        return result
    if isinstance(finding, Found):
        scheme = finding.scheme
        if scheme.kind != result.kind or scheme.concepts is not result.concepts:
            raise VerificationError(f"{finding.method} gave a scheme for another class or kind")
        if isinstance(scheme, TableScheme):
            verify_table(scheme)
        found = replace(result, scheme=scheme, method=finding.method, verified=isinstance(scheme, TableScheme))
        return consistent(found)
    if not isinstance(finding, Unchecked):
        verify_evidence(result.concepts, result.kind, finding)
    return consistent(replace(result, evidence=finding))


def consistent(result: Result) -> Result:
    if result.upper is not None and (result.lower is None or result.lower > result.upper):
        raise VerificationError(f"the lower bound contradicts a scheme of size {result.upper}")
    return result


def settled(result: Result) -> bool:
    return result.status != "bounded" or result.enough is not None
