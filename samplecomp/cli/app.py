"""The Typer application that the commands register on."""

import typer

app = typer.Typer(
    help="An exact solver for sample compression schemes of finite concept classes.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _keep_subcommands() -> None:
    """Without a callback, Typer would run a lone registered command without asking for its name."""
