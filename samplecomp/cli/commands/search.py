"""`samplecomp search`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from samplecomp.cli.app import app
from samplecomp.cli.class_options import showing_notes
from samplecomp.cli.cluster_options import with_place
from samplecomp.cli.options import Json, Seed, TimeLimit
from samplecomp.runtime.limits import DEFAULT_TIME_LIMIT, within

_CLAIM = (
    'Such as "unlabelled <= vc + 1 where vc == 2", or a preset: strong-compression, unlabelled-compression, '
    "ample-proper-unlabelled, graph-vs-pseudo, census, open-3.3, open-4.3, open-4.6, open-5.5."
)
_SPACES = "binary (the default), multiclass, partial, real, robust, graphical, classes or graphs."


def _space(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel="Space")


@app.command()
@with_place
def search(
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help=_CLAIM, show_default=False)],
    points: Annotated[int | None, _space("N", "Search the classes on 1 to N points.")] = None,
    min_points: Annotated[int, _space("N", "Start from this many points.")] = 1,
    space: Annotated[str | None, _space("NAME", _SPACES)] = None,
    labels: Annotated[int | None, _space("L", "Labels of a multiclass (3 by default) or partial (2) class.")] = None,
    grid: Annotated[int | None, _space("G", "Real values are 0, 1/G, ..., 1; G is 2 by default.")] = None,
    source: Annotated[
        str | None, _space("FILE", "A CLASS or a graph6 graph on each line; - is stdin.", "--from")
    ] = None,
    graph_class: Annotated[str, _space("NAME", "The class of a graph: balls or neighbourhoods.")] = "balls",
    where: Annotated[str, _space("CONDITION", "A further condition on the classes.")] = "",
    epsilon: Annotated[
        str | None, typer.Option(metavar="E", help="The tolerance of each size that states none.")
    ] = None,
    census: Annotated[str, typer.Option(metavar="NAMES", help="Count the classes by these, such as vc,labelled.")] = "",
    strategy: Annotated[
        str, typer.Option(metavar="NAME", help="auto, exhaustive, maximal, symmetric or random.")
    ] = "auto",
    most: Annotated[int, typer.Option(min=1, metavar="COUNT", help="Stop at this many counterexamples.")] = 1,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    class_time_limit: Annotated[
        float | None,
        typer.Option(min=0, metavar="SECONDS", help="For a first try at a class.", show_default="60; 0.5 if sampled"),
    ] = None,
    seed: Seed = 0,
    *,
    place: dict[str, Any],
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help="For results. A rerun resumes from it.")] = None,
    json: Json = False,
) -> None:
    """Find a minimal counterexample to a claim, or show that a space of classes has none."""
    stop: BaseException | None = None
    with within(time_limit):
        from samplecomp.experiments.jobs import RunFailed
        from samplecomp.experiments.search import SearchInterrupted, search
        from samplecomp.report.console import print_json, showing_progress
        from samplecomp.report.search import print_findings

        try:
            with showing_notes(), showing_progress():
                findings = search(
                    claim,
                    points,
                    min_points=min_points,
                    space=space,
                    labels=labels,
                    grid=grid,
                    source=source,
                    graph_class=graph_class,
                    epsilon=epsilon,
                    where=where,
                    census=census,
                    strategy=strategy,
                    most=most,
                    time_limit=None,
                    class_time_limit=class_time_limit,
                    seed=seed,
                    out=out,
                    **place,
                )
        except SearchInterrupted as interrupt:
            findings, stop = interrupt.findings, interrupt
        except RunFailed as failure:
            findings, stop = failure.so_far, failure
    if json:
        print_json(findings.to_json())
    else:
        print_findings(findings)
    if isinstance(stop, SearchInterrupted):
        print(f"interrupted{': a rerun resumes from the folder' * bool(out)}", file=sys.stderr)
        raise typer.Exit(130)
    if stop is not None:
        raise stop
