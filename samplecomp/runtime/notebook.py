"""The hook by which a notebook shows an object."""

from collections.abc import Callable
from typing import ClassVar


class ShownInNotebooks:
    _view: ClassVar[Callable[[object], str]]
    """Set by the package itself, so that the objects need not import their views."""

    def _repr_html_(self) -> str:
        return ShownInNotebooks._view(self)
