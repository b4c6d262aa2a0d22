"""A class and a scheme, each as a matrix with one column per point."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from samplecomp.checking.results import verify_result
from samplecomp.classes.load import load
from samplecomp.core.concept_class import ConceptClass
from samplecomp.core.result import Result
from samplecomp.core.scheme import Scheme
from samplecomp.core.table import TableScheme
from samplecomp.report.explanation import lower_reason, verdict
from samplecomp.report.listings import reading_order, table_of
from samplecomp.report.phrases import counted, message_text, shortened
from samplecomp.report.pictures.grids import Grid, chosen, draw_grids, draw_image, draw_key, is_readable
from samplecomp.report.pictures.lettering import legible, name_text
from samplecomp.report.pictures.palette import Palette
from samplecomp.report.pictures.sheet import Sheet
from samplecomp.runtime.bits import Array

_MOST_MESSAGE_CHARACTERS = 120
_MOST_REASON_CHARACTERS = 300


def plot_class(concepts: ConceptClass | str, *, title: str | None = None) -> Figure:
    """One row per concept. For a robust class, the perturbation sets too. An empty `title` leaves the title out."""
    concepts = load(concepts)
    sheet, palette = Sheet(), Palette(concepts.labels)
    if is_readable(*concepts.table.shape):
        draw_grids(sheet, _class_grids(concepts, palette))
        notes = ["A frame marks where a concept is not constant on U(x), and so has no example."] * concepts.is_robust
    else:
        rows, columns = chosen(concepts.n_concepts), chosen(concepts.n_points)
        cells = concepts.table[np.ix_(rows, columns)]
        draw_image(sheet, _class_heading(concepts), cells, palette, _point_names(concepts, columns))
        draw_key(sheet, palette, undefined=concepts.is_partial)
        notes = list(_image_notes(rows, concepts.n_concepts, "concept", columns, concepts))
    return sheet.finish(shortened(concepts.name) if title is None else title, notes)


def plot_scheme(
    scheme: Scheme | Result, *, beside_class: bool = False, title: str | None = None, verify: bool = True
) -> Figure:
    """Each message and the predictor that it decodes to. `beside_class` puts the class to its left.

    As with `export`, a result is checked first, unless `verify` is false.
    """
    if verify and isinstance(scheme, Result):
        scheme = verify_result(scheme)
    table, sheet = table_of(scheme), Sheet()
    concepts, order = table.concepts, reading_order(table)
    palette = Palette(table.values, real=table.kind.epsilon is not None)
    heading = f"{counted(len(table), 'message')}, each with its predictor"
    notes = []
    if is_readable(len(table), concepts.n_points) and (not beside_class or is_readable(*concepts.table.shape)):
        shown = table.with_rows(order)
        names = [shortened(message_text(concepts, row.message), _MOST_MESSAGE_CHARACTERS) for row in shown.rows()]
        rows = [f"{legible(name)} →" for name in names]
        grid = Grid(heading, shown.predicts, palette, _point_names(concepts), rows, _kept(shown))
        draw_grids(sheet, [*(_class_grids(concepts, palette) if beside_class else []), grid])
        notes.append("Frames mark the kept points.")
        if beside_class and concepts.is_robust:
            notes.append("In the class, they mark where a concept is not constant on U(x).")
    else:
        numbers, columns = chosen(len(table)), chosen(concepts.n_points)
        shown, names = table.with_rows(order[numbers]), _point_names(concepts, columns)
        if beside_class:
            members = chosen(concepts.n_concepts)
            draw_image(sheet, _class_heading(concepts), concepts.table[np.ix_(members, columns)], palette, names)
            notes += [f"{len(members)} of the concepts are drawn, chosen at random."] * (
                len(members) < concepts.n_concepts
            )
        kept = _kept(shown)[:, columns]
        draw_image(sheet, f"{counted(len(table), 'message')}: the kept points", kept - 1, Palette(["kept"]), names)
        draw_image(sheet, "Their predictors", shown.predicts[:, columns], palette, names)
        draw_key(sheet, palette, undefined=concepts.is_partial)
        notes += _image_notes(numbers, len(table), "message", columns, concepts)
    if title != "" and isinstance(scheme, Result) and scheme.evidence is not None:
        notes.append(f"Lower bound: {shortened(lower_reason(scheme), _MOST_REASON_CHARACTERS)}.")
    claim = verdict(scheme) if isinstance(scheme, Result) else f"Size {table.size}, {scheme.kind}"
    return sheet.finish(f"{shortened(concepts.name)}. {claim}" if title is None else title, notes)


def _point_names(concepts: ConceptClass, columns: Array | None = None) -> list[str]:
    return [name_text(concepts.point_name(x)) for x in (range(concepts.n_points) if columns is None else columns)]


def _class_heading(concepts: ConceptClass) -> str:
    return f"{counted(concepts.n_concepts, 'concept')} on {counted(concepts.n_points, 'point')}"


def _class_grids(concepts: ConceptClass, palette: Palette) -> list[Grid]:
    names = _point_names(concepts)
    grids = [
        Grid(_class_heading(concepts), concepts.table, palette, names, (), concepts.example_table != concepts.table)
    ]
    if concepts.perturbations:
        inside = np.array([np.isin(range(concepts.n_points), near) for near in concepts.perturbations], int)
        grids.append(Grid("Perturbation sets", inside, Palette([" ", "•"]), names, [f"U({name})" for name in names]))
    return grids


def _kept(table: TableScheme) -> Array:
    """1 where a row keeps a point."""
    kept = np.zeros((len(table), table.concepts.n_points + 1), np.int8)  # The padding -1 lands in the last column.
    np.put_along_axis(kept, table.kept_points, 1, axis=1)
    return kept[:, :-1]


def _image_notes(rows: Array, n_rows: int, noun: str, columns: Array, concepts: ConceptClass) -> Iterator[str]:
    yield f"A row is a {noun}, and a column is a point."
    for drawn, count, what in ((rows, n_rows, noun), (columns, concepts.n_points, "point")):
        if len(drawn) < count:
            yield f"{len(drawn)} of the {counted(count, what)} are drawn, chosen at random and in order."
    if concepts.is_robust:
        yield "The perturbation sets are not drawn."
