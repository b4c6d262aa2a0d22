"""Labels: exact numbers, truth values or words."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Final

from samplecomp.runtime.errors import InputError

Label = int | Fraction | str
UNDEFINED: Final = "*"

_NUMBER = re.compile(r"[+-]?([0-9]+/[0-9]+|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?(?P<exponent>[0-9]+))?)")
_MOST_DIGITS = 400


def to_label(value: object) -> Label:
    """The one form of a label, however it was written. A float means the decimal that it prints as.

    >>> [to_label(value) for value in ["+1", 2.0, 0.1, "1/3", "TRUE", " cat "]]
    [1, 2, Fraction(1, 10), Fraction(1, 3), True, 'cat']
    """
    # Numpy's scalars are recognised without numpy, which `samplecomp --help` should not wait for.
    if isinstance(value, bool) or (getattr(value, "shape", None) == () and getattr(value, "dtype", None) == "bool"):
        return bool(value)
    if isinstance(value, int | Integral):
        return int(value)
    if isinstance(value, Rational):
        return int(value.numerator) if value.denominator == 1 else Fraction(value)
    if isinstance(value, Real | Decimal) and math.isfinite(value):
        return _parse(str(value))
    if isinstance(value, str) and value.strip():
        return _parse(value.strip())
    raise InputError(f"{value!r:.60} is not a label: use a finite number, a word, or * for undefined")


def _parse(text: str) -> Label:
    number = _NUMBER.fullmatch(text)
    if not number:
        return {"true": True, "false": False}.get(text.lower(), text)
    if len(text) > _MOST_DIGITS or int(number["exponent"] or 0) > _MOST_DIGITS:
        raise InputError(f"the number {text:.20} has over {_MOST_DIGITS} digits")
    try:
        return to_label(Fraction(text))
    except ZeroDivisionError:
        raise InputError(f"{text} divides by zero") from None


def to_number(value: object, what: str) -> Fraction:
    """`value` as an exact rational; `what` names it in the error."""
    label = to_label(value)
    if isinstance(label, str):
        raise InputError(f"{what} must be a number such as 0.25 or 1/4, not {label!r:.60}")
    return Fraction(label)


def label_order(label: Label) -> tuple[bool, Label]:
    """The sort key: numbers by value, then words."""
    return isinstance(label, str), label


def label_to_json(label: Label) -> int | str:
    return str(label) if isinstance(label, Fraction) else label
