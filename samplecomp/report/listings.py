"""Schemes and results as tables."""

from collections.abc import Iterable

import numpy as np

from samplecomp.checking.given import given_scheme
from samplecomp.checking.question_samples import count_every_sample
from samplecomp.core.evidence import (
    Counting,
    Density,
    Evidence,
    LossRefutation,
    Part,
    Refutation,
    StableRefutation,
    Weights,
    WeightTable,
)
from samplecomp.core.labels import Label
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import MOST_SAVED_ROWS, ListingScheme, TableScheme
from samplecomp.reductions.agnostic import Agnostic
from samplecomp.report.concept_names import predictor_names
from samplecomp.report.explanation import is_scheme_only
from samplecomp.report.latex import LatexNames, joined
from samplecomp.report.phrases import message_pieces, span
from samplecomp.report.tables import Cell, Table
from samplecomp.runtime.bits import Array
from samplecomp.runtime.errors import TooLargeError
from samplecomp.schemes.tabulate import tabulate

MOST_CELLS = 5_000_000
_MOST_SAMPLES = 100_000
_ARGUMENTS = {
    Counting: "counting",
    Density: "density",
    Weights: "weights",
    WeightTable: "weights",
    Refutation: "DRAT proof",
    StableRefutation: "DRAT proof",
    LossRefutation: "DRAT proof",
}


def label_cell(label: Label) -> Cell:
    return label if type(label) is int else str(label)


def table_of(source: Scheme | Result) -> TableScheme:
    """The table of a scheme, or of a result's scheme. A closed form is written out if that is quick."""
    scheme = given_scheme(source, "a table")
    if isinstance(scheme, TableScheme):
        return scheme
    if isinstance(scheme, Agnostic):  # It sends the messages of the scheme inside it.
        return table_of(scheme.inner)
    if not isinstance(scheme, ListingScheme) and not _has_few_samples(scheme):
        advice = "; samplecomp.certify(scheme) takes more, and gives a table" * (scheme.recipe is None)
        raise TooLargeError(
            f"this scheme is a closed form on over {_MOST_SAMPLES:,} samples, too many to write it out{advice}"
        )
    return tabulate(scheme, most_rows=MOST_SAVED_ROWS, stable=False)


def _has_few_samples(scheme: Scheme) -> bool:
    return scheme.concepts.listable and count_every_sample(scheme.concepts, scheme.kind, _MOST_SAMPLES) is not None


def reading_order(scheme: TableScheme) -> Array:
    """The row numbers, with the shortest messages first and then by points, labels and bits."""
    points = scheme.kept_points
    labels = () if scheme.kept_labels is None else scheme.kept_labels.T[::-1]
    bits = np.array(scheme.bits, str)
    return np.lexsort((bits, np.strings.str_len(bits), *labels, *points.T[::-1], (points >= 0).sum(axis=1)))


def scheme_table(source: Scheme | Result, most_rows: int | None = None, latex: LatexNames | None = None) -> Table:
    """Each message, its predictor's label at each point and, if that is a named concept, the name."""
    latex = latex or LatexNames()
    scheme = table_of(source)
    concepts, shown = scheme.concepts, scheme.with_rows(reading_order(scheme)[:most_rows])
    if shown.predicts.size > MOST_CELLS:
        raise TooLargeError(f"the table would have {shown.predicts.size:,} cells, over the limit of {MOST_CELLS:,}")
    names = [latex.cell(concepts.point_name(x)) for x in range(concepts.n_points)]
    header = ["message", *names]
    rows = [
        [joined(message_pieces(names.__getitem__, row.message)), *map(label_cell, row.predicts)] for row in shown.rows()
    ]
    if concept_names := predictor_names(shown):
        header.append("concept")
        rows = [[*row, latex.cell(name)] for row, name in zip(rows, concept_names, strict=True)]
    return Table(header, rows, f"{concepts.name}: a scheme of size {scheme.size}, {source.kind}", names)


def results_table(results: Iterable[Result], latex: LatexNames) -> Table:
    """One row per result: its least size, and what each end rests on."""
    rows = [
        [
            latex.cell(r.concepts.name),
            latex.cell(kind_text(r)),
            size_text(r),
            _lower_backing(r.evidence),
            _upper_backing(r),
        ]
        for r in results
    ]
    return Table(["class", "kind", "size", "lower bound", "upper bound"], rows, "Least sizes", ["size"])


def size_text(result: Result) -> str:
    size = f"at most {result.upper}" if is_scheme_only(result) else span(result.lower, result.upper)
    return size if result.certified else f"{size} (not certified)"


def kind_text(result: Result) -> str:
    if not isinstance(result.scheme, Agnostic):
        return str(result.kind)
    goal = result.scheme.goal  # In regression, the kind's epsilon is only the goal's step.
    return f"{result.kind}, agnostic" if goal.epsilon is None else f"{result.kind} on realizable samples; {goal}"


def _lower_backing(evidence: Evidence | None) -> str:
    if evidence is None:
        return "trivial"
    return _ARGUMENTS.get(type(evidence.inner if isinstance(evidence, Part) else evidence), "not certified")


def _upper_backing(result: Result) -> str | None:
    if result.scheme is None:
        return None
    return "verified scheme" if result.verified else "theorem, not certified"
