"""What is known about the least size of a class under one kind."""

from dataclasses import dataclass
from typing import Literal

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.evidence import Evidence, Unchecked
from samplecomp.core.kind import Kind
from samplecomp.core.scheme import Scheme
from samplecomp.runtime.notebook import ShownInNotebooks

Status = Literal["optimal", "bounded", "impossible"]


@dataclass(frozen=True, repr=False)
class Result(ShownInNotebooks):
    """An interval for the least size. Both ends follow from `evidence` and `scheme`, so neither can outrun its backing.

    `method` says where the scheme came from. `verified` is False for a construction too large to check on every
    sample, which rests on its theorem. `asked` is the size that the caller asked about, if any.
    """

    concepts: ConceptClass
    kind: Kind
    scheme: Scheme | None = None
    evidence: Evidence | None = None
    method: str = ""
    verified: bool = True
    asked: int | None = None
    seed: int = 0
    seconds: float = 0.0

    @property
    def status(self) -> Status:
        if self.lower is None:
            return "impossible"
        return "optimal" if self.lower == self.upper else "bounded"

    @property
    def lower(self) -> int | None:
        """No smaller scheme exists. None when no size is enough."""
        if self.evidence is None:
            return 0
        keeps_everything = self.evidence.refutes >= self.concepts.n_points and not self.kind.count_bits
        return None if keeps_everything else self.evidence.refutes + 1

    @property
    def upper(self) -> int | None:
        """The size of `scheme`. None while no scheme is known."""
        return None if self.scheme is None else self.scheme.size

    @property
    def certified(self) -> bool:
        """Whether `verify` can recheck both ends."""
        return self.verified and not isinstance(self.evidence, Unchecked)

    @property
    def enough(self) -> bool | None:
        """Whether a scheme of the asked size exists. None when that is open, or when no size was asked."""
        if self.asked is None:
            return None
        if self.lower is None or self.lower > self.asked:
            return False
        return True if self.upper is not None and self.upper <= self.asked else None

    def __repr__(self) -> str:
        return f"<Result for {self.concepts.name}, {self.kind}: {self.status}, lower {self.lower}, upper {self.upper}>"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `solve`. `result` is the best interval and scheme so far."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result
