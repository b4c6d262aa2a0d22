"""DRAT proof checking, by dratify."""

from functools import partial

from samplecomp.runtime.isolated import isolated

_PURE_PYTHON_BYTES = 5_000
_IN_PROCESS_WORK = 2 * 10**10


def proof_fault(clauses: list[list[int]], proof: str) -> str | None:
    """Why `proof` does not refute `clauses`, or None if it does."""
    check = partial(_check, clauses, proof)
    quick = (len(clauses) + 10_000) * (len(proof) + 100_000) <= _IN_PROCESS_WORK
    return check() if quick else isolated(check)


def _check(clauses: list[list[int]], proof: str) -> str | None:
    import dratify

    if len(proof) > _PURE_PYTHON_BYTES:
        import cdclkit  # noqa: F401  (registers the native checker)

    formula = dratify.CNF()
    for clause in clauses:
        formula.add_dimacs(clause)
    try:
        # dratify keeps a unit after its reason is deleted. That is sound for RUP steps, which are all that CaDiCaL
        # writes here, but it lets a false RAT step through.
        outcome = dratify.check_proof(formula, proof, check_rat=False)
    except ValueError as error:
        return str(error)
    return None if outcome.ok and outcome.reached_empty else str(outcome.reason)
