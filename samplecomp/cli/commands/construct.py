"""`samplecomp construct` and `samplecomp constructions`."""

from pathlib import Path
from typing import Annotated

import typer

from samplecomp.cli.app import app
from samplecomp.cli.class_options import Source, with_class
from samplecomp.cli.goal_options import Agnostic, Loss
from samplecomp.cli.options import Epsilon, Json, Out, Seed, TimeLimit
from samplecomp.cli.saving import Destination, shown_even_if_unsaved
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.limits import DEFAULT_TIME_LIMIT, within

Name = Annotated[
    str, typer.Argument(metavar="NAME", help="A construction or a theorem: see `samplecomp constructions`.")
]
Binary = Annotated[
    str | None,
    typer.Option(
        metavar="SCHEME",
        help="What a theorem starts from: a kind to solve for (any, proper, majority, stable), a construction, "
        "or a saved result for the inflated class.",
    ),
]
Votes = Annotated[int, typer.Option(min=1, metavar="V", help="The most votes with --binary majority.")]
Inflated = Annotated[Path | None, typer.Option(metavar="FILE", help="Also save the theorem's inflated class.")]


@app.command()
@with_class
def construct(
    source: Source,
    name: Name,
    epsilon: Epsilon = None,
    loss: Loss = "sup",
    agnostic: Agnostic = False,
    binary: Binary = None,
    votes: Votes = 3,
    save_inflated: Inflated = None,
    seed: Seed = 0,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    out: Out = None,
    json: Json = False,
) -> None:
    """Build a closed-form scheme, or derive one by a reduction, and verify it."""
    destination = Destination(out, time_limit)
    with within(time_limit):
        from samplecomp.classes.files.writing import save_class
        from samplecomp.core.schema import to_document
        from samplecomp.core.scheme import Scheme
        from samplecomp.reductions.construct import construct, constructions
        from samplecomp.reductions.theorems import NEEDS, inflate
        from samplecomp.report.console import print_json, showing_progress
        from samplecomp.report.construction import print_construction
        from samplecomp.storage.schemes import saved_scheme

        concepts = source()
        start: Scheme | str | None = binary
        if binary is not None and binary not in (*NEEDS, *constructions()):
            if not Path(binary).exists():
                raise InputError(f"--binary {binary!r:.60} is no kind ({', '.join(NEEDS)}), construction or file")
            start = saved_scheme(binary)
        if save_inflated:
            save_class(inflate(concepts, name, epsilon=epsilon, loss=loss, agnostic=agnostic).binary, save_inflated)
        with showing_progress():
            result = construct(
                concepts,
                name,
                epsilon=epsilon,
                loss=loss,
                agnostic=agnostic,
                binary=start,
                votes=votes,
                seed=seed,
                time_limit=None,
            )
    with shown_even_if_unsaved(lambda: print_json(to_document(result)) if json else print_construction(result)):
        destination.save(result, keep_scheme=True)


@app.command()
def constructions(json: Json = False) -> None:
    """List the names that `construct` takes."""
    from samplecomp.reductions.construct import constructions
    from samplecomp.report.console import print_json
    from samplecomp.report.construction import print_constructions

    if json:
        print_json({"constructions": constructions()})
    else:
        print_constructions(constructions())
