"""`samplecomp reduce`."""

from pathlib import Path
from typing import Annotated

import typer

from samplecomp.cli.app import app
from samplecomp.cli.class_options import Source, with_class
from samplecomp.cli.goal_options import Reduction, with_reduction
from samplecomp.cli.options import Json, TimeLimit
from samplecomp.runtime.failures import RunFailed
from samplecomp.runtime.limits import DEFAULT_TIME_LIMIT, within

Folder = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Save every binary and derived result here. A rerun resumes.")
]


@app.command()
@with_class
@with_reduction
def reduce(
    source: Source,
    reduction: Reduction,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    out: Folder = None,
    json: Json = False,
) -> None:
    """Compare each reduction, run on the smallest binary scheme found, with the class's own least size."""
    unsaved = None
    with within(time_limit):
        from samplecomp.report.comparison import print_comparison
        from samplecomp.report.console import print_json

        try:
            report = reduction(source(), out)
        except RunFailed as error:
            report, unsaved = error.so_far, error
    if json:
        print_json(report.to_json())
    else:
        print_comparison(report)
    if unsaved:
        raise unsaved
