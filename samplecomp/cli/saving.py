"""Stopping and saving without losing an answer."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from samplecomp.runtime.errors import InputError

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def stop_gracefully_on_signals() -> None:
    """A cluster's SIGTERM and a closed terminal's SIGHUP then act as Ctrl-C does. One that `nohup` ignores stays so."""
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ignore those signals for a moment: a shell often sends a second one while the result is being saved."""
    handlers = {}
    with suppress(ValueError):  # Only the main thread has signals.
        handlers = {number: signal.signal(number, signal.SIG_IGN) for number in _STOP_SIGNALS}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


@contextmanager
def shown_even_if_unsaved(show: Callable[[], object]) -> Iterator[None]:
    """Run the block, which saves, and then `show`. If saving fails, the answer is still printed before the error."""
    try:
        with uninterrupted():
            yield
    except InputError:
        show()
        raise
    show()
