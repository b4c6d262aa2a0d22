"""A digest of a user's function, so that a changed one does not resume the search of the old one."""

import inspect
from functools import partial
from numbers import Number
from types import CodeType

from samplecomp.core.kind import Kind
from samplecomp.experiments.search.spaces.canonical import digest


def function_digest(function: object) -> str:
    """It covers the code, the constants that the code reads, and the functions of the same module that it calls."""
    return digest(_described(function, set()))


def _described(value: object, seen: set[int]) -> object:
    """A list or a dictionary may be a cache or a log that changes as the function runs, so only its type counts."""
    if value is None or isinstance(value, Number | str | bytes | range | Kind):
        return repr(value)
    if isinstance(value, tuple | frozenset):
        parts = [_described(part, seen) for part in value]
        return parts if isinstance(value, tuple) else sorted(map(repr, parts))
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _described(value.co_consts, seen)
    if id(value) in seen or not callable(value) or isinstance(value, type):
        return type(value).__name__
    seen.add(id(value))
    if isinstance(value, partial):
        return _described((value.func, value.args, *value.keywords.items()), seen)
    if inspect.ismethod(value):
        return _described((value.__func__, *getattr(value.__self__, "__dict__", {}).items()), seen)
    if not inspect.isfunction(value):
        return _described(getattr(value, "__wrapped__", value.__call__), seen) if _is_python(value) else None
    read = {name: value.__globals__.get(name) for name in sorted(_names(value.__code__))}
    own = [
        item for item in read.items() if not callable(item[1]) or inspect.getmodule(item[1]) is inspect.getmodule(value)
    ]
    given = (*(value.__kwdefaults__ or {}).items(), *inspect.getclosurevars(value).nonlocals.items())
    return _described((value.__code__, value.__defaults__, *given, *own), seen)


def _is_python(value: object) -> bool:
    return hasattr(value, "__wrapped__") or inspect.isfunction(type(value).__call__)


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))
