"""The signals that ask a run to stop, and a way to finish saving first."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = [signal.Signals[name] for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def deferring_signals() -> Iterator[None]:
    """A stop signal that arrives inside the block takes effect at its end."""
    arrived: list[int] = []
    # Only the main thread is ever interrupted, and a handler that Python did not install cannot be put back.
    numbers = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else []
    handlers = {number: handler for number in numbers if (handler := signal.getsignal(number)) is not None}
    try:
        for number in handlers:
            signal.signal(number, lambda number, _: arrived.append(number))
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for pending in arrived:
            signal.raise_signal(pending)
