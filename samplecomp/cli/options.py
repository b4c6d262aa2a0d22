"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from samplecomp.core.kind import DEFAULTS, OPTIONS, Kind

Command = Callable[..., None]

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
TimeLimit = Annotated[float, typer.Option(min=0, metavar="SECONDS", help="Stop after this long; 0 lifts the limit.")]
Seed = Annotated[int, typer.Option(min=0, help="Seed of every random choice.")]
Workers = Annotated[int, typer.Option(min=1, help="Cores to use.")]
Out = Annotated[Path | None, typer.Option(metavar="RESULT", help="Save the result; a name ending in .gz compresses.")]
Table = Annotated[bool | None, typer.Option("--table/--no-table", help="Print the scheme.", show_default="if short")]
Explain = Annotated[bool, typer.Option("--explain", help="Print the argument for the lower bound.")]
ResultFile = Annotated[Path, typer.Argument(metavar="RESULT", help="A result saved with --out.", show_default=False)]


def _kind_option(name: str) -> Any:
    option = OPTIONS[name]
    spellings = dict.fromkeys([f"--{option.word}", f"--{option.word}".replace("labelled", "labeled")])
    return typer.Option(*spellings, metavar=option.metavar, help=option.help, rich_help_panel="Kind of scheme")


Epsilon = Annotated[str | None, _kind_option("epsilon")]


def grouped(parameter: str, build: Callable[..., Any]) -> Callable[[Command], Command]:
    """Replace a command's `parameter` by the options of `build`, and pass it what `build` returns."""

    def decorate(command: Command) -> Command:
        group = inspect.signature(build).parameters
        options = [
            option.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for own in inspect.signature(command).parameters.values()
            for option in (group.values() if own.name == parameter else [own])
        ]

        @functools.wraps(command)
        def expanded(**given: Any) -> None:
            built = build(**{name: given.pop(name) for name in group})
            command(**given, **{parameter: built})

        expanded.__signature__ = inspect.Signature(options)  # type: ignore[attr-defined]
        expanded.__annotations__ = {option.name: option.annotation for option in options}
        return expanded

    return decorate


def _kind(**given: Any) -> Kind:
    # A switch turns its field away from the default, as --unlabelled does `labelled`.
    values = {name: value != DEFAULTS[name] if OPTIONS[name].type is bool else value for name, value in given.items()}
    return Kind(**values)


def _kind_parameter(name: str) -> inspect.Parameter:
    default = False if OPTIONS[name].type is bool else DEFAULTS[name]
    written = str if name == "loss" else OPTIONS[name].type  # A loss may be the word sup.
    annotation = Annotated[written, _kind_option(name)]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


_kind.__signature__ = inspect.Signature(list(map(_kind_parameter, OPTIONS)))  # type: ignore[attr-defined]
with_kind = grouped("kind", _kind)
