"""Tables that pdflatex accepts and that fit its pages, without any package."""

import itertools
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from samplecomp.report.console import plain
from samplecomp.runtime.errors import InputError

NARROW_PAGE, WIDE_PAGE = 66, 84
"""The digits that fit in the text of the `article` class, and in 6 inches."""
_PAGE_LINES = 41
_LONGEST_WORD, _NARROWEST = 24, 8
_RAGGEDNESS = 1.3
_CODE_WIDTH = 10
_WIDE = re.compile("[A-Zmw%&#@]")
_COLUMN_GAP = 2.4
_LETTERS = set("ßæÆøØœŒłŁ\u2013\u2014\u2018\u2019\u201c\u201d\u2026")
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
_LATIN_END = "\u0180"
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_ESCAPES = {
    **{special: "\\" + special for special in "&%$#_{}"},
    **{special: "{" + special + "}" for special in "[]*"},  # Each would be an argument of the \\ before it.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
}


class Typeset(str):
    """Text that also has a LaTeX form, which is written as it stands."""

    source: str


class LatexNames:
    """The LaTeX that a user gives for some names. All other text stays text."""

    def __init__(self, sources: Mapping[str, str] | None = None) -> None:
        self._sources = dict(sources or {})
        self._unused = set(self._sources)
        for name, source in self._sources.items():
            if not isinstance(source, str) or not _fits_a_cell(source):
                raise InputError(f"the LaTeX for {name!r:.60} needs paired braces and $ signs, and no bare % or &")

    def cell(self, name: str) -> str:
        if name not in self._sources:
            return name
        self._unused.discard(name)
        return _typeset(name, f"{{{self._sources[name]}}}")

    def require_used(self) -> None:
        if self._unused:
            raise InputError(f"LaTeX is given for {min(self._unused, key=str)!r:.60}, which is no name in this table")


def joined(pieces: Sequence[str]) -> str:
    """One text, in which the pieces that have a LaTeX form keep it."""
    if not any(isinstance(piece, Typeset) for piece in pieces):
        return "".join(pieces)
    return _typeset("".join(pieces), "".join(map(latex_text, pieces)))


def _typeset(text: str, source: str) -> Typeset:
    typeset = Typeset(text)
    typeset.source = source
    return typeset


def _fits_a_cell(source: str) -> bool:
    bare = re.sub(r"\\.", "", source)
    depths = [0, *itertools.accumulate((c == "{") - (c == "}") for c in bare)]
    return min(depths) == depths[-1] == bare.count("$") % 2 == 0 and not re.search(r"[%&\\]", bare)


def tabulars(header: Sequence[str], rows: Sequence[Sequence[str]], sides: str, page: int, *, fold_columns: bool) -> str:
    """One `tabular` for each pageful. `sides` has an l or an r for each column, and `page` is a width in characters."""
    widths = _column_widths([header, *rows], page)
    folds = list(_folds(widths, page)) if fold_columns else [list(range(len(header)))]
    return "\\par\\medskip\n".join(
        _tabular([header, *pageful], sides, widths, columns)
        for pageful in _pagefuls(header, rows, widths)
        for columns in folds
    )


def latex_text(text: str) -> str:
    return text.source if isinstance(text, Typeset) else _escaped(text)


@lru_cache(4096)
def _escaped(text: str) -> str:
    escaped = "".join(_ESCAPES.get(c, c) if c.isascii() else _character(c) for c in plain(text))
    return re.sub("-(?=-)", "-{}", escaped)


def _tabular(rows: Sequence[Sequence[str]], sides: str, widths: list[int], columns: list[int]) -> str:
    head, *body = (" & ".join(_cell(row[c], widths[c], sides[c]) for c in columns) + r" \\" for row in rows)
    begin = rf"\begin{{tabular}}{{{''.join(sides[column] for column in columns)}}}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def _cell(text: str, width: int, side: str) -> str:
    """Text that is too wide for its column becomes a paragraph, and a word that is too wide may break anywhere."""
    if _width(text) <= width:
        return latex_text(text)
    words = [text] if isinstance(text, Typeset) else text.split(" ")
    pieces = ([word] if isinstance(word, Typeset) or _width(word) <= width else word for word in words)
    body = " ".join(r"\allowbreak{}".join(map(latex_text, word)) for word in pieces)
    return rf"\parbox[t]{{{width / 2:g}em}}{{\ragged{'right' if side == 'l' else 'left'}\strut {body}\strut}}"


def _width(text: str) -> int:
    """Roughly, in digits."""
    if isinstance(text, Typeset):
        return len(re.sub(r"\\[A-Za-z]+|[\\${}^_]", "", text.source)) + 1
    return _text_width(text)


@lru_cache(4096)
def _text_width(text: str) -> int:
    if not text.isascii():
        return sum(_width(c) if c.isascii() else _CODE_WIDTH if "(U+" in _character(c) else 2 for c in text)
    return len(text) + (len(_WIDE.findall(text)) + 1) // 2


def _column_widths(rows: Sequence[Sequence[str]], page: int) -> list[int]:
    """While the table is wider than the page, its widest column narrows, as far as its words allow."""
    widths, least = [], []
    for number, column in enumerate(map(set, zip(*rows, strict=True))):
        widths.append(max(map(_width, column)))
        typeset = [_width(cell) for cell in column if isinstance(cell, Typeset)]
        longest_word = max(_width(word) for cell in column for word in cell.split(" "))
        least.append(max(min(longest_word, _LONGEST_WORD) if number else _LONGEST_WORD, _NARROWEST, *typeset))
    excess = sum(widths) + _COLUMN_GAP * len(widths) - page
    while excess > 0 and (narrowable := [c for c, width in enumerate(widths) if width > least[c]]):
        widths[max(narrowable, key=widths.__getitem__)] -= 1
        excess -= 1
    return widths


def _pagefuls(header: Sequence[str], rows: Sequence[Sequence[str]], widths: list[int]) -> Iterator[list[Sequence[str]]]:
    def n_lines(row: Sequence[str]) -> int:
        shares = [_width(cell) / (width or 1) for cell, width in zip(row, widths, strict=True)]
        return max((1 if share <= 1 else math.ceil(_RAGGEDNESS * share) for share in shares), default=1)

    pageful: list[Sequence[str]] = []
    room = left = _PAGE_LINES - n_lines(header)
    for row in rows:
        needed = n_lines(row)
        if pageful and needed > left:
            yield pageful
            pageful, left = [], room
        pageful.append(row)
        left -= needed
    yield pageful


def _folds(widths: list[int], page: int) -> Iterator[list[int]]:
    columns = [0]
    for column in range(1, len(widths)):
        if len(columns) > 1 and sum(widths[c] + _COLUMN_GAP for c in (*columns, column)) > page:
            yield columns
            columns = [0]
        columns.append(column)
    yield columns


def _character(character: str) -> str:
    """pdflatex stops at a character that its default fonts lack, so it gets the code point instead."""
    if character in _LETTERS or (
        character < _LATIN_END and _ACCENTED.fullmatch(unicodedata.normalize("NFD", character))
    ):
        return character
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.title() if character.isupper() else name.lower()}$"
    return f"\\ifdefined\\Umathchar{{}}{character}\\else(U+{ord(character):04X})\\fi{{}}"
