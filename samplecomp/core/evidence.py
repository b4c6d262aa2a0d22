"""The forms that the evidence for a lower bound takes. Each shows that no scheme of size `refutes` exists.

A sample is written as a row of the class and the columns on which it is read. `supports` holds the features of the
questions for which the argument is sound, and `verify` refuses it for any other.
"""

from typing import ClassVar

from msgspec import Struct

from samplecomp.core.kind import BY_EXAMPLE, WEIGHED, Feature


class SampleRef(Struct, frozen=True, array_like=True):
    concept: int
    points: tuple[int, ...]


class Clash(Struct, frozen=True, forbid_unknown_fields=True):
    """The samples that `concepts` give on `points`. No predictor is right on two of them."""

    points: tuple[int, ...]
    concepts: tuple[int, ...]


class Counting(Struct, frozen=True, tag="counting", forbid_unknown_fields=True):
    """The clashing samples need one message each, and together they can form at most `messages`."""

    supports: ClassVar[Feature] = BY_EXAMPLE
    refutes: int
    clash: Clash
    messages: int


class Density(Struct, frozen=True, tag="density", forbid_unknown_fields=True):
    """For stable schemes. Of two samples that differ at one point only, one must keep that point.

    That forces at least `forced` kept examples among the clashing samples, which is over `refutes` each on average.
    """

    supports: ClassVar[Feature] = BY_EXAMPLE
    refutes: int
    clash: Clash
    forced: int


class Weights(Struct, frozen=True, tag="weights", forbid_unknown_fields=True):
    """The samples weigh more than `servable`: the sum over messages of the most weight that one predictor serves."""

    supports: ClassVar[Feature] = BY_EXAMPLE
    refutes: int
    samples: tuple[SampleRef, ...]
    weights: tuple[int, ...]
    servable: int


class WeightTable(Struct, frozen=True, tag="weight-table", forbid_unknown_fields=True):
    """As `Weights`, with a weight for every sample: little-endian 16-bit numbers, compressed with zlib.

    The table has an axis per point, the last varying fastest. Index 0 is "no example", and y + 1 is label y.
    """

    supports: ClassVar[Feature] = BY_EXAMPLE & ~(Feature.ROBUST | Feature.TOLERANCE | Feature.SHORT_SAMPLES)
    refutes: int
    weights: bytes
    total: int
    servable: int


class Refutation(Struct, frozen=True, tag="refutation", forbid_unknown_fields=True):
    """A DRAT proof, compressed with zlib, that the reference encoding of `samples` is unsatisfiable.

    `tight` lists clashes with exactly as many messages as samples, where the encoding may demand a bijection.
    `symmetries` lists automorphisms, as permutations of the class's examples, that it may break.
    """

    supports: ClassVar[Feature] = BY_EXAMPLE
    refutes: int
    samples: tuple[SampleRef, ...]
    tight: tuple[Clash, ...]
    symmetries: tuple[tuple[int, ...], ...]
    proof: bytes


class StableRefutation(Struct, frozen=True, tag="stable-refutation", forbid_unknown_fields=True):
    """For stable schemes. As `Refutation`, for the encoding on kept examples of `samples` and all their subsamples."""

    supports: ClassVar[Feature] = BY_EXAMPLE
    format: ClassVar[int] = 2
    refutes: int
    samples: tuple[SampleRef, ...]
    symmetries: tuple[tuple[int, ...], ...]
    proof: bytes


class LossSample(Struct, frozen=True, array_like=True):
    """Example i is at `points[i]`. Its label has the index `labels[i]` among the class's labels and the grid."""

    points: tuple[int, ...]
    labels: tuple[int, ...]


class LossRefutation(Struct, frozen=True, tag="loss-refutation", forbid_unknown_fields=True):
    """For a loss or agnostic regression. As `Refutation`, for the encoding of the budgets of `samples`."""

    supports: ClassVar[Feature] = WEIGHED
    format: ClassVar[int] = 2
    refutes: int
    samples: tuple[LossSample, ...]
    proof: bytes


Proof = Refutation | StableRefutation | LossRefutation


class Part(Struct, frozen=True, tag="part", forbid_unknown_fields=True):
    """A scheme for the class gives one for these `concepts` on these `points`, and `inner` rules that out.

    `inner` numbers its rows and columns within the part, after repeated rows are dropped.
    """

    supports: ClassVar[Feature] = BY_EXAMPLE
    refutes: int
    points: tuple[int, ...]
    concepts: tuple[int, ...]
    inner: Counting | Density | Weights | WeightTable | Proof


class Unchecked(Struct, frozen=True, tag="unchecked", forbid_unknown_fields=True):
    """The bare word of a back end or a theorem. A result that rests on this is not certified."""

    supports: ClassVar[Feature] = BY_EXAMPLE
    refutes: int
    source: str


Evidence = Counting | Density | Weights | WeightTable | Proof | Part | Unchecked
