"""The errors that samplecomp raises on purpose."""

from collections.abc import Iterable
from typing import Any


class InputError(ValueError):
    """The request cannot be served as given. The message is one line that names the cause and the place."""


class TooLargeError(InputError):
    """The request is past a stated limit."""


class VerificationError(Exception):
    """A scheme or evidence does not show what it claims. `sample` lists the (column, label) pairs at fault, if any."""

    def __init__(self, fault: str, sample: Iterable[tuple[int, Any]] | None = None) -> None:
        super().__init__(fault)
        self.sample = None if sample is None else list(sample)


class OutOfTime(Exception):
    """The time limit has passed. Searches catch this and return what they have."""
