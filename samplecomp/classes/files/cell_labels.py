"""From cells to labels: numbers as spreadsheets write them, and the slips that would pass for a new label."""

import re
import unicodedata
from collections.abc import Iterable

from samplecomp.classes.files.cells import Cells
from samplecomp.classes.files.reading import note
from samplecomp.core.labels import UNDEFINED, Label, to_label
from samplecomp.core.sizes import require_size
from samplecomp.runtime.errors import InputError

_NUMERIC = re.compile(r"[+\-\N{MINUS SIGN}]?[.,]?[0-9][0-9.,/]*([eE][+-]?[0-9]+)?|true|false|\*", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]*,[0-9]+([eE][+-]?[0-9]+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_SAVETXT = re.compile(r"[+-]?[0-9]\.[0-9]{18}e[+-][0-9]{2,3}")
_LEADING_ZERO = re.compile(r"0[0-9]+")
_ALWAYS_MISSING = {"", "nan", "<na>", "#n/a", "n/a"}
_MISSING_AMONG_NUMBERS = {"na", "null", "none", "?", "-", "--", "."}
_LOOKALIKES = {"O", "o", "l", "I", "inf", "-inf", "Inf", "-Inf"}


def is_word(cell: str) -> bool:
    """Whether the cell is text, rather than a number, a truth value, `*` or a gap."""
    return not _NUMERIC.fullmatch(cell) and cell.lower() not in _ALWAYS_MISSING | _MISSING_AMONG_NUMBERS


def is_slip(word: str) -> bool:
    """Whether a word that stands among numbers is a damaged number, rather than a label such as `abstain`."""
    return word in _LOOKALIKES or not word[0].isalpha() or any(map(str.isdigit, word))


def has_numbers(cells: Iterable[str]) -> bool:
    return any(_NUMERIC.fullmatch(cell) for cell in cells if cell != UNDEFINED)


def read_labels(body: Cells, missing: Label | None) -> dict[str, Label]:
    """The label that each different cell stands for."""
    require_size(0, 0, body.name, len(body.distinct))
    _check_decimal_marks(body)
    numeric = has_numbers(body.distinct)
    gaps = _ALWAYS_MISSING | _MISSING_AMONG_NUMBERS if numeric else _ALWAYS_MISSING
    meaning: dict[str, Label] = {}
    for cell in body.distinct:
        try:
            meaning[cell] = _gap(cell, missing) if cell.lower() in gaps else _label(cell, numeric)
        except InputError as error:
            raise InputError(f"{body.place_of(cell)}: {error}") from None
    words = [cell for cell, label in meaning.items() if label == cell != UNDEFINED]
    spelling: dict[str, str] = {}
    for word in words:
        if len(word) > 1 and (other := spelling.setdefault(_essence(word), word)) != word:
            raise InputError(f"{body.place_of(word)}: the labels {other!r:.40} and {word!r:.40} are spelt almost alike")
    if words and numeric:
        note(f"{body.place_of(words[0])}: {words[0]!r:.40} is read as a label of its own, beside the numbers")
    return meaning


def _essence(word: str) -> str:
    """A word without its case, spacing, invisible characters and final full stop."""
    folded = unicodedata.normalize("NFKC", word).casefold().rstrip(".")
    return "".join(character for character in folded if character.isprintable() and character != " ")


def _gap(cell: str, missing: Label | None) -> Label:
    if missing is None:
        what = repr(cell) if cell else "an empty cell"
        raise InputError(f"{what} is no label; write * for undefined, or say what it means with --missing LABEL")
    return missing


def _label(cell: str, among_numbers: bool) -> Label:
    text = cell.replace("\N{MINUS SIGN}", "-")
    if _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    if _SAVETXT.fullmatch(text):  # numpy.savetxt writes 0.1 as 1.000000000000000056e-01.
        return to_label(float(text))
    if _LEADING_ZERO.fullmatch(text):
        raise InputError(f"{cell!r:.40} starts with 0, so it is no number; put a separator between all labels or none")
    label = to_label(text)
    if not isinstance(label, str) or label == UNDEFINED:
        return label
    garbled = any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell))
    if garbled or "\n" in cell or (among_numbers and is_slip(cell)):
        raise InputError(f"{cell!r:.40} is neither a number nor a word; check it and the separators around it")
    return cell


def _check_decimal_marks(body: Cells) -> None:
    commas = [cell for cell in body.distinct if _DECIMAL_COMMA.fullmatch(cell)]
    if not commas:
        return
    if dots := [cell for cell in body.distinct if "." in cell and _NUMERIC.fullmatch(cell)]:
        raise InputError(f"{body.place_of(dots[0])}: {dots[0]:.40} and {commas[0]:.40} use different decimal marks")
    if body.separator != ";" and all(map(_THOUSANDS.fullmatch, commas)):
        raise InputError(
            f"{body.place_of(commas[0])}: the comma in {commas[0]} could mark decimals or thousands; "
            "write a decimal point, or no mark"
        )
