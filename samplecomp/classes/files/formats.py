"""Which reader a class file gets."""

import io
import math
import re
from pathlib import Path
from tokenize import TokenError

import numpy as np

from samplecomp.classes.building import from_array
from samplecomp.classes.files.cells import Cells
from samplecomp.classes.files.contexts import parse_context
from samplecomp.classes.files.graphs import GRAPH_SUFFIXES
from samplecomp.classes.files.json_format import parse_json
from samplecomp.classes.files.reading import Reading, note, read_bytes, read_text, require_few_cells
from samplecomp.classes.files.set_systems import parse_sets
from samplecomp.classes.files.tables import class_from_cells, parse_table
from samplecomp.core.concept_class import ConceptClass
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.files import mark_input

FORMATS = ("table", "json", "npy", "cxt", "sets", "uai")
_SPREADSHEET_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")
_OPENINGS = {
    "json": re.compile(r'\s*(\{\s*"[^"\n]*"\s*:|\[\s*[\["])'),
    "cxt": re.compile(r"B *\n.*\n *[0-9]+ *\n *[0-9]+ *\n"),
    "sets": re.compile(r"^ *(frozenset\()?\{", re.MULTILINE),
}


def read_class(path: str, reading: Reading) -> ConceptClass:
    """The class in a file. Its format is the stated one, else its suffix's, else the one that its text opens with."""
    suffix = Path(path).suffix.lower()
    chosen = reading.file_format or (suffix[1:] if suffix[1:] in FORMATS else None)
    if chosen and chosen not in FORMATS:
        raise InputError(f"there is no format {chosen!r:.60}; the formats are {', '.join(FORMATS)}")
    if not chosen and suffix in GRAPH_SUFFIXES:
        raise InputError(f"{path} holds a graph, not a class; write balls:{path} or neighbourhoods:{path}")
    if not chosen and suffix in _SPREADSHEET_SUFFIXES:
        raise InputError(f"{path} is a spreadsheet; save the sheet as CSV")
    if chosen == "uai":
        from samplecomp.classes.graphical import read_uai

        mark_input(path)
        return read_uai(path)
    if chosen == "npy":
        return _read_npy(path, reading)
    text = read_text(path, reading)
    chosen = chosen or _by_opening(text)
    if chosen == "table":
        return parse_table(text, path, reading)
    if reading.header or reading.names:
        note(f"{path} is read as {chosen}, where --header and --names have no effect")
    return {"json": parse_json, "cxt": parse_context, "sets": parse_sets}[chosen](text, path)


def _by_opening(text: str) -> str:
    for name in ("json", "cxt"):
        if _OPENINGS[name].match(text):
            return name
    return "sets" if _OPENINGS["sets"].search(text, 0, 10_000) else "table"


def _read_npy(path: str, reading: Reading) -> ConceptClass:
    content = read_bytes(path)
    stream = io.BytesIO(content)
    try:
        # The header is read first because `np.load` would allocate whatever shape a damaged one claims.
        old = np.lib.format.read_magic(stream) == (1, 0)
        shape, _, kind = (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(stream)
        if math.prod(shape) * kind.itemsize > len(content):
            raise ValueError("it is cut short")
        array = np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, TypeError, SyntaxError, TokenError, OverflowError) as error:
        raise InputError(f"{path} is not a readable .npy file: {error!s:.120}") from None
    if array.ndim == 2 and (reading.header or reading.names):
        require_few_cells(path, len(array), array.size)
        stated = Reading(bool(reading.header), bool(reading.names), reading.missing)
        return class_from_cells(Cells.of(path, array), stated)
    return from_array(array, path, reading.missing)
