"""Encodings as files for outside solvers, and their models read back."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np

from samplecomp.backends.formula import Rows
from samplecomp.encodings.encoding import Encoding
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.files import PathLike, replacing
from samplecomp.runtime.limits import checkpoint

FORMATS = (".cnf", ".opb", ".lp", ".mps")
_MOST_MODEL_BYTES = 1 << 29
_TERMS_PER_LINE = 10  # Some readers of LP files limit a line to 255 characters.
_NOTE_LENGTH = 250

_VARIABLE = r"(?P<variable>\d{1,12})"
_VALUE = r"(?P<value>[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)"
_ASSIGNMENTS = (
    rf"^[ \t]*(?:\d+[ \t]+)?[xX]{_VARIABLE}[ \t=*]+{_VALUE}(?:\s|$)",  # Most solvers; GLPK's report has the star.
    rf"^j {_VARIABLE} {_VALUE}$",  # GLPK's plain solution, by column number.
    rf" {_VALUE} +Integer +x{_VARIABLE}$",  # HiGHS's table.
)
# Whole verdicts, since these words also occur in the statistics of runs that end otherwise.
_NO_MODEL_EXISTS = re.compile(
    r"^(?:s )?unsat(?:isfiable)?$"
    r"|^(?:integer )?infeasible - objective value"  # CBC
    r"|status:?\s+(?:infeasible|integer empty)$",  # SCIP, HiGHS and GLPK
    re.M | re.I,
)
_CBC_GAVE_UP = "(no integer solution - continuous used)"
_LITERALS = re.compile(r"^(?:v\s|(?=[-\d]))((?:[ \t]*-?x?\d{1,12}(?!\d))+)[ \t]*$", re.M)


def write_encoding(encoding: Encoding, path: PathLike) -> None:
    """Write DIMACS, OPB, LP or MPS, by the ending of `path`. Variable v is `v` in DIMACS and `xv` elsewhere."""
    suffix = format_of(path)
    names = variable_notes(encoding.variable_names())
    notes = chain([f"samplecomp encoding, format 1: {encoding.kind}, size {encoding.size}"], names)
    if suffix == ".cnf":
        blocks = encoding.formula.clause_blocks()
        top = max(encoding.formula.n_variables, *(int(np.abs(block).max(initial=0)) for block in blocks))
        write_lines(path, dimacs_lines(encoding.formula.clauses(), top, sum(map(len, blocks)), notes))
    else:
        lines_of = {".opb": _opb_lines, ".lp": _lp_lines, ".mps": _mps_lines}[suffix]
        write_lines(path, lines_of(encoding.formula.rows(), notes))


def variable_notes(names: Iterable[tuple[int, str]]) -> Iterator[str]:
    """Users' names are escaped, so that each note stays one line of plain ASCII."""
    return (f"var {variable}: {ascii(name)[1:-1]}" for variable, name in names)


def format_of(path: PathLike) -> str:
    if (suffix := Path(path).suffix.lower()) not in FORMATS:
        raise InputError(f"{path}: the name must end in one of {', '.join(FORMATS)}")
    return suffix


def write_lines(path: PathLike, lines: Iterator[str]) -> None:
    with replacing(path) as stream:
        while batch := list(islice(lines, 20_000)):
            checkpoint()
            stream.write(("\n".join(batch) + "\n").encode())


def dimacs_lines(clauses: Iterable[Sequence[int]], top: int, count: int, notes: Iterable[str] = ()) -> Iterator[str]:
    yield from (f"c {note}" for note in notes)
    yield f"p cnf {top} {count}"
    yield from (" ".join(map(str, clause)) + " 0" for clause in clauses)


def _inequalities(rows: Rows) -> Iterator[tuple[list[str], int]]:
    """Each row's terms, and the least value of their sum."""
    matrix = rows.matrix
    factors, variables = matrix.data.astype(int).tolist(), (matrix.indices + 1).tolist()
    for (start, stop), least in zip(pairwise(matrix.indptr.tolist()), rows.lower.tolist(), strict=True):
        yield [f"{factors[i]:+} x{variables[i]}" for i in range(start, stop)], least


def _opb_lines(rows: Rows, notes: Iterable[str]) -> Iterator[str]:
    yield f"* #variable= {rows.matrix.shape[1]} #constraint= {rows.matrix.shape[0]}"
    yield from (f"* {note}" for note in notes)
    yield from (f"{' '.join(terms)} >= {least} ;" for terms, least in _inequalities(rows))


def _lp_lines(rows: Rows, notes: Iterable[str]) -> Iterator[str]:
    names = [f"x{column + 1}" for column in range(rows.matrix.shape[1])]
    yield from (f"\\ {note[:_NOTE_LENGTH]}" for note in notes)
    # GLPK needs an objective. It numbers the columns as they first appear, and its solutions give only those numbers.
    yield "Minimize"
    yield from _wrapped(["cost:", *(f"+0 {name}" for name in names)])
    yield "Subject To"
    for terms, least in _inequalities(rows):
        yield from _wrapped([*terms, f">= {least}"])
    yield "Binaries"
    yield from _wrapped(names)
    yield "End"


def _wrapped(terms: list[str]) -> Iterator[str]:
    return (" " + " ".join(terms[start : start + _TERMS_PER_LINE]) for start in range(0, len(terms), _TERMS_PER_LINE))


def _mps_lines(rows: Rows, notes: Iterable[str]) -> Iterator[str]:
    """Aligned so that it reads as both fixed and free MPS. Every variable has a column, even one in no row."""
    matrix = rows.matrix.tocsc()
    factors, row_numbers = matrix.data.astype(int).tolist(), matrix.indices.tolist()
    yield from (f"* {note[:_NOTE_LENGTH]}" for note in notes)
    yield from ("NAME          scheme", "ROWS", " N  cost")
    yield from (f" G  r{row}" for row in range(matrix.shape[0]))
    yield "COLUMNS"
    for variable, (start, stop) in enumerate(pairwise(matrix.indptr.tolist()), 1):
        yield f"    x{variable:<7}  cost      0"
        yield from (f"    x{variable:<7}  r{row_numbers[i]:<7}  {factors[i]}" for i in range(start, stop))
    yield "RHS"
    yield from (f"    least     r{row:<7}  {least}" for row, least in enumerate(rows.lower.tolist()) if least)
    yield "BOUNDS"
    yield from (f" BV binary    x{column + 1}" for column in range(matrix.shape[1]))
    yield "ENDATA"


def read_model(path: PathLike) -> list[int]:
    """The true variables in a solver's output: `v` lines of a SAT or PB solver, or a MIP solver's solution file."""
    if Path(path).stat().st_size > _MOST_MODEL_BYTES:
        raise TooLargeError(f"{path} is over the limit of {_MOST_MODEL_BYTES >> 20} MB for a model")
    text = Path(path).read_text("utf-8-sig", errors="replace")
    if _NO_MODEL_EXISTS.search(text):  # CBC lists values even then.
        raise InputError(f"{path} holds no model: the solver says that none exists, which is not a certified bound")
    assignments = (found for pattern in _ASSIGNMENTS for found in re.finditer(pattern, text, re.M))
    true = [int(found["variable"]) for found in assignments if float(found["value"]) > 0.5]
    words = (word for line in _LITERALS.findall(text) for word in re.findall(r"-?x?\d+", line))
    true = true or [int(word.lstrip("x")) for word in words if word[0] != "-"]
    if not true or _CBC_GAVE_UP in text:
        raise InputError(f"{path} holds no model")
    return true
