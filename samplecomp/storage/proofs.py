"""A result's proof as files for an outside checker such as drat-trim."""

from itertools import chain
from pathlib import Path

from samplecomp.checking.bounds import part_of
from samplecomp.checking.refutations import proof_text
from samplecomp.core.evidence import Part, Proof
from samplecomp.core.result import Result, require_result
from samplecomp.encodings.exchange import dimacs_lines, variable_notes, write_lines
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.files import PathLike, require_writable
from samplecomp.storage.proof_names import named_clauses


def export_proof(result: Result, stem: PathLike) -> tuple[Path, Path]:
    """Write `stem`.cnf, the reference encoding with the names of its variables, and `stem`.drat, its refutation."""
    require_result(result, "export_proof")
    concepts, evidence = result.concepts, result.evidence
    if isinstance(evidence, Part):
        concepts, evidence = part_of(concepts, result.kind, evidence.points, evidence.concepts), evidence.inner
    if not isinstance(evidence, Proof):
        raise InputError("this lower bound does not rest on a DRAT proof, so there is none to export")
    clauses, names = named_clauses(concepts, result.kind, evidence)
    top = max(abs(literal) for clause in clauses for literal in clause)
    formula, proof = Path(f"{stem}.cnf"), Path(f"{stem}.drat")
    require_writable(formula)
    require_writable(proof)
    version = getattr(evidence, "format", 1)
    note = f"samplecomp reference encoding, format {version}: {result.kind}, size {evidence.refutes}"
    notes = chain([note], variable_notes(sorted(names.items())))
    write_lines(formula, dimacs_lines(clauses, top, len(clauses), notes))
    write_lines(proof, iter(proof_text(evidence).splitlines()))
    return formula, proof
