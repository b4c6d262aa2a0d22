"""What a named construction is."""

from collections.abc import Callable
from typing import NamedTuple

from samplecomp.core.kind import Feature
from samplecomp.core.scheme import Scheme


class Construction(NamedTuple):
    """`build(concepts, **parameters)` raises `InputError` where the construction does not apply.

    It is deterministic, and sets the scheme's `recipe`, so the name and the JSON parameters give the same scheme again.
    """

    name: str
    summary: str
    build: Callable[..., Scheme]
    supports: Feature = Feature(0)
    """The classes that it takes besides the plain binary ones."""
