"""Stopping and saving without losing an answer."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from samplecomp.runtime.errors import InputError
from samplecomp.runtime.interrupts import STOP_SIGNALS, deferring_signals


def stop_gracefully_on_signals() -> None:
    """A cluster's SIGTERM and a closed terminal's SIGHUP then act as Ctrl-C does. One that `nohup` ignores stays so."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)


@contextmanager
def shown_even_if_unsaved(show: Callable[[], object]) -> Iterator[None]:
    """Run the block, which saves, and then `show`. If saving fails, the answer is still printed before the error."""
    with deferring_signals():  # A shell often sends a second signal while the result is being saved.
        try:
            yield
        except InputError:
            show()
            raise
        show()
