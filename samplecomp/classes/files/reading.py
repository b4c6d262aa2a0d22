"""What every reader shares: the user's options, the file's text, and notes on how it was read."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from samplecomp.core.labels import UNDEFINED, Label
from samplecomp.core.sizes import MOST_CONCEPTS, MOST_POINTS
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.failures import refusing
from samplecomp.runtime.files import mark_input

MOST_BYTES = 64 << 20
MOST_SEPARATED_CELLS = 1 << 24
MOST_ROWS = MOST_CONCEPTS + MOST_POINTS + 1000
_MOST_LINES = 2 * MOST_ROWS
_MOST_COMMAS_IN_NAME = 16
_UNREAD_SUFFIXES = {".xls", ".ods", ".numbers", ".parquet", ".arff", ".npz", ".gz", ".zip", ".cnf", ".d6", ".gml"}
_UNREAD_SUFFIXES |= {".gexf", ".dot", ".gv", ".net", ".pajek", ".adjlist", ".metis", ".lgl", ".tgf", ".libsvm"}
ALL_LABELS = "all"
"""As the only one of `labels`, it stands for whatever labels the table has."""


@dataclass(frozen=True)
class Reading:
    """The options of `load`."""

    header: bool | None = None
    names: bool | None = None
    missing: Label | None = None
    file_format: str | None = None
    encoding: str = "utf-8-sig"
    ignore: tuple[str, ...] = ()
    labels: frozenset[Label] = frozenset()
    ignored: set[str] = field(default_factory=set)
    """Those of `ignore` that some file has had so far, since a CLASS may name several files."""

    def allows(self, label: Label) -> bool:
        return label in self.labels or self.labels == {ALL_LABELS}

    def lists(self, words: Iterable[str]) -> bool:
        return self.labels.issuperset(words)

    def meaning_of_gap(self, mark: str) -> Label:
        """The label for a mark such as `?`, `NA` or an empty cell."""
        if mark and (mark in self.labels or (self.missing is None and self.allows(mark))):
            return mark
        if self.missing is None:
            what = f"{mark!r} marks a missing value, unless --labels lists it" if mark else "an empty cell is no label"
            raise InputError(f"{what}; say what it means with --missing LABEL, such as '{UNDEFINED}' for undefined")
        return self.missing

    def kept_columns(self, width: int, titles: Sequence[str]) -> list[int]:
        """The columns that `ignore` leaves. It holds titles or, failing that, column numbers."""
        dropped = set()
        for column in self.ignore:
            found = [x for x, title in enumerate(titles) if title == column]
            if found := found or [x for x in range(width) if str(x) == column]:
                dropped.update(found)
                self.ignored.add(column)
        return [x for x in range(width) if x not in dropped]


class EmptyFile(InputError):
    """The file has no rows: an error for a class, but not for a sample."""


class ReadingNote(UserWarning):
    """The input was read in the usual way, but could also mean something else."""


def note(line: str) -> None:
    warnings.warn(line, ReadingNote, stacklevel=2)


def is_file(text: str) -> bool:
    """Whether `text` names something to read, pipes included. Unlike `Path.exists`, it never raises."""
    return os.path.exists(text) and not os.path.isdir(text)  # noqa: PTH110, PTH112


def leading_file(pieces: Sequence[str]) -> int:
    """How many of the first pieces, joined by commas, name a file; 0 if none do."""
    lengths = range(min(len(pieces), _MOST_COMMAS_IN_NAME), 0, -1)
    return next((length for length in lengths if is_file(",".join(pieces[:length]).strip())), 0)


def require_few_cells(name: str, rows: int, cells: int) -> None:
    """Each separated cell costs a Python object, so these are counted before or while they are parsed."""
    if rows > MOST_ROWS or cells > MOST_SEPARATED_CELLS:
        raise TooLargeError(
            f"{name} is too large: it has over {MOST_CONCEPTS:,} rows or {MOST_SEPARATED_CELLS:,} cells"
        )


def require_readable_suffix(path: str) -> None:
    """Text in some of these formats would pass for a table or an edge list."""
    if (suffix := Path(path).suffix.lower()) in _UNREAD_SUFFIXES:
        raise InputError(f"{path}: {suffix} files are not read; save a table as CSV, and a graph as an edge list")


def read_bytes(path: str) -> bytes:
    with refusing(f"cannot read {path}", OSError, ValueError), Path(path).open("rb") as stream:
        content = stream.read(MOST_BYTES + 1)
    mark_input(path)
    if len(content) > MOST_BYTES:
        raise TooLargeError(f"{path} is too large: a file may have at most {MOST_BYTES >> 20} MB")
    return content


def read_text(path: str, reading: Reading) -> str:
    return decoded(read_bytes(path), path, reading)


def decoded(content: bytes, path: str, reading: Reading) -> str:
    """The file's text, with every line ending in a line feed."""
    try:
        text = content.decode(reading.encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"there is no text encoding called {reading.encoding!r:.60}") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{path}, line {line}: this is not {reading.encoding.removesuffix('-sig')} text; "
            "save it as UTF-8, or pass --encoding (such as cp1252 or utf-16)"
        ) from None
    if "\0" in text:
        raise InputError(f"{path} holds zero bytes, so it is not text; if it is UTF-16, pass --encoding utf-16")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > _MOST_LINES:
        raise TooLargeError(f"{path} is too large: a file may have at most {_MOST_LINES:,} lines")
    if not text.strip():
        raise EmptyFile(f"{path} is empty")
    return text
