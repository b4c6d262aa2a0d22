"""`samplecomp export`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from samplecomp.cli.app import app
from samplecomp.cli.class_options import Source, with_class
from samplecomp.cli.goal_options import Reduction, with_reduction
from samplecomp.cli.options import ResultFile, TimeLimit
from samplecomp.cli.view_options import Verify, saved_result
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.files import require_writable, write_file
from samplecomp.runtime.limits import DEFAULT_TIME_LIMIT, within

export = typer.Typer(help="Write a table for a paper: LaTeX, CSV, Markdown or HTML.", no_args_is_help=True)
app.add_typer(export, name="export")

Out = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A .tex, .csv, .md or .html file.", show_default="standard output")
]
Format = Annotated[
    str | None, typer.Option(metavar="NAME", help="latex, csv, markdown or html.", show_default="by suffix, or latex")
]


@export.command()
def results(
    files: Annotated[list[Path], typer.Argument(metavar="RESULT...", help="Results saved with --out.")],
    out: Out = None,
    format: Format = None,
    verify: Verify = True,
    time_limit: TimeLimit = 0,
) -> None:
    """One row per saved result: its class, kind and size, and what each end rests on."""
    _write(lambda: [saved_result(path, verify) for path in files], out, format, time_limit)


@export.command()
def scheme(
    result: ResultFile, out: Out = None, format: Format = None, verify: Verify = True, time_limit: TimeLimit = 0
) -> None:
    """The scheme of a saved result: each message and its predictor."""
    from samplecomp.report.listings import table_of

    _write(lambda: table_of(saved_result(result, verify)), out, format, time_limit)


@export.command()
@with_class
@with_reduction
def reduce(
    source: Source,
    reduction: Reduction,
    out: Out = None,
    format: Format = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
) -> None:
    """Run the reductions, and list their sizes above the class's own optimum."""
    _write(lambda: reduction(source()), out, format, time_limit)


def _write(subject: Callable[[], Any], out: Path | None, format: str | None, time_limit: float) -> None:
    from samplecomp.report.console import plain
    from samplecomp.report.export import export, table_format

    format = table_format(out, format)
    if out:
        require_writable(out)
    with within(time_limit):
        found = subject()
    text = export(found, format=format, verify=False)  # `saved_result` has seen to that.
    if out:
        try:
            write_file(out, text.encode())
        except InputError:
            sys.stdout.write(text)
            raise
    sys.stdout.write(f"Wrote {plain(out)}\n" if out else text)
