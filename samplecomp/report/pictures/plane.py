"""Messages of a scheme on points in the plane: a panel each, with the kept examples and the predicted region."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.patches import Rectangle

from samplecomp.core.concept_class import Example
from samplecomp.core.table import TableScheme
from samplecomp.report.concept_names import predictor_names
from samplecomp.report.phrases import message_text, shortened
from samplecomp.report.pictures.figures import GREY, INK
from samplecomp.report.pictures.grids import draw_key
from samplecomp.report.pictures.lettering import legible, text_width
from samplecomp.report.pictures.palette import Palette
from samplecomp.report.pictures.regions import nearest_cells, outline, positions_of
from samplecomp.report.pictures.sheet import LINE, Sheet
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint

_PAD, _GAP = 17.0, 8.0
_PAGE_WIDTH = 460.0
_LEAST_SIDE, _MOST_SIDE = 75.0, 190.0
_MOST_COLUMNS = 4
_MOST_NAMED_POINTS = 16
_MOST_CAPTION_CHARACTERS = 160
_TINT = 0.3
_DOT, _SAMPLED, _KEPT = 3.6, 6.5, 10.5
"""Diameters, in points."""


def draw_panels(sheet: Sheet, table: TableScheme, palette: Palette, samples: Sequence[Sequence[Example]]) -> list[str]:
    """A panel for each row of `table`, whose last rows belong to `samples`. Returns notes that explain them."""
    panels = _Panels(sheet, table, palette)
    shown = [*[None] * (len(table) - len(samples)), *samples]
    captions = [panels.caption(row) for row in range(len(table))]
    for first in range(0, len(table), panels.n_columns):
        rows = range(first, min(first + panels.n_columns, len(table)))
        top = sheet.bottom + _GAP * bool(first) + LINE * max(len(captions[row]) for row in rows)
        for column, row in enumerate(rows):
            left = column * (panels.size[0] + _GAP)
            for above, line in enumerate(reversed(captions[row]), 1):
                sheet.line(left, top - above * LINE, line)
            panels.draw(row, np.array([left, top]), shown[row])
    draw_key(sheet, palette, undefined=bool((table.predicts < 0).any()))
    kept = "examples, with their labels" if table.kind.labelled else "points"
    notes = {
        f"Large circles are the kept {kept}. Shading and dots show the prediction.": True,
        "Squares are the rest of the sample, in the colours of their labels.": bool(samples),
        "Where a panel is cut into cells, each takes the prediction at its point.": bool(panels.cells),
        "Points that coincide are drawn a little apart.": panels.fanned,
        "The perturbation sets are not drawn.": table.concepts.is_robust,
    }
    return [note for note, applies in notes.items() if applies]


class _Panels:
    def __init__(self, sheet: Sheet, table: TableScheme, palette: Palette) -> None:
        self.sheet, self.table, self.palette, self.concepts = sheet, table, palette, table.concepts
        self.names = predictor_names(table)
        self.positions, self.fanned = positions_of(self.concepts.coordinates or ())
        self.cells: list[Array] = []
        most_columns = _MOST_COLUMNS if self.concepts.n_points <= _MOST_NAMED_POINTS else _MOST_COLUMNS - 1
        self.n_columns = math.ceil(len(table) / math.ceil(len(table) / most_columns))
        self.scale = np.clip(_PAGE_WIDTH / self.n_columns - 2 * _PAD - _GAP, _LEAST_SIDE, _MOST_SIDE)
        self.size = np.maximum(np.ptp(self.positions, axis=0) * self.scale, [_LEAST_SIDE, 0]) + 2 * _PAD

    def caption(self, row: int) -> list[str]:
        text = message_text(self.concepts, self.table.message(row))
        if self.names and self.names[row]:
            text += f" → {shortened(self.names[row])}"
        text = legible(shortened(text, _MOST_CAPTION_CHARACTERS))
        return textwrap.wrap(text, int(0.9 * len(text) * self.size[0] / text_width(text)))

    def draw(self, row: int, corner: Array, sample: Sequence[Example] | None) -> None:
        checkpoint()
        middle = (self.positions.min(axis=0) + self.positions.max(axis=0)) / 2

        def placed(positions: Array) -> Array:
            return np.asarray(corner + self.size / 2 + (positions - middle) * [self.scale, -self.scale])

        frame = Rectangle(tuple(corner), *self.size, fill=False, edgecolor=GREY, linewidth=0.5, zorder=2)
        self.sheet.axes.add_patch(frame)
        polygons, labels = self._regions(self.table.predicts[row])
        # The first colour is pale already, and any paler it would look like the white of `*`.
        strengths = np.where((labels == 0) & (self.table.predicts < 0).any(), 1, _TINT)
        tints = 1 - strengths[:, None] * (1 - self.palette.colours[labels])
        edges = "white" if polygons is self.cells else self.palette.colours[labels]
        regions = PolyCollection(list(map(placed, polygons)), facecolors=tints, edgecolors=edges, linewidths=0.6)
        regions.set(snap=False, joinstyle="miter")  # Snapping to pixels could move an edge past a point.
        self.sheet.axes.add_collection(regions)
        regions.set_clip_path(frame.get_path(), frame.get_transform())
        self._draw_points(row, placed(self.positions), sample)
        self.sheet.reach(*(corner + self.size))

    def _regions(self, predicts: Array) -> tuple[list[Array], Array]:
        """Polygons and their labels. What they leave out has the first label."""
        shape, inside = self.concepts.shape, predicts == 1
        if shape and len(self.table.values) == 2 and predicts.min() >= 0:
            if not inside.any():
                return [], np.zeros(0, int)
            if (polygon := outline(shape, self.positions, inside)) is not None:
                return [polygon], np.ones(1, int)
        self.cells = self.cells or nearest_cells(self.positions)
        return self.cells, predicts

    def _draw_points(self, row: int, places: Array, sample: Sequence[Example] | None) -> None:
        table, palette = self.table, self.palette
        predicts, kept = table.predicts[row], table.kept_points[row][table.kept_points[row] >= 0]
        self._marks(places, predicts, _DOT, edgecolors=GREY, linewidths=0.5)
        if sample:
            labels = np.array([self.concepts.label_index.get(label, -1) for _, label in sample])
            self._marks(places[[x for x, _ in sample]], labels, _SAMPLED, marker="s", edgecolors=INK, linewidths=0.6)
        labels = predicts[kept] if table.kept_labels is None else table.kept_labels[row, : len(kept)]
        self._marks(places[kept], labels, _KEPT, edgecolors=INK, linewidths=1.1)
        for x, label in zip(kept, labels.tolist(), strict=True):
            if table.kept_labels is not None and text_width(palette.text(label)) < _KEPT - 2:
                self.sheet.text(places[x, 0], places[x, 1], palette.text(label), color=palette.ink(label), zorder=4)
        for x in range(len(places)) if len(places) <= _MOST_NAMED_POINTS else set(kept.tolist()):
            self._name(x, places, _KEPT if x in kept else _SAMPLED if sample else _DOT)

    def _marks(self, places: Array, labels: Array, diameter: float, **style: Any) -> None:
        colours = self.palette.colours[labels]
        self.sheet.axes.scatter(places[:, 0], places[:, 1], s=diameter**2, facecolors=colours, zorder=3, **style)

    def _name(self, x: int, places: Array, diameter: float) -> None:
        """On the side that is furthest from the other points."""
        name = legible(shortened(self.concepts.point_name(x), 9))
        offsets = np.array([[0, -1], [0, 1], [1, 0], [-1, 0]]) * (np.array([text_width(name, 6), 6]) + diameter + 3) / 2
        others = np.delete(places, x, axis=0)
        room = [np.hypot(*(others - places[x] - offset).T).min(initial=2 * LINE) for offset in offsets]
        at = places[x] + offsets[int(np.argmax(room))]
        self.sheet.text(at[0], at[1], name, size=6, color=GREY, zorder=4)
