"""Models from `ugm:` strings and UAI files."""

import math
import re
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

from samplecomp.classes.graphical.graphical_class import GraphicalClass
from samplecomp.classes.graphical.model import MOST_VARIABLES, GraphicalModel
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.failures import naming, refusing
from samplecomp.runtime.files import PathLike
from samplecomp.runtime.limits import checkpoint

_WHOLE = "[0-9]{1,18}"
_LONGEST_LINE = 50_000_000
_MOST_EDGES = 1_000_000


def parse_ugm(arguments: str) -> GraphicalClass:
    """The class of value counts and edges written as "2,2,3:0-1,1-2"."""
    return GraphicalClass(_parse_model(arguments))


def read_uai(path: PathLike) -> GraphicalClass:
    """The class of the graph in a UAI `MARKOV` file."""
    return GraphicalClass(_read_model(path), name=Path(path).stem)


def load_model(source: str) -> GraphicalModel:
    """The model of a `ugm:` string or of a UAI file, however many points it has."""
    family, _, arguments = source.strip().partition(":")
    return _parse_model(arguments) if family == "ugm" else _read_model(source)


def _parse_model(arguments: str) -> GraphicalModel:
    place = f"ugm:{arguments:.60}"
    counts, _, edges = arguments.partition(":")
    pairs = []
    for count in counts.split(","):
        if not re.fullmatch(_WHOLE, count.strip()):
            raise InputError(f"{place}: {count!r:.30} is not a value count; write a model as ugm:2,2,3:0-1,1-2")
    for edge in edges.split(",") if edges.strip() else ():
        if not (ends := re.fullmatch(rf"\s*({_WHOLE})\s*-\s*({_WHOLE})\s*", edge)):
            raise InputError(f"{place}: {edge!r:.30} is not an edge such as 0-1")
        pairs.append((int(ends[1]), int(ends[2])))
    with naming(place):
        return GraphicalModel([int(count) for count in counts.split(",")], pairs)


def _read_model(path: PathLike) -> GraphicalModel:
    """Variables that share a factor are joined. The factors' values play no part, and may be left out altogether."""
    with (
        refusing(f"cannot read {path}", OSError),
        naming(path),
        Path(path).open(encoding="utf-8-sig", errors="replace") as lines,
    ):
        return _parse_uai(_Words(iter(partial(lines.readline, _LONGEST_LINE), "")))


class _Words:
    """The words of a file, without comments: lines that start with `c`, and anything after `#`."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.line = 1
        self._words = self._split(lines)

    def _split(self, lines: Iterator[str]) -> Iterator[str]:
        for self.line, text in enumerate(lines, 1):
            checkpoint()
            if len(text) == _LONGEST_LINE:
                raise TooLargeError(f"line {self.line} is over the limit of {_LONGEST_LINE:,} characters")
            if (words := text.partition("#")[0].split())[:1] != ["c"]:
                yield from words

    def take(self) -> str:
        return next(self._words, "")

    def unexpected(self, word: str, wanted: str) -> InputError:
        return InputError(f"line {self.line}: expected {wanted}, found {f'{word!r:.30}' if word else 'the end'}")

    def whole(self, what: str, least: int, most: float = math.inf) -> int:
        word = self.take()
        if not re.fullmatch(_WHOLE, word) or not least <= int(word) <= most:
            raise self.unexpected(word, f"{what} ({least} {'or more' if most == math.inf else f'to {most}'})")
        return int(word)


def _parse_uai(words: _Words) -> GraphicalModel:
    if (header := words.take()).upper() != "MARKOV":
        raise words.unexpected(header, "MARKOV, the mark of an undirected model in UAI format")
    n_variables = words.whole("the number of variables", 1, MOST_VARIABLES)
    counts = [words.whole(f"the value count of variable {v}", 1) for v in range(n_variables)]
    scopes = []
    edges: set[tuple[int, int]] = set()
    for factor in range(words.whole("the number of factors", 0)):
        size = words.whole(f"the number of variables in factor {factor}", 0, n_variables)
        scopes.append([words.whole(f"a variable of factor {factor}", 0, n_variables - 1) for _ in range(size)])
        if len(set(scopes[-1])) < size:
            raise InputError(f"line {words.line}: factor {factor} names a variable twice")
        if len(edges) + math.comb(size, 2) > _MOST_EDGES:
            raise TooLargeError(f"line {words.line}: the graph has over {_MOST_EDGES:,} edges")
        edges.update(combinations(sorted(scopes[-1]), 2))
    model = GraphicalModel(counts, edges)
    _skip_tables(words, [math.prod(counts[v] for v in scope) for scope in scopes])
    return model


def _skip_tables(words: _Words, sizes: list[int]) -> None:
    """The tables must fit the scopes, or else a miscounted preamble would give another graph without a word."""
    for factor, size in enumerate(sizes):
        if not (word := words.take()) and not factor:
            return
        if word != str(size):
            raise words.unexpected(word, f"{size!s:.30}, the size of factor {factor}'s table")
        for _ in range(size):
            try:
                float(word := words.take())
            except ValueError:
                raise words.unexpected(word, f"a number in factor {factor}'s table") from None
    if word := words.take():
        raise words.unexpected(word, "nothing after the last table")
