"""Sample files: one point and its label per row."""

import os
import re
from dataclasses import replace

import msgspec

from samplecomp.classes.arguments import columns_of
from samplecomp.classes.files.cell_labels import essence, is_word, read_labels
from samplecomp.classes.files.cells import Cells, split_cells
from samplecomp.classes.files.json_format import decode_class_json
from samplecomp.classes.files.reading import EmptyFile, Reading, note, read_text
from samplecomp.core.concept_class import ConceptClass, Example
from samplecomp.core.labels import UNDEFINED, Label
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.failures import refusing
from samplecomp.runtime.files import PathLike

_POINT_TITLES = {"point", "points", "x", "column", "name", "instance"}
_LABEL_TITLES = {"label", "labels", "y", "value", "class"}


def read_sample(
    path: PathLike, concepts: ConceptClass, *, header: bool | None = None, encoding: str = "utf-8-sig"
) -> list[Example]:
    """The (column, label) pairs in a file, in order, with their repeats and contradictions.

    Points are names or column numbers. Labels need not be the class's own, since an agnostic sample may have any. A
    file without rows is the empty sample. JSON holds a list of pairs, or an object from points to labels.
    """
    name = os.fspath(path)
    try:
        text = read_text(name, Reading(encoding=encoding))
        if re.match(r'\s*(\[\s*[\[\]]|\{\s*["}])', text):
            return _from_json(text, name, concepts)
        cells = split_cells(text, name).without_title().without_index()
    except EmptyFile:
        return []
    for i, row in enumerate(cells.rows):
        if len(row) != 2:
            raise InputError(f"{cells.place(i)}: expected a point and a label, and found {len(row)} cells")
    first = cells.rows[0]
    if header is None:
        header = _has_header(cells, concepts)
    swapped = header and first[0].lower() in _LABEL_TITLES and first[1].lower() in _POINT_TITLES
    body = cells.below(int(header))
    points = [row[swapped] for row in body.rows]
    written = Cells(name, [[row[not swapped]] for row in body.rows], body.lines, body.separator)
    meaning = _read_labels(written, concepts)
    if UNDEFINED in meaning:
        raise InputError(f"{written.place_of(UNDEFINED)}: an example needs a label, not *")
    column = {point: _as_point(point, body, concepts) for point in dict.fromkeys(points)}
    columns = columns_of(concepts, [column[point] for point in points])
    return [(x, meaning[row[0]]) for x, row in zip(columns, written.rows, strict=True)]


def _read_labels(written: Cells, concepts: ConceptClass) -> dict[str, Label]:
    """The class's own words stand as they are, even those that look like slips, such as `>5` or `n/a`."""
    own: dict[str, Label] = {cell: cell for cell in written.distinct if cell in concepts.label_index}
    others = [i for i, row in enumerate(written.rows) if row[0] not in own]
    rest = replace(written, rows=[written.rows[i] for i in others], lines=[written.lines[i] for i in others])
    return own | _other_labels(rest, concepts)


def _other_labels(rest: Cells, concepts: ConceptClass) -> dict[str, Label]:
    meaning = read_labels(rest, Reading())
    if concepts.is_numeric and (words := [cell for cell in meaning if is_word(cell)]):
        raise InputError(f"{rest.place_of(words[0])}: {words[0]!r:.40} is no number, as the class's labels are")
    spelling = {essence(label): label for label in concepts.labels if isinstance(label, str) and len(label) > 1}
    for cell in meaning:
        if is_word(cell) and (label := spelling.get(essence(cell))):
            raise InputError(f"{rest.place_of(cell)}: {cell!r:.40} is spelt almost like the label {label!r:.40}")
    return meaning


def _as_point(cell: str, body: Cells, concepts: ConceptClass) -> str:
    """The name or column number in a cell. numpy.savetxt and pandas may write a column number as a float."""
    point = cell
    if cell not in (concepts.point_names or ()) and re.fullmatch(r"[0-9]+\.[0-9]*(e\+[0-9]{2})?", cell):
        point = str(int(float(cell))) if float(cell).is_integer() else cell
    try:
        concepts.column(point)
    except InputError as error:
        raise InputError(f"{body.place_of(cell)}: {error}") from None
    return point


def _has_header(cells: Cells, concepts: ConceptClass) -> bool:
    """A first row with a word that is no label is a header, unless it also names a point."""
    point, label = cells.rows[0]
    if not is_word(label) or label in concepts.label_index:
        return False
    is_point = point in (concepts.point_names or ()) or not is_word(point)
    if is_point and not (point.lower() in _POINT_TITLES and label.lower() in _LABEL_TITLES):
        raise InputError(f"{cells.place(0)} could be a header or an example; pass --header or --no-header")
    return True


def _from_json(text: str, name: str, concepts: ConceptClass) -> list[Example]:
    with refusing(name, msgspec.ValidationError):
        pairs = msgspec.convert(decode_class_json(text, name), list[tuple[int | str, object]] | dict[str, object])
    names = set(concepts.point_names or ())
    examples = concepts.examples(pairs)
    for point in () if isinstance(pairs, dict) else (point for point, _ in pairs):
        if isinstance(point, int) and str(point) in names and concepts.point_name(point) != str(point):
            note(f'{name}: {point} is read as a column number; write "{point}" for the point of that name')
            break
    return examples
