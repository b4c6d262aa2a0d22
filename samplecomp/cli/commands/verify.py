"""`samplecomp verify`."""

from pathlib import Path
from typing import Annotated

import typer

from samplecomp.cli.app import app
from samplecomp.cli.options import Explain, Json, ResultFile, Table, TimeLimit
from samplecomp.runtime.errors import VerificationError

Proof = Annotated[Path | None, typer.Option(metavar="STEM", help="Write STEM.cnf and STEM.drat for drat-trim.")]


@app.command()
def verify(
    result: ResultFile,
    export_proof: Proof = None,
    time_limit: TimeLimit = 0,
    table: Table = False,
    explain: Explain = False,
    json: Json = False,
) -> None:
    """Recheck both ends of a saved result, without the search code."""
    from samplecomp.core.schema import claims, kind_to_json
    from samplecomp.report.console import print_json, print_lines, showing_progress
    from samplecomp.report.result import print_result
    from samplecomp.storage import results

    try:
        with showing_progress():
            checked = results.verify(result, time_limit=time_limit)
    except VerificationError as error:
        if json:
            print_json({"valid": False, "fault": str(error)})
        raise

    def show() -> None:
        if json:
            print_json({"valid": True} | claims(checked) | {"kind": kind_to_json(checked.kind)})
            return
        print_result(checked, table=table, explanation=explain)
        print_lines("Both ends hold." if checked.certified else "What can be checked holds; the rest is not certified.")

    try:
        if export_proof:
            from samplecomp.storage import proofs  # It needs the encodings, which the check itself must not load.

            proofs.export_proof(checked, export_proof)
    finally:  # The check may have taken hours.
        show()
