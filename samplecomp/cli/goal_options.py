"""Options of the commands that build on the reductions."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from samplecomp.cli.options import Epsilon, Seed, Workers, grouped

if TYPE_CHECKING:
    from samplecomp.core.concept_class import ConceptClass
    from samplecomp.reductions.comparison import Comparison

Loss = Annotated[str, typer.Option(metavar="sup|P", help="With --epsilon: the sup loss, or the mean of |error|^P.")]
Agnostic = Annotated[bool, typer.Option("--agnostic", help="Serve any sample, and match the best concept's loss.")]
Votes = Annotated[int, typer.Option(min=1, metavar="V", help="The most votes in a majority binary scheme.")]
Theorems = Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this theorem, such as R3.5. Repeatable.")]
Reduction = Callable[["ConceptClass"], "Comparison"]
"""Runs `reduce`. Call it inside the command's time limit."""


def _reduction(
    epsilon: Epsilon = None,
    loss: Loss = "sup",
    agnostic: Agnostic = False,
    theorem: Theorems = None,
    votes: Votes = 3,
    seed: Seed = 0,
    workers: Workers = 1,
) -> Reduction:
    def run(concepts: "ConceptClass") -> "Comparison":
        from samplecomp.reductions.reduce import reduce
        from samplecomp.report.console import showing_progress

        with showing_progress():
            return reduce(
                concepts, epsilon, loss, agnostic, None, theorems=theorem, votes=votes, seed=seed, workers=workers
            )

    return run


with_reduction = grouped("reduction", _reduction)
