"""A result's proof as files for an outside checker such as drat-trim."""

from pathlib import Path

from samplecomp.checking.bounds import part_of
from samplecomp.checking.refutations import proof_text, refuted_clauses
from samplecomp.core.evidence import Part, Proof
from samplecomp.core.result import Result, require_result
from samplecomp.encodings.exchange import dimacs_lines, write_lines
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.files import PathLike, require_writable


def export_proof(result: Result, stem: PathLike) -> tuple[Path, Path]:
    """Write `stem`.cnf, the reference encoding, and `stem`.drat, its refutation."""
    require_result(result, "export_proof")
    concepts, evidence = result.concepts, result.evidence
    if isinstance(evidence, Part):
        concepts, evidence = part_of(concepts, result.kind, evidence.points, evidence.concepts), evidence.inner
    if not isinstance(evidence, Proof):
        raise InputError("this lower bound does not rest on a DRAT proof, so there is none to export")
    clauses = refuted_clauses(concepts, result.kind, evidence)
    top = max(abs(literal) for clause in clauses for literal in clause)
    formula, proof = Path(f"{stem}.cnf"), Path(f"{stem}.drat")
    require_writable(formula)
    require_writable(proof)
    version = getattr(evidence, "format", 1)
    note = f"samplecomp reference encoding, format {version}: {result.kind}, size {evidence.refutes}"
    write_lines(formula, dimacs_lines(clauses, top, len(clauses), [note]))
    write_lines(proof, iter(proof_text(evidence).splitlines()))
    return formula, proof
