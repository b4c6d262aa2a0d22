"""Text and CSV class files: one concept per line, as `01101` or as separated cells."""

import itertools
import re
from collections import Counter
from typing import cast

import numpy as np

from samplecomp.classes.building import from_codes, own_names
from samplecomp.classes.files.cell_labels import read_labels
from samplecomp.classes.files.cells import Cells, content_lines, is_prose, split_cells
from samplecomp.classes.files.layout import find_layout
from samplecomp.classes.files.reading import Reading, note
from samplecomp.core.class_document import class_from_json, class_to_json
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.sizes import require_size
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.json_text import decode_json

EXTRAS = "# samplecomp:"
"""Starts a comment with the fields of the JSON format that rows cannot hold."""
_COMPACT = re.compile(r"[0-9*]+|[+\-*]+")
_NO_NUMBER = re.compile(r"0[0-9*]+|[0-9*]+\*[0-9*]*|\*[0-9*]+|[01]{3,}|[+\-*]{2,}")
_SHORT_NAME = re.compile(r"[^\W\d]|[^\W\d]\w*[0-9]")


def parse_table(text: str, name: str, reading: Reading) -> ConceptClass:
    concepts = None if reading.names else _compact_class(text, name, reading)
    if concepts is None:
        cells = split_cells(text, name).without_title()
        concepts = class_from_cells(cells, reading, text)
    if EXTRAS in text and (comment := re.search(rf"^{EXTRAS} *(\{{.*)", text, re.MULTILINE)):
        extras = cast(dict[str, object], decode_json(comment[1], name))
        return class_from_json(class_to_json(concepts) | {"labels": None} | extras, name)
    return concepts


def class_from_cells(cells: Cells, reading: Reading, text: str = "") -> ConceptClass:
    """The class in a table of cells. `text` is their file, which also has the comments and the blank rows."""
    if not cells.rows or not cells.rows[0]:
        raise InputError(f"{cells.name} has no cells")
    require_size(len(cells.rows) - 1, len(cells.rows[0]) - 1, cells.name)
    body, header, row_names = find_layout(cells, reading)
    if reading.missing is not None and not row_names and (blank := re.search(r"^[,;\t]+$", text, re.MULTILINE)):
        line = text.count("\n", 0, blank.start()) + 1
        raise InputError(f"{cells.name}, line {line} could be a blank row or a concept; delete it or fill in a cell")
    if len(body.rows[0]) == 1 and _is_compact(body.distinct, certain=True):  # Names beside rows such as 01101.
        if not any(cell.startswith("0") or not cell.isdigit() for cell in body.distinct):
            note(f"{body.place(0)}: {body.rows[0][0]:.40} is read as one label per digit")
        return _from_strings([(line, row[0]) for line, row in zip(body.lines, body.rows, strict=True)], body.name, None)
    if header is None and reading.header is None and text:  # numpy.savetxt writes its header as a comment.
        header = _names_in(_comment_above(text, cells.lines[0]), len(body.rows[0]), body.separator)
    if header and (bad := [cell for cell, count in Counter(header).items() if count > 1 or not cell]):
        problem = f"names two points {bad[0]!r:.60}" if bad[0] else "leaves a point without a name"
        raise InputError(f"{cells.place(0)}: the header {problem}")
    meaning = read_labels(body, reading.missing)
    code = {cell: i for i, cell in enumerate(meaning)}
    codes = np.fromiter(map(code.__getitem__, itertools.chain.from_iterable(body.rows)), np.int32)
    return from_codes(codes.reshape(len(body.rows), -1), list(meaning.values()), body.name, own_names(header or ()))


def _compact_class(text: str, name: str, reading: Reading) -> ConceptClass | None:
    """The class, if its rows are written without separators."""
    lines = [(number, line.strip()) for number, line in content_lines(text)]
    if not lines or not _is_compact([line for _, line in lines[-50:]], certain=False):
        return None
    start = next(i for i, (_, line) in enumerate(lines) if _COMPACT.fullmatch(line))
    width = len(lines[start][1])
    names = None if reading.header is False else _names_in(_comment_above(text, lines[0][0]), width, " ")
    if reading.header and not start:
        start, names = 1, list(lines[0][1])
    else:
        for number, line in lines[:start]:
            listed = re.split(r"\s*[,;]\s*|\s+", line) if len(line) > width else list(line)
            if len(listed) == len(set(listed)) == width and all(cell[:1].isalpha() for cell in listed):
                names = listed if reading.header or all(map(_SHORT_NAME.fullmatch, listed)) else names
            elif not is_prose(line):
                raise InputError(f"{name}, line {number}: expected {width} one-character labels, not {line!r:.60}")
    if not lines[start:]:
        raise InputError(f"{name} has a header and nothing below it")
    return _from_strings(lines[start:], name, names)


def _is_compact(rows: list[str], *, certain: bool) -> bool:
    """Whether these are rows of one-character labels. Digits alone could be numbers, unless some make no number."""
    compact = [row for row in rows if _COMPACT.fullmatch(row)]
    if any(map(_NO_NUMBER.fullmatch, compact)):
        return 2 * len(compact) >= len(rows) or rows[-1] in compact
    numbers = any(re.fullmatch(r"[+-]?[0-9]*[./][0-9]+|[+-][0-9]+", row) for row in rows)
    return not certain and not numbers and rows[-1] in compact and max(map(len, compact)) > 1


def _from_strings(lines: list[tuple[int, str]], name: str, point_names: list[str] | None) -> ConceptClass:
    first_number, first = lines[0]
    require_size(len(lines), len(first), name)
    joined = "".join([row for _, row in lines])
    alphabet = "+-*" if "+" in first or "-" in first or not re.search("[0-9]", joined) else "0123456789*"
    if joined.strip(alphabet) or {len(row) for _, row in lines} != {len(first)}:
        for number, row in lines:
            if stray := row.strip(alphabet):
                raise InputError(f"{name}, line {number}: {stray[0]!r} is no label in a row without separators")
            if len(row) != len(first):
                raise InputError(
                    f"{name}, line {number} has {len(row)} labels, and line {first_number} has {len(first)}"
                )
    used = [character for character in alphabet if character in joined]
    numbered = joined.encode().translate(bytes.maketrans("".join(used).encode(), bytes(range(len(used)))))
    codes = np.frombuffer(numbered, np.uint8).reshape(len(lines), len(first))
    return from_codes(codes, used, name, own_names(point_names or ()))


def _comment_above(text: str, line: int) -> str:
    above = text.split("\n", line - 1)[line - 2].strip() if line > 1 else ""
    return above[1:].strip() if above.startswith("#") else ""


def _names_in(comment: str, width: int, separator: str) -> list[str] | None:
    """The comment's cells, if they can only be a name for each point."""
    names = comment.split() if separator == " " else comment.split(separator)
    named = _SHORT_NAME if separator == " " else re.compile(r"[^\W\d]\S*")
    return names if len(names) == len(set(names)) == width > 1 and all(map(named.fullmatch, names)) else None
