"""A region of the plane for a predictor. The positions are floats in the unit square, so each region is checked."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from matplotlib.path import Path
from scipy.optimize import linprog
from scipy.spatial import Voronoi

from samplecomp.runtime.bits import Array

_RESOLUTION = 7
"""Decimal places. Points that agree in so many count as coinciding."""
_FAN_RADIUS = 0.05
_MOST_PADDING = 0.06
_FAR = 10.0
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_CIRCLE_CORNERS = 3000


def positions_of(coordinates: Sequence[Sequence[Fraction]]) -> tuple[Array, bool]:
    """The points, with one scale for both axes, and whether some were moved.

    Points that coincide are fanned out, since an improper predictor may give them different labels.
    """
    axes = [list(axis) for axis in zip(*coordinates, strict=True)]
    scale = max(max(axis) - min(axis) for axis in axes) or 1
    positions = np.zeros((len(coordinates), 2))
    for number, axis in enumerate(axes):
        least = min(axis)
        positions[:, number] = [float((value - least) / scale) for value in axis]
    _, places, counts = np.unique(positions.round(_RESOLUTION), axis=0, return_inverse=True, return_counts=True)
    for place in np.flatnonzero(counts > 1):
        positions[places.ravel() == place] += _FAN_RADIUS * _circle(counts[place])
    return positions, bool(counts.max() > 1)


def outline(shape: str | None, positions: Array, inside: Array) -> Array | None:
    """A polygon of this shape that holds just the points `inside`, if one is found."""
    candidates: Iterator[Array] = iter(())
    if shape in ("halfplanes", "halfspaces"):
        candidates = _halfplanes(positions, inside)
    elif shape == "discs":
        candidates = _discs(positions, inside)
    elif shape in ("rectangles", "squares"):
        candidates = _boxes(positions, inside, square=shape == "squares")
    return next((each for each in candidates if (Path(each).contains_points(positions) == inside).all()), None)


def nearest_cells(positions: Array) -> list[Array]:
    """For each point, the polygon of the places that are nearest to it. Four far points keep them all bounded."""
    diagram = Voronoi(np.vstack([positions, _FAR * _CORNERS]))
    return [diagram.vertices[diagram.regions[region]] for region in diagram.point_region[: len(positions)]]


def _widest_margin(positions: Array, inside: Array, heights: Array, reach: float) -> tuple[Array, float] | None:
    """The a and b for which a.x + b is furthest above `heights` inside and below them outside, with a within reach."""
    signs = np.where(inside, 1.0, -1.0)
    rows = np.column_stack([-signs[:, None] * positions, -signs, np.ones(len(signs))])
    bounds = [(-reach, reach), (-reach, reach), (None, None), (None, _MOST_PADDING * reach * 4)]
    found = linprog([0, 0, 0, -1], A_ub=rows, b_ub=-signs * heights, bounds=bounds)
    return (found.x[:2], found.x[2]) if found.success and found.x[3] > 1e-9 else None


def _halfplanes(positions: Array, inside: Array) -> Iterator[Array]:
    if inside.all():
        yield _FAR * _CORNERS
    elif found := _widest_margin(positions, inside, np.zeros(len(inside)), 1):
        length = np.hypot(*found[0])
        normal = found[0] / length
        foot, along = -found[1] / length * normal, np.array([-normal[1], normal[0]])
        yield foot + _FAR * np.array([along, -along, normal - along, normal + along])


def _discs(positions: Array, inside: Array) -> Iterator[Array]:
    """Around the points inside first, since the widest margin alone would favour huge discs."""
    middle = (positions[inside].min(axis=0) + positions[inside].max(axis=0)) / 2
    near = positions - middle
    for reach in (0.02, 0.2, 1, 3, 10, 100, 1000, 100_000):
        if found := _widest_margin(near, inside, (near**2).sum(axis=1), reach):
            centre = middle + found[0] / 2
            distances = np.hypot(*(positions - centre).T)
            least = distances[inside].max()
            radius = least + min(_MOST_PADDING, (distances[~inside].min(initial=np.inf) - least) / 2)
            # The corners crowd on the side of the points, where the polygon must follow the circle closely.
            facing = np.arctan2(*(0.5 - centre)[::-1])
            steps = np.linspace(-1, 1, _CIRCLE_CORNERS, endpoint=False)
            visible = min(1.0, 1 / radius)
            angles = facing + np.pi * (visible * steps + (1 - visible) * steps**31)
            yield centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])


def _boxes(positions: Array, inside: Array, *, square: bool) -> Iterator[Array]:
    low, high, others = positions[inside].min(axis=0), positions[inside].max(axis=0), positions[~inside]
    if square:  # The smallest will do if any does. It can slide along the shorter side of the box.
        short = int((high - low).argmin())
        side, long = (high - low).max(), 1 - short
        lane = others[(low[long] <= others[:, long]) & (others[:, long] <= high[long]), short]
        first = max(high[short] - side, lane[lane < low[short]].max(initial=-np.inf))
        last = min(low[short], lane[lane > high[short]].min(initial=np.inf) - side)
        low[short] = (first + last) / 2
        high = low + side
    clearance = np.maximum(low - others, others - high).max(axis=1).min(initial=np.inf)
    if clearance > 1e-12:
        yield (low + high) / 2 + _CORNERS * ((high - low) / 2 + min(_MOST_PADDING, clearance / 2))


def _circle(n_corners: int) -> Array:
    angles = np.linspace(0, 2 * np.pi, n_corners, endpoint=False) + 1  # Off the axes, along which grids have points.
    return np.column_stack([np.cos(angles), np.sin(angles)])
