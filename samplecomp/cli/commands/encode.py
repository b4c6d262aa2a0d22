"""`samplecomp encode` and `samplecomp decode`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samplecomp.cli.app import app
from samplecomp.cli.class_options import Source, with_class
from samplecomp.cli.options import Json, Out, Table, TimeLimit, with_kind
from samplecomp.cli.saving import Destination, shown_even_if_unsaved
from samplecomp.runtime.files import mark_input, require_writable
from samplecomp.runtime.limits import DEFAULT_TIME_LIMIT, within

if TYPE_CHECKING:
    from samplecomp.core.kind import Kind

Size = Annotated[int, typer.Option(min=0, metavar="K", help="The size of the scheme.", show_default=False)]


@app.command()
@with_class
@with_kind
def encode(
    source: Source,
    kind: "Kind",
    size: Size,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ends in .cnf, .opb, .lp or .mps.", show_default=False)],
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    json: Json = False,
) -> None:
    """Write "a scheme of size K exists" for an outside solver."""
    from samplecomp.encodings import Encoding, write_encoding
    from samplecomp.encodings.exchange import format_of
    from samplecomp.report.console import console, plain, print_json, showing_progress

    format_of(out)
    require_writable(out)
    with within(time_limit), showing_progress():
        encoding = Encoding(source(), kind, size)
        write_encoding(encoding, out)
    counts = {"samples": len(encoding.samples), "messages": len(encoding.messages)}
    if json:
        print_json({"file": str(out), **counts})
    else:
        console().print(
            plain(f"Wrote {out}: {counts['samples']:,} samples, {counts['messages']:,} messages"), soft_wrap=True
        )


@app.command()
@with_class
@with_kind
def decode(
    source: Source,
    model: Annotated[Path, typer.Argument(help="The outside solver's output.", show_default=False)],
    kind: "Kind",
    size: Size,
    out: Out = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    table: Table = None,
    json: Json = False,
) -> None:
    """Turn an outside solver's model into a verified scheme. Give the class, kind and size as for encode."""
    from samplecomp.core.result import Result
    from samplecomp.core.schema import to_document
    from samplecomp.encodings import Encoding, read_model
    from samplecomp.report.console import print_json, showing_progress
    from samplecomp.report.result import print_result

    mark_input(model)
    destination = Destination(out, time_limit)
    with within(time_limit), showing_progress():
        true_variables = read_model(model)
        scheme = Encoding(source(), kind, size).decode(true_variables)
    result = Result(scheme.concepts, kind, scheme, method="an outside solver", verified=True)
    with shown_even_if_unsaved(lambda: print_json(to_document(result)) if json else print_result(result, table=table)):
        result = destination.save(result, keep_scheme=True)
