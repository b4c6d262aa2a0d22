"""`samplecomp solve` and `samplecomp resume`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samplecomp.cli.app import app
from samplecomp.cli.class_options import Source, with_class
from samplecomp.cli.options import Explain, Json, Out, ResultFile, Seed, Table, TimeLimit, Workers, with_kind
from samplecomp.cli.saving import Destination, shown_even_if_unsaved
from samplecomp.runtime.files import unused_name
from samplecomp.runtime.limits import DEFAULT_TIME_LIMIT, within

if TYPE_CHECKING:
    from samplecomp.core.kind import Kind
    from samplecomp.core.result import Result

Size = Annotated[int | None, typer.Option(min=0, metavar="K", help="Stop once it is known whether K is enough.")]
Backend = Annotated[str, typer.Option(metavar="NAME", help="auto, sat, cpsat, mip, or a solver of python-sat.")]
Start = Annotated[Path | None, typer.Option(metavar="RESULT", help="Start from the scheme in this saved result.")]
Symmetry = Annotated[
    list[str] | None,
    typer.Option(metavar="IMAGES", help="A generator of a group to impose, such as 1,2,0 or ~1,~0,2. Repeatable."),
]


@app.command()
@with_class
@with_kind
def solve(
    source: Source,
    kind: "Kind",
    size: Size = None,
    backend: Backend = "auto",
    symmetry: Symmetry = None,
    start: Start = None,
    seed: Seed = 0,
    workers: Workers = 1,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    out: Out = None,
    table: Table = None,
    explain: Explain = False,
    json: Json = False,
) -> None:
    """Find the least size of a scheme, the scheme, and why no smaller one exists."""

    def search() -> "Result":
        from samplecomp.solver.solve import solve
        from samplecomp.storage.results import open_result

        return solve(
            source(),
            kind,
            size=size,
            time_limit=None,
            backend=backend,
            seed=seed,
            workers=workers,
            symmetry=[images.split(",") for images in symmetry or ()],
            start=None if start is None else open_result(start),
        )

    _run(search, time_limit, out, table, explain, json)


@app.command()
def resume(
    result: ResultFile,
    seed: Annotated[int | None, typer.Option(min=0, help="By default, the saved seed plus 1,000.")] = None,
    workers: Workers = 1,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    out: Annotated[Path | None, typer.Option(metavar="RESULT", help="Save here instead of in place.")] = None,
    json: Json = False,
) -> None:
    """Go on from a saved result whose ends have not met."""

    def search() -> "Result":
        from samplecomp.solver.solve import resume
        from samplecomp.storage.results import open_result

        return resume(open_result(result), time_limit=None, seed=seed, workers=workers)

    in_place = out is None or out.resolve() == result.resolve()
    _run(search, time_limit, out or result, None, False, json, in_place=in_place)


def _run(
    search: Callable[[], "Result"],
    time_limit: float,
    out: Path | None,
    table: bool | None,
    explain: bool,
    json: bool,
    *,
    in_place: bool = False,
) -> None:
    destination = Destination(out, time_limit, in_place=in_place)
    interrupted, obstacle = False, None
    with within(time_limit):
        from samplecomp.core.result import Interrupted, Unfinished
        from samplecomp.core.schema import to_document
        from samplecomp.report.console import plain, print_json, showing_progress
        from samplecomp.report.result import print_result
        from samplecomp.solver.fewer_samples import with_fewer_samples

        try:
            with showing_progress():
                result = search()
                result = with_fewer_samples(result) if explain else result
        except Interrupted as stop:
            result, interrupted = stop.result, True
        except Unfinished as error:
            result, obstacle = error.result, error

    def show() -> None:
        if json:
            print_json(to_document(result))
        else:
            print_result(result, table=table, explanation=explain)

    with shown_even_if_unsaved(show):
        if out and interrupted and not in_place:  # Ctrl-C may be meant to rescue the earlier file.
            destination.path = unused_name(out, "interrupted")
        result = destination.save(result)
    if obstacle:
        raise obstacle
    if interrupted:
        saved = f", saved as {plain(destination.path)}" if out else ""
        print(f"interrupted: this is the best found so far{saved}", file=sys.stderr)
        raise typer.Exit(130)
