"""From cells to labels: numbers as spreadsheets write them, words, and the marks for a missing value."""

import re
import unicodedata
from collections.abc import Collection

from samplecomp.classes.files.cells import Cells
from samplecomp.classes.files.reading import Reading
from samplecomp.core.labels import UNDEFINED, Label, to_label
from samplecomp.core.sizes import require_size
from samplecomp.runtime.errors import InputError

GAPS = {"", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null"}
_GAPS_AMONG_NUMBERS = {"none", "missing", "unknown", "-", "--", ".", "\N{EN DASH}", "\N{EM DASH}"}
_NUMERIC = re.compile(r"[+\-\N{MINUS SIGN}]?[.,]?[0-9][0-9.,/]*([eE][+-]?[0-9]+)?|true|false|\*", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]*,[0-9]+([eE][+-]?[0-9]+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_SAVETXT = re.compile(r"[+-]?[0-9]\.[0-9]{18}e[+-][0-9]{2,3}")
YES_OR_NO = {"yes", "no", "y", "n", "t", "f", "+", "-", "pos", "neg", "positive", "negative"}


def is_word(cell: str) -> bool:
    """Whether the cell is text, rather than a number, a truth value, `*` or a gap."""
    return not _NUMERIC.fullmatch(cell) and cell.lower() not in GAPS


def gaps_among(cells: Collection[str]) -> set[str]:
    """The cells that mark a missing value. Among words, `none` or `-` may well be a label."""
    others = {cell.lower() for cell in cells} - GAPS - _GAPS_AMONG_NUMBERS - {UNDEFINED}
    two_way = len(others) > 1 and "+" not in others and others <= YES_OR_NO
    marks = GAPS | _GAPS_AMONG_NUMBERS if two_way or not all(map(is_word, others)) else GAPS
    return {cell for cell in cells if cell.lower() in marks}


def _written_label(cell: str) -> Label:
    text = cell.replace("\N{MINUS SIGN}", "-")
    if _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    if _SAVETXT.fullmatch(text):  # numpy.savetxt writes 0.1 as 1.000000000000000056e-01.
        return to_label(float(text))
    label = to_label(text)
    return cell if isinstance(label, str) else label


def read_labels(body: Cells, reading: Reading) -> dict[str, Label]:
    """The label that each different cell stands for."""
    require_size(0, 0, body.name, len(body.distinct))
    _check_decimal_marks(body)
    gaps, meaning = gaps_among(body.distinct), dict[str, Label]()
    for cell in body.distinct:
        try:
            meaning[cell] = reading.meaning_of_gap(cell) if cell in gaps else _label(cell, reading)
        except InputError as error:
            raise InputError(f"{body.place_of(cell)}: {error}") from None
    return meaning


def _label(cell: str, reading: Reading) -> Label:
    if re.fullmatch(r"0[0-9]+", cell):
        raise InputError(
            f"{cell!r:.40} starts with 0, so it is no number; check its separators, or --ignore its column"
        )
    label = _written_label(cell)
    if label == UNDEFINED or reading.allows(label):
        return label
    if reading.labels:
        raise InputError(f"{cell!r:.40} is not among --labels; if it is no label, pass --header, --names or --ignore")
    garbled = any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell))
    if isinstance(label, str) and (garbled or "\n" in cell or (cell.startswith("#") and cell.endswith(("!", "?")))):
        raise InputError(
            f"{cell!r:.40} is neither a number nor a word; correct it, --ignore its column, or pass --labels"
        )
    return label


def essence(word: str) -> str:
    """A word without its case, spacing, invisible characters and final full stop."""
    folded = unicodedata.normalize("NFKC", word).casefold().rstrip(".")
    return "".join(character for character in folded if character.isprintable() and character != " ")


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
