"""A proof that ranges leave no sample out, for a table without triggers that has too many samples to mark."""

from collections.abc import Sequence

from samplecomp.backends.sat import find_proof
from samplecomp.lean.certificate import text_of
from samplecomp.lean.lrat import elaborate
from samplecomp.lean.masks import Layout, Range
from samplecomp.runtime.bitsets import members
from samplecomp.runtime.errors import VerificationError
from samplecomp.runtime.limits import require_memory

_BYTES_PER_CLAUSE = 500


def cover_proof(ranges: Sequence[Range], concepts: list[int], layout: Layout) -> tuple[str, str]:
    """The derived clauses and their hints, against the clauses of `escapes` in `SampleComp/Cover.lean`.

    The variables are Lean's plus one: 2e + 1 for example e, and 2i + 2 for concept i.
    """
    require_memory(len(concepts) * layout.n * layout.m * _BYTES_PER_CLAUSE, "the proof that the table is a scheme")
    everything = layout.at(range(layout.n))
    formula = [[2 * i + 2 for i in range(len(concepts))]]
    for i, concept in enumerate(concepts):
        formula += [[-(2 * i + 2), -(2 * e + 1)] for e in members(everything & ~concept)]
    for kept, allows, _ in ranges:
        formula.append([-(2 * e + 1) for e in members(kept)] + [2 * e + 1 for e in members(everything & ~allows)])
    if (proof := find_proof(formula)) is None:
        raise VerificationError("two checks disagree on whether the table is a scheme; please report this as a bug")
    clauses, hints = elaborate(formula, proof)
    numbers = {old: new for new, old in enumerate(hints, len(formula))}
    derived = ([2 * (abs(literal) - 1) + (literal < 0) for literal in clauses[old]] for old in hints)
    return text_of(derived), text_of([numbers.get(hint, hint) for hint in step] for step in hints.values())
