"""Writing a class so that it reads back the same."""

import csv
import io
import re
from pathlib import Path

import msgspec
import numpy as np

from samplecomp.classes.building import own_names
from samplecomp.classes.files.reading import ALL_LABELS, MOST_BYTES, Reading, note, require_few_cells
from samplecomp.classes.files.tables import CORNER, EXTRAS, are_placeholders, parse_table
from samplecomp.core.class_document import FORMAT
from samplecomp.core.class_writer import annotations, class_to_json
from samplecomp.core.concept_class import ConceptClass, require_class
from samplecomp.core.labels import UNDEFINED, label_to_json
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.files import PathLike, require_writable, write_file

_PLAIN = re.compile(r"[\w.+*/=@'-]+")
_FORMULA = re.compile(r"'*[=+\-@]")
_AS_IT_STANDS = Reading(labels=frozenset([ALL_LABELS]))


def save_class(concepts: ConceptClass, path: PathLike) -> None:
    """Write a .txt, .csv or .json file. JSON holds every class; the others refuse one that they would change."""
    require_class(concepts)
    suffix = class_suffix(path)
    require_writable(path)
    if suffix != ".txt" or not _is_compact(concepts):
        require_few_cells(str(path), concepts.n_concepts, (concepts.n_concepts + 2) * (concepts.n_points + 1))
    if suffix == ".json":
        content = msgspec.json.encode(class_to_json(concepts)) + b"\n"
    else:
        content = _table_text(concepts, suffix).encode()
    if len(content) > MOST_BYTES:
        raise TooLargeError(f"{path} would be over {MOST_BYTES >> 20} MB, too large to read back")
    write_file(path, content)


def _table_text(concepts: ConceptClass, suffix: str) -> str:
    """People add columns to a .csv file, so it gets the names c0, c1... of `saved_class` only if it needs them."""
    if suffix == ".csv" and concepts.concept_names:
        column = _own_column(concepts)
        if column and _reads_back(text := _to_csv(concepts, column), concepts, Reading()):
            return text
        note(f"a .csv file cannot hold the concept names of {concepts.name}; a .txt or .json file can")
    if suffix == ".csv" and _reads_back(text := _to_csv(concepts, _placeholders(concepts, "h")), concepts, Reading()):
        return text
    text = class_to_text(concepts) if suffix == ".txt" else _to_csv(concepts, _placeholders(concepts, "c"))
    if not _reads_back(text, concepts, _AS_IT_STANDS):
        raise InputError(
            f"a {suffix} file cannot hold all of {concepts.name} (its perturbation sets, unused labels or unusual "
            "names); write a .json file"
        )
    return text


def class_suffix(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".txt", ".csv", ".json"):
        raise InputError(f"cannot write {path}: a class file ends in .txt, .csv or .json")
    return suffix


def class_to_text(concepts: ConceptClass) -> str:
    """Rows such as 01101 where that loses nothing, else aligned columns. A comment holds what rows cannot."""
    extras: dict[str, object] = {}
    used = [concepts.labels[i] for i in np.unique(concepts.table) if i >= 0]
    if ConceptClass.from_rows([used]).labels != concepts.labels:
        extras["labels"] = [label_to_json(label) for label in concepts.labels]
    if concepts.perturbations is not None:
        extras["perturbations"] = concepts.perturbations
    extras |= annotations(concepts)
    if column := _own_column(concepts):
        del extras["concept_names"]
    comment = f"{EXTRAS} {msgspec.json.encode({'format': FORMAT, **extras}).decode()}\n" if extras else ""
    if _is_compact(concepts):
        characters = np.frombuffer("".join(_label_cells(concepts)).encode(), np.uint8)[concepts.table]
        return comment + np.pad(characters, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes().decode()
    header = [_quoted(defused(concepts.point_name(x))) for x in range(concepts.n_points)]
    written = [_quoted(cell) for cell in _label_cells(concepts)]
    widths = [max(len(name), min(max(map(len, written)), 20)) for name in header]
    names = list(map(_quoted, column or _placeholders(concepts, "c")))
    name_width = min(max(8, *map(len, names)), 32)
    line = f"{{:<{name_width}}}" + "".join(f" {{:>{width}}}" for width in widths) + "\n"
    return comment + "".join(line.format(*row) for row in _named_rows(concepts, header, written, names))


def _is_compact(concepts: ConceptClass) -> bool:
    named = concepts.point_names or concepts.concept_names
    return not named and all(re.fullmatch(r"[0-9]", str(label)) for label in concepts.labels)


def _own_column(concepts: ConceptClass) -> list[str] | None:
    """A title and the concepts' names, unless a reader would not know them for names."""
    names = concepts.concept_names or ()
    column = ["name" if are_placeholders(names) else CORNER, *map(defused, names)]
    legible = all(name and name == name.strip() and name.isprintable() for name in names)
    return column if legible and own_names(names) and len(set(column)) == len(column) else None


def _placeholders(concepts: ConceptClass, prefix: str) -> list[str]:
    return [CORNER, *(f"{prefix}{row}" for row in range(concepts.n_concepts))]


def _to_csv(concepts: ConceptClass, names: list[str]) -> str:
    header, written = [defused(concepts.point_name(x)) for x in range(concepts.n_points)], _label_cells(concepts)
    plain = all(map(_PLAIN.fullmatch, header + written + names))
    stream = io.StringIO()
    writer = csv.writer(stream, quoting=csv.QUOTE_MINIMAL if plain else csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows(_named_rows(concepts, header, written, names))
    return stream.getvalue()


def _named_rows(concepts: ConceptClass, header: list[str], written: list[str], names: list[str]) -> list[list[str]]:
    """A header and a column of names under a title, which leave a reader nothing to guess."""
    body = np.array(written, object)[concepts.table].tolist()
    return [[name, *row] for name, row in zip(names, [header, *body], strict=True)]


def _label_cells(concepts: ConceptClass) -> list[str]:
    return [*(defused(label) if isinstance(label, str) else str(label) for label in concepts.labels), UNDEFINED]


def defused(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula. The reader takes it off."""
    return f"'{text}" if _FORMULA.match(text) else text


def _quoted(cell: str) -> str:
    return cell if _PLAIN.fullmatch(cell) else '"' + cell.replace('"', '""') + '"'


def saved_class(content: bytes, text: str, name: str) -> ConceptClass | None:
    """The class, if the file is just what samplecomp writes for a table that is to be taken as it stands.

    A spreadsheet that saves a .csv file may keep its text, but change its line endings or add a byte-order mark.
    """
    concepts = _parsed(text, name, _AS_IT_STANDS) if re.match(r'(#.*\n)*+("?concept|name |[0-9*]\n)', text) else None
    if concepts is None or text.endswith(class_to_text(concepts)):
        return concepts
    return concepts if content == _to_csv(concepts, _placeholders(concepts, "c")).encode() else None


def _parsed(text: str, name: str, reading: Reading) -> ConceptClass | None:
    try:
        return parse_table(text, name, reading)
    except InputError:
        return None


def _reads_back(text: str, concepts: ConceptClass, reading: Reading) -> bool:
    again = None if re.search("[\r\0\ud800-\udfff]", text) else _parsed(text, concepts.name, reading)
    return (
        again is not None
        and np.array_equal(again.table, concepts.table)
        and (again.labels, again.perturbations) == (concepts.labels, concepts.perturbations)
        and again.concept_names in (None, concepts.concept_names)
        and own_names(again.point_names or ()) == own_names(concepts.point_names or ())
    )
