"""The symmetries of a scheme's table, and the orbits of its rows under them."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from samplecomp.classes.symmetry.graph import Attachment
from samplecomp.core.labels import Label
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import TableScheme
from samplecomp.encodings.problem import Problem
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import InputError, TooLargeError
from samplecomp.runtime.limits import checkpoint
from samplecomp.solver.rules.tables import digits_at, table_in
from samplecomp.solver.symmetry import automorphisms

_MOST_CELLS = 2_000_000


class Generator(NamedTuple):
    """It sends point x to `points[x]`. `labels[x]` gives the new label for each one that changes on the way."""

    points: tuple[int, ...]
    labels: tuple[dict[Label, Label], ...]


class Orbits(NamedTuple):
    """`rows` lists the row numbers of each orbit. One row of each and the `generators` give the whole table."""

    generators: list[Generator]
    rows: list[list[int]]


def orbits(source: Result | Scheme) -> Orbits:
    """The automorphisms of the class that map the table to itself, and the orbits of its rows."""
    table = table_in(source, "orbits")
    if table.kind.weighs_errors:
        raise InputError("symmetries are not found under a loss, nor in agnostic regression")
    if table.predicts.size > _MOST_CELLS:
        raise TooLargeError(f"the table has over {_MOST_CELLS:,} cells, too many to find its symmetries")
    problem = Problem(table.concepts, table.kind)
    kept = table.kept_points
    if table.kept_labels is not None:
        digits = digits_at(problem, kept, table.kept_labels)
        kept = np.where(digits < 0, -1, kept * problem.radix + digits)
    found = automorphisms(problem, _attachment(problem, table, kept)) if problem.n_points else []
    generators = [_spelled(problem, cells) for cells in found]
    generators = [each for each in generators if any(each.labels) or list(each.points) != sorted(each.points)]
    return Orbits(generators, _orbits_of_rows(table, generators))


def _attachment(problem: Problem, table: TableScheme, kept: Array) -> Attachment:
    """A vertex for each row, joined to the cells that it predicts, and through further vertices to all else in it."""
    radix, n_cells = problem.radix, problem.choices.size
    edges: list[tuple[int, int]] = []
    shades: list[Hashable] = []

    def vertex(shade: Hashable, cells: range, *parents: int) -> int:
        own = n_cells + len(shades)
        shades.append(shade)
        edges.extend([*((own, cell) for cell in cells), *((parent, own) for parent in parents)])
        return own

    labels = np.where(table.predicts < len(table.concepts.labels), table.predicts, -1)
    predicted = digits_at(problem, np.arange(problem.n_points), labels).tolist()
    for row, digits in enumerate(predicted):
        checkpoint()
        # A row that keeps an example which no sample has is left where it is.
        stray = ((kept[row] < 0) & (table.kept_points[row] >= 0)).any()
        own = vertex(("row", table.bits[row], row if stray else -1), range(0))
        for x, digit in enumerate(digits):
            if digit >= 0:
                edges.append((own, x * radix + digit))
            else:
                vertex(("value", int(table.predicts[row, x])), range(x * radix, (x + 1) * radix), own)
        for place, token in enumerate(kept[row][kept[row] >= 0].tolist()):
            cells = range(token, token + 1) if table.kind.labelled else range(token * radix, (token + 1) * radix)
            vertex(("kept", place * table.kind.ordered), cells, own)
    colour = {shade: number for number, shade in enumerate(dict.fromkeys(shades))}
    return Attachment(np.array(edges, int).reshape(-1, 2), [colour[shade] for shade in shades])


def _spelled(problem: Problem, cells: Array) -> Generator:
    labels, before = problem.concepts.labels, problem.choices.tolist()
    after = problem.choices.ravel()[cells].reshape(problem.choices.shape).tolist()
    changes = [
        {labels[old]: labels[new] for old, new in zip(olds, news, strict=True) if old != new}
        for olds, news in zip(before, after, strict=True)
    ]
    return Generator(tuple((cells[:: problem.radix] // problem.radix).tolist()), tuple(changes))


def _orbits_of_rows(table: TableScheme, generators: list[Generator]) -> list[list[int]]:
    messages = [table.message(row) for row in range(len(table))]
    row_of = {message: row for row, message in enumerate(messages)}

    def image(row: int, generator: Generator) -> int:
        (points, labels), message = generator, messages[row]
        kept = [(points[x], labels[x].get(y, y)) for x, y in message.kept] if table.kind.labelled else None
        moved = [points[x] for x in message.kept] if kept is None else kept
        return row_of.get(message._replace(kept=tuple(moved if table.kind.ordered else sorted(moved))), row)

    found: list[list[int]] = []
    seen: set[int] = set()
    for first in range(len(table)):
        checkpoint()
        orbit = [] if first in seen else [first]
        seen.add(first)
        for row in orbit:
            new = {image(row, generator) for generator in generators} - seen
            seen |= new
            orbit += sorted(new)
        found += [orbit] if orbit else []
    return found
