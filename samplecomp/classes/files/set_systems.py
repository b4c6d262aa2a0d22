"""Set systems: one set per line, with or without braces."""

import re

from samplecomp.classes.arguments import unquoted
from samplecomp.classes.building import from_sets
from samplecomp.classes.files.cells import content_lines, is_prose
from samplecomp.classes.files.pace import parse_hypergraph, problem_line
from samplecomp.classes.files.reading import Reading, note
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.sizes import require_size
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.limits import checkpoint

_BRACED = re.compile(
    r"(?:(?P<name>[^{}]*)[=:]\s*)?(?:(?:frozen)?set(?P<call>\())?\{(?P<inside>[^{}]*)\}(?(call)\))\s*[,;]?"
)
_SET_NAME = re.compile(r"^(\w+)(?: =|:)(?=\s|$)")
_LISTED = re.compile(r"\[([^\[\]]*)\],?")
_EMPTY = ("\N{EMPTY SET}", "set()", "frozenset()")
_WHOLE = r"""(?:(?<![^\s,;])(?:"[^"]*"|'[^']*')|\([^()]*\)|\[[^\[\]]*\])"""
_SEPARATED = re.compile(rf"(?:{_WHOLE}|[^,;\t])+")
_SPACED = re.compile(rf"(?:{_WHOLE}|\S)+")
_NO_ELEMENT = re.compile(r".*(\.\.|\N{HORIZONTAL ELLIPSIS}|\\[lc]?dots).*|[0-9]+( +[0-9]+)+|.*\\")
_SAMPLED_LINES = 50
_GROUND_SET = "points:"


def parse_sets(text: str, name: str, reading: Reading) -> ConceptClass:
    """`{}` is the empty set. A first line `points: a b c` gives the points and their order; else they are sorted."""
    if problem_line(text):
        return parse_hypergraph(text, name)
    lines = [(number, line.strip()) for number, line in content_lines(text) if not line.startswith("% ")]
    require_size(len(lines) - 1, 0, name)
    points, sets, names = None, list[list[str]](), list[str]()
    for number, line in lines:
        checkpoint()
        place = f"{name}, line {number}"
        if not sets and points is None and line.lower().startswith(_GROUND_SET):
            points = _elements(line[len(_GROUND_SET) :].strip(" \t{}"), place)
        elif braced := _BRACED.fullmatch(line):
            sets.append(_elements(braced["inside"], place))
            names.append(unquoted((braced["name"] or "").removesuffix(":")))
        elif "{" in line or "}" in line:
            raise InputError(f"{place}: expected one set in braces, not {line!r:.60}")
        elif line in _EMPTY or sets or points is not None or not _is_title(line, lines[-_SAMPLED_LINES:]):
            sets.append(_bare_elements(line, place))
            names.append(named[1] if (named := _SET_NAME.match(line)) else "")
    if "{" not in text and sets and all(sets):
        _require_no_empty_set(text, name, lines[-len(sets)][0])
    if reading.file_format != "sets" and _are_rows(sets):
        raise InputError(
            f"{name}: the lines have one length and repeat elements, as rows of labels do; "
            "pass --input-format table or --input-format sets"
        )
    concepts = from_sets(sets, points, name, names if any(names) else None)
    _require_one_spelling(concepts)
    return concepts


def _require_no_empty_set(text: str, name: str, first_line: int) -> None:
    """A program that joins each set's elements writes the empty set as one blank line."""
    lines = text.removesuffix("\n").split("\n")
    blank = [i for i, line in enumerate(lines, 1) if not line.strip() and (i > first_line or i == first_line - 1 == 1)]
    if blank == [len(lines)]:
        note(f"{name}: the blank last line is skipped; write {{}} for the empty set")
    elif len(blank) == 1 and not lines[blank[0]].startswith("#"):
        raise InputError(f"{name}, line {blank[0]} is blank; delete it, or write {{}} for the empty set")


def _are_rows(sets: list[list[str]]) -> bool:
    """Whether reading the lines as sets loses their repeats or their order."""
    if len({len(elements) for elements in sets}) != 1:
        return False
    repeats = any(len(set(elements)) < len(elements) for elements in sets)
    return repeats or len(set(map(frozenset, sets))) == 1 < len(set(map(tuple, sets)))


def _is_title(line: str, lines: list[tuple[int, str]]) -> bool:
    """Prose above sets that are in braces, or that hold only numbers."""
    others = [other for _, other in lines if other != line and not other.lower().startswith(_GROUND_SET)]
    braced = any(re.search(r"\{\s*[^\s}]", other) for other in others)
    return is_prose(line) and (braced or (bool(others) and bool(re.fullmatch(r"[0-9,; \t]+", others[-1]))))


def _bare_elements(line: str, place: str) -> list[str]:
    """A set without braces may follow its name, and may be a Python list."""
    inside = _SET_NAME.sub("", line).strip()
    listed = _LISTED.fullmatch(inside)
    return [] if inside in _EMPTY else _elements(listed[1] if listed else inside, place)


def _elements(text: str, place: str) -> list[str]:
    """A quoted text or a tuple such as (0, 1) is one element."""
    separated = re.search(r"[,;\t]", re.sub(_WHOLE, "", text))
    pieces = [piece.strip() for piece in (_SEPARATED if separated else _SPACED).findall(text) if piece.strip()]
    for piece in pieces:
        if piece == unquoted(piece) and _NO_ELEMENT.fullmatch(piece):
            raise InputError(f"{place}: {piece!r:.40} is not one element; list each one, or put this one in quotes")
    return [re.sub(r", +", ",", piece) if piece[0] in "([" else unquoted(piece) for piece in pieces]


def _require_one_spelling(concepts: ConceptClass) -> None:
    """1 and 1.0 would silently be two points."""
    names = set(concepts.point_names or ())
    for point in concepts.point_names or ():
        if (whole := re.fullmatch(r"(-?[0-9]+)\.0+", point)) and whole[1] in names:
            raise InputError(f"{concepts.name} has both {whole[1]} and {point}; write each element in one way")
