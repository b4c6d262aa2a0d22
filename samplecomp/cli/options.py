"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from samplecomp.core.kind import Kind

Command = Callable[..., None]

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
TimeLimit = Annotated[float, typer.Option(min=0, metavar="SECONDS", help="Stop after this long; 0 lifts the limit.")]
Seed = Annotated[int, typer.Option(min=0, help="Seed of every random choice.")]
Workers = Annotated[int, typer.Option(min=1, help="Cores to use.")]
Out = Annotated[Path | None, typer.Option(metavar="RESULT", help="Save the result; a name ending in .gz compresses.")]
Table = Annotated[bool | None, typer.Option("--table/--no-table", help="Print the scheme.", show_default="if short")]
Explain = Annotated[bool, typer.Option("--explain", help="Print the argument for the lower bound.")]
ResultFile = Annotated[Path, typer.Argument(metavar="RESULT", help="A result saved with --out.", show_default=False)]


def _kind_option(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Kind of scheme", **settings)


Epsilon = Annotated[str | None, _kind_option(metavar="E", help="Regression: labels are numbers, right within E.")]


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


def _kind(
    unlabelled: Annotated[bool, _kind_option("--unlabelled", "--unlabeled", help="Send points, not labels.")] = False,
    proper: Annotated[bool, _kind_option("--proper", help="Predict only rows of the class.")] = False,
    majority: Annotated[int | None, _kind_option(metavar="V", help="Predict only votes of 1 to V rows.")] = None,
    stable: Annotated[bool, _kind_option("--stable", help="Dropping unkept examples changes no message.")] = False,
    bits: Annotated[int, _kind_option(metavar="B", help="Also send B bits, free of charge.")] = 0,
    count_bits: Annotated[bool, _kind_option("--count-bits", help="Also send bits, counted in the size.")] = False,
    ordered: Annotated[bool, _kind_option("--ordered", help="Send the kept examples in a chosen order.")] = False,
    epsilon: Epsilon = None,
) -> "Kind":
    from samplecomp.core.kind import Kind

    return Kind(not unlabelled, proper, majority, stable, bits, count_bits, ordered, epsilon)


with_kind = grouped("kind", _kind)
