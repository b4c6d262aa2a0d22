"""The upper end of a result in words: how its scheme compresses and predicts, and why that holds."""

from collections.abc import Iterator

from samplecomp.core.methods import is_searched
from samplecomp.core.result import Result
from samplecomp.core.table import TableScheme
from samplecomp.report.phrases import counted

_KEEP_MISTAKES = "Keep each example that it gets wrong. To predict, run the same learner on the kept examples."
_SIZE_ONE = (
    "Fix a reference concept. Among the examples that depart from it, keep the one that the fewest concepts share.",
    "Predict what those concepts agree on, and the reference elsewhere.",
)
RULES: dict[str, tuple[str, ...]] = {
    "maximum": (
        "The class is maximum, so each concept can be given its own set of at most VC points.",
        "A sample holds the set of exactly one concept that agrees with it. Keep that set, and predict that concept.",
    ),
    "peeling": (
        "Sets of examples are put in an order, so that one predictor is right on all the samples that hold a set and "
        "no earlier one.",
        "Keep the first set that lies inside the sample, and use its predictor.",
    ),
    "halving": (
        "Walk the points in order. A learner predicts the most common label among the concepts that agree with the "
        "examples kept so far.",
        _KEEP_MISTAKES,
        "Each mistake at least halves those concepts.",
    ),
    "mistake-halving": (
        "A learner predicts the most common label among the concepts that agree with the examples kept so far.",
        "Keep an example that it gets wrong, and start again, until it is right on all of the sample.",
    ),
    "proper-halving": (
        "A learner predicts one of the concepts that agree with the examples kept so far.",
        "Keep an example that it gets wrong, and start again, until it is right on all of the sample.",
    ),
    "littlestone": (
        "A learner predicts the label that leaves the largest Littlestone dimension.",
        "Keep an example that it gets wrong, and start again. Each mistake lowers that dimension.",
    ),
    "one-pass-littlestone": (
        "Walk the points in order. A learner predicts the label that leaves the largest Littlestone dimension.",
        _KEEP_MISTAKES,
        "Each mistake lowers that dimension.",
    ),
    "closure": (
        "Keep only examples of one label. Predict that label only where no concept that agrees with them objects.",
    ),
    "row-number": ("Keep nothing. The bits number a concept that agrees with the sample; predict that concept.",),
    "piecewise": (
        "Keep the first example of each run of equal labels.",
        "Predict the label of the nearest kept example at or before each point, and the first kept label before that.",
    ),
    **dict.fromkeys(("dimension-one", "thresholds", "tree-paths"), _SIZE_ONE),
}
"""How the constructions that `solve` may return work."""


def upper_lines(result: Result) -> Iterator[str]:
    scheme = result.scheme
    if scheme is None:
        yield "There is no scheme to explain." if result.lower is None else "No scheme has been found so far."
        return
    yield f"A scheme of size {scheme.size} exists for {result.concepts.name} ({result.kind})."
    if rule := RULES.get(result.method):
        yield f"It comes from the construction `{result.method}`:"
        yield from (f"  {line}" for line in rule)
    elif isinstance(scheme, TableScheme):
        yield f"It is a table of {counted(len(scheme), 'message')} ({result.method})."
        yield _how_a_row_is_chosen(scheme)
        if is_searched(result):
            yield "`samplecomp simplify` looks for a shorter table, in which a rule may show."
    else:
        yield f"It is the closed form `{result.method}`; `samplecomp constructions` describes it."
    yield "The checker accepted it on every sample." if result.verified else "It rests on its theorem, unchecked."


def _how_a_row_is_chosen(table: TableScheme) -> str:
    if table.triggers is not None:
        return f"It orders {len(table.triggers.rows):,} sets of examples, and the first inside a sample picks its row."
    if table.served is not None:
        return "A sample sends the one row that it lies in: between the kept examples and a sample that the row lists."
    return "A sample sends a shortest message that it can form and whose predictor serves it."
