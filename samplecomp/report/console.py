"""Standard output for answers, standard error for progress."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec
from rich.console import Console

from samplecomp.runtime.limits import reporting

_QUIET_SECONDS = 1.0
_LOG_SECONDS = 5.0


def console(*, stderr: bool = False) -> Console:
    """A console on which users' names stay text: markup, emoji codes and highlighting are off."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: object) -> str:
    """`text` with its control characters spelled out, so that a name cannot steer the terminal."""
    written = str(text)
    return written if written.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in written)


def print_lines(*lines: str, style: str | None = None) -> None:
    """Each line as plain text, and never folded."""
    console().out("\n".join(map(plain, lines)), style=style)


def print_json(document: object) -> None:
    sys.stdout.write(msgspec.json.encode(document).decode() + "\n")


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show the library's progress lines once the work is long: in place on a terminal, else every few seconds."""
    errors = console(stderr=True)
    start = time.monotonic()
    due = start + _QUIET_SECONDS

    def show(line: str) -> None:
        nonlocal due
        now = time.monotonic()
        if now < due:
            return
        due = now + (0.1 if errors.is_terminal else _LOG_SECONDS)
        line = f"{now - start:.0f} s  {plain(line)}"
        _write_progress(f"\r\x1b[K{line[: errors.width - 1]}" if errors.is_terminal else f"{line}\n")

    try:
        with reporting(show):
            yield
    finally:
        if errors.is_terminal:
            _write_progress("\r\x1b[K")


def _write_progress(text: str) -> None:
    with suppress(OSError):  # A terminal that has hung up must not cost the result.
        sys.stderr.write(text)
        sys.stderr.flush()
