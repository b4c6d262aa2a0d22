"""Writing a class so that it reads back the same."""

import csv
import io
import re
from pathlib import Path

import msgspec
import numpy as np

from samplecomp.classes.building import own_names
from samplecomp.classes.files.reading import ALL_LABELS, MOST_BYTES, Reading, require_few_cells
from samplecomp.classes.files.tables import EXTRAS, parse_table
from samplecomp.core.class_document import FORMAT
from samplecomp.core.class_writer import annotations, class_to_json
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.labels import UNDEFINED, label_to_json
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.files import PathLike, require_writable, write_file

_PLAIN = re.compile(r"[\w.+*/=@'-]+")
_FORMULA = re.compile(r"'*[=+\-@]")
_AS_IT_STANDS = Reading(labels=frozenset([ALL_LABELS]))


def save_class(concepts: ConceptClass, path: PathLike) -> None:
    """Write a .txt, .csv or .json file. JSON holds every class; the others refuse one that they would change."""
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
    if suffix == ".csv" and _reads_back(text := _to_csv(concepts, "h"), concepts, Reading()):
        return text
    text = class_to_text(concepts) if suffix == ".txt" else _to_csv(concepts, "c")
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
    extras |= {field: value for field, value in annotations(concepts).items() if field != "concept_names"}
    comment = f"{EXTRAS} {msgspec.json.encode({'format': FORMAT, **extras}).decode()}\n" if extras else ""
    if _is_compact(concepts):
        characters = np.frombuffer("".join(_label_cells(concepts)).encode(), np.uint8)[concepts.table]
        return comment + np.pad(characters, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes().decode()
    header = [_quoted(defused(concepts.point_name(x))) for x in range(concepts.n_points)]
    written = [_quoted(cell) for cell in _label_cells(concepts)]
    widths = [max(len(name), min(max(map(len, written)), 20)) for name in header]
    line = "{:<8}" + "".join(f" {{:>{width}}}" for width in widths) + "\n"
    return comment + "".join(line.format(*row) for row in _named_rows(concepts, header, written, "c"))


def _is_compact(concepts: ConceptClass) -> bool:
    return not concepts.point_names and all(re.fullmatch(r"[0-9]", str(label)) for label in concepts.labels)


def _to_csv(concepts: ConceptClass, prefix: str) -> str:
    header, written = [defused(concepts.point_name(x)) for x in range(concepts.n_points)], _label_cells(concepts)
    plain = all(map(_PLAIN.fullmatch, header + written))
    stream = io.StringIO()
    writer = csv.writer(stream, quoting=csv.QUOTE_MINIMAL if plain else csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows(_named_rows(concepts, header, written, prefix))
    return stream.getvalue()


def _named_rows(concepts: ConceptClass, header: list[str], written: list[str], prefix: str) -> list[list[str]]:
    """A header and a column of names under `concept`, which leave a reader nothing to guess."""
    body = np.array(written, object)[concepts.table].tolist()
    return [["concept", *header], *([f"{prefix}{i}", *row] for i, row in enumerate(body))]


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
    concepts = _parsed(text, name, _AS_IT_STANDS) if re.match(r'(#.*\n)*+("?concept|[0-9*]\n)', text) else None
    if concepts and (text.endswith(class_to_text(concepts)) or content == _to_csv(concepts, "c").encode()):
        return concepts
    return None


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
        and own_names(again.point_names or ()) == own_names(concepts.point_names or ())
    )
