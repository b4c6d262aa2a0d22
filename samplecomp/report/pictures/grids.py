"""Tables of labels: cell by cell while they are readable, and as an image past that."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.patches import Rectangle

from samplecomp.report.pictures.figures import GREY, INK
from samplecomp.report.pictures.lettering import text_width
from samplecomp.report.pictures.palette import Palette
from samplecomp.report.pictures.sheet import LINE, Sheet
from samplecomp.runtime.bits import Array
from samplecomp.runtime.limits import checkpoint

GAP = 18.0
_CELL = 14.0
_PAD = 4.0
_MOST_CELLS, _MOST_ROWS, _MOST_COLUMNS = 2000, 200, 50
_MOST_UNBROKEN_ROWS = 12
_MOST_LINES = 256
_IMAGE_WIDTH, _IMAGE_HEIGHT = 220.0, 280.0
_ASPECT = 1.6


def is_readable(n_rows: int, n_columns: int) -> bool:
    return n_rows * n_columns <= _MOST_CELLS and n_rows <= _MOST_ROWS and n_columns <= _MOST_COLUMNS


def chosen(count: int, most: int = _MOST_LINES) -> Array:
    """The rows or columns for an image. Even steps would show patterns that a regular class does not have."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, most), replace=False))


@dataclass(frozen=True)
class Grid:
    """`cells` holds indices into the palette, and `boxed` says which of them get a frame."""

    heading: str
    cells: Array
    palette: Palette
    columns: Sequence[str]
    rows: Sequence[str] = ()
    boxed: Array | None = None

    @cached_property
    def _texts(self) -> dict[int, str]:
        return {index: self.palette.text(index) for index in np.unique(self.cells).tolist()}

    @cached_property
    def _cell_width(self) -> float:
        return max([_CELL, *(text_width(text) + 1.5 * _PAD for text in self._texts.values())])

    @cached_property
    def _name_width(self) -> float:
        return max(map(text_width, self.rows)) + _PAD if self.rows else 0.0

    @property
    def header_height(self) -> float:
        return _header_height(self.columns, self._cell_width)

    @property
    def _block_width(self) -> float:
        return self._name_width + len(self.columns) * self._cell_width

    def block_rows(self) -> int:
        """A long table is broken into blocks side by side. This many rows each give the whole a pleasant shape."""
        n_rows = len(self.cells)
        blocks = round(math.sqrt(_ASPECT * n_rows * _CELL / (self._block_width + GAP)))
        return n_rows if n_rows <= _MOST_UNBROKEN_ROWS else math.ceil(n_rows / max(blocks, 1))

    def draw(self, sheet: Sheet, left: float, block_rows: int, header_height: float) -> None:
        sheet.line(left, 0, self.heading)
        top = (LINE + 2) * bool(self.heading) + header_height
        for block, first in enumerate(range(0, len(self.cells), block_rows)):
            rows = range(first, min(first + block_rows, len(self.cells)))
            self._draw_block(sheet, left + block * (self._block_width + GAP) + self._name_width, top, rows)

    def _draw_block(self, sheet: Sheet, left: float, top: float, rows: range) -> None:
        width = self._cell_width
        _draw_header(sheet, left, top, self.columns, width)
        squares, frames = [], []
        for row in rows:
            checkpoint()
            y = top + (row - rows.start) * _CELL
            if self.rows:
                sheet.text(left - _PAD, y + _CELL / 2, self.rows[row], ha="right")
            for x, index in enumerate(self.cells[row].tolist()):
                squares.append(_corners(left + x * width, y, width, 0.5))
                sheet.text(left + (x + 0.5) * width, y + _CELL / 2, self._texts[index], color=self.palette.ink(index))
                if self.boxed is not None and self.boxed[row, x]:
                    frames.append(_corners(left + x * width, y, width, 1.1))
        colours = self.palette.colours[self.cells[rows.start : rows.stop].ravel()]
        sheet.axes.add_collection(PolyCollection(squares, facecolors=colours, linewidths=0))
        if frames:  # The white lining keeps a frame visible on a dark cell.
            for colour, thickness in (("white", 2.8), (INK, 1.3)):
                outline = PolyCollection(frames, facecolors="none", edgecolors=colour, linewidths=thickness)
                sheet.axes.add_collection(outline)
        sheet.reach(left + len(self.columns) * width, top + len(rows) * _CELL)


def _upright(names: Sequence[str], width: float) -> bool:
    return all(text_width(name) <= width - 2 for name in names)


def _header_height(names: Sequence[str], width: float) -> float:
    return LINE * bool(names) if _upright(names, width) else max(map(text_width, names)) + 2 * _PAD


def _draw_header(sheet: Sheet, left: float, bottom: float, names: Sequence[str], width: float) -> None:
    upright = _upright(names, width)
    style = {} if upright else {"rotation": 90, "rotation_mode": "anchor", "ha": "left"}
    for x, name in enumerate(names):
        sheet.text(left + (x + 0.5) * width, bottom - (LINE / 2 if upright else _PAD), name, color=GREY, **style)


def _corners(x: float, y: float, width: float, inset: float) -> list[tuple[float, float]]:
    left, right, top, bottom = x + inset, x + width - inset, y + inset, y + _CELL - inset
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def draw_grids(sheet: Sheet, grids: Sequence[Grid]) -> None:
    """Side by side, with their rows level."""
    block_rows = max(grid.block_rows() for grid in grids)
    header_height = max(grid.header_height for grid in grids)
    for grid in grids:
        grid.draw(sheet, sheet.right + 1.5 * GAP if sheet.right else 0, block_rows, header_height)


def draw_image(sheet: Sheet, heading: str, cells: Array, palette: Palette, columns: Sequence[str]) -> None:
    """To the right of what is there. The columns are named if there is room."""
    names = columns if len(columns) <= _MOST_COLUMNS else ()
    width = max(_IMAGE_WIDTH, 9 * len(names)) if names else 1.5 * _IMAGE_WIDTH
    column_width = width / max(len(names), 1)
    left, top = sheet.right + GAP if sheet.right else 0, LINE + 2 + _header_height(names, column_width)
    height = min(_IMAGE_HEIGHT, len(cells) * _CELL)
    _draw_header(sheet, left, top, names, column_width)
    sheet.line(left, 0, heading)
    if cells.size:
        extent = (left, left + width, top + height, top)
        sheet.axes.imshow(palette.colours[cells], extent=extent, origin="upper", aspect="auto", interpolation="none")
    sheet.axes.add_patch(Rectangle((left, top), width, height, fill=False, edgecolor=GREY, linewidth=0.5))
    sheet.reach(left + width, top + height)


def draw_key(sheet: Sheet, palette: Palette, *, undefined: bool, heading: str = "") -> None:
    """Under what is there."""
    y, room = sheet.bottom + LINE / 2, sheet.right
    x = sheet.line(0, y, heading) + LINE / 2 if heading else 0.0
    for index in palette.key() + [-1] * undefined:
        if x and x + LINE + text_width(palette.text(index)) > room:
            x, y = 0.0, y + LINE
        colour = tuple(palette.colours[index])
        sheet.axes.add_patch(Rectangle((x, y + 2), 8, 8, facecolor=colour, edgecolor=GREY, linewidth=0.5))
        x = sheet.line(x + LINE, y, palette.text(index)) + LINE
