"""The text after a family's colon or inside an operation's parentheses."""

import re
from collections.abc import Sequence

from samplecomp.classes.files.reading import note
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.sizes import MOST_CONCEPTS
from samplecomp.runtime.errors import InputError, TooLargeError

_QUOTED = r""""[^"]*"|'[^']*'"""
_PUNCTUATION = re.compile(rf"(?<![^\s(,:=])(?:{_QUOTED})|[(),]")
_ITEM = re.compile(rf"(?:{_QUOTED}|[^\s,])+")
_RANGE = re.compile(r"([0-9]{1,9})(?:-|\.\.)([0-9]{1,9})")


def split_arguments(text: str) -> list[str]:
    """The pieces between the commas that stand outside parentheses and quotes, with their spaces."""
    pieces, depth, start = [], 0, 0
    for mark in _PUNCTUATION.finditer(text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth < 0:
            break
        if mark[0] == "," and not depth:
            pieces.append(text[start : mark.start()])
            start = mark.end()
    if depth:
        raise InputError(f"unbalanced parentheses in {text!r:.80}; put a file name that has them in quotes")
    return [*pieces, text[start:]]


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if re.fullmatch(_QUOTED, text) else text


def integer(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,30}", text.strip()):
        raise InputError(f"expected a whole number, not {text.strip()!r:.60}")
    return int(text)


def items(text: str, names: Sequence[str] = ()) -> list[str]:
    """The items of a list with commas or spaces. `2-5` and `2..5` include both ends, unless they are in `names`."""
    listed: list[str] = []
    text = text.strip()
    for item in _ITEM.findall(text[1:-1] if text[:1] + text[-1:] in ("[]", "{}") else text):
        if (ends := _RANGE.fullmatch(item)) and item not in names:
            first, last = int(ends[1]), int(ends[2])
            if len(listed) + abs(last - first) > MOST_CONCEPTS:
                raise TooLargeError(f"the list with the range {item} is too long")
            step = 1 if first <= last else -1
            listed += map(str, range(first, last + step, step))
        else:
            listed.append(unquoted(item))
    return listed


def columns_of(concepts: ConceptClass, points: Sequence[str]) -> list[int]:
    """The columns of points that are written as names or as column numbers. A name comes first."""
    named = {name: x for x, name in enumerate(concepts.point_names or ())}
    columns = {point: named[point] if point in named else concepts.column(point) for point in dict.fromkeys(points)}
    numbers = {str(x) for x in range(concepts.n_points)}
    if both := [point for point, x in columns.items() if point in named and point in numbers and point != str(x)]:
        if unnamed := [point for point in columns if point not in named]:
            raise InputError(
                f"{concepts.name} has a point named {both[0]} but none named {unnamed[0]}: use its names throughout"
            )
        if numbers.issuperset(columns):
            note(f"{both[0]} is read as the name of a point of {concepts.name}, not as a column number")
    return [columns[point] for point in points]
