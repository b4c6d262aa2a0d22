"""Well-known questions by name, each with what a finite search can say about it."""

from dataclasses import dataclass

_ASYMPTOTIC = (
    "The problem is about growth up to a constant factor, which no finite table proves or refutes. A direct size that "
    "pulls away from the binary size at a fixed dimension would show where to look."
)


@dataclass(frozen=True)
class Preset:
    """With `largest`, the report shows the greatest value of the last census quantity for each value of the others."""

    claim: str
    scope: str
    space: str = "binary"
    census: str = ""
    epsilon: str | None = None
    grid: int | None = None
    largest: bool = False


PRESETS = {
    "strong-compression": Preset(
        "labelled <= vc",
        "One counterexample refutes size VC for labelled schemes without side information. None refutes size O(VC), "
        "and an all-clear covers only the classes searched.",
    ),
    "unlabelled-compression": Preset(
        "unlabelled <= vc",
        "This is false: Warmuth's class on 5 points needs 3 at VC dimension 2. No finite class refutes size O(VC). To "
        'hunt for a wider gap, search "unlabelled <= vc + 1".',
    ),
    "ample-proper-unlabelled": Preset(
        "size(proper, unlabelled) <= vc where ample",
        "One counterexample settles the question. An all-clear covers only the classes searched, and sampling meets "
        "few ample classes that are not maximum.",
    ),
    "graph-vs-pseudo": Preset(
        "graph <= 4 * pseudo",
        "One counterexample refutes the bound, but it needs graph dimension 5 or more: at least 5 points and 32 "
        "concepts. On fewer points an all-clear says nothing.",
        space="real",
        grid=4,
    ),
    "agnostic-l1": Preset(
        "size(agnostic, loss=1, max-sample=4) <= 1 where pseudo == 1",
        "The sizes are for predictors that take only the space's labels, and for messages without bits. A "
        "counterexample binds real predictors only if it also fails with --grid G at epsilon 1/(2G), and none refutes "
        "a size of O(pseudo). An all-clear covers only these classes and samples of at most 4 examples.",
        space="real",
        epsilon="0",
        grid=4,
    ),
    "census": Preset(
        "", "The table counts the classes searched, and says nothing of others.", census="vc,labelled,unlabelled"
    ),
    "open-3.3": Preset("", _ASYMPTOTIC, "multiclass", "graph,binary(R3.2),labelled", largest=True),
    "open-4.3": Preset(
        "",
        f"{_ASYMPTOTIC} It leaves the scale open; this takes epsilon 1/8 and the same scale.",
        "real",
        "fat_shattering(1/8),binary(R4.2),labelled",
        epsilon="1/8",
        grid=3,
        largest=True,
    ),
    "open-4.6": Preset(
        "",
        f"{_ASYMPTOTIC} The direct scheme is exact, so its size bounds every approximate one too.",
        "real",
        "pseudo,binary(R4.2),labelled",
        epsilon="0",
        largest=True,
    ),
    "open-5.5": Preset("", _ASYMPTOTIC, "robust", "vc,binary(R5.3),labelled", largest=True),
}
