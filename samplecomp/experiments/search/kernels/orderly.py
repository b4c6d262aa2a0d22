"""Orderly generation: one set of rows from each orbit of a group, without a list of those already seen.

A set is a word whose highest bit is row 0, and it stands for its orbit if no image is a larger word. Dropping the last
row of such a set leaves such a set (Read's observation), so they form a tree, and a walk meets each of them once.

A group with many labels is too large to list. But the rows with one label at the first point are one field of the word,
so renaming the labels there only reorders the fields, and the largest image has them sorted. It is then enough to list
the elements that leave those labels alone.
"""

from typing import Any

from samplecomp.runtime.bits import Array
from samplecomp.runtime.jit import Kernel, hot

_BLOCK = 128


@hot
def _shatters(word: Any, patterns: Array) -> bool:
    for points in range(patterns.shape[0]):
        met = 0
        while met < patterns.shape[1] and word & patterns[points, met]:
            met += 1
        if met == patterns.shape[1]:
            return True
    return False


@hot
def _larger_when_sorted(image: Any, word: Any, fields: Array) -> bool:
    """Whether `image` exceeds `word` once its fields are sorted. `fields[i]` is a shift and a mask, highest first."""
    mask = fields[0, 1]
    if (image ^ word) >> fields[0, 0] > mask:  # They differ above the fields, in rows that are undefined at that point.
        return False
    for place in fields[:, 0]:
        best = place
        for other in fields[:, 0]:
            if image >> other & mask > image >> best & mask:
                best = other
        if image >> best & mask != word >> place & mask:
            return bool(image >> best & mask > word >> place & mask)
        image &= ~(mask << best)
    return False


@hot
def _push(stack: Array, depth: int, images: Array, fields: Array, row: int) -> bool:
    """Write the images of the set with `row` added, unless one of them turns out larger than the set itself."""
    word = stack[depth, 0] | images[row, 0]
    for start in range(0, images.shape[1], _BLOCK):
        old, added, new = stack[depth, start:], images[row, start:], stack[depth + 1, start:]
        larger = False
        for element in range(min(_BLOCK, len(added))):
            image = old[element] | added[element]
            new[element] = image
            larger |= image > word
        if larger:
            return False
    if len(fields):
        for image in stack[depth + 1]:
            if _larger_when_sorted(image, word, fields):
                return False
    return True


@Kernel
def walk(
    rules: tuple[Array, ...], stack: Array, path: Array, depth: int, floor: int, first: int, stop: int, out: Array
) -> tuple[int, int]:
    """Go on from the set `path[:depth]`, and fill `out` with the next sets of the tree.

    The first `floor` rows of the path stay, only rows from `first` up to `stop` are added, and a set has at most
    `len(path)` rows. Returns the number of sets, and the depth to go on from, which is -1 at the end.
    """
    images, fields, patterns = rules
    for level in range(depth):
        _push(stack, level, images, fields, path[level])
    count = 0
    row = max(first, int(path[depth - 1]) + 1) if depth else first
    while count < len(out):
        if row >= stop or depth == len(path):
            if depth == floor:
                return count, -1
            depth -= 1
            row = int(path[depth])
        elif not _shatters(stack[depth, 0] | images[row, 0], patterns) and _push(stack, depth, images, fields, row):
            path[depth] = row
            depth += 1
            out[count] = stack[depth, 0]
            count += 1
        row += 1
    return count, depth
