"""`samplecomp --install-completion`."""

import os
from pathlib import Path

import click

from samplecomp.runtime.errors import InputError

_START_UP_LINES = {
    "bash": (".bashrc", 'eval "$(_SAMPLECOMP_COMPLETE=bash_source samplecomp 2>/dev/null)"'),
    "zsh": (
        ".zshrc",
        'autoload -Uz compinit; compinit; eval "$(_SAMPLECOMP_COMPLETE=zsh_source samplecomp 2>/dev/null)"',
    ),
    "fish": (".config/fish/completions/samplecomp.fish", "_SAMPLECOMP_COMPLETE=fish_source samplecomp | source"),
}


def _install(context: click.Context, _: click.Parameter, asked: bool) -> None:
    if not asked or context.resilient_parsing:
        return
    shell = Path(os.environ.get("SHELL", "")).name
    if shell not in _START_UP_LINES:
        raise InputError(f"completion needs SHELL to be bash, zsh or fish, not {shell!r}")
    name, line = _START_UP_LINES[shell]
    path = Path.home() / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if not (path.exists() and line.encode() in path.read_bytes()):
        with path.open("a") as start_up:
            start_up.write(f"\n{line}\n")
    print(f"Completion is set up in {path}, and works in the next terminal.")
    context.exit()


install_completion = click.option(
    "--install-completion",
    is_flag=True,
    expose_value=False,
    is_eager=True,
    callback=_install,
    help="Set up completion for your shell.",
)
