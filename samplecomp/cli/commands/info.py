"""`samplecomp info`."""

from typing import Annotated

import typer

from samplecomp.cli.app import app
from samplecomp.cli.class_options import Source, with_class
from samplecomp.cli.options import Json, TimeLimit
from samplecomp.runtime.limits import DEFAULT_TIME_LIMIT, within

Only = Annotated[
    list[str] | None,
    typer.Option(metavar="NAMES", help="Compute just these, such as vc or littlestone,star,ample.", show_default=False),
]
Scale = Annotated[str | None, typer.Option(metavar="GAMMA", help="Add the fat-shattering dimension at this scale.")]


@app.command()
@with_class
def info(
    source: Source,
    only: Only = None,
    scale: Scale = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    json: Json = False,
) -> None:
    """Show the size and the dimensions of a class, each with a witness."""
    from samplecomp.classes.dimensions.survey import Survey
    from samplecomp.report.console import print_json, showing_progress
    from samplecomp.report.info import print_info

    def show(survey: Survey) -> None:
        if json:
            print_json(survey.document())
        else:
            print_info(survey.document(), concepts.labels)

    survey = None
    try:
        with showing_progress(), within(time_limit):
            concepts = source()
            survey = Survey(concepts, scale, only)
            survey.run()
    except KeyboardInterrupt:
        if survey:
            show(survey)
        raise
    show(survey)
