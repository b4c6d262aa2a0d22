"""Results as one table, with a row for each class and a column for each kind."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from samplecomp.classes.dimensions import graph_dimension, vc_dimension
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.result import Result
from samplecomp.report.latex import LatexNames, joined
from samplecomp.report.listings import kind_text, size_text
from samplecomp.report.tables import Cell, Table
from samplecomp.runtime.errors import TooLargeError

_DIMENSION_SECONDS = 5.0


@dataclass
class _Line:
    concepts: ConceptClass
    sizes: dict[str, list[str]] = field(default_factory=dict)


def by_kind_table(results: Iterable[Result], latex: LatexNames) -> Table:
    """Nothing is merged: different classes with one name are numbered, and a cell lists each of its results."""
    lines: list[_Line] = []
    kinds: dict[str, None] = {}
    for result in results:
        line = next((line for line in lines if _are_one(line.concepts, result.concepts)), None)
        if line is None:
            lines.append(line := _Line(result.concepts))
        kinds[kind_text(result)] = None
        line.sizes.setdefault(kind_text(result), []).append(size_text(result))
    rows: list[list[Cell]] = [
        [name, _dimension(line.concepts), *("; ".join(line.sizes.get(kind, ())) or None for kind in kinds)]
        for name, line in zip(_titles([line.concepts.name for line in lines], latex), lines, strict=True)
    ]
    header = ["class", *map(latex.cell, ["VC dimension", *kinds])]
    return Table(header, rows, "Least sizes", header[1:])


def _titles(names: list[str], latex: LatexNames) -> Iterable[str]:
    uses, seen = Counter(names), Counter[str]()
    for name in names:
        seen[name] += 1
        yield (
            latex.cell(name)
            if uses[name] == 1
            else joined([latex.cell(name), f" ({seen[name]} of {uses[name]} with this name)"])
        )


def _are_one(one: ConceptClass, other: ConceptClass) -> bool:
    """Whether they have one name and are one class, whatever the order of their rows."""
    if any(getattr(one, part) != getattr(other, part) for part in ("name", "n_points", "labels", "perturbations")):
        return False
    if (one.spec and one.spec == other.spec) or not (one.listable and other.listable):
        return one.spec == other.spec
    return set(map(bytes, one.table)) == set(map(bytes, other.table))


def _dimension(concepts: ConceptClass) -> str:
    """An interval if the search is cut short. A remark says when it is not the plain VC dimension."""
    search = vc_dimension if concepts.is_binary else graph_dimension
    remarks = ["graph dimension"] * (not concepts.is_binary) + ["without perturbations"] * concepts.is_robust
    try:
        found = str(search(concepts, time_limit=_DIMENSION_SECONDS))
    except TooLargeError:
        return "unknown"
    return f"{found} ({', '.join(remarks)})" if remarks else found
