"""The terminal views of a simplified scheme and of a completed rule."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.labels import label_to_json
from samplecomp.core.result import Result
from samplecomp.core.schema import kind_to_json, to_document
from samplecomp.core.table import TableScheme
from samplecomp.core.table_document import message_to_json
from samplecomp.report.console import print_lines
from samplecomp.report.explanation import listed_samples
from samplecomp.report.listings import reading_order
from samplecomp.report.phrases import aligned, counted, message_text
from samplecomp.report.result import class_heading, print_result, scheme_lines, shows_table
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError
from samplecomp.solver.rules.complete import Completion
from samplecomp.solver.rules.needs import needed_entries
from samplecomp.solver.rules.orbits import Generator, Orbits, orbits
from samplecomp.solver.rules.simplify import fewest_possible
from samplecomp.solver.rules.tables import count_predictors

_MOST_UNASKED_CELLS = 100_000
_BACKINGS: dict[str | None, str] = {
    "count": "This rests on a checked count: they exclude each other, and outnumber their messages under any rule.",
    "proof": "This rests on a checked DRAT proof, which refutes the solver's own encoding of them and of the rule.",
    "solver": "This rests on the SAT solver's word: no proof was checked within the limits on time and memory.",
}


def print_simplified(before: Result, after: Result, *, table: bool | None, by_orbits: bool) -> None:
    print_result(after, table=False)
    if not isinstance(scheme := after.scheme, TableScheme):
        return
    print_lines(*_count_lines(before, scheme, fewest_possible(after)))
    try:
        found = orbits(scheme) if by_orbits or scheme.predicts.size <= _MOST_UNASKED_CELLS else Orbits([], [])
        lack = "the table has no symmetry"
    except InputError as error:
        found, lack = Orbits([], []), str(error)
    if found.generators:
        print_lines(f"Its symmetries sort the messages into {counted(len(found.rows), 'orbit')}.")
    elif by_orbits:
        print_lines(f"There are no orbits to list: {lack}.")
    if found.generators and by_orbits:
        print_lines("", *_orbit_lines(scheme, found))
    elif by_orbits or shows_table(scheme, table):
        print_lines("", "Each message, and its predictor at each point:", *_marked(scheme, reading_order(scheme)))
    elif table is None:
        print_lines("--table prints the scheme, --orbits one message per orbit, and --out saves it.", style="dim")


def _count_lines(before: Result, table: TableScheme, floor: int) -> Iterator[str]:
    for name, count in (("Messages", len), ("Distinct predictors", count_predictors)):
        earlier = f", from {count(before.scheme):,}" if isinstance(before.scheme, TableScheme) else ""
        yield f"{name}: {count(table):,}{earlier}{'; no scheme has fewer' * (count(table) == floor)}"


def _marked(table: TableScheme, rows: Array) -> Iterator[str]:
    needed = np.ones((len(rows), table.concepts.n_points), bool)
    with suppress(InputError):
        needed = needed_entries(table)[rows]
    yield from scheme_lines(table.with_rows(rows), np.where(needed, "{}", "({})"))
    if not needed.all():
        yield "No sample needs the entries in brackets."


def _orbit_lines(table: TableScheme, found: Orbits) -> Iterator[str]:
    yield "These generate the symmetries. Each lists the image of every point, with ~ where its labels swap:"
    yield from (f"  {_generator_text(table.concepts, generator)}" for generator in found.generators)
    yield "One message of each orbit, its predictor at each point, and the size of the orbit:"
    place = np.argsort(reading_order(table))
    first_rows = {min(orbit, key=place.__getitem__): len(orbit) for orbit in found.rows}
    rows = sorted(first_rows, key=place.__getitem__)
    heading, *lines = _marked(table, np.array(rows))
    width = max(map(len, lines[: len(rows)]))
    yield heading
    yield from (f"{line.ljust(width)}   x{first_rows[row]}" for line, row in zip(lines, rows, strict=False))
    yield from lines[len(rows) :]


def _generator_text(concepts: ConceptClass, generator: Generator) -> str:
    """As `--symmetry` takes it. With more than two labels, those that change follow their point."""
    words = []
    for image, labels in zip(*generator, strict=True):
        name, changes = concepts.point_name(image), " ".join(f"{old}>{new}" for old, new in labels.items())
        words.append(name if not labels else f"~{name}" if concepts.is_binary else f"{name}({changes})")
    return ",".join(words)


def print_completion(answer: Completion, *, table: bool | None, forced: bool) -> None:
    concepts, scheme = answer.result.concepts, answer.scheme
    print_lines(class_heading(concepts))
    print_lines(f"The rule, at size {answer.size} and {answer.result.kind}: {answer.status}", style="bold")
    if answer.status == "undecided":
        print_lines("  the time limit passed first, which proves nothing")
    elif not isinstance(scheme, TableScheme):
        print_lines(*listed_samples(concepts, answer.samples, rest="--json"))
        subsamples = " and their subsamples" * answer.result.kind.stable
        print_lines(f"No scheme that obeys the rule serves them all{subsamples}.", _BACKINGS[answer.rests_on])
    else:
        print_lines(f"  a scheme of size {scheme.size} and {counted(len(scheme), 'message')}, verified on every sample")
        if shows_table(scheme, table):
            print_lines("", "Each message, and its predictor at each point:", *_marked(scheme, reading_order(scheme)))
        elif table is None:
            print_lines("--table prints the scheme, and --out saves it.", style="dim")
        if forced:
            print_lines("", *_forced_lines(answer))


def _forced_lines(answer: Completion) -> Iterator[str]:
    concepts = answer.result.concepts
    if answer.forced is None:
        yield "The time limit passed before the forced entries were known."
        return
    if not answer.forced:
        yield "Nothing is forced: for each message, some completion does without it."
        return
    yield "On the SAT solver's word, every completion sends these messages, with these entries; ? is not forced:"
    names = list(map(concepts.point_name, range(concepts.n_points)))
    rows = [
        [message_text(concepts, message), "->", *(str(values.get(x, "?")) for x in range(concepts.n_points))]
        for message, values in answer.forced.items()
    ]
    yield from (f"  {line}" for line in aligned([["", "", *names], *rows], " "))


def completion_to_json(answer: Completion) -> dict[str, Any]:
    result = answer.result
    forced = [
        message_to_json(message, result.kind) | {"entries": [[x, label_to_json(y)] for x, y in values.items()]}
        for message, values in (answer.forced or {}).items()
    ]
    return {
        "status": answer.status,
        "size": answer.size,
        "kind": kind_to_json(result.kind),
        "result": None if answer.scheme is None else to_document(result),
        "samples": [[[x, label_to_json(y)] for x, y in sample] for sample in answer.samples],
        "rests_on": answer.rests_on,
        "forced": None if answer.forced is None else forced,
    }
