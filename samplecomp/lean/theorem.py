"""What an export claims, given the ends that have certificates, and whether Lean's kernel alone checks it."""

from dataclasses import dataclass
from typing import NamedTuple

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.lean.certificate import Certificate
from samplecomp.lean.classes import StatedClass
from samplecomp.lean.lower import Lower

_MOST_KERNEL_WORK = 20_000
"""Each step takes the kernel about a millisecond and 100 kB."""


class Claim(NamedTuple):
    """In words, in Lean, and its proof from the theorems `upper` and `lower`."""

    words: str
    lean: str
    proof: str


@dataclass(frozen=True)
class Theorem:
    """`upper` shows a scheme of `size`. At least one end is there."""

    concepts: ConceptClass
    kind: Kind
    stated: StatedClass
    size: int | None
    upper: Certificate | None
    lower: Lower | None
    wants_kernel: bool

    @property
    def certificates(self) -> dict[str, Certificate]:
        ends = {"scheme": self.upper, "evidence": self.lower and self.lower.certificate}
        return {name: certificate for name, certificate in ends.items() if certificate}

    @property
    def work(self) -> float:
        return self.stated.work + sum(each.work for each in self.certificates.values())

    @property
    def by_kernel(self) -> bool:
        """Whether the kernel runs the checkers. Otherwise they are compiled."""
        return self.wants_kernel or self.work <= _MOST_KERNEL_WORK

    @property
    def claim(self) -> Claim:
        exists = f"HasScheme concepts kind {self.size}"
        if self.upper is not None and self.size == 0:
            return Claim("The least size is 0.", "LeastSize concepts kind 0", "⟨upper, fun k _ => Nat.zero_le k⟩")
        if self.lower is None:
            return Claim(f"There is a scheme of size {self.size}.", exists, "upper")
        if self.lower.size == self.concepts.n_points:
            return Claim("No size is enough.", "∀ k, ¬ HasScheme concepts kind k", "impossible_of_refuted lower")
        least, proof = self.lower.size + 1, "needsAtLeast_of_refuted lower"
        needs = f"NeedsAtLeast concepts kind {least}"
        if self.upper is None:
            return Claim(f"Every scheme has size at least {least}.", needs, proof)
        if least == self.size:
            return Claim(f"The least size is {least}.", f"LeastSize concepts kind {least}", f"⟨upper, {proof}⟩")
        return Claim(f"The least size is from {least} to {self.size}.", f"{needs} ∧ {exists}", f"⟨{proof}, upper⟩")
