"""A call with its limits."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from samplecomp.runtime.errors import InputError


@dataclass(frozen=True)
class Job:
    """The call `function(*arguments)`. Its process is killed past `time_limit` seconds or `memory_limit` bytes.

    The call and its value must pickle; functions from a script or a notebook do. None and 0 mean no limit.
    """

    id: Hashable
    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    time_limit: float | None = None
    memory_limit: int | None = None

    def __post_init__(self) -> None:
        if not ((self.time_limit or 0) >= 0 and (self.memory_limit or 0) >= 0):
            raise InputError(f"job {self.id}: a limit must be 0 or more")
