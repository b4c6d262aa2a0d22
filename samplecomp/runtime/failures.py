"""Errors that say where they happened, and what was done by then."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from samplecomp.runtime.errors import InputError


class RunFailed(InputError):
    """A long run could not go on, or could not be saved. `so_far` is its answer up to there."""

    def __init__(self, cause: Exception, so_far: Any) -> None:
        super().__init__(str(cause))
        self.so_far = so_far


@contextmanager
def naming(place: object, kind: type[Exception] = InputError) -> Iterator[None]:
    """Put `place` before the message of an error of this kind."""
    try:
        yield
    except kind as error:
        error.args = (f"{place}: {error}",)
        raise


@contextmanager
def refusing(complaint: str, *causes: type[Exception]) -> Iterator[None]:
    """Turn these errors of a library or of the system into an `InputError`: the complaint, then their own words."""
    try:
        yield
    except causes as error:
        raise InputError(f"{complaint}: {getattr(error, 'strerror', None) or error!s:.200}") from None
