"""`samplecomp families`."""

from samplecomp.cli.app import app
from samplecomp.cli.options import with_json


@app.command()
@with_json
def families(json: bool) -> None:
    """List the families and operations that a CLASS may use."""
    from samplecomp.report.class_listing import families_document, print_families
    from samplecomp.report.console import print_json

    if json:
        print_json(families_document())
    else:
        print_families()
