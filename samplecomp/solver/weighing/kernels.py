"""One round of the descent: the loads of every message with every predictor, and how often each sample is then served.

A table has an axis per point, where index 0 is "no example" and y + 1 is the label y. A walk takes the points in turn,
and replaces the sample's entry at each by the predictor's label there. A message that keeps the point serves only the
samples with that label, and one that does not also serves those without the point. Each step removes the table's
first axis and adds a last one, so its loops are long and contiguous. After the last point the table holds one message's
load with each predictor. On the way back, each step is transposed.
"""

from typing import NamedTuple

import numpy as np

from samplecomp.runtime.bits import Array
from samplecomp.runtime.jit import Kernel, hot

ONCE = 1 << 14
"""The cover of a sample that is served exactly once."""
_MOMENTUM, _LOOK_AHEAD, _MOST_COUNTED_COVER = np.float32(0.95), np.float32(0.25), np.float32(2)
_LIGHTEST = np.float32(1e-6)
"""No sample's weight falls below this, so that it can still come back."""
_START, _CELLS, _KEPT, _STEP = range(4)


class Tables(NamedTuple):
    """The tables at depth x start at `starts[x]`, in both `loads` and `cover`. Those at depth 0 are of the samples."""

    loads: Array
    cover: Array
    starts: Array
    slots: Array
    stack: Array


def new_tables(n_points: int, n_labels: int, slots: Array) -> Tables:
    cells = [n_labels**x * (n_labels + 1) ** (n_points - x) for x in range(n_points + 1)]
    starts = np.cumsum([0, *cells])
    loads, cover = np.zeros((2, starts[-1]), np.int32)
    return Tables(loads, cover, starts, slots, np.zeros((n_points + 1, 4), np.int64))


@hot
def _take_point(table: Array, taken: Array, n_labels: int, with_absent: int) -> None:
    part = len(table) // (n_labels + 1)
    absent, first, second = table[:part], table[part:], table[2 * part :]
    if n_labels == 2:  # The compiler vectorises only a stride that it knows.
        for i in range(part):
            taken[2 * i], taken[2 * i + 1] = first[i] + with_absent * absent[i], second[i] + with_absent * absent[i]
        return
    for label in range(n_labels):
        for i in range(part):
            taken[n_labels * i + label] = first[label * part + i] + with_absent * absent[i]


@hot
def _return_point(table: Array, taken: Array, n_labels: int, with_absent: int) -> None:
    """The transpose of `_take_point`, added to `table`."""
    part = len(table) // (n_labels + 1)
    absent, first, second = table[:part], table[part:], table[2 * part :]
    if n_labels == 2:
        for i in range(part):
            absent[i] += with_absent * (taken[2 * i] + taken[2 * i + 1])
            first[i] += taken[2 * i]
            second[i] += taken[2 * i + 1]
        return
    for label in range(n_labels):
        for i in range(part):
            absent[i] += with_absent * taken[n_labels * i + label]
            first[label * part + i] += taken[n_labels * i + label]


@hot
def _nearness(shortfall: np.float32) -> np.int32:
    """About exp(-16 * shortfall), in units of `ONCE`."""
    near = max(np.float32(1) - shortfall, np.float32(0))
    for _ in range(4):
        near *= near
    return np.int32(near * np.float32(ONCE))


@hot
def _share_out(loads: Array, cover: Array, slots: int, spread: float) -> int:
    """The messages split themselves among their nearly best predictors. Returns the most weight that they can serve."""
    best, total, scale = np.int32(0), 0, np.float32(1 / (16 * spread))
    for i in range(len(loads)):
        best = max(best, loads[i])
    for i in range(len(loads)):
        total += int(_nearness(np.float32(np.int32(best - loads[i])) * scale))
    part = np.float32(slots * ONCE / total)
    for i in range(len(loads)):
        cover[i] += np.int32(np.float32(_nearness(np.float32(np.int32(best - loads[i])) * scale)) * part)
    return slots * int(best)


@Kernel
def serve(tables: Tables, n_labels: int, labelled: bool, spread: float) -> int:
    """From the weights in `loads`, fill the samples' `cover`. Return the most weight that all messages can serve."""
    loads, cover, starts, slots, stack = tables
    cover[: starts[1]] = 0
    stack[0, _START], stack[0, _CELLS], stack[0, _KEPT], stack[0, _STEP] = 0, starts[1], 0, 0
    depth, servable = 0, 0
    while depth >= 0:
        start, cells, kept, step = stack[depth, _START], stack[depth, _CELLS], stack[depth, _KEPT], stack[depth, _STEP]
        stack[depth, _STEP] += 1
        if depth + 1 == len(stack):
            servable += _share_out(loads[start : start + cells], cover[start : start + cells], slots[kept], spread)
            depth -= 1
            continue
        # Steps 0 and 1 go down and come back for the messages that do not keep the point, and the rest for the others.
        part, keeps, below = cells // (n_labels + 1), int(step >= 2), starts[depth + 1]
        if kept + keeps == len(slots) or step == (2 + n_labels if labelled else 4):
            depth -= 1
            continue
        size = part * n_labels
        if keeps and labelled:  # The message fixes the label, so its table is a slice of this one.
            below, size = start + (step - 1) * part, part
        elif step % 2 == 0:
            _take_point(loads[start : start + cells], loads[below : below + size], n_labels, 1 - keeps)
            cover[below : below + size] = 0
        else:
            _return_point(cover[start : start + cells], cover[below : below + size], n_labels, 1 - keeps)
            continue
        depth += 1
        stack[depth, _START], stack[depth, _CELLS], stack[depth, _KEPT], stack[depth, _STEP] = (
            below,
            size,
            kept + keeps,
            0,
        )
    return servable


@Kernel
def reweigh(tables: Tables, weights: Array, speed: Array, step: float, mean_cover: float, heaviest: int) -> int:
    """Samples that are served less than the mean gain weight. Round the weights into `loads`, and return their sum."""
    cover, loads, one = tables.cover, tables.loads, np.float32(1)
    mean, quarter_step = np.float32(mean_cover), np.float32(step / 4)
    top = np.int32(0)
    most = max(_MOST_COUNTED_COVER, np.float32(1.5 * mean_cover))
    for i in range(len(weights)):
        excess = min(np.float32(cover[i]) / np.float32(ONCE), most) - mean
        speed[i] = _MOMENTUM * speed[i] + excess
        root = max(one - quarter_step * (speed[i] + _LOOK_AHEAD * excess), one / 2)  # Its fourth power is near exp.
        weights[i] *= (root * root) * (root * root)
        top = max(top, np.int32(weights[i] * np.float32(ONCE)))  # A maximum of floats is not vectorised.
    scale, total = np.float32(ONCE / (top + 1)), 0
    for i in range(len(weights)):
        weights[i] = max(weights[i] * scale, _LIGHTEST * np.float32(weights[i] > 0))
        loads[i] = np.int32(min(weights[i], one) * np.float32(heaviest))
        total += loads[i]
    return total
