"""Entries of a registry that are imported when they are first called, since a command needs few of them."""

import pkgutil
from collections.abc import Callable
from functools import cached_property
from typing import Any


class Deferred:
    """Stands for the function `samplecomp.MODULE:NAME`."""

    def __init__(self, place: str) -> None:
        self._place = place

    @cached_property
    def __wrapped__(self) -> Callable[..., Any]:
        """Under this name `inspect.signature` finds it too."""
        function: Callable[..., Any] = pkgutil.resolve_name(f"samplecomp.{self._place}")
        return function

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.__wrapped__(*args, **kwargs)
