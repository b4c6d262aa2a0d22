"""Options of the commands that build on the reductions."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samplecomp.cli.options import Epsilon, Seed, Workers, grouped

if TYPE_CHECKING:
    from samplecomp.core.concept_class import ConceptClass
    from samplecomp.reductions.comparison import Comparison

Loss = Annotated[str, typer.Option(metavar="sup|P", help="With --epsilon: the sup loss, or the mean of |error|^P.")]
Agnostic = Annotated[bool, typer.Option("--agnostic", help="Serve any sample, and match the best concept's loss.")]
Votes = Annotated[
    int | None, typer.Option(min=1, metavar="V", help="The most votes in a majority row.", show_default="any number")
]
MaxSample = Annotated[
    int | None, typer.Option(metavar="M", help="The class's own size is for samples of at most M. --loss P needs it.")
]
Grid = Annotated[int | None, typer.Option(metavar="G", help="For the class's own size, add the multiples of 1/G.")]
Theorems = Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this theorem, such as R3.5. Repeatable.")]
Reduction = Callable[..., "Comparison"]
"""Runs `reduce` on a class, and perhaps with a folder to save in. Call it inside the command's time limit."""


def _reduction(
    epsilon: Epsilon = None,
    loss: Loss = "sup",
    agnostic: Agnostic = False,
    theorem: Theorems = None,
    votes: Votes = None,
    max_sample: MaxSample = None,
    grid: Grid = None,
    seed: Seed = 0,
    workers: Workers = 1,
) -> Reduction:
    def run(concepts: "ConceptClass", out: Path | None = None) -> "Comparison":
        from samplecomp.experiments.reduce import reduce
        from samplecomp.report.console import showing_progress

        with showing_progress():
            return reduce(
                concepts,
                epsilon,
                loss,
                agnostic,
                None,
                theorems=theorem,
                votes=votes,
                max_sample=max_sample,
                grid=grid,
                seed=seed,
                workers=workers,
                out=out,
            )

    return run


with_reduction = grouped("reduction", _reduction)
