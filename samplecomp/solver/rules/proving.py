"""A checked proof that some samples forbid a rule."""

from samplecomp.backends.sat import find_proof
from samplecomp.checking.definitions import require
from samplecomp.checking.drat import proof_fault
from samplecomp.encodings.diagram import Diagram
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import TooLargeError, VerificationError
from samplecomp.runtime.limits import progress
from samplecomp.solver.rules.formula import RuleFormula
from samplecomp.solver.rules.rule import Rule


def prove_forbidden(rule: Rule, samples: Array) -> None:
    """Encode just these samples afresh, with their subsamples if the kind is stable, and check a DRAT refutation.

    The clauses are the search's own, since the checker knows no rules.
    """
    progress("the rule fails: checking a proof")
    problem, diagram = rule.problem, None
    if problem.kind.stable:
        if (diagram := Diagram.of(samples, problem.radix, problem.longest)) is None:
            raise TooLargeError("the subsamples are too many to encode")
        samples = diagram.samples()
    encoded = RuleFormula(rule)
    demands, _ = encoded.serve(samples, diagram)
    encoded.formula.add_clauses(demands[:, None])
    clauses = list(map(list, encoded.formula.clauses()))
    if (proof := find_proof(clauses)) is None:
        raise VerificationError("two runs of the SAT solver disagree on this rule; please report it as a bug")
    fault = proof_fault(clauses, proof)
    require(fault is None, f"the DRAT proof does not hold: {fault}")
