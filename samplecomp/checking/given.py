"""A scheme as a user hands it over."""

from numbers import Integral

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.kind import Kind
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.runtime.errors import InputError

_ATTRIBUTES = {"concepts": (ConceptClass, "a class from load"), "kind": (Kind, "a Kind"), "size": (Integral, "an int")}


def given_scheme(given: object, call: str) -> Scheme:
    """The scheme, or that of a result. Anything else is refused in the name of `call`."""
    if isinstance(given, Result):
        if given.scheme is None:
            raise InputError(f"{call} needs a scheme, and the result for {given.concepts.name} holds none")
        given = given.scheme
    if isinstance(given, type) and issubclass(given, Scheme):
        raise InputError(f"{call} takes an instance of the scheme: write {given.__name__}(...)")
    name = type(given).__name__
    if not isinstance(given, Scheme):
        raise InputError(f"{call} takes a samplecomp.Scheme, or a result that holds one, not {name}")
    for attribute, (wanted, phrase) in _ATTRIBUTES.items():
        if not isinstance(getattr(given, attribute, None), wanted):
            raise InputError(f"{call} needs {name}.{attribute} to be {phrase}")
    if given.agnostic and len(given.premises) != 1:
        raise InputError(f"{call} needs {name} to say Kind(agnostic=True), and to leave its own `agnostic` unset")
    return given
