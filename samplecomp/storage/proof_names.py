"""The clauses that a stored proof refutes, and what their variables stand for."""

from collections.abc import Iterable, Iterator
from typing import Any

from samplecomp.checking.definitions import admissible
from samplecomp.checking.kept import KeptEncoding
from samplecomp.checking.losses.reference import loss_clauses
from samplecomp.checking.reference import Reference, reference_encoding
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.evidence import LossRefutation, Proof, Refutation
from samplecomp.core.kind import Kind
from samplecomp.core.labels import UNDEFINED
from samplecomp.core.question import label_set


def named_clauses(concepts: ConceptClass, kind: Kind, proof: Proof) -> tuple[list[list[int]], dict[int, str]]:
    """Only the helpers of a loss's at-most-one constraints have no name."""
    if isinstance(proof, LossRefutation):
        meanings: dict[int, tuple[Any, ...]] = {}
        clauses = loss_clauses(concepts, kind, proof, meanings)
        spelling = _Spelling(concepts, kind)
        return clauses, {variable: spelling.under_loss(*meaning) for variable, meaning in meanings.items()}
    if isinstance(proof, Refutation):
        reference = reference_encoding(concepts, kind, proof)
    else:
        reference = KeptEncoding(concepts, kind, proof)
    return reference.clauses, dict(_reference_names(reference, proof.symmetries))


def _reference_names(reference: Reference, symmetries: tuple[tuple[int, ...], ...]) -> Iterator[tuple[int, str]]:
    spell = _Spelling(reference.concepts, reference.kind)
    predictors = admissible(reference.concepts, reference.kind)
    for sample, uses in reference.uses.items():
        for message, variable in uses.items():
            yield variable, f"{spell.examples(sample)} uses {spell.message(message)}"
    meaning: Any
    for meaning, variable in reference.numbers.items():
        match meaning:
            case "right", message, example:
                yield variable, f"{spell.message(message)} is right on {spell.example(example)}"
            case "picks", message, row if predictors is not None:
                yield variable, f"{spell.message(message)} predicts {spell.row(predictors[row])}"
            case "kept", sample, example:
                yield variable, f"{spell.examples(sample)} keeps {spell.example(example)}"
            case "up to", choice:
                yield variable, f"the sample of var {choice} uses that message or an earlier one"
            case "equal", permutation, compared:
                number = symmetries.index(permutation)
                yield variable, f"symmetry {number} leaves the first {compared + 1} compared variables as they are"


class _Spelling:
    def __init__(self, concepts: ConceptClass, kind: Kind) -> None:
        self.concepts, self.kind, self.labels = concepts, kind, label_set(concepts, kind)

    def example(self, example: tuple[int, int] | int) -> str:
        """An unlabelled message has bare points, or the label -1."""
        x, label = (example, -1) if isinstance(example, int) else example
        return self.concepts.point_name(x) + (f":{self.labels[label]}" if label >= 0 else "")

    def examples(self, examples: Iterable[tuple[int, int] | int]) -> str:
        return "{" + ",".join(map(self.example, examples)) + "}"

    def message(self, message: tuple[Iterable[tuple[int, int] | int], int]) -> str:
        kept, slot = message
        return self.examples(kept) + (f"#{slot}" if slot else "")

    def row(self, labels: Iterable[int]) -> str:
        return "(" + ",".join(str(self.concepts.labels[y]) if y >= 0 else UNDEFINED for y in labels) + ")"

    def under_loss(self, *meaning: Any) -> str:
        if meaning[0] == "uses":
            _, sample, message = meaning
            return f"{self.examples(zip(sample.points, sample.labels, strict=True))} uses {self.message(message)}"
        _, message, x, option = meaning
        if self.kind.proper:
            return f"{self.message(message)} predicts {self.row(self.concepts.table[option])}"
        value = self.labels[option] if self.kind.loss else f"candidate value {option}"
        return f"{self.message(message)} predicts {value} at {self.concepts.point_name(x)}"
