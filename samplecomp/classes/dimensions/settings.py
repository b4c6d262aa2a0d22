"""Refusals for classes on which a notion is not defined."""

from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.errors import InputError


def require_binary(concepts: ConceptClass, notion: str) -> None:
    if not concepts.is_binary:
        raise InputError(f"{notion} needs a binary class, and {concepts.name} has {len(concepts.labels)} labels")


def require_total(concepts: ConceptClass, notion: str) -> None:
    if concepts.is_partial:
        raise InputError(f"{notion} needs a class without *, and {concepts.name} is partial")


def require_numeric(concepts: ConceptClass, notion: str) -> None:
    if not concepts.is_numeric:
        raise InputError(f"{notion} needs numbers as labels, and {concepts.name} has {concepts.labels[-1]!r:.60}")
