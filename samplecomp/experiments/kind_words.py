"""From the words of a suite or a claim to a kind. They are the command line's options, without the dashes."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from samplecomp.core.kind import DEFAULTS, OPTIONS, Kind, loss_named
from samplecomp.core.labels import to_number
from samplecomp.runtime.errors import InputError

SWITCHES = {"labelled": ("labelled", True)} | {
    option.word: (name, not DEFAULTS[name]) for name, option in OPTIONS.items() if option.type is bool
}
"""For each word that stands alone, the field that it sets and the value. `labelled` only spells out a default."""
VALUED = {option.word: name for name, option in OPTIONS.items() if option.type is not bool}
"""For each word that takes a value, its field."""


def kind_from_words(words: Iterable[tuple[str, str | Fraction | None]], subject: str, **defaults: Any) -> Kind:
    """Each word comes with its value, or None. `subject` opens an error message, and `defaults` fill unset fields.

    >>> print(kind_from_words([("proper", None), ("bits", "1")], "a kind"))
    proper labelled with 1 bit
    """
    fields: dict[str, Any] = {}
    for written, given in words:
        word = written.replace("_", "-").replace("labeled", "labelled")
        value: object
        if word in SWITCHES and given is None:
            name, value = SWITCHES[word]
        elif word == "loss" and isinstance(given, str):
            name, value = "loss", loss_named(given)
        elif word in VALUED and given is not None:
            name, number = VALUED[word], to_number(given, word)
            value = int(number) if number.denominator == 1 else number
        else:
            usage = [*SWITCHES, *(f"{word}={OPTIONS[name].metavar}" for word, name in VALUED.items())]
            raise InputError(f"{subject} takes {', '.join(usage)}; the word {written!r:.30} does not fit")
        if fields.setdefault(name, value) != value:
            raise InputError(f"{subject} contradicts itself at the word {word}; give each kind on its own")
    return Kind(**(defaults | fields))
