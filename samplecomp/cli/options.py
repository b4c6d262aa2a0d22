"""Options that several commands share."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from samplecomp.cli.app import Argument, Option
from samplecomp.core.kind import DEFAULTS, OPTIONS, Kind
from samplecomp.runtime.limits import DEFAULT_TIME_LIMIT

Handler = Callable[..., None]
Decorator = Callable[[Handler], Handler]

PATH = click.Path(path_type=Path)
NATURAL, POSITIVE, SECONDS = click.IntRange(min=0), click.IntRange(min=1), click.FloatRange(min=0)


def option(names: str, metavar: str, text: str, **settings: Any) -> Decorator:
    """An option with a value. After its spellings, `names` may give the name of the parameter that receives it."""
    settings.setdefault("show_default", True)
    return click.option(*names.split(), cls=Option, metavar=metavar, help=text, **settings)


def flag(names: str, text: str, **settings: Any) -> Decorator:
    return click.option(*names.split(), cls=Option, is_flag=True, help=text, **settings)


def argument(name: str, metavar: str, text: str, **settings: Any) -> Decorator:
    return click.argument(name, cls=Argument, metavar=metavar, meaning=text, **settings)


def grouped(parameter: str, build: Callable[..., Any], options: Sequence[Decorator]) -> Decorator:
    """Give a command all the `options`, and pass it as `parameter` what `build` makes of their values."""

    def decorate(command: Handler) -> Handler:
        @functools.wraps(command)
        def expanded(**given: Any) -> None:
            built = build(**{name: given.pop(name) for name in names})
            command(**given, **{parameter: built})

        declared = vars(expanded).setdefault("__click_params__", [])
        earlier = len(declared)
        for add in reversed(options):
            add(expanded)
        names = [added.name for added in declared[earlier:]]
        return expanded

    return decorate


def _time_limit(default: float) -> Decorator:
    return option("--time-limit", "SECONDS", "Stop after this long; 0 lifts the limit.", type=SECONDS, default=default)


with_time_limit, with_optional_time_limit = _time_limit(DEFAULT_TIME_LIMIT), _time_limit(0)
with_json = flag("--json", "Print one JSON document and nothing else.")
with_seed = option("--seed", "N", "Seed of every random choice.", type=NATURAL, default=0)
with_workers = option("--workers", "N", "Cores to use.", type=POSITIVE, default=1)
with_out = option("--out", "RESULT", "Save the result; a name ending in .gz compresses.", type=PATH)
with_table = flag("--table/--no-table", "Print the scheme.", default=None, show_default="if short")
with_explain = flag("--explain", "Print why both ends hold.")
with_result = argument("result", "RESULT", "A result saved with --out.", type=PATH)


def kind_option(name: str) -> Decorator:
    field, heading = OPTIONS[name], "Kind of scheme"
    spellings = dict.fromkeys([f"--{field.word}", f"--{field.word}".replace("labelled", "labeled")])
    names = " ".join([*spellings, name])
    if field.type is bool:
        return flag(names, field.help, heading=heading)
    written = str if name == "loss" else field.type  # A loss may be the word sup.
    return option(names, field.metavar or "", field.help, type=written, default=DEFAULTS[name], heading=heading)


def _kind(**given: Any) -> Kind:
    # A switch turns its field away from the default, as --unlabelled does `labelled`.
    values = {name: value != DEFAULTS[name] if OPTIONS[name].type is bool else value for name, value in given.items()}
    return Kind(**values)


with_kind = grouped("kind", _kind, list(map(kind_option, OPTIONS)))
